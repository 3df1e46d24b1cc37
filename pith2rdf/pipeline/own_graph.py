"""A user's own triples, which go in a graph of their own and are neither checked nor linked."""

from collections.abc import Sequence

from pyoxigraph import NamedNode, RdfFormat, serialize

from pith2rdf.documents.rdf_files import RdfFile
from pith2rdf.errors import InputError, Problem, UsageError
from pith2rdf.mapping.iris import Iris, is_iri
from pith2rdf.mapping.vocabulary import expand
from pith2rdf.reporting import log
from pith2rdf.stores.store import NamedGraph, Store

_AS_OF = NamedNode(expand("p2r:asOf"))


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
    if name == iris.links_graph or iris.is_document_graph(name):
        raise UsageError(f"{name} is a graph that pith2rdf writes; give --graph a name of your own")
    if not files:
        raise UsageError("--graph is for triples of your own, and no input is an RDF file")
    is_new = not (store and store.holds(f"GRAPH <{name}> {{ ?s ?p ?o }}"))
    return NamedGraph(name, b"".join(map(_ntriples, files)), is_new)


def _ntriples(rdf: RdfFile) -> bytes:
    triples = [quad.triple for quad in rdf.quads()]
    # They would be counted as documents that the links do not cover.
    if any(triple.predicate == _AS_OF for triple in triples):
        message = "holds Pith's documents; load their JSON or a dump, which can be checked"
        raise InputError([Problem(rdf.file.name, message)])
    if not triples:
        log.warning("%s holds no triples", rdf.file.name)
    return serialize(triples, format=RdfFormat.N_TRIPLES) or b""
