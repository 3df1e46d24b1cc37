"""Nodes taken apart by property and by class, so that a question loads only those that it names."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import compress
from pathlib import Path

import msgspec

from pith2rdf.compression import zstd
from pith2rdf.mapping.vocabulary import CLASSES_AND_CONCEPTS, PROPERTIES, Node
from pith2rdf.scratch import needing_room

_NAMES = {term.curie: name for name, term in PROPERTIES.items()}
_CLASSES = {curie: name for name, curie in CLASSES_AND_CONCEPTS.items()}


def pack_columns(nodes: Iterable[Node]) -> dict[str, bytes]:
    """For "id" and each name in the context, one compressed line: its values in each run of like nodes."""
    runs = defaultdict(list)
    for node in nodes:
        runs[tuple(node), tuple(node.get("type") or ())].append(node.values())
    columns: defaultdict[str, dict[int, object]] = defaultdict(dict)
    for run, ((names, kinds), rows) in enumerate(runs.items()):
        for name, values in zip(names, zip(*rows, strict=True), strict=True):
            columns[name][run] = values
        for kind in kinds:
            columns[kind][run] = [True] * len(rows)
    columns.pop("type", None)
    frame = partial(zstd.ZstdCompressor(1).compress, mode=zstd.ZstdCompressor.FLUSH_FRAME)
    return {name: frame(msgspec.json.encode(column) + b"\n") for name, column in columns.items()}


class ColumnFiles:
    """They wait in a folder, a file each."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._numbers: dict[str, int] = {}
        self._batches: list[int] = []
        """For each, a bit for each numbered name that it has."""

    def _number(self, name: str) -> int:
        return self._numbers.setdefault(name, len(self._numbers))

    def _path(self, name: str) -> Path:
        # Names may differ only in case, which some disks ignore.
        return self._folder / f"column-{self._number(name)}.zst"

    def add(self, packed: dict[str, bytes]) -> None:
        if packed:
            self._batches.append(sum(1 << self._number(name) for name in packed))
        with needing_room(self._folder):
            for name, line in packed.items():
                with self._path(name).open("ab") as file:
                    file.write(line)

    def __call__(self, curie: str) -> Iterator[list[Node]]:
        if (name := _NAMES.get(curie) or _CLASSES[curie]) not in self._numbers:
            return
        has_name = (names >> self._number(name) & 1 for names in self._batches)
        with zstd.ZstdFile(self._path("id")) as ids, zstd.ZstdFile(self._path(name)) as lines:
            for both in zip(compress(ids, has_name), lines, strict=True):
                subjects, column = map(msgspec.json.decode, both)
                yield [
                    {"id": s, name: o} if curie in _NAMES else {"id": s, "type": (name,)}
                    for run, values in column.items()
                    for s, o in zip(subjects[run], values, strict=True)
                    if o is not None
                ]
