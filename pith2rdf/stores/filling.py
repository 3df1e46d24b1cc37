"""RDF files in the throwaway store of `-d`. They are taken as they are, and need have no graphs."""

from collections.abc import Iterable, Iterator, Sequence

from pyoxigraph import DefaultGraph, NamedNode, Quad

from pith2rdf.batches import batched
from pith2rdf.documents.rdf_files import RdfFile
from pith2rdf.linking.evidence import Evidence, evidence_of
from pith2rdf.mapping.inverse import nodes_of, statements_of
from pith2rdf.mapping.vocabulary import FACT_PROPERTIES, PROPERTIES, expand
from pith2rdf.reporting import log
from pith2rdf.stores.local import LocalStore

_QUADS_PER_CALL = 200_000
_CITES = NamedNode(expand("cito:cites"))
_FACTS = " ".join(PROPERTIES[name].curie for name in ("sameWorkAs", "citesWork", *FACT_PROPERTIES))
# The last two are the concepts' words, and the works that were minted for a clean identifier.
_INFERRED = f"""
    {{ VALUES ?class {{ p2r:Link p2r:LinkSet p2r:Notice p2r:Catalog p2r:NoticeList p2r:ListedEntry }}
       ?s a ?class ; ?p ?o }}
    UNION {{ VALUES ?p {{ {_FACTS} }} ?s ?p ?o
             FILTER (?p != skos:prefLabel || EXISTS {{ ?s p2r:standing ?any }}) }}
    UNION {{ VALUES ?p {{ skos:notation }} ?s ?p ?o
             FILTER (STRSTARTS(STR(?s), STR(p2r:)) && NOT EXISTS {{ ?s a ?class }}) }}
    UNION {{ ?s p2r:citerCount ?citers ; ?p ?o
             FILTER NOT EXISTS {{ ?any cito:hasCitedEntity|cito:hasCitingEntity|p2r:paper ?s }} }}"""


def add_rdf(store: LocalStore, files: Sequence[RdfFile]) -> None:
    def in_union(quads: Iterable[Quad]) -> Iterator[Quad]:
        for quad in quads:
            if not isinstance(quad.graph_name, DefaultGraph):
                if store.has_graphs:
                    yield quad
                quad = Quad(quad.subject, quad.predicate, quad.object)
            yield quad

    for file in files:
        some = None
        for some in batched(in_union(file.quads()), _QUADS_PER_CALL):
            store.engine.bulk_extend(some)
        if not some:
            log.warning("%s holds no triples", file.file.name)


def drop_links(store: LocalStore) -> None:
    """Links belong to one corpus, so those that came in RDF files do not hold for the merged data."""
    store.engine.update(
        f"DELETE {{ ?s ?p ?o }} WHERE {{ {_INFERRED} }} ; DROP SILENT GRAPH <{store.iris.links_graph}>",
        prefixes=store.prefixes,
    )


def documents_in(store: LocalStore) -> list[str]:
    rows = store.rows("SELECT DISTINCT ?document WHERE { ?document p2r:asOf ?time ; p2r:paper ?paper }")
    return [document for (document,) in rows if document.startswith(store.iris.base)]


def merged_evidence(store: LocalStore, document: str) -> Evidence:
    """With no graph to say what is the document's, it is all that its node leads to but by a citation."""
    quads: list[Quad] = []
    reached = [NamedNode(document)]
    seen = set(reached)
    for subject in reached:
        for quad in store.engine.quads_for_pattern(subject, None, None, DefaultGraph()):
            quads.append(quad)
            if isinstance(value := quad.object, NamedNode) and value not in seen and quad.predicate != _CITES:
                seen.add(value)
                reached.append(value)
    return evidence_of(nodes_of(statements_of(quads)))
