"""A throwaway store for `-d`, filled from documents and RDF files."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain

from pyoxigraph import DefaultGraph, Quad

from pith2rdf.batches import batched
from pith2rdf.documents.corpus import Corpus
from pith2rdf.documents.rdf_files import RdfFile
from pith2rdf.documents.reading import Checked
from pith2rdf.linking import Decision, evidence_of
from pith2rdf.linking.graph import EvidenceLog, pack_evidence
from pith2rdf.mapping import describe
from pith2rdf.mapping.iris import Iris
from pith2rdf.stores.evidence import links_as_ntriples, stored_decisions, stored_evidence
from pith2rdf.stores.local import LocalStore
from pith2rdf.stores.store import NamedGraph
from pith2rdf.writers.ntriples import NTriples

_QUADS_PER_CALL = 200_000
_INFERRED = """
    { VALUES ?class { p2r:Link p2r:LinkSet } ?s a ?class ; ?p ?o }
    UNION { VALUES ?p { p2r:sameWorkAs p2r:citesWork } ?s ?p ?o }"""


def _convert(iris: Iris, documents: Iterator[Checked]) -> list[tuple[NamedGraph, bytes]]:
    described = ((checked.document.slot, describe(checked, iris)) for checked in documents)
    return [
        (NamedGraph(iris.graph(slot), NTriples(iris).graph(nodes), True), pack_evidence(evidence_of(nodes)))
        for slot, nodes in described
    ]


def _add_documents(store: LocalStore, corpus: Corpus, evidence: EvidenceLog) -> None:
    def graphs() -> Iterator[NamedGraph]:
        for batch in corpus.map(partial(_convert, store.iris), "Reading"):
            evidence.extend(packed for _, packed in batch)
            yield from (graph for graph, _ in batch)

    store.put(graphs())


def add_rdf(store: LocalStore, files: Sequence[RdfFile]) -> None:
    def in_union(quads: Iterable[Quad]) -> Iterator[Quad]:
        for quad in quads:
            if not isinstance(quad.graph_name, DefaultGraph):
                if store.has_graphs:
                    yield quad
                quad = Quad(quad.subject, quad.predicate, quad.object)
            yield quad

    quads = (quad for file in files for quad in in_union(file.quads()))
    for some in batched(quads, _QUADS_PER_CALL):
        store.engine.bulk_extend(some)


def _drop_links(store: LocalStore) -> None:
    """Links belong to one corpus, so those that came in RDF files do not hold for the merged data."""
    store.engine.update(
        f"DELETE {{ ?s ?p ?o }} WHERE {{ {_INFERRED} }} ; DROP SILENT GRAPH <{store.iris.links_graph}>",
        prefixes=store.prefixes,
    )


def complete(store: LocalStore, corpus: Corpus | None, links: bool, decisions: list[Decision] | None) -> None:
    """Add the documents to the RDF that the store holds, and link the whole."""
    rows = store.rows("SELECT DISTINCT ?document WHERE { ?document p2r:asOf ?time ; p2r:paper ?paper }")
    from_rdf = [document for (document,) in rows if document.startswith(store.iris.base)]
    with EvidenceLog() as evidence:
        if corpus:
            _add_documents(store, corpus, evidence)
        # RDF with no documents in it, such as a file of links, is taken as it is.
        if corpus or from_rdf or not links:
            decisions = stored_decisions(store) if decisions is None else decisions
            _drop_links(store)
            if links:
                known = chain(evidence, stored_evidence(store, from_rdf))
                store.put_links(links_as_ntriples(known, store.iris, decisions))
    store.settle(compact=True)
