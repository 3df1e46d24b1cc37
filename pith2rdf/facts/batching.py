"""The links graph in batches. Most are rows until they are read, so that a worker can make their nodes."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from pith2rdf.batches import batched
from pith2rdf.mapping.vocabulary import Node

BATCH = 1000
"""The most nodes in one."""
Batches = Iterator[Iterable[Node]]
MakeNodes = Callable[[list[Any]], Iterator[Node]]


@dataclass
class _Rows:
    make: MakeNodes
    rows: list[Any]

    def __iter__(self) -> Iterator[Node]:
        return self.make(self.rows)


def batches_of(make: MakeNodes, rows: Iterable[Any], size: int = BATCH) -> Batches:
    """`make` must pickle."""
    return (_Rows(make, some) for some in batched(rows, size))
