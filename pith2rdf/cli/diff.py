from itertools import chain, islice
from typing import Any

import click

from pith2rdf.cli import options
from pith2rdf.reporting import log


@click.command()
@click.argument("old")
@click.argument("new")
@options.output
@options.table_format
@options.brought
@options.reading
def diff(old: str, new: str, output: str | None, format: str | None, **rest: Any) -> None:
    """List what changed between two downloads, each a file, a folder or a dump.

    A row is a change to references, citers, retraction checks, versions or the documents held. Between two
    dumps, or with --catalog or --notices, it may also be one to notices or standings. Those files apply to
    NEW, and to OLD unless it is a dump. Clocks and digests alone are no difference. The exit is 0 with
    or without differences.

    \b
    Example:
      pith2rdf diff last-week/ downloads/ -f csv
      pith2rdf diff july/ downloads/ --notices august.csv
    """
    from pith2rdf.api.changes import compare
    from pith2rdf.changes.comparing import COLUMNS
    from pith2rdf.pipeline.request import Bringing, Request
    from pith2rdf.writers.tables import save_rows

    Request([old, new], rest, Bringing).protect(output)
    with compare(old, new, **rest) as (rows, comparison):
        first = list(islice(rows, 1))
        save_rows(COLUMNS, chain(first, rows), output, format)
    for note in comparison.notes:
        log.warning("%s", note)
    if not first:
        log.info("no differences")
