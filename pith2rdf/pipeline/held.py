"""The evidence of the documents that a store holds."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

from pyoxigraph import DefaultGraph, NamedNode, Quad

from pith2rdf.batches import batched
from pith2rdf.linking.evidence import EVIDENCE_PROPERTIES
from pith2rdf.mapping.inverse import nodes_of, statements_of
from pith2rdf.mapping.vocabulary import PROPERTIES, Node, expand
from pith2rdf.pipeline.entries import packed_evidence
from pith2rdf.stores.local import LocalStore
from pith2rdf.stores.store import Store
from pith2rdf.stores.summary import DOCUMENT

Packed = Iterator[tuple[str, bytes]]
"""Evidence, by the IRI of its document."""

_GRAPHS_PER_QUERY = 8
_CITES = NamedNode(expand("cito:cites"))
_WANTED = ", ".join(PROPERTIES[name].curie for name in EVIDENCE_PROPERTIES)


def stored_evidence(store: Store, graphs: Iterable[str]) -> Packed:
    """Each document's comes from its own graph alone, so that it is replaced with it."""
    for some in batched(graphs, _GRAPHS_PER_QUERY):
        # Given a variable for the graph, QLever scans them all.
        each = (f"{{ GRAPH <{graph}> {{ ?s ?p ?o }} BIND ({at} AS ?at) }}" for at, graph in enumerate(some))
        rows = store.select(
            f"SELECT ?at ?s ?p ?o WHERE {{ {' UNION '.join(each)} FILTER (?p IN ({_WANTED})) }}"
        )
        for _, found in groupby(sorted(rows, key=itemgetter(0)), itemgetter(0)):
            yield from _each_evidence(nodes_of(row[1:] for row in found))


def _each_evidence(nodes: list[Node]) -> Packed:
    """A bulk loader that was given two dumps has put two records in one graph."""
    documents = [node for node in nodes if "asOf" in node]
    listed = {iri for document in documents for iri in (document["id"], *document.get("outbound", ()))}
    for document in documents:
        others = listed.difference(document.get("outbound", ()))
        try:
            yield (
                document["id"],
                packed_evidence([document, *(one for one in nodes if one["id"] not in others)]),
            )
        except KeyError:
            # This is half an upload. Every reader warns of it until its load is run again.
            yield document["id"], packed_evidence([document | {"outboundCapped": True}])


def merged_evidence(store: LocalStore) -> Packed:
    """With no graph to say what is a document's, it is all that its node leads to but by a citation."""
    for (document,) in store.select(f"SELECT DISTINCT ?document WHERE {{ {DOCUMENT} }}"):
        if document.startswith(store.iris.base):
            yield document, packed_evidence(nodes_of(statements_of(_reached(store, NamedNode(document)))))


def _reached(store: LocalStore, start: NamedNode) -> Iterator[Quad]:
    reached, seen = [start], {start}
    for subject in reached:
        for quad in store.engine.quads_for_pattern(subject, None, None, DefaultGraph()):
            yield quad
            if isinstance(value := quad.object, NamedNode) and value not in seen and quad.predicate != _CITES:
                seen.add(value)
                reached.append(value)
