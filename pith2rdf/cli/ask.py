from typing import Any

import click

import pith2rdf
from pith2rdf.cli import options
from pith2rdf.cli.terminal import say


@click.command()
@click.argument("question", required=False)
@click.argument("arguments", nargs=-1, metavar="[ARG]...")
@options.source
@options.output
@options.table_format
@options.no_links
@click.option(
    "--limit", type=click.IntRange(0), metavar="N", help="Give at most this many rows.  [default: all]"
)
@options.least
@click.option(
    "--show-sparql", is_flag=True, help="Print the query, with its arguments bound, and do not run it."
)
@options.brought
@options.base_of_data
@options.reading
def ask(
    question: str | None,
    arguments: list[str],
    output: str | None,
    format: str | None,
    show_sparql: bool,
    **rest: Any,
) -> None:
    """Answer a cross-paper citation question. Without one, list them.

    A work is an arXiv id or URL, a DOI, a Pith Number, an IRI, or title words.

    \b
    Example:
      pith2rdf ask who-cites 1802.04799 -d downloads/
    """
    from pith2rdf.pipeline.request import Request, Source

    Request.of_source({key: rest[key] for key in Source.__annotations__}).protect(output)
    if question and show_sparql:
        if output:
            raise click.UsageError("--show-sparql prints the query, and -o is for rows")
        say(pith2rdf.sparql_for(question, *arguments, **rest).rstrip())
        return
    table = pith2rdf.ask(question, *arguments, **rest) if question else pith2rdf.list_questions()
    table.save(output, format)
