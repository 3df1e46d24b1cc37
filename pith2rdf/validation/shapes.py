"""A shapes file as plain values, for the compiled checks."""

from collections import defaultdict
from typing import Any, NamedTuple

from pyoxigraph import Literal, NamedNode, RdfFormat, parse

from pith2rdf.mapping.vocabulary import expand
from pith2rdf.validation.report import SHACL

_FIRST, _REST, _NIL, _TYPE = (expand(f"rdf:{name}") for name in ("first", "rest", "nil", "type"))
_INTEGER, _STRING = expand("xsd:integer"), expand("xsd:string")
_WORDING = {"message", "name", "description"}
_LISTS = ("in", "ignoredProperties")


class Iri(NamedTuple):
    text: str


Shape = dict[str, list[Any]]
"""The values of each of SHACL's parameters, by its local name.

A value is an `Iri`, a str, an int, a list of these, a `Shape` under "property", or else None.
"""


def _plain(term: object) -> Any:
    if isinstance(term, NamedNode):
        return Iri(term.value)
    if not isinstance(term, Literal):
        return None
    datatype = term.datatype.value
    return int(term.value) if datatype == _INTEGER else term.value if datatype == _STRING else None


def targeted_shapes(turtle: bytes) -> list[Shape]:
    graph: dict[object, dict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for subject, predicate, value, _ in parse(turtle, RdfFormat.TURTLE):
        graph[subject][predicate.value].append(value)

    def members(cell: object) -> list[Any]:
        if cell == NamedNode(_NIL):
            return []
        return [_plain(graph[cell][_FIRST][0]), *members(graph[cell][_REST][0])]

    def shape(subject: object) -> Shape:
        found = {
            name: list(map(shape if name == "property" else members if name in _LISTS else _plain, values))
            for predicate, values in graph[subject].items()
            if (name := predicate.removeprefix(SHACL)) != predicate and name not in _WORDING
        }
        if any(not kind.value.startswith(SHACL) for kind in graph[subject].get(_TYPE, ())):
            # A shape that is a class too targets its instances: https://www.w3.org/TR/shacl/#implicit-targetClass
            found["targetImplied"] = [None]
        return found

    shapes = map(shape, [subject for subject, said in graph.items() if any(SHACL in name for name in said)])
    return [one for one in shapes if any(name.startswith("target") for name in one)]
