"""What competes for a graph: a document in a file, or a graph in a dump. Either becomes a `MappedGraph`."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from pyoxigraph import RdfFormat, parse

from pith2rdf.compression import DAMAGE, decompressing
from pith2rdf.documents.files import InputFile
from pith2rdf.documents.rdf_files import check_nesting
from pith2rdf.documents.reading import Checked
from pith2rdf.documents.records import ParsedRecord
from pith2rdf.errors import InputError, Problem
from pith2rdf.linking.evidence import Evidence
from pith2rdf.linking.record_evidence import evidence_in_record
from pith2rdf.mapping import describe
from pith2rdf.mapping.description import timestamp
from pith2rdf.mapping.inverse import nodes_of, statements_of
from pith2rdf.mapping.iris import Iris
from pith2rdf.mapping.vocabulary import Node
from pith2rdf.scratch import Blob, spooling
from pith2rdf.stores.holdings import Snapshot
from pith2rdf.writers.ntriples import NQuads


class MappedGraph(NamedTuple):
    name: str
    snapshot: Snapshot
    nodes: list[Node]
    """The document's own comes first."""
    checked: Checked | None
    """None for a graph from a dump."""
    earlier: bytes = b""
    """The packed evidence of the snapshot that a store holds in this graph."""
    evidence: Evidence | None = None
    """Where only that is wanted, it stands in for all but the document's own node."""


class Dumped(NamedTuple):
    """One graph of a shard, not yet parsed."""

    graph: str
    file: str
    line: int
    nquads: Blob
    size: int

    def problem(self, message: str) -> Problem:
        return Problem(self.file, f"the graph {self.graph} {message}", self.line)


def split_shard(spool: Path, shard: InputFile) -> list[Dumped]:
    """A graph's lines are contiguous, and end in its name."""
    found, number = [], 1
    with spooling(spool) as keep:
        for ending, group in groupby(_lines(shard), lambda line: line.rpartition(b"<")[2]):
            lines, name = list(group), ending.partition(b">")[0].decode(errors="replace")
            found.append(Dumped(name, shard.name, number, keep(text := b"".join(lines)), len(text)))
            number += len(lines)
    return found


def _lines(file: InputFile) -> Iterator[bytes]:
    try:
        with Path(file.path).open("rb") as packed, decompressing(packed, file.compression) as stream:
            while lines := stream.readlines(2**20):
                yield from lines
    except (OSError, *DAMAGE) as error:
        raise InputError([Problem(file.name, f"cannot be read: {error}")]) from error


def from_document(checked: Checked, iris: Iris, for_linking_only: bool = False) -> MappedGraph:
    document, evidence = checked.document, None
    if for_linking_only and isinstance(document, ParsedRecord):
        evidence = evidence_in_record(document, iris)
    if evidence:
        nodes: list[Node] = [
            {"id": evidence.document, "paper": evidence.paper, "asOf": timestamp(evidence.as_of)}
        ]
    else:
        nodes = describe(checked, iris)
    snapshot = Snapshot.of(nodes[0]["id"], nodes[0]["asOf"], checked.checks.outcome())
    return MappedGraph(iris.graph(document.slot), snapshot, nodes, checked, evidence=evidence)


def from_dump(dumped: Dumped, iris: Iris) -> MappedGraph | Problem:
    check_nesting(text := dumped.nquads.read(), dumped.file)
    try:
        nodes = nodes_of(statements_of(parse(text, RdfFormat.N_QUADS)))
    except SyntaxError as error:
        return dumped.problem(f"is not valid N-Quads: {error.msg}")
    try:
        (own,) = (node for node in nodes if "asOf" in node and "paper" in node)
        (verdict,) = (node for node in nodes if node["id"] in own["verification"])
        snapshot = Snapshot.of(own["id"], own["asOf"], verdict["outcome"])
    except (KeyError, ValueError):
        snapshot = None
    if not (snapshot and iris.is_document_graph(dumped.graph)):
        return dumped.problem("is not that of one document under the dump's base")
    if lost := set(text.splitlines()) - set(NQuads(iris).graph(nodes, dumped.graph).splitlines()):
        line = min(lost).decode()[:300]
        return dumped.problem(f"holds a statement that this release would not write: {line}")
    return MappedGraph(dumped.graph, snapshot, nodes, None)
