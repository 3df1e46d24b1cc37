"""Turtle and TriG, laid out to be read: a block a subject, a line a property, prefixes once at the top."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

from pith2rdf.mapping.iris import Iris
from pith2rdf.mapping.vocabulary import CLASSES_AND_CONCEPTS, PREFIXES, PROPERTIES, Node, Property
from pith2rdf.writers.writer import Spelling, Writer, quoted, spell_boolean, statements

# The part of PN_LOCAL that needs no escape and that every parser reads.
_LOCAL_NAME = re.compile(r"\w[\w.-]*(?<!\.)", re.ASCII).fullmatch


def prefixes_for(iris: Iris) -> dict[str, str]:
    """The vocabularies' prefixes, and one for each kind of node that has a short name."""
    kinds = "arxiv work unidentified observation check bundle event signature verification"
    return PREFIXES | {kind: f"{iris.base}{kind}/" for kind in kinds.split()}


@lru_cache(maxsize=4)
def _spellings(base: str) -> tuple[Callable[[str], str], dict[str, Spelling]]:
    """How to spell an IRI, and each property."""
    by_namespace = {namespace: prefix for prefix, namespace in prefixes_for(Iris(base)).items()}

    @lru_cache(maxsize=1024)
    def iri(text: str) -> str:
        cut = (text.rfind("/") if text.startswith(base) else text.rfind("#")) + 1
        prefix = by_namespace.get(text[:cut])
        return f"{prefix}:{text[cut:]}" if prefix and _LOCAL_NAME(text, cut) else f"<{text}>"

    @lru_cache(maxsize=256)
    def concept(name: str) -> str:
        return CLASSES_AND_CONCEPTS.get(name) or iri(name)

    values: dict[str | None, tuple[str, Callable[[Any], str] | None, str]] = {
        None: ("", quoted, ""),
        "@id": ("", iri, ""),
        "@vocab": ("", concept, ""),
        "xsd:integer": ("", None, ""),
        "xsd:boolean": ("", spell_boolean, ""),
        "xsd:gYear": ('"', None, '"^^xsd:gYear'),
        "xsd:date": ('"', None, '"^^xsd:date'),
        "xsd:dateTime": ('"', None, '"^^xsd:dateTime'),
        "rdf:JSON": ("", quoted, "^^rdf:JSON"),
    }

    def spelling(term: Property) -> Spelling:
        before, spell, after = values[term.range]
        between, each = f"{after},\n        {before}", spell or str

        def several(members: list[Any]) -> str:
            return each(members[0]) if len(members) == 1 else between.join(map(each, members))

        return f"{term.curie} {before}", several if term.is_set else spell, after, False

    types: Spelling = "a ", cache(lambda names: ", ".join(map(concept, names))), "", False
    return iri, {"type": types} | {name: spelling(term) for name, term in PROPERTIES.items()}


class Turtle(Writer):
    suffix = ".ttl"
    media_type = "text/turtle"

    def __init__(self, iris: Iris, links: bool = False) -> None:
        super().__init__(iris, links)
        self.header = "".join(
            f"@prefix {name}: <{iri}> .\n" for name, iri in prefixes_for(iris).items()
        ).encode()

    def graph(self, nodes: list[Node], name: str = "") -> bytes:
        iri, spellings = _spellings(self.iris.base)
        blocks = []
        for node in nodes:
            if body := " ;\n    ".join(statements(node, spellings)):
                blocks.append(f"\n{iri(node['id'])} {body} .\n".encode())
        return b"".join(blocks)


class TriG(Turtle):
    suffix = ".trig"
    media_type = "application/trig"

    def graph(self, nodes: list[Node], name: str = "") -> bytes:
        return b"\n<%b> {\n%b}\n" % (name.encode(), super().graph(nodes))
