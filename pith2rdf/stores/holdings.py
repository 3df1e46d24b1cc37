"""Reading back what a store holds: its snapshots, their evidence, and what its links were made with."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from pith2rdf.batches import batched
from pith2rdf.brought.findings import FINDING_PROPERTIES
from pith2rdf.linking.evidence import EVIDENCE_PROPERTIES, Evidence, evidence_of
from pith2rdf.mapping.inverse import nodes_of
from pith2rdf.mapping.vocabulary import PROPERTIES, Node
from pith2rdf.stores.store import Store

_GRAPHS_PER_QUERY = 8


class Snapshot(NamedTuple):
    """What tells apart two documents for one graph. The greater is the newer."""

    as_of: datetime
    digest: str
    is_verified: bool
    document: str

    @classmethod
    def of(cls, document: str, as_of: str, outcome: str) -> "Snapshot":
        return cls(datetime.fromisoformat(as_of), document[-64:], not outcome.endswith("failed"), document)

    def repeats(self, other: "Snapshot") -> bool:
        """A store may round a time, but the document's IRI has it in full."""
        return (self.document, self.is_verified) == (other.document, other.is_verified)


def stored_snapshots(store: Store) -> Iterator[tuple[str, Snapshot]]:
    """By the name of the graph."""
    for graph, document, as_of, outcome in store.rows("""
        SELECT DISTINCT ?graph ?document ?time ?outcome WHERE {
          GRAPH ?graph { ?document p2r:asOf ?time ; p2r:verification ?check . ?check p2r:outcome ?outcome }
        } ORDER BY ?graph ?document ?outcome"""):
        if store.iris.is_document_graph(graph):
            yield graph, Snapshot.of(document, as_of, outcome)


def stored_evidence(store: Store, graphs: Iterable[str]) -> Iterator[Evidence]:
    """Each document's comes from its own graph alone, so that it is replaced with it."""
    wanted = ", ".join(PROPERTIES[name].curie for name in EVIDENCE_PROPERTIES)
    for some in batched(graphs, _GRAPHS_PER_QUERY):
        rows = store.select(f"""SELECT ?graph ?s ?p ?o WHERE {{
            VALUES ?graph {{ {" ".join(f"<{graph}>" for graph in some)} }}
            GRAPH ?graph {{ ?s ?p ?o }} FILTER (?p IN ({wanted})) }}""")
        for _, found in groupby(sorted(rows, key=itemgetter(0)), itemgetter(0)):
            yield from _each_evidence(nodes_of(row[1:] for row in found))


def _each_evidence(nodes: list[Node]) -> Iterator[Evidence]:
    """A bulk loader that was given two dumps has put two records in one graph."""
    documents = [node for node in nodes if "asOf" in node]
    listed = {iri for document in documents for iri in (document["id"], *document.get("outbound", ()))}
    for document in documents:
        others = listed.difference(document.get("outbound", ()))
        yield evidence_of([document, *(node for node in nodes if node["id"] not in others)])


def stored_link_set(store: Store) -> Node:
    """The link set, without its list of documents."""
    iri = store.iris.link_set
    pattern = store.in_one_graph(f"<{iri}> ?p ?o")
    rows = store.rows(f"SELECT DISTINCT ?p ?o WHERE {{ {pattern} FILTER (?p != prov:wasDerivedFrom) }}")
    return next(iter(nodes_of((iri, p, o) for p, o in rows)), {"id": iri})


def stored_findings(store: Store) -> list[Node]:
    """The nodes of the catalogues and lists that the links were made with, and of their entries."""
    wanted = ", ".join(["rdf:type", *(PROPERTIES[name].curie for name in FINDING_PROPERTIES)])
    patterns = (
        store.in_one_graph(f"?s {sign} ?sign ; ?p ?o", f"<{store.iris.links_graph}>")
        for sign in ("p2r:fileName", "p2r:listedIn")
    )
    query = "SELECT DISTINCT ?s ?p ?o WHERE {{ {} FILTER (?p IN ({})) }} ORDER BY ?s ?p ?o"
    rows = (row for pattern in patterns for row in store.rows(query.format(pattern, wanted)))
    return nodes_of((s, p, o) for s, p, o in rows if s.startswith(store.iris.base))
