"""Nodes taken apart by property and by class, so that a question loads only those that it names."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from pith2rdf.compression import zstd
from pith2rdf.mapping.vocabulary import CLASSES_AND_CONCEPTS, PROPERTIES, Node
from pith2rdf.scratch import needing_room

_NAMES = {term.curie: name for name, term in PROPERTIES.items()}
_CLASSES = {curie: name for name, curie in CLASSES_AND_CONCEPTS.items()}


def pack_columns(nodes: Iterable[Node]) -> dict[str, bytes]:
    """For each name in the context, one compressed line of subjects and their values."""
    columns: defaultdict[str, list[object]] = defaultdict(list)
    for node in nodes:
        subject = node["id"]
        for name, value in node.items():
            if value is not None:
                columns[name].append((subject, value))
        for kind in node.get("type") or ():
            columns[kind].append((subject, None))
    return {
        name: zstd.compress(msgspec.json.encode(column) + b"\n", 1)
        for name, column in columns.items()
        if name not in ("id", "type")
    }


class ColumnFiles:
    """They wait in a folder, a file each."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._numbers: dict[str, int] = {}

    def _path(self, name: str) -> Path:
        # Names may differ only in case, which some disks ignore.
        return self._folder / f"column-{self._numbers.setdefault(name, len(self._numbers))}.zst"

    def add(self, packed: dict[str, bytes]) -> None:
        with needing_room(self._folder):
            for name, line in packed.items():
                with self._path(name).open("ab") as file:
                    file.write(line)

    def __call__(self, curie: str) -> Iterator[list[Node]]:
        if (name := _NAMES.get(curie) or _CLASSES[curie]) in self._numbers:
            with zstd.ZstdFile(self._path(name)) as lines:
                for column in map(msgspec.json.decode, lines):
                    yield [
                        {"id": s, name: o} if curie in _NAMES else {"id": s, "type": (name,)}
                        for s, o in column
                    ]
