"""Where a page gets its facts."""

from typing import Protocol

from pith2rdf.mapping.iris import Iris
from pith2rdf.mapping.vocabulary import Node


class Nodes(Protocol):
    """The documents' graphs, the links graph and what was brought, as one graph. Sets come in any order."""

    @property
    def iris(self) -> Iris: ...

    def node(self, iri: str) -> Node:
        """All that is said of an IRI. For one that is not in the data, that is only its id."""

    def having(self, name: str, iri: str) -> list[Node]:
        """The nodes whose property of this name leads to the IRI."""


def following(nodes: Nodes, node: Node, name: str) -> list[Node]:
    """The nodes to which a property that holds a set leads, in the order of their IRIs."""
    return [nodes.node(iri) for iri in sorted(node.get(name, ()))]
