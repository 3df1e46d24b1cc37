"""What changed between two downloads or dumps."""

from typing import Unpack

from pith2rdf.changes.comparing import COLUMNS, Comparison
from pith2rdf.documents.files import Inputs, each_input
from pith2rdf.errors import UsageError
from pith2rdf.pipeline.request import Reading, Request
from pith2rdf.writers.tables import Table


def compare(old: Inputs, new: Inputs, **reading: Unpack[Reading]) -> Comparison:
    """The rows of `diff` as a stream."""
    sides = each_input(old), each_input(new)
    if all("-" in side for side in sides):
        raise UsageError("standard input can be only one of the two; name a file for the other")
    return Comparison(*sides, Request(None, reading, Reading).reading)


def diff(old: Inputs, new: Inputs, **reading: Unpack[Reading]) -> Table:
    """What changed between two downloads or dumps. Clocks and digests alone are no difference."""
    comparison = compare(old, new, **reading)
    return Table(COLUMNS, list(comparison.rows()), comparison.notes)
