import os
import re
import sys
from pathlib import Path
from typing import Any

import click

import pith2rdf
from pith2rdf.cli import options
from pith2rdf.errors import InputError, Problem, UsageError


@click.command()
@click.argument("sparql", metavar="(FILE | TEXT | -)")
@options.source
@options.output
@options.format_option(
    (*options.TABLE_FORMATS, "sparql-json", "sparql-xml", "tsv", *options.RDF_FORMATS),
    "How to write the result.  [default: by the extension of -o, else table or turtle]",
)
@options.no_links
@options.brought
@options.base_of_data
@options.reading
def query(sparql: str, **rest: Any) -> None:
    """Run a SPARQL SELECT, ASK, CONSTRUCT or DESCRIBE query, with our prefixes declared.

    \b
    Example:
      pith2rdf query 'SELECT * { arxiv:2505.21661 cito:cites ?work }' -d downloads/
    """
    if sparql == "-" and "-" in rest["data"]:
        raise UsageError("standard input can hold the query or the data, not both")
    from pith2rdf.pipeline.request import Request

    Request.of_source({}, sparql if os.path.isfile(sparql) else None).protect(rest["output"])  # noqa: PTH113
    pith2rdf.write_query(_text_of(sparql), **rest)


def _text_of(argument: str) -> str:
    # Unlike Path's, this check takes a name that is too long for a file.
    if argument == "-" or os.path.exists(argument):  # noqa: PTH110
        try:
            return (sys.stdin.buffer.read() if argument == "-" else Path(argument).read_bytes()).decode(
                "utf-8-sig"
            )
        except UnicodeDecodeError as error:
            raise InputError([Problem(argument, "is not UTF-8 text; save it as UTF-8")]) from error
    if not re.search(r"[{<]|\bDESCRIBE\s", argument, re.IGNORECASE):
        raise InputError([Problem(argument, "is no file, and no SPARQL query")])
    return argument
