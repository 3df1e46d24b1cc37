"""A paper's own records and bundles, and what the bundles say of it."""

from typing import NamedTuple

from pith2rdf.mapping.vocabulary import Node
from pith2rdf.web.model.nodes import Nodes, following


class ShownDocument(NamedTuple):
    node: Node
    outcome: str
    """Of its verification."""


class ShownSnapshot(NamedTuple):
    node: Node
    report: Node
    """On the paper's integrity. It is empty if the snapshot has none."""
    runs: list[Node]
    findings: list[Node]


def documents_of(nodes: Nodes, paper: str) -> list[ShownDocument]:
    """Records come before bundles, and the newer before the older."""
    documents = sorted(nodes.having("paper", paper), key=lambda one: (one.get("asOf", ""), one["id"]))[::-1]
    return [
        ShownDocument(document, check["outcome"])
        for document in sorted(documents, key=lambda one: "pithNumber" in one)
        for check in following(nodes, document, "verification")
    ]


def snapshots_in(nodes: Nodes, documents: list[ShownDocument]) -> list[ShownSnapshot]:
    """The newest first."""
    events = [event for document in documents for event in following(nodes, document.node, "event")]
    events.sort(key=lambda event: event.get("created", ""), reverse=True)
    snapshots = []
    for iri in dict.fromkeys(event["snapshot"] for event in events if "snapshot" in event):
        snapshot = nodes.node(iri)
        report = nodes.node(snapshot["integrity"]) if "integrity" in snapshot else {}
        runs, findings = following(nodes, report, "detectorRun"), following(nodes, report, "finding")
        snapshots.append(ShownSnapshot(snapshot, report, runs, findings))
    return snapshots
