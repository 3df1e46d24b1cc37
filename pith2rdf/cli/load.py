from typing import Any

import click

import pith2rdf
from pith2rdf.cli import options
from pith2rdf.cli.terminal import say
from pith2rdf.reporting import counted, log


class _Inputs(click.Argument):
    """Required, except where the store holds documents already. The API tells which."""

    def value_is_missing(self, value: object) -> bool:
        return False


@click.command()
@click.argument("inputs", cls=_Inputs, nargs=-1, required=True, metavar="INPUT...")
@options.store
@options.endpoint
@click.option("--graph-store", metavar="URL", help="That server's Graph Store Protocol endpoint.")
@click.option(
    "--update-endpoint", metavar="URL", help="Its SPARQL Update endpoint, to send less in a refresh."
)
@click.option("--remove", metavar="ID", multiple=True, help="Take out this paper's documents. Repeatable.")
@click.option("--prune", is_flag=True, help="Take out the documents that INPUT lacks.")
@click.option(
    "--graph", metavar="IRI", help="Put RDF files of your own in this graph, in place of what it has."
)
@click.option("--dry-run", is_flag=True, help="Say what would happen, and change nothing.")
@click.option("--force", is_flag=True, help="Let older snapshots replace newer ones.")
@options.brought
@options.clearing
@options.base_of_data
@options.reading
def load(**arguments: Any) -> None:
    """Fill or refresh a triplestore from Pith's documents or a dump.

    INPUT may be left out, to change only what the options name, or to mend or upgrade the links.
    A server's credentials come from PITH2RDF_USER and PITH2RDF_PASSWORD, or PITH2RDF_TOKEN.

    \b
    Example:
      pith2rdf load downloads/ --store citations.db
      pith2rdf load --store citations.db --notices retraction_watch.csv
    """
    done = pith2rdf.load(**arguments)
    if arguments["dry_run"]:
        for action, graphs in (("add", done.added), ("replace", done.replaced), ("remove", done.removed)):
            for graph in graphs:
                say(f"would {action} {graph}")
        if done.relinked:
            say("would compute the links again")
    if done.older:
        log.warning(
            "%s older than what the store holds, and left out; --force would load them",
            counted(len(done.older), "document is", "documents are"),
        )
    log.info(
        "%s%s added, %s replaced, %s unchanged%s",
        "dry run: " if arguments["dry_run"] else "",
        *(f"{len(graphs):,}" for graphs in (done.added, done.replaced, done.unchanged)),
        f", {len(done.removed):,} removed" if done.removed else "",
    )
