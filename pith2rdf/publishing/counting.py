"""Distinct triples, counted in bounded memory. Documents repeat each other, so a sum would be too high."""

import glob
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

import msgspec

from pith2rdf.compression import compressing
from pith2rdf.errors import OutputError
from pith2rdf.mapping.vocabulary import CLASSES_AND_CONCEPTS, PROPERTIES, expand
from pith2rdf.reporting import progress

if TYPE_CHECKING:
    from pith2rdf.linking.workspace import Workspace

_TYPE = f"<{expand('rdf:type')}>".encode()
# A triple is counted under its class if it gives a type, and otherwise under its property.
_TERMS = sorted({*CLASSES_AND_CONCEPTS.values(), *(term.curie for term in PROPERTIES.values())})
_NUMBERS = {f"<{expand(curie)}>".encode(): number for number, curie in enumerate(_TERMS)}
_IN_CITATIONS = {
    f"<{expand(PROPERTIES[name].curie)}>".encode() for name in ("cites", "arxivId", "doi", "sameAs")
}
# Equal triples have the same first digit, so each is counted apart, in a sixteenth of the room.
_DIGITS = "0123456789abcdef"
_CITATIONS = "citations"


class Census(NamedTuple):
    """One shard's triples, as 128 bits of the SHA-256 of each; those for the citations file, in full."""

    folder: Path
    quads: int


@dataclass
class Counts:
    """All but `quads` are of distinct triples. Terms are CURIEs."""

    quads: int = 0
    classes: Counter[str] = field(default_factory=Counter)
    properties: Counter[str] = field(default_factory=Counter)

    @property
    def triples(self) -> int:
        return self.properties.total()

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.quads + other.quads, self.classes + other.classes, self.properties + other.properties
        )


def take_census(graphs: Iterable[bytes], folder: Path) -> Census:
    """`graphs` are N-Quads from our writer, which spells a triple in only one way."""
    folder.mkdir()
    quads = 0
    with ExitStack() as stack:
        files = {
            name: stack.enter_context(compressing(stack.enter_context((folder / name).open("xb")), ".zst"))
            for name in (*_DIGITS, _CITATIONS)
        }
        for graph in graphs:
            rows = defaultdict(list)
            for line in graph.splitlines():
                triple = line[: line.rindex(b" <")]
                _, predicate, value = triple.split(b" ", 2)
                digest = sha256(triple).hexdigest()
                rows[digest[0]].append(
                    f"{_NUMBERS[value if predicate == _TYPE else predicate]},{digest[1:33]}\n"
                )
                if predicate in _IN_CITATIONS:
                    files[_CITATIONS].write(msgspec.json.encode({"triple": triple.decode()}) + b"\n")
                quads += 1
            for digit, lines in rows.items():
                files[digit].write("".join(lines).encode())
    return Census(folder, quads)


@contextmanager
def counting_in(scratch: Path) -> Iterator["Workspace"]:
    # Workers take a census without loading DuckDB.
    import duckdb

    from pith2rdf.linking.workspace import open_workspace

    with open_workspace() as space:
        try:
            space.run(f"SET temp_directory = {_literal(str(scratch / 'spill'))}")
            yield space
        except (duckdb.IOException, duckdb.OutOfMemoryException) as error:
            raise OutputError(
                f"counting ran out of room beside the dump; nothing was changed: {error}"
            ) from error


def count(space: "Workspace", censuses: Sequence[Census]) -> Counts:
    counts = Counts(sum(census.quads for census in censuses))
    with progress("Counting", len(_DIGITS)) as advance:
        for digit in _DIGITS:
            rows = f"""read_csv({_files(censuses, digit)}, auto_detect = false, header = false,
                buffer_size = 2097152, columns = {{term: 'USMALLINT', digest: 'UUID'}})"""
            for term, triples in space.rows(
                f"SELECT term, count(*) FROM (SELECT DISTINCT * FROM {rows}) GROUP BY term"
            ):
                curie = _TERMS[term]
                if curie in CLASSES_AND_CONCEPTS.values():
                    counts.classes[curie] += triples
                    curie = "rdf:type"
                counts.properties[curie] += triples
            advance(1)
    return counts


def write_citations(space: "Workspace", censuses: Sequence[Census], stream: BinaryIO) -> int:
    """Write the stated citations and the works' identifiers as sorted N-Triples, and count them."""
    rows = f"""read_json({_files(censuses, _CITATIONS)}, format = 'newline_delimited',
        columns = {{triple: 'VARCHAR'}})"""
    written = 0
    with progress("Writing citations", None) as advance:
        for (triple,) in space.rows(f"SELECT DISTINCT triple FROM {rows} ORDER BY triple"):
            stream.write(f"{triple} .\n".encode())
            written += 1
            advance(1)
    return written


def _files(censuses: Sequence[Census], name: str) -> str:
    """Arguments for DuckDB's readers, which find patterns in a path and columns in a folder's name."""
    paths = ", ".join(_literal(glob.escape(str(census.folder / name))) for census in censuses)
    return f"[{paths}], compression = 'zstd', hive_partitioning = false"


def _literal(text: str) -> str:
    return "'{}'".format(text.replace("'", "''"))
