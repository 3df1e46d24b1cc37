from typing import Any

import click

import pith2rdf
from pith2rdf.cli import options
from pith2rdf.reporting import counted, log


@click.command()
@options.inputs
@options.output
@options.format_option(options.RDF_FORMATS, "The RDF format.  [default: by the extension of -o, else turtle]")
@click.option("--validate", is_flag=True, help="Check the output against the SHACL shapes.")
@click.option("--links", is_flag=True, help="Add the inferred links between references to one work.")
@options.brought
@click.option(
    "--frame", metavar="FILE", help="Shape the JSON-LD by this frame, or compact it to this context."
)
@options.base
@options.reading
def convert(**arguments: Any) -> None:
    """Verify Pith's documents and write them as RDF.

    INPUT is a file, a folder, or - for standard input.

    \b
    Example:
      pith2rdf convert downloads/ -o citations.ttl --validate
    """
    done = pith2rdf.convert(**arguments)
    conforming = ", and they conform to the shapes" if arguments["validate"] else ""
    log.info(
        "converted %s and %s%s", counted(done.records, "record"), counted(done.bundles, "bundle"), conforming
    )
