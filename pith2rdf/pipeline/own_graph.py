"""A user's own triples, which go in a graph of their own and are neither checked nor linked."""

from collections.abc import Sequence

from pyoxigraph import RdfFormat, Triple, serialize

from pith2rdf.documents.rdf_files import RdfFile
from pith2rdf.errors import InputError, Problem, UsageError
from pith2rdf.mapping.iris import Iris, is_iri
from pith2rdf.mapping.vocabulary import FACT_PROPERTIES, PREFIXES, PROPERTIES, compact, expand
from pith2rdf.reporting import log
from pith2rdf.stores.store import NamedGraph, Store

_AS_OF, _TYPE, _OURS = expand("p2r:asOf"), expand("rdf:type"), PREFIXES["p2r"]
READ_BY_US = {
    expand(PROPERTIES[name].curie)
    for name in ("notation", "title", "submitted", "citing", "cited", "cites", *FACT_PROPERTIES)
} - {expand("dcterms:isReplacedBy")}
"""The properties of other vocabularies that our questions, exports and pages read of our own nodes."""


def read_own_graph(
    files: Sequence[RdfFile], name: str | None, iris: Iris, store: Store | None
) -> NamedGraph | None:
    if name is None:
        if files:
            message = (
                "is RDF, and `load` takes Pith's documents or a dump; triples of your own need --graph IRI"
            )
            raise InputError(Problem(rdf.file.name, message) for rdf in files)
        return None
    if not is_iri(name):
        raise UsageError(f"--graph must be an absolute IRI such as https://example.org/mine, not {name!r}")
    if name in iris.own_graphs or iris.is_document_graph(name) or name.startswith(iris.descriptions):
        raise UsageError(f"{name} is a graph that pith2rdf writes; give --graph a name of your own")
    if not files:
        raise UsageError("--graph is for triples of your own, and no input is an RDF file")
    is_new = not (store and store.holds(f"GRAPH <{name}> {{ ?s ?p ?o }}"))
    return NamedGraph(name, b"".join(_ntriples(file, iris) for file in files), is_new)


def _ntriples(rdf: RdfFile, iris: Iris) -> bytes:
    triples = [quad.triple for quad in rdf.quads()]
    # They would be counted as documents that the links do not cover.
    if any(triple.predicate.value == _AS_OF for triple in triples):
        message = "holds Pith's documents; load their JSON or a dump, which can be checked"
        raise InputError([Problem(rdf.file.name, message)])
    if term := next(filter(None, (term_of_ours(triple, iris) for triple in triples)), None):
        message = f"uses {compact(term)}, which would change the answers of `ask`; use a term of your own"
        raise InputError([Problem(rdf.file.name, message)])
    if not triples:
        log.warning("%s holds no triples", rdf.file.name)
    return serialize(triples, format=RdfFormat.N_TRIPLES) or b""


def term_of_ours(triple: Triple, iris: Iris) -> str | None:
    subject, predicate, value = (getattr(term, "value", "") for term in triple)
    term = value if predicate == _TYPE else predicate
    is_read = subject == iris.link_set or (term in READ_BY_US and subject.startswith((iris.base, _OURS)))
    return term if is_read or term.startswith(_OURS) else None
