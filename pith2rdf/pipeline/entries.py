"""What every input becomes: a graph's name, its snapshot, its RDF as bytes and its evidence for linking."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from pith2rdf.documents.checks import Checks
from pith2rdf.linking.evidence import evidence_of, pack_evidence
from pith2rdf.mapping.iris import Iris
from pith2rdf.mapping.vocabulary import Node
from pith2rdf.pipeline.candidates import MappedGraph
from pith2rdf.pipeline.choosing import Action, Winners
from pith2rdf.scratch import Blob, spooling
from pith2rdf.stores.holdings import Snapshot
from pith2rdf.validation.graphs import node_faults
from pith2rdf.validation.report import Fault
from pith2rdf.writers import writer_for


def packed_evidence(nodes: list[Node]) -> bytes:
    return pack_evidence(evidence_of(nodes))


def _evidence(graph: MappedGraph, action: Action) -> bytes | None:
    if action == "older":
        return None
    if graph.earlier and action == "unchanged":
        return graph.earlier
    return pack_evidence(graph.evidence or evidence_of(graph.nodes), graph.earlier)


class Rdf(NamedTuple):
    """Some nodes as they were written, and what the shapes say of them."""

    texts: list[Blob | BytesIO]
    """One for each format of the recipe."""
    size: int
    """Of the first, in bytes."""
    faults: list[Fault]


class Entry(NamedTuple):
    graph: str
    paper: str
    snapshot: Snapshot
    action: Action
    checks: Checks | None
    """None for a graph from a dump."""
    rdf: Rdf | None
    """None where a store holds this snapshot or a newer."""
    evidence: bytes | None


class Recipe(NamedTuple):
    """What a command needs of each graph."""

    iris: Iris
    formats: tuple[str, ...] = ()
    engine: str | None = None
    """For SHACL; None leaves the graph unchecked."""
    evidence: bool = False
    spool: Path | None = None
    """Where the RDF waits. Without it, the RDF comes back in memory, to be streamed."""
    screened: bool = True
    """The engine gets only what the compiled checks do not pass."""

    def entries(self, winners: Winners) -> list[Entry]:
        with self._writing() as write:
            return [
                Entry(
                    graph.name,
                    graph.nodes[0]["paper"],
                    graph.snapshot,
                    action,
                    graph.checked and graph.checked.checks,
                    write(graph.nodes, graph.name) if action in ("add", "replace", "remap") else None,
                    _evidence(graph, action) if self.evidence else None,
                )
                for graph, action in winners
            ]

    def part(self, name: str, nodes: Iterable[Node]) -> Rdf:
        """Of the graph with that name."""
        with self._writing() as write:
            return write(list(nodes), name)

    @contextmanager
    def _writing(self) -> Iterator[Callable[[list[Node], str], Rdf]]:
        writers = [writer_for(format, self.iris) for format in self.formats]

        def write(keep: Callable[[bytes], Blob | BytesIO], nodes: list[Node], name: str) -> Rdf:
            texts = [writer.graph(nodes, name) for writer in writers]
            faults = node_faults(nodes, self.iris, self.engine, self.screened) if self.engine else []
            return Rdf(list(map(keep, texts)), len(texts[0]) if texts else 0, faults)

        with spooling(self.spool) if self.spool else nullcontext(BytesIO) as keep:
            yield partial(write, keep)
