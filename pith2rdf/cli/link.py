from typing import Any

import click

import pith2rdf
from pith2rdf.cli import options
from pith2rdf.reporting import counted, log


@click.command()
@options.inputs
@options.output
@options.format_option(
    ("csv", *options.RDF_FORMATS),
    "csv is a sheet for review.  [default: by the extension of -o, else turtle]",
)
@options.brought
@options.base
@options.reading
def link(**arguments: Any) -> None:
    """Find the references that name the same work, with the evidence.

    Write same or different in the sheet's decision column, and pass it back as --overrides.

    \b
    Example:
      pith2rdf link downloads/ -o review.csv
    """
    counts = pith2rdf.link(**arguments)
    bases = ", ".join(f"{count:,} by {basis}" for basis, count in counts.items() if count)
    log.info("inferred %s%s", counted(sum(counts.values()), "link"), bases and f": {bases}")
