"""Validating RDF files of any size."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, groupby
from operator import itemgetter

from pith2rdf.batches import batched
from pith2rdf.documents.rdf_files import RdfFile
from pith2rdf.errors import InputError, Problem
from pith2rdf.mapping.vocabulary import CLASSES_AND_CONCEPTS, expand
from pith2rdf.reporting import progress
from pith2rdf.scratch import Scratch, Shelf
from pith2rdf.validation.graphs import Part
from pith2rdf.validation.report import Fault, ValidationReport
from pith2rdf.validation.spelled import TYPE, Spelled, is_blank
from pith2rdf.workers import Workers

_SUBCLASS = f"<{expand('rdfs:subClassOf')}>"
_BROUGHT = f"<{expand('p2r:broughtDigest')}>"
# The ontology itself has states, and is not data.
_DATA_CLASSES = {
    f"<{expand(curie)}>"
    for name, curie in CLASSES_AND_CONCEPTS.items()
    if curie.startswith("p2r:") and name[0].isupper() and name not in ("ResolutionState", "StandingState")
}
_TRIPLES_PER_PART = 8000
_MANY_SUBJECTS = 5000


class _Union:
    """The triples of several files, on disk and by subject."""

    def __init__(self, scratch: Scratch) -> None:
        # A row holds a run of one subject's statements, which makes a tenth as many to sort.
        self.runs: Shelf[list[tuple[str, str]]] = scratch.shelf()
        self._types: Shelf[str] = scratch.shelf()
        self._hierarchy: set[Spelled] = set()

    def add(self, file: RdfFile) -> None:
        is_ours = False
        for triples in batched(_statements(file), _TRIPLES_PER_PART):
            runs = groupby(triples, itemgetter(0))
            self.runs.extend((subject, [(p, o) for _, p, o in run]) for subject, run in runs)
            self._types.extend(types := [(s, o) for s, p, o in triples if p == TYPE])
            self._hierarchy.update(triple for triple in triples if triple[1] == _SUBCLASS)
            is_ours = is_ours or any(kind in _DATA_CLASSES for _, kind in types)
            # A brought graph that has only decisions has no class.
            is_ours = is_ours or any(p == _BROUGHT for _, p, _ in triples)
        if not is_ours:
            message = (
                "holds no node of a pith2rdf class, so there is nothing to validate; is it the right file?"
            )
            raise InputError([Problem(file.file.name, message)])

    def parts(self) -> Iterator[Part]:
        """Blank subjects sort last, and are one part."""
        for are_blank, subjects in groupby(self.runs.groups(), lambda group: is_blank(group[0])):
            held: list[Spelled] = []
            for subject, runs in subjects:
                held += [(subject, p, o) for p, o in sorted(set(chain(*runs)))]
                if len(held) >= _TRIPLES_PER_PART and not are_blank:
                    yield self._part(held)
                    held = []
            if held:
                yield self._part(held)

    def _part(self, triples: list[Spelled]) -> Part:
        outside = {o for _, p, o in triples if o[0] != '"' and p != TYPE} - {s for s, _, _ in triples}
        types = {node: tuple(set(self._types[node])) for node in outside}
        return Part(triples, {node: kinds for node, kinds in types.items() if kinds}, list(self._hierarchy))


def validate_files(
    files: Sequence[RdfFile], report: ValidationReport, scratch: Scratch, workers: Workers
) -> None:
    """Validate the union of every graph in the files, sorted on disk so that memory stays flat.

    The shapes look only at a node's own triples, its neighbours' types and the hierarchy of classes, so a
    part that holds those for some subjects gives the same faults for them as the whole would.
    """
    union = _Union(scratch)
    for file in files:
        union.add(file)
    subjects = len(union.runs)
    with progress("Validating", subjects) as advance:
        check = partial(_part_faults, report.engine, report.screened)
        for faults, triples, done in workers.map(check, union.parts(), large=subjects > _MANY_SUBJECTS):
            report.faults += faults
            report.triples += triples
            advance(done)


def _statements(file: RdfFile) -> Iterator[Spelled]:
    for quad in file.quads():
        s, p, o = str(quad.triple).split(" ", 2)
        if o.startswith("<<") or o.endswith(("--ltr", "--rtl")):
            message = "holds a triple term or a text direction of RDF 1.2, which SHACL cannot validate"
            raise InputError([Problem(file.file.name, message)])
        yield s, p, o


def _part_faults(engine: str, screened: bool, part: Part) -> tuple[list[Fault], int, int]:
    """The faults, and how many triples and subjects were checked."""
    return part.faults(engine, screened), len(part.triples), len({s for s, _, _ in part.triples})
