"""Turtle and TriG, laid out to be read: a block a subject, a line a property, prefixes once at the top."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from pith2rdf.mapping.iris import Iris
from pith2rdf.mapping.vocabulary import CLASSES_AND_CONCEPTS, PREFIXES, PROPERTIES, Node, Property
from pith2rdf.writers.writer import Writer, quoted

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
def _forms(base: str) -> tuple[Callable[[str], str], dict[str, tuple[str, Callable[[Any], str], bool]]]:
    """How to spell an IRI, and for each property its text, how to spell a value, and whether it is a set."""
    by_namespace = {namespace: prefix for prefix, namespace in prefixes_for(Iris(base)).items()}

    @lru_cache(maxsize=1024)
    def iri(text: str) -> str:
        cut = (text.rfind("/") if text.startswith(base) else text.rfind("#")) + 1
        prefix = by_namespace.get(text[:cut])
        return f"{prefix}:{text[cut:]}" if prefix and _LOCAL_NAME(text, cut) else f"<{text}>"

    spellings: dict[str | None, Callable[[Any], str]] = {
        None: quoted,
        "@id": iri,
        "@vocab": lambda name: CLASSES_AND_CONCEPTS.get(name) or iri(name),
        "xsd:integer": str,
        "xsd:boolean": {True: "true", False: "false"}.__getitem__,
        "xsd:dateTime": lambda text: f'"{text}"^^xsd:dateTime',
        "rdf:JSON": lambda text: f"{quoted(text)}^^rdf:JSON",
    }
    terms = {"type": Property("a", "@vocab", True), **PROPERTIES}
    return iri, {name: (term.curie, spellings[term.range], term.is_set) for name, term in terms.items()}


class Turtle(Writer):
    suffix = ".ttl"
    media_type = "text/turtle"

    def __init__(self, iris: Iris) -> None:
        super().__init__(iris)
        self.header = "".join(
            f"@prefix {name}: <{iri}> .\n" for name, iri in prefixes_for(iris).items()
        ).encode()

    def graph(self, nodes: list[Node], name: str = "") -> bytes:
        iri, forms = _forms(self.iris.base)
        blocks = []
        for node in nodes:
            lines = []
            for term, value in node.items():
                if value is None or term == "id":
                    continue
                predicate, spell, is_set = forms[term]
                if not is_set:
                    lines.append(f"{predicate} {spell(value)}")
                elif value:
                    between = ", " if term == "type" else ",\n        "
                    lines.append(f"{predicate} {between.join(map(spell, value))}")
            if lines:
                body = " ;\n    ".join(lines)
                blocks.append(f"\n{iri(node['id'])} {body} .\n")
        return "".join(blocks).encode()


class TriG(Turtle):
    suffix = ".trig"
    media_type = "application/trig"

    def graph(self, nodes: list[Node], name: str = "") -> bytes:
        return b"\n<%b> {\n%b}\n" % (name.encode(), super().graph(nodes))
