"""RDF back to nodes, so that what is read from a dump or a store goes the way of a document."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from pyoxigraph import Quad

from pith2rdf.mapping.vocabulary import CLASSES_AND_CONCEPTS, PROPERTIES, Node, expand

Statement = tuple[str, str, Any]
"""The IRIs of a subject and a predicate, and an IRI or a literal's value."""

_NAMES = {expand(curie): name for name, curie in CLASSES_AND_CONCEPTS.items()}
_READERS: dict[str | None, Callable[[Any], Any]] = {
    "@vocab": lambda iri: _NAMES.get(iri, iri),
    "xsd:integer": int,
    # Virtuoso gives booleans as integers.
    "xsd:boolean": lambda value: value in ("true", "1", 1),
}
TERMS: dict[str, tuple[str, Callable[[Any], Any], bool]] = {
    expand(term.curie): (name, _READERS.get(term.range, str), term.is_set)
    for name, term in PROPERTIES.items()
} | {expand("rdf:type"): ("type", _READERS["@vocab"], True)}
"""By a predicate's IRI: its name in a node, how to read a value, and whether it holds a set."""


def statements_of(quads: Iterable[Quad]) -> Iterator[Statement]:
    for quad in quads:
        yield getattr(quad.subject, "value", ""), quad.predicate.value, getattr(quad.object, "value", "")


def nodes_of(statements: Iterable[Statement]) -> list[Node]:
    """In the order of the statements, but with a document's own node first.

    What no node can hold is left out: other predicates, ill-typed numbers, and all but one value of a
    property that is no set.
    """
    nodes: dict[str, Node] = {}
    for subject, predicate, given in statements:
        try:
            name, read, is_set = TERMS[predicate]
            value = read(given)
        except (KeyError, ValueError):
            continue
        node = nodes.get(subject) or nodes.setdefault(subject, {"id": subject})
        if is_set:
            node.setdefault(name, []).append(value)
        else:
            node[name] = value
    for node in nodes.values():
        if "type" in node:
            node["type"] = tuple(node["type"])
    return sorted(nodes.values(), key=lambda node: "asOf" not in node)
