"""N-Triples and N-Quads."""

from functools import lru_cache

from pith2rdf.mapping.vocabulary import CLASSES_AND_CONCEPTS, PROPERTIES, Node, Property, expand
from pith2rdf.writers.writer import Spelling, Writer, quoted, spell_boolean, statements


@lru_cache(maxsize=256)
def _concept(name: str) -> str:
    return expand(CLASSES_AND_CONCEPTS[name]) if name in CLASSES_AND_CONCEPTS else name


def _spelling(term: Property) -> Spelling:
    predicate = f"<{expand(term.curie)}> "
    match term.range:
        case "@id" | "@vocab":
            return f"{predicate}<", _concept if term.range == "@vocab" else None, ">", term.is_set
        case None:
            return predicate, quoted, "", term.is_set
    datatype = f"^^<{expand(term.range)}>"
    if term.range == "rdf:JSON":
        return predicate, quoted, datatype, term.is_set
    return (
        f'{predicate}"',
        spell_boolean if term.range == "xsd:boolean" else None,
        f'"{datatype}',
        term.is_set,
    )


_TERMS = {"type": Property("rdf:type", "@vocab", True), **PROPERTIES}
_SPELLINGS = {name: _spelling(term) for name, term in _TERMS.items()}


def _lines(nodes: list[Node], end: str) -> bytes:
    blocks = []
    for node in nodes:
        if said := statements(node, _SPELLINGS):
            subject = f"<{node['id']}> "
            # Encoded node by node: one accent would otherwise widen the whole graph's text.
            blocks.append(f"{subject}{(end + subject).join(said)}{end}".encode())
    return b"".join(blocks)


class NTriples(Writer):
    suffix = ".nt"
    media_type = "application/n-triples"

    def graph(self, nodes: list[Node], name: str = "") -> bytes:
        return _lines(nodes, " .\n")


class NQuads(Writer):
    suffix = ".nq"
    media_type = "application/n-quads"

    def graph(self, nodes: list[Node], name: str) -> bytes:
        return _lines(nodes, f" <{name}> .\n")
