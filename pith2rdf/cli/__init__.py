"""The command line. A command imports the API only when it runs, so that `--help` is quick."""

import click

from pith2rdf.cli import (
    ask,
    convert,
    diff,
    dump,
    export,
    fetch,
    keygen,
    link,
    load,
    publish,
    query,
    serve,
    validate,
    verify,
)
from pith2rdf.cli.terminal import Commands
from pith2rdf.resources import VERSION


@click.group(
    cls=Commands,
    commands=[
        convert.convert,
        verify.verify,
        validate.validate,
        query.query,
        ask.ask,
        export.export,
        link.link,
        load.load,
        diff.diff,
        fetch.fetch,
        dump.dump,
        publish.publish,
        keygen.keygen,
        serve.serve,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(VERSION, prog_name="pith2rdf")
def main() -> None:
    """Turn Pith's citation records and bundles into verified, validated linked data.

    \b
    Example:
      pith2rdf convert downloads/ -o citations.ttl
      pith2rdf ask who-cites 1802.04799 -d downloads/
    """
