"""The second task of a dump: parcels are joined into a shard of each format."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pith2rdf.compression import compressing
from pith2rdf.publishing.counting import Census, take_census
from pith2rdf.publishing.parcels import Parcel, Plan, unpack
from pith2rdf.writers import writer_for


class Span(NamedTuple):
    """Some of a parcel's graphs."""

    parcel: str
    start: int
    stop: int


class Shard(NamedTuple):
    files: dict[str, Path]
    """By format."""
    census: Census


class Division:
    """Graphs, in order, divided among shards of at most `limit` bytes. A larger one stands alone."""

    def __init__(self, limit: float) -> None:
        self.shards: list[list[Span]] = []
        self._limit = limit
        self._filled = 0

    def add(self, parcel: Parcel) -> None:
        name = parcel.path.name
        for position, size in enumerate(parcel.sizes):
            if not self.shards or self._filled + size > self._limit:
                self.shards.append([])
                self._filled = 0
            self._filled += size
            spans = self.shards[-1]
            start = spans.pop().start if spans and spans[-1].parcel == name else position
            spans.append(Span(name, start, position + 1))


def write_shard(plan: Plan, spans: list[Span]) -> Shard:
    """Each file is one compressed stream: some readers silently stop after the first of several."""

    def graphs(format: str) -> Iterator[bytes]:
        for name, start, stop in spans:
            for texts in unpack(plan.scratch / name)[start:stop]:
                yield texts[plan.formats.index(format)]

    files = {format: plan.new_file(plan.compression) for format in plan.formats}
    for format, path in files.items():
        with path.open("xb") as file, compressing(file, plan.compression) as stream:
            writer_for(format, plan.iris).write(stream, graphs(format))
    return Shard(files, take_census(graphs("nquads"), plan.new_file("")))
