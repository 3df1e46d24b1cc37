"""A work's page: what it is, who cites it and what it cites."""

import json
from collections import Counter, defaultdict
from typing import NamedTuple

from pith2rdf.mapping.vocabulary import Node
from pith2rdf.web.model.citations import ListedCiter, ListedReference, citers_in, piths_lookups, references_of
from pith2rdf.web.model.decisions import Decisions, ShownDecision
from pith2rdf.web.model.documents import ShownDocument, ShownSnapshot, documents_of, snapshots_in
from pith2rdf.web.model.labels import Badges, Label, Labels, Lookup, badges_among
from pith2rdf.web.model.nodes import following

_ELSEWHERE = {"arXiv": "arxivPage", "DOI": "sameAs", "Pith": "pithPage"}
_NAME_PARTS = ("given", "dropping-particle", "non-dropping-particle", "family", "suffix")
_MOST_AUTHORS = 30


class WorkPage(NamedTuple):
    label: Label
    node: Node
    is_paper: bool
    same: tuple[Label, Node] | None
    """The work that represents it, if another does, and the link to that one."""
    successors: list[Label]
    """The works that have taken its place since an earlier release, apart from that one."""
    decisions: list[ShownDecision]
    lookups: tuple[Lookup, ...]
    citers: list[ListedCiter]
    """A work that another represents has none of its own."""
    references: list[ListedReference]
    documents: list[ShownDocument]
    snapshots: list[ShownSnapshot]

    @property
    def authors(self) -> str | None:
        """A catalogue's, or else as the newest bundle gives them."""
        if "authorList" not in self.node:
            return self.snapshots[0].node.get("authorsText") if self.snapshots else None
        names = [
            name.get("literal") or " ".join(filter(None, map(name.get, _NAME_PARTS)))
            for name in json.loads(self.node["authorList"])
        ]
        more = len(names) - _MOST_AUTHORS
        return ", ".join(names[:_MOST_AUTHORS]) + (f" and {more:,} more" if more > 0 else "")

    @property
    def abstract(self) -> str | None:
        return self.snapshots[0].node.get("abstractExcerpt") if self.snapshots else None

    @property
    def elsewhere(self) -> list[tuple[str, str]]:
        """Its addresses on other sites, by their names."""
        found = ((site, self.node[name]) for site, name in _ELSEWHERE.items() if name in self.node)
        return [(site, value if isinstance(value, str) else min(value)) for site, value in found]

    @property
    def badges(self) -> Badges:
        listed: list[ListedCiter | ListedReference] = [*self.citers, *self.references]
        return badges_among(
            (one.basis for one in listed),
            (one.status for one in listed),
            [self.label.standing, *(reference.standing or "not_checked" for reference in self.references)],
            [self.label, *(one.label for one in listed)],
        )

    @property
    def has_capped_citers(self) -> bool:
        return any(record["inboundCapped"] for record in self.records)

    @property
    def records(self) -> list[Node]:
        return [document.node for document in self.documents if "pithNumber" not in document.node]

    @property
    def positions(self) -> dict[str, list[int]]:
        """Where each work stands in the reference list."""
        positions = defaultdict(list)
        for reference in self.references:
            positions[reference.label.iri].append(reference.position)
        return dict(positions)

    @property
    def standings(self) -> Counter[str]:
        """The numbers of the question `standing`."""
        counts = Counter(reference.standing for reference in self.references if reference.standing)
        totals = (record["totalReferences"] for record in self.records)
        counts["cut_off"] = max(max(totals, default=0) - counts.total(), 0)
        return counts


def page_of(labels: Labels, decisions: Decisions, iri: str) -> WorkPage:
    nodes, label = labels.nodes, labels.of(iri)
    node, is_paper = nodes.node(iri), iri.startswith(nodes.iris.paper(""))
    is_member = label.representative != iri
    observations = [] if is_member else following(nodes, node, "chosenObservation")
    documents = documents_of(nodes, iri) if is_paper else []
    lookups = (*piths_lookups(nodes, observations), *label.lookups)
    return WorkPage(
        label,
        node,
        is_paper,
        (labels.of(label.representative), nodes.node(nodes.iris.link(iri))) if is_member else None,
        [labels.of(other) for other in sorted(node.get("replacedBy", ())) if other != label.representative],
        decisions.about(label),
        lookups or (Lookup("Pith"),) * (label.standing == "checked"),
        citers_in(labels, observations),
        references_of(labels, iri) if is_paper else [],
        documents,
        snapshots_in(nodes, documents),
    )
