"""Validating nodes, and RDF files of any size."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from pyoxigraph import Triple

from pith2rdf.documents.rdf_files import RdfFile
from pith2rdf.errors import InputError, OutputError, Problem
from pith2rdf.mapping.iris import Iris
from pith2rdf.mapping.vocabulary import CLASSES_AND_CONCEPTS, Node, expand
from pith2rdf.reporting import progress
from pith2rdf.validation.engines import engine_for
from pith2rdf.validation.report import Fault, ValidationReport
from pith2rdf.workers import Workers
from pith2rdf.writers.turtle import Turtle

_TYPE, _SUBCLASS = (f"<{expand(curie)}>" for curie in ("rdf:type", "rdfs:subClassOf"))
# The ontology itself has states, and is not data.
_DATA_CLASSES = {
    f"<{expand(curie)}>"
    for name, curie in CLASSES_AND_CONCEPTS.items()
    if curie.startswith("p2r:") and name[0].isupper() and name not in ("ResolutionState", "StandingState")
}
_TRIPLES_PER_PART = 8000

Statement = tuple[str, str, str]


class Part(NamedTuple):
    triples: list[Statement]
    """All those of some subjects, in order."""
    neighbours: dict[str, tuple[str, ...]]
    """The types of the other nodes that they point to."""
    hierarchy: list[Statement]

    def faults(self, engine: str) -> list[Fault]:
        types = [(node, _TYPE, kind) for node, kinds in self.neighbours.items() for kind in kinds]
        text = "".join(f"{s} {p} {o} .\n" for s, p, o in self.triples + types + self.hierarchy)
        return engine_for(engine).faults(text.encode(), self.neighbours)

    def simplified(self) -> "Part":
        """A part that conforms only if this one does, with at most two neighbours of each kind.

        A neighbour lacks its own properties here, and an engine is slow to report that. The shapes tell
        neighbours apart only by their types, and count them only up to two.
        """
        stand_ins: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for node, kinds in self.neighbours.items():
            stand_ins[node[0], *kinds].append(node)
        used: Counter[tuple[str, ...]] = Counter()
        triples = []
        for s, p, o in self.triples:
            if o in self.neighbours:
                kind = o[0], *self.neighbours[o]
                used[s, p, *kind] += 1
                if used[s, p, *kind] > 2:
                    continue
                o = stand_ins[kind][used[s, p, *kind] - 1]
            triples.append((s, p, o))
        kept = {node: self.neighbours[node] for nodes in stand_ins.values() for node in nodes[:2]}
        return Part(triples, kept, self.hierarchy)


def node_faults(nodes: list[Node], iris: Iris, engine: str) -> list[Fault]:
    turtle = Turtle(iris)
    return engine_for(engine).faults(turtle.header + turtle.graph(nodes))


def validate_files(files: Sequence[RdfFile], report: ValidationReport, workers: Workers) -> None:
    """Validate the union of every graph in the files, sorted on disk so that memory stays flat.

    The shapes look only at a node's own triples, its neighbours' types and the hierarchy of classes, so a
    part that holds those for some subjects gives the same faults for them as the whole would.
    """
    try:
        with closing(sqlite3.connect("")) as union:
            union.execute("CREATE TABLE triples (s TEXT, p TEXT, o TEXT)")
            for file in files:
                union.executemany("INSERT INTO triples VALUES (?, ?, ?)", _triples(file))
            union.execute("CREATE INDEX by_subject ON triples (s, p, o)")
            (total,) = union.execute("SELECT count(*) FROM (SELECT DISTINCT * FROM triples)").fetchone()
            report.triples += total
            with progress("Validating", total) as advance:
                check = partial(_part_faults, report.engine)
                for faults, size in workers.map(check, _parts(union), large=total > 10 * _TRIPLES_PER_PART):
                    report.faults += faults
                    advance(size)
    except sqlite3.OperationalError as error:
        raise OutputError(f"cannot sort the triples: {error}; set TMPDIR to a disk with room") from error


def _triples(file: RdfFile) -> Iterator[Statement]:
    is_ours = False
    for quad in file.quads():
        triple = str(quad.subject), str(quad.predicate), str(quad.object)
        if isinstance(quad.object, Triple) or triple[2].endswith(("--ltr", "--rtl")):
            message = "holds a triple term or a text direction of RDF 1.2, which SHACL cannot validate"
            raise InputError([Problem(file.file.name, message)])
        is_ours = is_ours or (triple[1] == _TYPE and triple[2] in _DATA_CLASSES)
        yield triple
    if not is_ours:
        message = "holds no node of a pith2rdf class, so there is nothing to validate; is it the right file?"
        raise InputError([Problem(file.file.name, message)])


def _parts(union: sqlite3.Connection) -> Iterator[Part]:
    hierarchy = union.execute("SELECT DISTINCT * FROM triples WHERE p = ?", (_SUBCLASS,)).fetchall()

    def part(triples: list[Statement]) -> Part:
        outside = {o for _, p, o in triples if o[0] != '"' and p != _TYPE} - {s for s, _, _ in triples}
        lookup = "SELECT DISTINCT o FROM triples WHERE s = ? AND p = ? ORDER BY o"
        types = {node: tuple(kind for (kind,) in union.execute(lookup, (node, _TYPE))) for node in outside}
        return Part(triples, {node: kinds for node, kinds in types.items() if kinds}, hierarchy)

    held: list[Statement] = []
    for _, triples in groupby(
        union.execute("SELECT DISTINCT * FROM triples ORDER BY s, p, o"), itemgetter(0)
    ):
        held += triples
        if len(held) >= _TRIPLES_PER_PART:
            yield part(held)
            held = []
    if held:
        yield part(held)


def _part_faults(engine: str, part: Part) -> tuple[list[Fault], int]:
    return part.simplified().faults(engine) and part.faults(engine), len(part.triples)
