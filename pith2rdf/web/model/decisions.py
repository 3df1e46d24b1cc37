"""What people have decided about a work, in their sheets of overrides."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from pith2rdf.brought.decisions import WorkKey, comparable_title, decisions_from_json
from pith2rdf.mapping.vocabulary import Node
from pith2rdf.questions.works import minted
from pith2rdf.web.model.labels import Label, Labels


class ShownDecision(NamedTuple):
    verdict: str
    other: Label | None
    """None if that work is not in the data."""
    key: WorkKey


class Decisions:
    """Those that the links were made with."""

    def __init__(self, labels: Labels) -> None:
        self._labels, nodes = labels, labels.nodes
        self._by_place: defaultdict[object, list[tuple[WorkKey, str, WorkKey]]] = defaultdict(list)
        for decision in decisions_from_json(nodes.node(nodes.iris.link_set).get("decisions", "[]")):
            for key, other in ((decision.work, decision.other), (decision.other, decision.work)):
                self._by_place[self._place(key)].append((key, decision.verdict, other))

    def about(self, work: Label) -> list[ShownDecision]:
        return [
            ShownDecision(verdict, self._named_by(other), other) for _, verdict, other in self._naming(work)
        ]

    def _place(self, key: WorkKey) -> tuple[str, int | None]:
        """The IRI of the work, or that of the citing paper and the index of the reference."""
        iri = minted(key.identifier or key.paper or "", self._labels.nodes.iris) or ""
        return iri, None if key.identifier else key.index

    def _naming(self, work: Label) -> Iterator[tuple[WorkKey, str, WorkKey]]:
        yield from self._by_place.get((work.iri, None), ())
        if self._by_place and not work.identifier:
            observations = self._labels.nodes.having("cited", work.iri)
            for place in sorted({(seen["citing"], seen["referenceIndex"]) for seen in observations}):
                for decided in self._by_place.get(place, ()):
                    if any(_fits(decided[0], seen) for seen in observations):
                        yield decided

    def _named_by(self, key: WorkKey) -> Label | None:
        iri, index = self._place(key)
        if index is not None:
            observations = self._labels.nodes.having("citing", iri) if iri else ()
            iri = min((seen["cited"] for seen in observations if _fits(key, seen)), default="")
        return self._labels.if_work(iri) if iri else None


def _fits(key: WorkKey, seen: Node) -> bool:
    title = comparable_title(seen.get("citedTitle"))
    return bool(seen["referenceIndex"] == key.index and title == comparable_title(key.title))
