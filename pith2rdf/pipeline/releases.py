"""Which release of pith2rdf made some graphs and their links, so that a correction can reach them."""

from pith2rdf.mapping.vocabulary import Node
from pith2rdf.resources import VERSION

_FIRST = "0.1.0"
"""It left no word of itself."""


def links_release(link_set: Node) -> str:
    """Where there are no links yet, this release is taken to be the one at work."""
    return str(link_set.get("softwareVersion") or (_FIRST if "type" in link_set else VERSION))


def graphs_release(link_set: Node) -> str:
    """The oldest that made any of the documents' graphs."""
    return link_set.get("graphsVersion") or links_release(link_set)
