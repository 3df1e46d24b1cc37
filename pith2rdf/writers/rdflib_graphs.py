"""rdflib's graphs, for the Python API. rdflib is imported only here and for validation."""

from typing import TYPE_CHECKING

from pith2rdf.mapping.vocabulary import PREFIXES

if TYPE_CHECKING:
    from rdflib import Dataset, Graph


def graph_from(ntriples: bytes) -> "Graph":
    from rdflib import Graph

    graph = Graph(bind_namespaces="none")
    _fill(graph, ntriples, "nt")
    return graph


def dataset_from(nquads: bytes) -> "Dataset":
    from rdflib import Dataset

    dataset = Dataset(default_union=True)
    _fill(dataset, nquads, "nquads")
    return dataset


def _fill(graph: "Graph", text: bytes, format: str) -> None:
    for prefix, namespace in PREFIXES.items():
        graph.bind(prefix, namespace)
    graph.parse(data=text, format=format)
