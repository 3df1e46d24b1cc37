"""Turtle and TriG, laid out to be read: a block a subject, a line a property, prefixes once at the top."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

from pith2rdf.mapping.iris import Iris
from pith2rdf.mapping.vocabulary import CLASSES_AND_CONCEPTS, PREFIXES, PROPERTIES, Node, Property
from pith2rdf.writers.layouts import Form, Layouts
from pith2rdf.writers.writer import Writer, quoted, spell_boolean

# The part of PN_LOCAL that needs no escape and that every parser reads.
_LOCAL_NAME = re.compile(r"\w[\w.-]*(?<!\.)", re.ASCII).fullmatch


def prefixes_for(iris: Iris) -> dict[str, str]:
    """The vocabularies' prefixes, and one for each kind of node that has a short name."""
    kinds = (
        "arxiv",
        "work",
        "unidentified",
        "observation",
        "check",
        "bundle",
        "event",
        "signature",
        "verification",
    )
    return PREFIXES | {kind: f"{iris.base}{kind}/" for kind in kinds}


@lru_cache(maxsize=4)
def _spellings(base: str) -> tuple[Callable[[str], str], Layouts]:
    """How to spell an IRI, and a node's statements."""
    by_namespace = {namespace: prefix for prefix, namespace in prefixes_for(Iris(base)).items()}

    @lru_cache(maxsize=1024)
    def iri(text: str) -> str:
        cut = (text.rfind("/") if text.startswith(base) else text.rfind("#")) + 1
        prefix = by_namespace.get(text[:cut])
        return f"{prefix}:{text[cut:]}" if prefix and _LOCAL_NAME(text, cut) else f"<{text}>"

    def concept(name: str) -> str:
        return CLASSES_AND_CONCEPTS.get(name) or iri(name)

    values = {
        None: Form("", quoted),
        "@id": Form("", iri),
        "@vocab": Form("", concept),
        "xsd:integer": Form(""),
        "xsd:boolean": Form("", spell_boolean),
        "xsd:dateTime": Form('"', None, '"^^xsd:dateTime'),
        "rdf:JSON": Form("", quoted, "^^rdf:JSON"),
    }

    def form(term: Property) -> Form:
        before, spell, after, _ = values[term.range]
        between = f"{after},\n        {before}"
        several = (lambda members: between.join(map(spell or str, members))) if term.is_set else None
        return Form(f"{term.curie} {before}", several or spell, after)

    types = Form("a ", cache(lambda names: ", ".join(map(concept, names))))
    return iri, Layouts({"type": types} | {name: form(term) for name, term in PROPERTIES.items()})


class Turtle(Writer):
    suffix = ".ttl"
    media_type = "text/turtle"

    def __init__(self, iris: Iris) -> None:
        super().__init__(iris)
        self.header = "".join(
            f"@prefix {name}: <{iri}> .\n" for name, iri in prefixes_for(iris).items()
        ).encode()

    def graph(self, nodes: list[Node], name: str = "") -> bytes:
        iri, layouts = _spellings(self.iris.base)
        blocks = []
        for node in nodes:
            if body := " ;\n    ".join(layouts[tuple(node)](node)):
                blocks.append(f"\n{iri(node['id'])} {body} .\n".encode())
        return b"".join(blocks)


class TriG(Turtle):
    suffix = ".trig"
    media_type = "application/trig"

    def graph(self, nodes: list[Node], name: str = "") -> bytes:
        return b"\n<%b> {\n%b}\n" % (name.encode(), super().graph(nodes))
