"""Reading back what a store holds: its snapshots, its link set, and what was brought to it."""

from collections.abc import Container, Iterator
from datetime import datetime
from typing import NamedTuple

from pith2rdf.brought.format_1 import brought_in_any_format
from pith2rdf.brought.state import Brought
from pith2rdf.mapping.inverse import Statement, nodes_of
from pith2rdf.mapping.vocabulary import Node, compact
from pith2rdf.reporting import log
from pith2rdf.resources import is_of_format_1
from pith2rdf.stores.store import Store
from pith2rdf.stores.summary import DOCUMENT

# Outside the brought graph, these mark the subjects that hold what was brought.
_SIGNS = ("p2r:fileName", "p2r:listedIn", "p2r:broughtFile", "p2r:overrides")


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
    for graph, document, as_of, outcome in store.rows(f"""
        SELECT DISTINCT ?graph ?document ?time ?outcome WHERE {{ GRAPH ?graph {{ {DOCUMENT} }} }}
        ORDER BY ?graph ?document ?outcome"""):
        if store.iris.is_document_graph(graph):
            yield graph, Snapshot.of(document, as_of, outcome)


def stored_link_set(store: Store) -> Node:
    """The link set, without its list of documents."""
    iri = store.iris.link_set
    pattern = store.in_one_graph(f"<{iri}> ?p ?o")
    rows = store.rows(f"SELECT DISTINCT ?p ?o WHERE {{ {pattern} FILTER (?p != prov:wasDerivedFrom) }}")
    return next(iter(nodes_of((iri, p, o) for p, o in rows)), {"id": iri})


def stored_brought(store: Store, link_set: Node, ignoring: Container[str] = ()) -> Brought:
    """All that was brought, in whatever format. `ignoring` has the CURIEs of properties to pass over."""
    statements = store.brought_statements()
    is_old = "type" in link_set and is_of_format_1(link_set.get("softwareVersion"))
    if is_old or not statements:
        statements += _loose_statements(store, is_old)
    if not statements and "broughtDigest" in link_set:
        log.warning("%s: the graph %s is gone; give its files again", store.name, store.iris.brought_graph)
    return brought_in_any_format(one for one in statements if compact(one[1]) not in ignoring)


def _loose_statements(store: Store, with_decisions: bool) -> list[Statement]:
    """Where format 1 has them, and where a file with links leaves them when it is loaded as it is."""
    patterns = [f"?s {sign} ?sign ; ?p ?o" for sign in _SIGNS]
    patterns += ["?s p2r:decisions ?o ; ?p ?o"] * with_decisions
    # Only a server has that graph, which may hold half an upload. Elsewhere ?graph is unbound.
    whole = f"FILTER (!BOUND(?graph) || ?graph != <{store.iris.pending_graph}>)"
    queries = (f"SELECT DISTINCT ?s ?p ?o WHERE {{ {store.in_one_graph(one)} {whole} }}" for one in patterns)
    return [(s, p, o) for query in queries for s, p, o in store.rows(query) if s.startswith(store.iris.base)]
