"""Options that mean the same in every command. Their names are those of the API's keywords."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from pith2rdf.cli.terminal import set_up

Command = TypeVar("Command", bound=Callable[..., Any])
RDF_FORMATS = ("turtle", "jsonld", "ntriples", "nquads", "trig")
TABLE_FORMATS = ("table", "csv", "json", "xlsx", "html")


def together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def apply(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


def format_option(
    choices: tuple[str, ...], help: str, default: str | None = None, callback: Any = None
) -> Callable[[Command], Command]:
    return click.option(
        "-f",
        "--format",
        type=click.Choice(choices, case_sensitive=False),
        default=default,
        help=help,
        callback=callback,
    )


inputs = click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
output = click.option(
    "-o",
    "--output",
    metavar="FILE",
    help="Write here, whole or not at all; .gz and .zst compress.  [default: standard output]",
)


def _unless_default(context: click.Context, option: click.Parameter, value: str) -> str | None:
    return None if context.get_parameter_source("format") is click.core.ParameterSource.DEFAULT else value


table_format = format_option(
    TABLE_FORMATS,
    "How to write the rows.  [default: by the extension of -o, else table]",
    "table",
    _unless_default,
)
_BASE_HELP = "What the IRIs of papers and works start with.  [default: {}https://w3id.org/pith2rdf/id/]"
base = click.option(
    "--base", metavar="IRI", default="https://w3id.org/pith2rdf/id/", help=_BASE_HELP.format("")
)
base_of_data = click.option("--base", metavar="IRI", help=_BASE_HELP.format("the data's own, else "))
brought = together(
    click.option(
        "--overrides",
        metavar="FILE",
        multiple=True,
        help="Your same and different decisions, in a sheet from `link -f csv`. Repeatable.",
    ),
    click.option(
        "--catalog",
        "catalogs",
        metavar="FILE",
        multiple=True,
        help="Take identifiers from this BibTeX, RIS, JSON or CSV file, or folder of them. Repeatable.",
    ),
    click.option(
        "--notices",
        metavar="FILE",
        multiple=True,
        help="Check the works against this list of retractions, such as Retraction Watch's. Repeatable.",
    ),
)
clearing = together(
    click.option("--clear-overrides", is_flag=True, help="Forget the decisions that are kept."),
    click.option("--clear-catalogs", is_flag=True, help="Forget what is kept from catalogues."),
    click.option("--clear-notices", is_flag=True, help="Forget what is kept from lists of notices."),
)
jobs = click.option(
    "--jobs",
    "-j",
    type=click.IntRange(1),
    metavar="N",
    help="Processes for large input.  [default: every core]",
)
trust_key = click.option(
    "--trust-key",
    "trust_keys",
    metavar="BASE64",
    multiple=True,
    help="Trust this Ed25519 key beside Pith's. Repeatable.",
)
quiet = click.option(
    "-q",
    "--quiet",
    is_flag=True,
    expose_value=False,
    callback=lambda context, option, value: set_up(value),
    help="Show no notes or progress; warnings and errors remain.",
)
public_key = click.option(
    "--public-key",
    metavar="FILE",
    help="The publisher's key, which must have signed each dump. `verify` also takes one for bundles.",
)
reading = together(
    trust_key,
    public_key,
    click.option(
        "--skip-bad", is_flag=True, help="Go on without documents that are unreadable or fail verification."
    ),
    click.option(
        "--keep-unverified", is_flag=True, help="Keep documents that fail verification, marked as failed."
    ),
    jobs,
    quiet,
)
data = click.option(
    "-d",
    "--data",
    metavar="PATH",
    multiple=True,
    help="Pith's documents, RDF files, or a dump or its address. Repeatable.",
)
store = click.option("--store", metavar="DIR", help="An embedded store.")
endpoint = click.option("--endpoint", metavar="URL", help="A server's SPARQL query endpoint.")
source = together(data, store, endpoint)
no_links = click.option(
    "--no-links",
    "links",
    flag_value=False,
    default=True,
    help="Use only what Pith states, and nothing inferred.",
)
least = click.option(
    "--min",
    type=click.IntRange(1),
    metavar="N",
    help="Give only what has a count of at least this.  [default: 1]",
)
