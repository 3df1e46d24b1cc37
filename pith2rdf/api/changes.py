"""What changed between two downloads or dumps."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Unpack

from pith2rdf.brought.given import Given
from pith2rdf.changes.comparing import COLUMNS, NEW, OLD, Comparison
from pith2rdf.changes.sides import carried_over, fresh_links, published_links
from pith2rdf.documents.files import Inputs, each_input
from pith2rdf.dumps.obtaining import names_dump
from pith2rdf.errors import InputError, UsageError
from pith2rdf.linking.workspace import open_workspace
from pith2rdf.mapping.iris import DEFAULT_BASE
from pith2rdf.pipeline.request import Bringing, Request
from pith2rdf.pipeline.stage import staging
from pith2rdf.scratch import open_scratch
from pith2rdf.writers.tables import Cell, Table


@contextmanager
def compare(
    old: Inputs, new: Inputs, **options: Unpack[Bringing]
) -> Iterator[tuple[Iterator[tuple[Cell, ...]], Comparison]]:
    """The rows of `diff` as a stream, and what has their notes. Both sides are verified first."""
    sides = each_input(old), each_input(new)
    if all("-" in side for side in sides):
        raise UsageError("standard input can be only one of the two; name a file for the other")
    request, has_dump = Request(None, options, Bringing), [any(map(names_dump, side)) for side in sides]
    given, links, previous = request.given, [], None
    refusals: list[InputError] = []
    with open_scratch() as scratch, open_workspace(scratch.folder) as space:
        comparison = Comparison(scratch, space)
        for side in (OLD, NEW):
            reading = request.reading.copy()
            if has_dump[not side] and not has_dump[side]:
                reading["public_key"] = None
            try:
                with staging(scratch, sides[side], DEFAULT_BASE, reading) as stage:
                    comparison.read(side, stage)
                    if (any(given) or all(has_dump)) and not refusals:
                        # An old dump stands for what was known then, so the given files are news to it.
                        files = Given() if side == OLD and has_dump[OLD] else given
                        found = None if any(files) else published_links(stage)
                        carried = carried_over(None if stage.dumps else previous)
                        links.append(found or fresh_links(stage, files, carried))
                        previous = next(iter(stage.dumps), None)
            except InputError as error:
                refusals.append(error)
        if refusals:
            problems = dict.fromkeys(problem for error in refusals for problem in error.problems)
            raise InputError(problems, max((error.advice for error in refusals), key=len))
        yield comparison.rows(links), comparison


def diff(old: Inputs, new: Inputs, **options: Unpack[Bringing]) -> Table:
    """What changed between two downloads or dumps. Clocks and digests alone are no difference.

    Notices and standings are compared between two dumps, and when `overrides`, `catalogs` or `notices` are
    given. Those apply to `new`, and to `old` unless it is a dump.
    """
    with compare(old, new, **options) as (rows, comparison):
        return Table(COLUMNS, list(rows), comparison.notes)
