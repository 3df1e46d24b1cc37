"""The facts that a store holds: all of them, or those near some works."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

from pith2rdf.batches import batched
from pith2rdf.mapping.inverse import nodes_of
from pith2rdf.mapping.iris import word_of
from pith2rdf.mapping.vocabulary import PROPERTIES, Node
from pith2rdf.stores.store import Store

_SUBJECTS_PER_QUERY = 200
_OF_WORKS = (
    *("prefLabel", "year", "citerCount", "knownArxivId", "knownDoi", "standing", "notice", "submitted"),
    *("authorList", "venue", "workType", "volume", "pages", "citationKey", "isBodyText", "preferredDoi"),
)
_OF_NOTICES = (
    *("noticeKind", "noticeDate", "noticeReason", "noticeSource", "noticeBasis", "onlyPossible", "lifted"),
    "noticeQualifier",
)
_CITATION = """?seen cito:hasCitingEntity ?given . ?work p2r:chosenObservation ?seen .
    ?seen p2r:citationBasis ?basis"""
_LINK = "?link p2r:linkedWork ?given ; p2r:representative ?work ; p2r:basis ?basis"


class StoredFacts:
    """The store must have current facts. With `hops`, only the works that far from the `centres` are read."""

    def __init__(
        self, store: Store, centres: Collection[str] = (), hops: int = 0, with_citers: bool = True
    ) -> None:
        self._store, self._centres = store, set(centres)
        self._near = self._reached(hops, with_citers) if centres and hops else None

    def works(self) -> Iterator[Node]:
        return self._nodes(self._works(), _OF_WORKS)

    def notices(self) -> Iterator[Node]:
        return self._nodes(self._ours("?given p2r:noticeKind ?kind"), _OF_NOTICES)

    def citations(self) -> Iterator[tuple[str, str, str]]:
        for paper, work, basis in self._about(self._papers(self._works()), "?given ?work ?basis", _CITATION):
            if self._near is None or work in self._near:
                yield paper, work, word_of(basis)

    def links(self) -> Iterator[tuple[str, str, str]]:
        """Only those of the centres and of arXiv papers, as no other member of a group cites."""
        papers = (paper for paper in self._papers(self._works()) if paper not in self._centres)
        for members in (self._centres, papers):
            found = self._about(members, "?given ?work ?basis", _LINK)
            yield from ((member, work, word_of(basis)) for member, work, basis in found)

    def _works(self) -> Iterable[str]:
        return self._ours("?given p2r:standing ?standing") if self._near is None else self._near

    def _reached(self, hops: int, with_citers: bool) -> set[str]:
        steps = ["?given p2r:citesWork ?work", *(["?work p2r:citesWork ?given"] if with_citers else [])]
        reached = last = self._grouped(self._centres)
        while last and hops:
            met = {work for step in steps for (work,) in self._about(last, "?work", step)}
            last, hops = self._grouped(met - reached) - reached, hops - 1
            reached = reached | last
        return reached

    def _grouped(self, works: set[str]) -> set[str]:
        """With their representatives, and the other arXiv papers that those stand for."""
        works = works | {one for (one,) in self._about(works, "?work", "?given p2r:sameWorkAs ?work")}
        members = self._about(self._papers(works), "?work", "?work p2r:sameWorkAs ?given")
        return works.union(self._papers(work for (work,) in members))

    def _papers(self, works: Iterable[str]) -> Iterator[str]:
        return (work for work in works if work.startswith(self._store.iris.paper("")))

    def _ours(self, pattern: str) -> Iterator[str]:
        # Each has one such triple, in one graph. DISTINCT would hold them all in memory.
        rows = self._store.rows(f"SELECT ?given WHERE {{ {pattern} }}")
        return (iri for (iri,) in rows if iri.startswith(self._store.iris.base))

    def _about(self, subjects: Iterable[str], columns: str, pattern: str) -> Iterator[tuple[Any, ...]]:
        for some in batched(subjects, _SUBJECTS_PER_QUERY):
            given = " ".join(f"<{iri}>" for iri in some)
            yield from self._store.rows(
                f"SELECT DISTINCT {columns} WHERE {{ VALUES ?given {{ {given} }} {pattern} }}"
            )

    def _nodes(self, subjects: Iterable[str], names: Collection[str]) -> Iterator[Node]:
        pattern = f"?given ?p ?o FILTER (?p IN ({', '.join(PROPERTIES[name].curie for name in names)}))"
        for some in batched(subjects, _SUBJECTS_PER_QUERY):
            yield from nodes_of(self._about(some, "?given ?p ?o", pattern))
