"""Validating nodes, and RDF files of any size."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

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
_MANY_SUBJECTS = 5000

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
            # A row holds a run of one subject's statements, which makes a tenth as many to sort.
            union.execute("CREATE TABLE runs (subject, statements, types, superclasses)")
            for file in files:
                union.executemany("INSERT INTO runs VALUES (?, ?, ?, ?)", _runs(file))
            union.execute("CREATE INDEX by_subject ON runs (subject, types)")
            (subjects,) = union.execute("SELECT count(DISTINCT subject) FROM runs").fetchone()
            with progress("Validating", subjects) as advance:
                check = partial(_part_faults, report.engine)
                for faults, triples, done in workers.map(
                    check, _parts(union), large=subjects > _MANY_SUBJECTS
                ):
                    report.faults += faults
                    report.triples += triples
                    advance(done)
    except sqlite3.OperationalError as error:
        raise OutputError(f"cannot sort the triples: {error}; set TMPDIR to a disk with room") from error


def _runs(file: RdfFile) -> Iterator[tuple[str, str, str, str]]:
    is_ours = False
    triples = (str(quad.triple).split(" ", 2) for quad in file.quads())
    for subject, some in groupby(triples, itemgetter(0)):
        run = list(some)
        if any(o.startswith("<<") or o.endswith(("--ltr", "--rtl")) for _, _, o in run):
            message = "holds a triple term or a text direction of RDF 1.2, which SHACL cannot validate"
            raise InputError([Problem(file.file.name, message)])
        types, superclasses = ([o for _, p, o in run if p == wanted] for wanted in (_TYPE, _SUBCLASS))
        is_ours = is_ours or not _DATA_CLASSES.isdisjoint(types)
        yield subject, "\n".join(f"{p} {o}" for _, p, o in run), "\n".join(types), "\n".join(superclasses)
    if not is_ours:
        message = "holds no node of a pith2rdf class, so there is nothing to validate; is it the right file?"
        raise InputError([Problem(file.file.name, message)])


def _distinct_lines(rows: Iterable[tuple[str, ...]]) -> list[str]:
    return sorted({line for row in rows for line in row[-1].split("\n") if line})


def _parts(union: sqlite3.Connection) -> Iterator[Part]:
    subclasses = union.execute("SELECT subject, superclasses FROM runs WHERE superclasses != ''")
    hierarchy = [(row[0], _SUBCLASS, above) for row in subclasses for above in _distinct_lines([row])]

    def part(triples: list[Statement]) -> Part:
        outside = {o for _, p, o in triples if o[0] != '"' and p != _TYPE} - {s for s, _, _ in triples}
        lookup = "SELECT DISTINCT types FROM runs WHERE subject = ?"
        types = {node: tuple(_distinct_lines(union.execute(lookup, [node]))) for node in outside}
        return Part(triples, {node: kinds for node, kinds in types.items() if kinds}, hierarchy)

    held: list[Statement] = []
    for subject, runs in groupby(
        union.execute("SELECT subject, statements FROM runs ORDER BY subject"), itemgetter(0)
    ):
        held += [(subject, p, o) for p, o in (line.split(" ", 1) for line in _distinct_lines(runs))]
        if len(held) >= _TRIPLES_PER_PART:
            yield part(held)
            held = []
    if held:
        yield part(held)


def _part_faults(engine: str, part: Part) -> tuple[list[Fault], int, int]:
    """The faults, and how many triples and subjects were checked."""
    faults = part.simplified().faults(engine) and part.faults(engine)
    return faults, len(part.triples), len({s for s, _, _ in part.triples})
