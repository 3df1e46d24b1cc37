"""What changes from one links graph to the next.

A load holds the links as JSON Lines, a node on each. They are much smaller than N-Triples, and quicker to
write and to compare, so only the nodes that differ need to be spelled as triples.
"""

from collections.abc import Iterable
from itertools import zip_longest

import msgspec

from pith2rdf.mapping.iris import Iris
from pith2rdf.writers.ntriples import NTriples

Changes = tuple[set[bytes], set[bytes]]
"""The lines that go, and those that come."""

node_lines = msgspec.json.Encoder().encode_lines
_nodes_in = msgspec.json.Decoder().decode_lines


def triples_of(lines: bytes, iris: Iris) -> bytes:
    return NTriples(iris).graph(_nodes_in(lines))


def differences(old: Iterable[bytes], new: Iterable[bytes]) -> Changes:
    """Both sides are chunks of whole lines, and neither has a line twice.

    They are read in step and equal lines cancel, so where the order is the same only the changes are held.
    """
    going: set[bytes] = set()
    coming: set[bytes] = set()
    for before, after in zip_longest(old, new, fillvalue=b""):
        if before == after:
            continue
        for chunk, ours, theirs in ((before, going, coming), (after, coming, going)):
            lines = set(chunk.splitlines(keepends=True))
            ours |= lines - theirs
            theirs -= lines
    return going, coming
