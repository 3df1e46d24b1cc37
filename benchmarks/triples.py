"""Comparing N-Triples files that are too large to parse."""

from itertools import groupby
from typing import NamedTuple

from benchmarks.peers.observations import BASE


class Fingerprint(NamedTuple):
    """Equal for the same lines in any order. Python salts its hash, so compare within one process."""

    count: int
    total: int


def lines_of(*paths):
    """Each triple without the dot and the spaces at its end, where writers differ."""
    for path in paths:
        with path.open("rb", buffering=2**20) as file:
            for line in file:
                if triple := line.rstrip(b" .\r\n"):
                    yield triple


def fingerprint(lines):
    count = total = 0
    for line in lines:
        count += 1
        total += hash(line)
    return Fingerprint(count, total)


def about_observations(lines):
    """Each observation's triples, once, though the records at both of its ends hold them."""
    start, met = f"<{BASE}observation/".encode(), set()
    for subject, described in groupby(lines, lambda line: line[: line.index(b" ")]):
        if subject.startswith(start) and subject not in met:
            met.add(subject)
            yield from described
