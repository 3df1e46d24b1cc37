"""The links graph of a corpus."""

from collections.abc import Iterator

from pith2rdf.facts.links import Links
from pith2rdf.mapping.iris import Iris
from pith2rdf.mapping.vocabulary import Node


def graph_of(links: Links, iris: Iris) -> Iterator[list[Node]]:
    """Batches of nodes. The count of documents comes last and alone: a store takes it to mean "whole"."""
    documents = 0
    for nodes in links.nodes():
        documents += sum(len(node.get("derivedFrom") or ()) for node in nodes)
        yield nodes
    yield [{"id": iris.link_set, "count": documents}]
