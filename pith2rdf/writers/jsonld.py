"""Compact JSON-LD: the context inline, and one flat default graph with a line a node."""

import msgspec

from pith2rdf.mapping.iris import Iris
from pith2rdf.mapping.vocabulary import DOCUMENT_CONTEXT, JSONLD_CONTEXT, Node
from pith2rdf.writers.writer import Writer

_encode = msgspec.json.Encoder().encode


class JsonLd(Writer):
    """Graph names are left out: with them, rdflib's `Graph.parse` silently reads nothing."""

    suffix = ".jsonld"
    media_type = "application/ld+json"
    separator = b",\n"
    footer = b"\n]}\n"

    def __init__(self, iris: Iris, links: bool = False) -> None:
        super().__init__(iris, links)
        context = JSONLD_CONTEXT if links else DOCUMENT_CONTEXT
        self.header = b'{"@context":%b,\n"@graph":[\n' % _encode(context)

    def graph(self, nodes: list[Node], name: str = "") -> bytes:
        return self.separator.join(
            [_encode({term: value for term, value in node.items() if value is not None}) for node in nodes]
        )
