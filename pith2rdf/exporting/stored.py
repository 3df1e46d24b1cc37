"""The facts that a store holds: all of them, or those near one work."""

from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from pith2rdf.batches import batched
from pith2rdf.errors import QueryError
from pith2rdf.exporting.networks import Selection
from pith2rdf.facts.deriving import given_facts
from pith2rdf.facts.fresh import Facts
from pith2rdf.linking.evidence import Evidence
from pith2rdf.mapping.inverse import nodes_of
from pith2rdf.mapping.iris import word_of
from pith2rdf.mapping.vocabulary import PROPERTIES, Node
from pith2rdf.questions.upgrading import HOW_TO_UPGRADE, lacks_facts
from pith2rdf.reporting import log
from pith2rdf.stores.filling import documents_in, merged_evidence
from pith2rdf.stores.holdings import stored_evidence, stored_snapshots
from pith2rdf.stores.local import LocalStore
from pith2rdf.stores.store import Store

_SUBJECTS_PER_QUERY = 200
_OF_WORKS = ("prefLabel", "year", "citerCount", "knownArxivId", "knownDoi", "standing", "notice")
_OF_NOTICES = (
    *("noticeKind", "noticeDate", "noticeReason", "noticeSource", "noticeBasis", "onlyPossible", "lifted"),
)
_CITATION = """?seen cito:hasCitingEntity ?given . ?work p2r:chosenObservation ?seen .
    ?seen p2r:citationBasis ?basis"""
_LINK = "?link p2r:linkedWork ?given ; p2r:representative ?work ; p2r:basis ?basis"


class StoredFacts:
    def __init__(self, store: Store, selection: Selection) -> None:
        self._store, self._centre = store, {selection.centre} if selection.centre else set()
        if self._centre and selection.is_directed:
            self._works = self._near(selection.hops, with_citers=bool(selection.around))
        else:
            self._works = self._ours("?given p2r:standing ?standing")

    def works(self) -> Iterator[Node]:
        return self._nodes(self._works, _OF_WORKS)

    def notices(self) -> Iterator[Node]:
        return self._nodes(self._ours("?given p2r:noticeKind ?kind"), _OF_NOTICES)

    def citations(self) -> Iterator[tuple[str, str, str]]:
        found = self._about(self._papers(self._works), "?given ?work ?basis", _CITATION)
        return ((paper, work, word_of(basis)) for paper, work, basis in found if work in self._works)

    def links(self) -> Iterator[tuple[str, str, str]]:
        """Only the centre's and those of arXiv papers, as no other member of a group cites."""
        found = self._about(self._papers(self._works) | self._centre, "?given ?work ?basis", _LINK)
        return ((member, work, word_of(basis)) for member, work, basis in found)

    def _near(self, hops: int, with_citers: bool) -> set[str]:
        steps = ["?given p2r:citesWork ?work", *(["?work p2r:citesWork ?given"] if with_citers else [])]
        reached = last = self._grouped(self._centre)
        while last and hops:
            met = {work for step in steps for (work,) in self._about(last, "?work", step)}
            last, hops = self._grouped(met - reached) - reached, hops - 1
            reached = reached | last
        return reached

    def _grouped(self, works: set[str]) -> set[str]:
        """With their representatives, and the other arXiv papers that those stand for."""
        works = works | {one for (one,) in self._about(works, "?work", "?given p2r:sameWorkAs ?work")}
        members = self._about(self._papers(works), "?work", "?work p2r:sameWorkAs ?given")
        return works | self._papers([work for (work,) in members])

    def _papers(self, works: Collection[str]) -> set[str]:
        return {work for work in works if work.startswith(self._store.iris.paper(""))}

    def _ours(self, pattern: str) -> set[str]:
        rows = self._store.rows(f"SELECT DISTINCT ?given WHERE {{ {pattern} }}")
        return {iri for (iri,) in rows if iri.startswith(self._store.iris.base)}

    def _about(self, subjects: Collection[str], columns: str, pattern: str) -> Iterator[tuple[Any, ...]]:
        for some in batched(sorted(subjects), _SUBJECTS_PER_QUERY):
            given = " ".join(f"<{iri}>" for iri in some)
            yield from self._store.rows(
                f"SELECT DISTINCT {columns} WHERE {{ VALUES ?given {{ {given} }} {pattern} }}"
            )

    def _nodes(self, subjects: Collection[str], names: Collection[str]) -> Iterator[Node]:
        pattern = f"?given ?p ?o FILTER (?p IN ({', '.join(PROPERTIES[name].curie for name in names)}))"
        for some in batched(sorted(subjects), _SUBJECTS_PER_QUERY):
            yield from nodes_of(self._about(some, "?given ?p ?o", pattern))


def facts_in(store: Store, selection: Selection, links: bool) -> AbstractContextManager[Facts]:
    """Where the links graph does not hold them, they come from the documents, and so cost more."""
    if not links:
        return given_facts(_evidence_in(store), store.iris)
    if lacks_facts(store):
        log.info("%s", HOW_TO_UPGRADE)
        rows = store.rows(f"SELECT DISTINCT ?given ?work ?basis WHERE {{ {_LINK} }}")
        groups = ((member, work, word_of(basis)) for member, work, basis in rows)
        return given_facts(_evidence_in(store), store.iris, groups)
    return nullcontext(StoredFacts(store, selection))


def _evidence_in(store: Store) -> Iterator[Evidence]:
    snapshots = dict(stored_snapshots(store))
    yield from stored_evidence(store, snapshots)
    if isinstance(store, LocalStore):
        merged = set(documents_in(store)) - {snapshot.document for snapshot in snapshots.values()}
        yield from (merged_evidence(store, document) for document in sorted(merged))
    elif not snapshots:
        raise QueryError(f"{store.name} has neither current links nor a graph for each document; `load` them")
