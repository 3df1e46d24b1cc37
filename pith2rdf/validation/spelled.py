"""Triples as nodes, for the compiled checks. Unlike `mapping.nodes_of`, it loses nothing or gives nothing."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from msgspec.json import Decoder

from pith2rdf.mapping.vocabulary import PROPERTIES, Node, expand

Spelled = tuple[str, str, str]
"""A triple, with its terms spelled as pyoxigraph writes N-Triples."""

TYPE = f"<{expand('rdf:type')}>"
_INTEGER = re.compile(r'"(-?[0-9]{1,18})"').fullmatch
# What pyoxigraph escapes, it escapes as JSON does. A language tag or a datatype is an error here.
_text = Decoder(str).decode


def is_blank(term: str) -> bool:
    return term.startswith("_:")


def _iri(term: str) -> str:
    if term[0] != "<":
        raise ValueError(term)
    return term[1:-1]


def _integer(quoted: str) -> int:
    if not (found := _INTEGER(quoted)):
        raise ValueError(quoted)
    return int(found[1])


def _reader(range: str | None) -> Callable[[str], Any]:
    if range is None or range.startswith("@"):
        return _iri if range else _text
    readers: dict[str, Callable[[str], Any]] = {
        "xsd:integer": _integer,
        "xsd:boolean": {'"true"': True, '"false"': False}.__getitem__,
    }
    read, datatype = readers.get(range, _text), f"^^<{expand(range)}>"
    return lambda term: read(term[: -len(datatype)] if term.endswith(datatype) else "")


_TERMS = {
    f"<{expand(term.curie)}>": (name, _reader(term.range), term.is_set) for name, term in PROPERTIES.items()
} | {TYPE: ("type", _iri, True)}


def exact_nodes(triples: Iterable[Spelled]) -> list[Node] | None:
    """None if nodes cannot say just what the triples say."""
    nodes: dict[str, Node] = {}
    try:
        for subject, predicate, term in triples:
            name, read, is_set = _TERMS[predicate]
            node = nodes.get(subject) or nodes.setdefault(subject, {"id": _iri(subject)})
            if is_set:
                node.setdefault(name, []).append(read(term))
            elif name in node:
                return None
            else:
                node[name] = read(term)
    except (KeyError, ValueError):
        return None
    return [node | {"type": tuple(node.get("type", ()))} for node in nodes.values()]
