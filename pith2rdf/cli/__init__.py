"""The command line. A command imports the API only when it runs, so that `--help` is quick."""

from importlib import import_module

import click

from pith2rdf.cli.terminal import Commands
from pith2rdf.resources import VERSION

_COMMANDS = (
    "convert",
    "verify",
    "validate",
    "query",
    "ask",
    "link",
    "load",
    "diff",
    "fetch",
    "dump",
    "keygen",
    "serve",
)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(VERSION, prog_name="pith2rdf")
def main() -> None:
    """Turn Pith's citation records and bundles into verified, validated linked data.

    \b
    Example:
      pith2rdf convert downloads/ -o citations.ttl
      pith2rdf ask who-cites 1802.04799 -d downloads/
    """


for _name in _COMMANDS:
    if (__import__("pathlib").Path(__file__).parent / f"{_name}.py").exists():
        main.add_command(getattr(import_module(f"pith2rdf.cli.{_name}"), _name))
