"""The RDF that goes with a page: JSON-LD to stand in it, and Turtle to lie beside it."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import msgspec
from markupsafe import Markup
from pyoxigraph import Quad, RdfFormat, serialize

from pith2rdf.facts.vocabulary import BASES, NOTICE_KINDS, STANDINGS
from pith2rdf.mapping.iris import Iris
from pith2rdf.mapping.vocabulary import JSONLD_CONTEXT, PREFIXES, Node
from pith2rdf.web.model.nodes import Nodes, following
from pith2rdf.web.model.work import WorkPage
from pith2rdf.web.published.nodes import STATED_OF_NOTICES, STATED_OF_WORKS
from pith2rdf.writers.turtle import Turtle, prefixes_for

_CONCEPTS: dict[str, Iterable[str]] = {
    "type": ("Work", "Paper", "Notice"),
    "standing": STANDINGS,
    "noticeKind": NOTICE_KINDS,
    "noticeBasis": BASES,
}


class PageRdf(NamedTuple):
    json_ld: Markup
    turtle: bytes


def _in_script(json: bytes) -> Markup:
    """JSON has "<" only in strings, where an escape keeps it from closing the script."""
    return Markup(json.replace(b"<", rb"\u003c").decode())


def rdf_of_quads(quads: Iterable[Quad]) -> PageRdf:
    triples = [quad.triple for quad in quads]
    turtle = serialize(triples, format=RdfFormat.TURTLE, prefixes=PREFIXES) or b""
    return PageRdf(_in_script(serialize(triples, format=RdfFormat.JSON_LD) or b""), turtle)


def _chosen(node: Node, names: Iterable[str]) -> Node:
    return {name: node[name] for name in ("id", *names) if name in node}


def statements_on(nodes: Nodes, work: WorkPage) -> list[Node]:
    """A work's facts, notices and citations. Each statement is one of the dump's."""
    node = work.node
    return [
        _chosen(node, STATED_OF_WORKS),
        *(_chosen(notice, STATED_OF_NOTICES) for notice in following(nodes, node, "notice")),
        *({"id": citer.label.iri, "citesWork": [node["id"]]} for citer in work.citers),
    ]


def rdf_of_nodes(nodes: list[Node], turtle: Turtle) -> PageRdf:
    context, header = _declarations(frozenset().union(*nodes), turtle.iris)
    json = b'{"@context":%b,"@graph":%b}' % (context, msgspec.json.encode(nodes))
    return PageRdf(_in_script(json), header + turtle.graph(nodes))


@lru_cache(maxsize=1024)
def _declarations(properties: frozenset[str], iris: Iris) -> tuple[bytes, bytes]:
    """A JSON-LD context and Turtle's prefixes for these properties. All terms would be most of a page."""
    names = properties.union(["@version"], *(_CONCEPTS.get(name, ()) for name in properties))
    terms = {name: value for name, value in JSONLD_CONTEXT.items() if name in names}
    used = {name: iri for name, iri in PREFIXES.items() if f"'{name}:" in str(terms)}
    works = {kind: prefixes_for(iris)[kind] for kind in ("arxiv", "work", "unidentified")}
    header = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in (used | works).items())
    return msgspec.json.encode(used | terms), header.encode()
