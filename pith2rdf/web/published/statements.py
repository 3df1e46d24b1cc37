"""The RDF that goes with a page: JSON-LD to stand in it, and Turtle to lie beside it."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import msgspec
from markupsafe import Markup
from pyoxigraph import Quad, RdfFormat, serialize

from pith2rdf.mapping.iris import Iris
from pith2rdf.mapping.vocabulary import JSONLD_CONTEXT, PREFIXES, Node
from pith2rdf.web.model.nodes import Nodes, following
from pith2rdf.web.model.work import WorkPage
from pith2rdf.web.published.nodes import STATED_OF_NOTICES, STATED_OF_WORKS
from pith2rdf.writers.turtle import Turtle, prefixes_for

_CONCEPTS = ("standing", "noticeKind", "noticeBasis")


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


class RdfWriter:
    """A page declares only the terms that it uses, since all of them would be most of its bytes."""

    def __init__(self, iris: Iris) -> None:
        self._turtle = Turtle(iris)
        self._prefixes = {
            f" {name}:".encode(): f"@prefix {name}: <{iri}> .\n".encode()
            for name, iri in prefixes_for(iris).items()
        }

    def rdf(self, nodes: list[Node]) -> PageRdf:
        terms = {name for node in nodes for name in (*node, *node.get("type", ()), *map(node.get, _CONCEPTS))}
        json = b'{"@context":%b,"@graph":%b}' % (_context(frozenset(terms)), msgspec.json.encode(nodes))
        body = self._turtle.graph(nodes)
        spaced = body.replace(b"\n", b" ").replace(b"^^", b" ")
        header = b"".join(line for use, line in self._prefixes.items() if use in spaced)
        return PageRdf(_in_script(json), header + body)


@lru_cache(maxsize=1024)
def _context(terms: frozenset[str | None]) -> bytes:
    used = {name: value for name, value in JSONLD_CONTEXT.items() if name in terms or name.startswith("@")}
    text = msgspec.json.encode(used).decode()
    return msgspec.json.encode({name: iri for name, iri in PREFIXES.items() if f'"{name}:' in text} | used)
