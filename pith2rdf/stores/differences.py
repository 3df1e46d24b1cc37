"""What changes from one links graph to the next."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest

from pith2rdf.scratch import Blob


def differences(old: Iterable[bytes], new: Sequence[Blob]) -> tuple[set[bytes], set[bytes]]:
    """The lines that go, and those that come. Both sides are chunks of whole lines.

    They are read in step and equal lines cancel, so where the order is the same only the changes are held.
    """
    going: set[bytes] = set()
    coming: set[bytes] = set()
    for before, after in zip_longest(old, (chunk.read() for chunk in new), fillvalue=b""):
        for chunk, ours, theirs in ((before, going, coming), (after, coming, going)):
            lines = set(chunk.splitlines(keepends=True))
            ours |= lines - theirs
            theirs -= lines
    # A line that the old side has twice is left over, though it stays.
    for blob in new if going else ():
        going.difference_update(blob.read().splitlines(keepends=True))
    return going, coming
