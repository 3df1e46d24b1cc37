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
@options.reading
def diff(old: str, new: str, output: str | None, format: str | None, **reading: Any) -> None:
    """List what changed between two downloads, each a file, a folder or a dump.

    A row is a change to references, citers, retraction checks, versions or the documents held. Clocks and
    digests alone are no difference. The exit is 0 with or without differences.

    \b
    Example:
      pith2rdf diff last-week/ downloads/ -f csv
    """
    from pith2rdf.api.changes import compare
    from pith2rdf.changes.comparing import COLUMNS
    from pith2rdf.pipeline.request import Reading, Request
    from pith2rdf.writers.tables import save_rows

    Request([old, new], reading, Reading).protect(output)
    comparison = compare(old, new, **reading)
    rows = comparison.rows()
    # Bad input is raised by now, before a header is written.
    first = list(islice(rows, 1))
    save_rows(COLUMNS, chain(first, rows), output, format)
    for note in comparison.notes:
        log.warning("%s", note)
    if not first:
        log.info("no differences")
