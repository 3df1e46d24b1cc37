import sys
from typing import Any

import click

from pith2rdf.cli import options
from pith2rdf.downloads import MAX_DEPTH, MAX_FILES, PAUSE, USUAL_MAX_FILES
from pith2rdf.errors import UsageError
from pith2rdf.reporting import log


@click.command(context_settings={"show_default": True})
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option("-o", "--output", metavar="DIR", required=True, help="The folder to save in; made if missing.")
@click.option(
    "--from", "source", metavar="URL", default="https://pith.science", help="The only server to contact."
)
@click.option(
    "--depth", metavar="N", default=0, help=f"Follow references and citers for N steps, at most {MAX_DEPTH}."
)
@click.option("--refresh", is_flag=True, help="Download again what the folder has, and keep the newer.")
@click.option(
    "--max-files",
    metavar="N",
    default=USUAL_MAX_FILES,
    help=f"Cover no more documents than this, at most {MAX_FILES:,}.",
)
@click.option("--pause", metavar="SECONDS", default=PAUSE, help="The wait between requests.")
@options.trust_key
@click.option(
    "--skip-bad", is_flag=True, help="Only warn of documents that are missing or fail verification."
)
@options.quiet
def fetch(ids: tuple[str, ...], **arguments: Any) -> None:
    """Download citation records by arXiv id, and bundles by Pith Number.

    Each file is verified before it is kept, and a second run downloads only what is missing. With - or no
    ID, standard input gives the ids: one a line, or the output of `ask frontier`. If it gives nothing,
    --refresh takes the documents that the folder holds.

    \b
    Example:
      pith2rdf fetch 2505.21661 arxiv.org/abs/2603.23566 -o downloads/
      pith2rdf ask frontier -d downloads/ --limit 20 | pith2rdf fetch -o downloads/
      pith2rdf fetch --refresh -o downloads/
    """
    from pith2rdf.api.downloads import fetch
    from pith2rdf.downloads.targets import piped_ids

    is_piped = sys.stdin is not None and not sys.stdin.isatty()
    if not ids and arguments["refresh"]:
        piped = piped_ids() if is_piped else None
        # A table with no rows asks for nothing, not for the whole folder.
        ids, arguments["refresh"] = tuple(piped or ()), piped != []
    elif not ids and is_piped:
        ids = ("-",)
    elif not ids:
        raise UsageError("name an arXiv id or a Pith Number, or pipe some in")
    log.info("%s", fetch(ids, **arguments))
