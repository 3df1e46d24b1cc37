"""Validating nodes, and RDF files of any size."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import groupby
from operator import itemgetter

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

Part = tuple[bytes, set[str], int]
"""Triples, the subjects of which they hold only the types, and the count of the other triples."""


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


def _triples(file: RdfFile) -> Iterator[tuple[str, str, str]]:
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

    def part(triples: list[tuple[str, str, str]]) -> Part:
        outside = {o for _, p, o in triples if o[0] != '"' and p != _TYPE} - {s for s, _, _ in triples}
        lookup = "SELECT DISTINCT * FROM triples WHERE s = ? AND p = ?"
        types = [triple for node in outside for triple in union.execute(lookup, (node, _TYPE))]
        text = "".join(f"{s} {p} {o} .\n" for s, p, o in triples + types + hierarchy)
        return text.encode(), outside, len(triples)

    held: list[tuple[str, str, str]] = []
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
    triples, outside, size = part
    return engine_for(engine).faults(triples, outside), size
