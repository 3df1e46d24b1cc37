"""The first task of a dump: a batch of graphs is validated, written in each format, and left on disk."""

import pickle
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path
from secrets import token_hex
from typing import NamedTuple

from pith2rdf.compression import compressing, decompressing
from pith2rdf.documents.reading import Checked
from pith2rdf.linking import evidence_of
from pith2rdf.linking.graph import pack_evidence
from pith2rdf.mapping import describe
from pith2rdf.mapping.iris import Iris
from pith2rdf.mapping.vocabulary import Node
from pith2rdf.validation.graphs import node_faults
from pith2rdf.validation.report import Fault
from pith2rdf.writers import writer_for


class Plan(NamedTuple):
    """What every task of one dump is told."""

    iris: Iris
    formats: tuple[str, ...]
    """N-Quads first."""
    compression: str
    engine: str
    scratch: Path

    def new_file(self, suffix: str) -> Path:
        """Named afresh by each attempt, so that a worker that was given up for lost can spoil nothing."""
        return self.scratch / f"{token_hex(16)}{suffix}"


class Parcel(NamedTuple):
    """Graphs that wait to be put in a shard. They stay on disk, so that only their sizes cross a network."""

    path: Path
    sizes: list[int]
    """Of each graph, as N-Quads."""
    faults: list[Fault]


class Source(NamedTuple):
    """A row of the list of documents."""

    kind: str
    arxiv_id: str
    as_of: str
    digest: str
    verification: str
    proved: str
    not_proved: str
    iri: str


class Documents(NamedTuple):
    parcel: Parcel
    sources: list[Source]
    evidence: list[bytes]

    def times(self) -> list[datetime]:
        return [datetime.fromisoformat(source.as_of) for source in self.sources]


def pack_documents(plan: Plan, documents: Iterator[Checked]) -> Documents:
    graphs, sources, evidence = [], [], []
    for checked in documents:
        nodes = describe(checked, plan.iris)
        graphs.append((nodes, plan.iris.graph(checked.document.slot)))
        sources.append(_source(checked, nodes[0]))
        evidence.append(pack_evidence(evidence_of(nodes)))
    return Documents(_pack(plan, graphs), sources, evidence)


def pack_links(plan: Plan, nodes: list[Node]) -> Parcel:
    return _pack(plan, [(nodes, plan.iris.links_graph)])


def _pack(plan: Plan, graphs: Iterable[tuple[list[Node], str]]) -> Parcel:
    writers = [writer_for(format, plan.iris) for format in plan.formats]
    texts, faults = [], []
    for nodes, name in graphs:
        texts.append([writer.graph(nodes, name) for writer in writers])
        faults += node_faults(nodes, plan.iris, plan.engine)
    path = plan.new_file(".zst")
    with path.open("xb") as file, compressing(file, ".zst") as stream:
        pickle.dump(texts, stream)
    return Parcel(path, [len(text[0]) for text in texts], faults)


def unpack(path: Path) -> list[list[bytes]]:
    """Each graph in each of the plan's formats."""
    with path.open("rb") as file, decompressing(file, ".zst") as stream:
        return pickle.load(stream)  # type: ignore[no-any-return]


def _source(checked: Checked, node: Node) -> Source:
    document, checks = checked
    return Source(
        document.kind,
        document.arxiv_id,
        node["asOf"],
        f"sha256:{document.digest}",
        checks.outcome(),
        "" if checks.failures else "; ".join(checks.proved),
        "anything: it failed verification" if checks.failures else "; ".join(checks.not_proved),
        node["id"],
    )
