"""The names that nodes use. The JSON-LD context says what each one stands for."""

import json
from itertools import takewhile
from typing import Any, NamedTuple

from pith2rdf.resources import CONTEXT

Node = dict[str, Any]
"""One subject, as compact JSON-LD: "id", "type" (a tuple of class names), and properties by name.

A property that the context declares a set holds a list, never empty; None means no value. Text is plain
text, times are xsd:dateTime strings, and a concept is its name in the context or an absolute IRI.
"""


class Property(NamedTuple):
    curie: str
    range: str | None
    """One of "@id", "@vocab" (a concept), a datatype's CURIE, or None for text."""
    is_set: bool


JSONLD_CONTEXT: dict[str, Any] = json.loads(CONTEXT.read_bytes())["@context"]
# The context ends with the terms of the links graph's facts, which no document's JSON-LD declares.
DOCUMENT_CONTEXT = dict(takewhile(lambda entry: entry[0] != "prefLabel", JSONLD_CONTEXT.items()))
_STRINGS = {name: value for name, value in JSONLD_CONTEXT.items() if isinstance(value, str)}

PREFIXES = {name: value for name, value in _STRINGS.items() if "://" in value}
CLASSES_AND_CONCEPTS = {
    name: value for name, value in _STRINGS.items() if ":" in value and name not in PREFIXES
}
PROPERTIES = {
    name: Property(value["@id"], value.get("@type"), "@container" in value)
    for name, value in JSONLD_CONTEXT.items()
    if isinstance(value, dict)
}
FACT_PROPERTIES = [name for name in PROPERTIES if name not in DOCUMENT_CONTEXT]


def count_triples(nodes: list[Node]) -> int:
    values = (value for node in nodes for value in node.values() if value is not None)
    return sum(len(set(value)) if isinstance(value, list | tuple) else 1 for value in values) - len(nodes)


def compact(iri: str) -> str:
    """A CURIE for an IRI of the data's vocabularies; any other as it is."""
    for prefix, start in PREFIXES.items():
        if iri.startswith(start):
            return f"{prefix}:{iri.removeprefix(start)}"
    return iri


def expand(curie: str) -> str:
    prefix, _, name = curie.partition(":")
    return PREFIXES[prefix] + name
