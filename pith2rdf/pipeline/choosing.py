"""Which snapshot wins a graph. This runs in the workers, where the candidates are read."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

from msgspec import Struct, field

from pith2rdf.documents.reading import check_piece
from pith2rdf.documents.scanning import Piece
from pith2rdf.errors import InputError, Problem
from pith2rdf.mapping.iris import Iris
from pith2rdf.mapping.vocabulary import count_triples
from pith2rdf.pipeline.candidates import Dumped, MappedGraph, from_document, from_dump
from pith2rdf.reporting import counted, log
from pith2rdf.stores.holdings import Snapshot

Candidate = Piece | Dumped
Action = Literal["add", "replace", "remap", "unchanged", "older"]
"""How the best of the inputs stands to what a store holds. To remap is to write the same snapshot again."""
Winners = Iterator[tuple[MappedGraph, Action]]

_VOUCH = "download again what fails verification, or vouch for it with --keep-unverified."


class Tally(Struct):
    """What reading met. Tallies from several processes add up."""

    counts: Counter[str] = field(default_factory=Counter)
    problems: list[Problem] = []
    cautions: dict[str, Problem] = {}
    """The first place where each kind was seen."""

    def add(self, other: "Tally") -> None:
        self.counts += other.counts
        self.problems += other.problems
        self.cautions = self.cautions | {k: v for k, v in other.cautions.items() if k not in self.cautions}

    def conclude(self, skip_bad: bool, is_rerun: bool = False) -> None:
        counts = self.counts
        problems = sorted(self.problems, key=lambda problem: (problem.file, problem.line or 0))
        if problems and not counts["won"]:
            raise InputError(problems, _VOUCH.capitalize() if counts["failed"] else "")
        if problems and not skip_bad:
            advice = "Nothing was changed. --skip-bad goes on without these"
            raise InputError(problems, f"{advice}; {_VOUCH}" if counts["failed"] else f"{advice}.")
        if is_rerun:
            return
        for problem in problems:
            log.warning("skipped %s", problem)
        for caution in self.cautions.values():
            log.warning("%s", caution)
        if own := counts["unverified"] - counts["vouched"]:
            log.warning("kept %s that failed verification, marked as failed", counted(own, "document"))
        if theirs := counts["vouched"]:
            log.warning("a dump's publisher kept %s that failed verification", counted(theirs, "document"))
        if counts["superseded"]:
            log.info("left out %s in favour of newer ones", counted(counts["superseded"], "document"))


def _rank(graph: MappedGraph) -> tuple[Snapshot, bytes]:
    """Between equal snapshots, what no digest covers decides, so that the order of inputs never does."""
    return graph.snapshot, graph.checked.document.uncovered if graph.checked else b""


class Contest(NamedTuple):
    """All that is on offer for one graph, and what a store holds in it."""

    candidates: list[Candidate]
    held: list[Snapshot]
    held_evidence: list[bytes]
    """Packed, where the store keeps it ready."""
    held_triples: int | None = None
    """Counted where a failed upload may leave half a graph."""


class Terms(NamedTuple):
    """On which the inputs compete with a store."""

    force: bool = False
    """What it holds loses even if it is newer."""
    remap: bool = False
    """What it holds was made by an older release than the inputs' graphs."""
    barred: frozenset[str] = frozenset()
    """Papers that it is to hold no document of."""


class Judge(NamedTuple):
    iris: Iris
    trusted: tuple[bytes, ...]
    keep_unverified: bool
    terms: Terms
    for_linking_only: bool

    def winners(self, contests: list[Contest], tally: Tally) -> Winners:
        for candidates, held, held_evidence, held_triples in contests:
            best: tuple[MappedGraph, Candidate] | None = None
            for candidate in candidates:
                tally.counts["read"] += 1
                if graph := self._accept(candidate, tally):
                    if best and best[0].snapshot.document != graph.snapshot.document:
                        tally.counts["superseded"] += 1
                    if best is None or _rank(graph) > _rank(best[0]):
                        best = graph, candidate
            if best and best[0].nodes[0]["paper"] not in self.terms.barred:
                self._count(*best, tally)
                graph = best[0]._replace(earlier=held_evidence[0]) if held_evidence else best[0]
                yield graph, self._action(graph, held, held_triples)

    def _action(self, graph: MappedGraph, held: list[Snapshot], held_triples: int | None) -> Action:
        offered = graph.snapshot
        if not held:
            return "add"
        if all(map(offered.repeats, held)):
            is_half = held_triples is not None and held_triples < count_triples(graph.nodes)
            return "replace" if is_half else "remap" if self.terms.remap else "unchanged"
        return "older" if offered < max(held) and not self.terms.force else "replace"

    def _accept(self, candidate: Candidate, tally: Tally) -> MappedGraph | None:
        if isinstance(candidate, Dumped):
            found = from_dump(candidate, self.iris)
        elif isinstance(checked := check_piece(candidate, self.trusted), Problem):
            found = checked
        elif (failures := checked.checks.failures) and not self.keep_unverified:
            tally.problems += [candidate.problem(message, path) for path, message in failures]
            tally.counts["failed"] += 1
            return None
        else:
            found = from_document(checked, self.iris, self.for_linking_only)
        if isinstance(found, Problem):
            tally.problems.append(found)
            return None
        return found

    def _count(self, graph: MappedGraph, candidate: Candidate, tally: Tally) -> None:
        tally.counts.update(["won", self.iris.kind(graph.name)])
        if not graph.snapshot.is_verified:
            tally.counts.update(["unverified"] if graph.checked else ["unverified", "vouched"])
        if graph.checked and isinstance(candidate, Piece):
            for kind, path in graph.checked.cautions:
                tally.cautions.setdefault(kind, candidate.problem(kind, path))
