"""Deciding what a load must send, and holding it on disk until all of it is verified and validated."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from datetime import datetime
from itertools import groupby
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec
import pyoxigraph
from pyoxigraph import Quad, RdfFormat, serialize

from pith2rdf.compression import zstd
from pith2rdf.documents.rdf_files import RdfFile
from pith2rdf.documents.reading import Checked
from pith2rdf.errors import InputError, Problem
from pith2rdf.linking import Evidence, evidence_of
from pith2rdf.linking.graph import pack_evidence
from pith2rdf.mapping import describe
from pith2rdf.mapping.iris import Iris
from pith2rdf.mapping.vocabulary import expand
from pith2rdf.stores.evidence import stored_evidence
from pith2rdf.stores.local import LocalStore
from pith2rdf.stores.store import NamedGraph, Store, cell_of
from pith2rdf.validation.engines import engine_for
from pith2rdf.validation.graphs import node_faults
from pith2rdf.validation.report import Fault, ValidationReport
from pith2rdf.writers.ntriples import NTriples

Action = Literal["add", "replace", "unchanged", "older"]


class Snapshot(NamedTuple):
    """What tells apart two documents for one graph. The greater is the newer."""

    as_of: datetime
    digest: str
    is_verified: bool
    document: str


class Staged(NamedTuple):
    graph: str
    snapshot: Snapshot
    action: Action
    ntriples: bytes | None
    """Compressed; only for a graph that is to be sent."""
    evidence: bytes
    faults: list[Fault]


_unpack_snapshot = msgspec.json.Decoder(Snapshot).decode


def _is_ours(graph: str, iris: Iris) -> bool:
    return graph.startswith((iris.graph("record/"), iris.graph("bundle/")))


def _snapshot(document: str, as_of: str, outcome: str) -> Snapshot:
    # The IRI ends in the digest, and a store may rewrite the time, but not its value.
    return Snapshot(datetime.fromisoformat(as_of), document[-64:], not outcome.endswith("failed"), document)


class Stager(NamedTuple):
    """Runs in a worker. It skips the costly steps for what the store already holds."""

    inventory: Path
    iris: Iris
    engine: str
    force: bool

    def documents(self, documents: Iterator[Checked]) -> list[Staged]:
        with closing(sqlite3.connect(self.inventory)) as held:
            return [self._document(held, checked) for checked in documents]

    def _document(self, held: sqlite3.Connection, checked: Checked) -> Staged:
        nodes = describe(checked, self.iris)
        snapshot = _snapshot(nodes[0]["id"], nodes[0]["asOf"], checked.checks.outcome())
        return self._stage(
            held,
            self.iris.graph(checked.document.slot),
            snapshot,
            lambda: (NTriples(self.iris).graph(nodes), node_faults(nodes, self.iris, self.engine)),
            evidence_of(nodes),
        )

    def shard(self, shard: RdfFile) -> list[Staged]:
        with closing(sqlite3.connect(self.inventory)) as held:
            graphs = groupby(shard.quads(), lambda quad: str(cell_of(quad.graph_name)))
            return [self._graph(held, shard, name, list(quads)) for name, quads in graphs]

    def _graph(self, held: sqlite3.Connection, shard: RdfFile, name: str, quads: list[Quad]) -> Staged:
        def values(curie: str) -> dict[str, str]:
            predicate = expand(curie)
            return {
                str(cell_of(q.subject)): str(cell_of(q.object))
                for q in quads
                if q.predicate.value == predicate
            }

        def content() -> tuple[bytes, list[Fault]]:
            ntriples = serialize((quad.triple for quad in quads), format=RdfFormat.N_TRIPLES) or b""
            return ntriples, engine_for(self.engine).faults(ntriples)

        try:
            ((document, as_of),) = values("p2r:asOf").items()
            snapshot = _snapshot(document, as_of, values("p2r:outcome")[values("p2r:verification")[document]])
        except (KeyError, ValueError):
            snapshot = None
        if not (snapshot and _is_ours(name, self.iris)):
            raise InputError(
                [
                    Problem(
                        shard.file.name, f"the graph {name} is not that of one document under the dump's base"
                    )
                ]
            )
        alone = LocalStore(pyoxigraph.Store(), name, self.iris)
        alone.engine.extend(Quad(*quad.triple) for quad in quads)
        evidence = list(stored_evidence(alone, [snapshot.document]))
        if not evidence:
            raise InputError(
                [Problem(shard.file.name, f"the document in the graph {name} is about no paper")]
            )
        return self._stage(held, name, snapshot, content, evidence[0])

    def _stage(
        self,
        held: sqlite3.Connection,
        graph: str,
        snapshot: Snapshot,
        content: Callable[[], tuple[bytes, list[Fault]]],
        evidence: Evidence,
    ) -> Staged:
        olds = [
            _unpack_snapshot(old)
            for (old,) in held.execute("SELECT snapshot FROM held WHERE graph = ?", [graph])
        ]
        action: Action = "replace" if olds else "add"
        if [old[2:] for old in olds] == [snapshot[2:]]:
            action = "unchanged"
        elif olds and snapshot < max(olds) and not self.force:
            action = "older"
        ntriples, faults = content() if action in ("add", "replace") else (None, [])
        return Staged(
            graph, snapshot, action, ntriples and zstd.compress(ntriples, 1), pack_evidence(evidence), faults
        )


class Stage:
    """What the store holds and what is to be sent, in two SQLite files: workers read the first."""

    def __init__(self, folder: Path, store: Store | None) -> None:
        self.inventory = folder / "held.sqlite"
        with closing(sqlite3.connect(self.inventory)) as held, held:
            held.execute("CREATE TABLE held (graph TEXT, snapshot BLOB)")
            held.executemany("INSERT INTO held VALUES (?, ?)", _inventory(store) if store else ())
            held.execute("CREATE INDEX by_graph ON held (graph)")
        self._db = sqlite3.connect(folder / "staged.sqlite", isolation_level=None)
        self._db.executescript("""
            PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
            CREATE TABLE staged (graph TEXT PRIMARY KEY, action, snapshot, evidence, ntriples);
            CREATE TABLE links (ntriples);
        """)
        self._db.execute("ATTACH ? AS before", [str(self.inventory)])

    def close(self) -> None:
        self._db.close()

    def fill(self, batches: Iterable[list[Staged]], engine: str) -> None:
        """Raises `ShapeError` unless all that is to be sent conforms."""
        report = ValidationReport(engine)
        for batch in batches:
            report.documents += len(batch)
            report.faults += [fault for staged in batch for fault in staged.faults]
            self._add(batch)
        report.require()

    def _add(self, batch: Iterable[Staged]) -> None:
        for graph, snapshot, action, ntriples, evidence, _ in batch:
            # A dump and a document may both be for one graph.
            rival = self._db.execute("SELECT snapshot FROM staged WHERE graph = ?", [graph]).fetchone()
            if not rival or _unpack_snapshot(rival[0]) < snapshot:
                row = graph, action, msgspec.json.encode(snapshot), evidence, ntriples
                self._db.execute("INSERT OR REPLACE INTO staged VALUES (?, ?, ?, ?, ?)", row)

    def graphs_by_action(self) -> dict[str, list[str]]:
        rows = self._db.execute("SELECT action, graph FROM staged ORDER BY action, graph")
        return {
            action: [graph for _, graph in listed] for action, listed in groupby(rows, lambda row: row[0])
        }

    def graphs(self) -> Iterator[NamedGraph]:
        query = "SELECT graph, ntriples, action FROM staged WHERE ntriples IS NOT NULL ORDER BY graph"
        for graph, ntriples, action in self._db.execute(query):
            yield NamedGraph(graph, zstd.decompress(ntriples), action == "add")

    def evidence(self) -> Iterator[bytes]:
        """Of the documents in this run that the store holds once it is sent."""
        query = "SELECT evidence FROM staged WHERE action != 'older'"
        return (evidence for (evidence,) in self._db.execute(query))

    def other_documents(self) -> Iterator[str]:
        """The other documents that the store then holds."""
        query = (
            "SELECT snapshot FROM held WHERE graph NOT IN (SELECT graph FROM staged WHERE action != 'older')"
        )
        return (_unpack_snapshot(snapshot).document for (snapshot,) in self._db.execute(query))

    def hold_links(self, chunks: Iterable[bytes]) -> None:
        for chunk in chunks:
            self._db.execute("INSERT INTO links VALUES (?)", [zstd.compress(chunk, 1)])

    def links(self) -> Iterator[bytes]:
        return (zstd.decompress(chunk) for (chunk,) in self._db.execute("SELECT * FROM links ORDER BY rowid"))


def _inventory(store: Store) -> Iterator[tuple[str, bytes]]:
    for graph, document, as_of, outcome in store.rows("""
        SELECT DISTINCT ?graph ?document ?time ?outcome WHERE {
          GRAPH ?graph { ?document p2r:asOf ?time ; p2r:verification ?check . ?check p2r:outcome ?outcome }
        } ORDER BY ?graph ?document ?outcome"""):
        if _is_ours(graph, store.iris):
            yield graph, msgspec.json.encode(_snapshot(document, as_of, outcome))
