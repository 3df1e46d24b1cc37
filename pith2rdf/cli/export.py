from typing import Any

import click

import pith2rdf
from pith2rdf.cli import options

FORMATS = (*options.RDF_FORMATS, "graphml", "gexf", "vosviewer", "csv", "xlsx", "bibtex", "csl-json")


@click.command()
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@options.source
@options.output
@options.format_option(FORMATS, "[default: by the extension of -o, else turtle, or csv for pairs]")
@click.option(
    "--network",
    type=click.Choice(["citation", "co-citation", "coupling"], case_sensitive=False),
    default="citation",
    help="What an edge is: a citation, being cited together, or citing the same.  [default: citation]",
)
@options.least
@click.option(
    "--around", metavar="WORK", multiple=True, help="Only this work and its neighbours. Repeatable."
)
@click.option("--hops", type=click.IntRange(1), default=1, metavar="N", help="How far around.  [default: 1]")
@click.option("--nodes", is_flag=True, help="In csv or xlsx, write the works in place of the edges.")
@options.no_links
@options.brought
@options.base_of_data
@options.reading
def export(paths: tuple[str, ...], output: str | None, around: tuple[str, ...], **rest: Any) -> None:
    """Write the citation graph for Gephi, VOSviewer, Zotero, a spreadsheet or a triplestore.

    A PATH is read as with -d, or with --store if it is a store. --min counts a cited work's citers, or a
    pair's weight. A network of more than 1,000,000 pairs is refused.

    \b
    Example:
      pith2rdf export downloads/ -o map.gexf --network co-citation --min 2
      pith2rdf export --store store/ -o tvm.bib --around 1802.04799
    """
    pith2rdf.export(paths, output or "-", around=around or None, **rest)
