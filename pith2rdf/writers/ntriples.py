"""N-Triples and N-Quads."""

from collections.abc import Callable
from typing import Any

from pith2rdf.mapping.vocabulary import CLASSES_AND_CONCEPTS, PROPERTIES, Node, Property, expand
from pith2rdf.writers.writer import Writer, quoted

_NAMED = {name: expand(curie) for name, curie in CLASSES_AND_CONCEPTS.items()}

Form = tuple[str, Callable[[Any], str] | None, str, bool]
"""The text before a value, how the value is spelled, the text after it, and whether there are several."""


def _form(term: Property) -> Form:
    predicate = f" <{expand(term.curie)}> "
    match term.range:
        case "@id":
            return f"{predicate}<", None, ">", term.is_set
        case "@vocab":
            return f"{predicate}<", lambda name: _NAMED.get(name) or name, ">", term.is_set
        case None:
            return predicate, quoted, "", term.is_set
    datatype = f"^^<{expand(term.range)}>"
    if term.range == "rdf:JSON":
        return predicate, quoted, datatype, term.is_set
    spell = {True: "true", False: "false"}.__getitem__ if term.range == "xsd:boolean" else None
    return f'{predicate}"', spell, f'"{datatype}', term.is_set


_FORMS = {
    name: _form(term) for name, term in {"type": Property("rdf:type", "@vocab", True), **PROPERTIES}.items()
}


def _statements(nodes: list[Node], end: str) -> bytes:
    forms, lines = _FORMS, []
    for node in nodes:
        subject = f"<{node['id']}>"
        for name, value in node.items():
            if value is None or name == "id":
                continue
            before, spell, after, is_set = forms[name]
            if is_set:
                for one in value:
                    lines.append(f"{subject}{before}{spell(one) if spell else one}{after}")
            else:
                lines.append(f"{subject}{before}{spell(value) if spell else value}{after}")
    lines.append("")
    return end.join(lines).encode()


class NTriples(Writer):
    suffix = ".nt"
    media_type = "application/n-triples"

    def graph(self, nodes: list[Node], name: str = "") -> bytes:
        return _statements(nodes, " .\n")


class NQuads(Writer):
    suffix = ".nq"
    media_type = "application/n-quads"

    def graph(self, nodes: list[Node], name: str) -> bytes:
        return _statements(nodes, f" <{name}> .\n")
