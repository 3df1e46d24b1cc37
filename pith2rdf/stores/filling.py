"""RDF files in the throwaway store of `-d`. They are taken as they are, and need have no graphs."""

from collections.abc import Iterable, Iterator, Sequence

from pyoxigraph import DefaultGraph, Quad

from pith2rdf.batches import batched
from pith2rdf.documents.rdf_files import RdfFile
from pith2rdf.mapping.vocabulary import FACT_PROPERTIES, PROPERTIES, compact
from pith2rdf.reporting import log
from pith2rdf.stores.local import LocalStore

_QUADS_PER_CALL = 200_000
_CLASSES = ("p2r:Link", "p2r:LinkSet", "p2r:Notice", "p2r:Catalog", "p2r:NoticeList", "p2r:ListedEntry")
_OF_LINKS = (
    "linkedWork",
    "representative",
    "basis",
    "matchedWork",
    "linkedTitle",
    "matchedTitle",
    "similarity",
)
_PROPERTIES = [PROPERTIES[name].curie for name in ("sameWorkAs", "citesWork", *_OF_LINKS, *FACT_PROPERTIES)]
DERIVED = {*_CLASSES, *_PROPERTIES}
"""The CURIEs of the terms that no document uses."""
_DESCRIBING = [one for one in _PROPERTIES if not one.startswith(("p2r:", "dcterms:isReplacedBy"))]

# The last three are the concepts' words, the brought graph's own nodes, and the works that were minted for a
# clean identifier.
_INFERRED = f"""
    {{ VALUES ?class {{ {" ".join(_CLASSES)} }} ?s a ?class ; ?p ?o }}
    UNION {{ VALUES ?p {{ {" ".join(_PROPERTIES)} }} ?s ?p ?o
             FILTER (STRSTARTS(STR(?p), STR(p2r:)) || EXISTS {{ ?s p2r:standing ?any }}) }}
    UNION {{ VALUES ?p {{ skos:notation }} ?s ?p ?o
             FILTER (STRSTARTS(STR(?s), STR(p2r:)) && NOT EXISTS {{ ?s a ?class }}) }}
    UNION {{ ?s p2r:broughtDigest|p2r:broughtBy ?any ; ?p ?o }}
    UNION {{ ?s p2r:citerCount ?citers ; ?p ?o
             FILTER NOT EXISTS {{ ?any cito:hasCitedEntity|cito:hasCitingEntity|p2r:paper ?s }} }}"""


def add_rdf(store: LocalStore, files: Sequence[RdfFile], named_graphs: bool) -> None:
    def in_union(quads: Iterable[Quad]) -> Iterator[Quad]:
        for quad in quads:
            if not isinstance(quad.graph_name, DefaultGraph):
                if named_graphs:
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
    store.engine.update(f"DELETE {{ ?s ?p ?o }} WHERE {{ {_INFERRED} }}", prefixes=store.prefixes)
    # What is left of these properties is a user's own, and would stand beside ours in the answers.
    strays = f"""VALUES ?p {{ {" ".join(_DESCRIBING)} }} ?s ?p ?o
        FILTER (STRSTARTS(STR(?s), "{store.iris.base}") && !STRSTARTS(STR(?s), "{store.iris.series}"))"""
    if terms := sorted(compact(term) for (term,) in store.select(f"SELECT DISTINCT ?p WHERE {{ {strays} }}")):
        log.warning(
            "left out what the files say of works with %s, which changes answers; use terms of your own",
            ", ".join(terms),
        )
        store.engine.update(f"DELETE {{ ?s ?p ?o }} WHERE {{ {strays} }}", prefixes=store.prefixes)
