"""SHACL's constraints as checks on all the values that one property has in many nodes.

A check may refuse what conforms, which costs time. It must never pass what does not.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from typing import Any

from pith2rdf.mapping.vocabulary import CLASSES_AND_CONCEPTS, Property, expand
from pith2rdf.validation.report import SHACL
from pith2rdf.validation.shapes import Iri

Instances = Mapping[str, set[str]]
"""The IRIs of a graph's nodes, by the IRI of each of their classes."""
Check = Callable[[Sequence[Any], Instances], bool]

VALUE_PARAMETERS = {
    "nodeKind",
    "datatype",
    "class",
    "in",
    "minInclusive",
    "minLength",
    "maxLength",
    "pattern",
}
"""Those that `value_check` knows. Each is about single values, so a property without any meets it."""

_CONCEPTS = {name: expand(curie) for name, curie in CLASSES_AND_CONCEPTS.items()}


def concept_iri(concept: str) -> str:
    return _CONCEPTS.get(concept, concept)


def never(values: Sequence[Any], instances: Instances) -> bool:
    return False


def _calendar_check(pattern: str) -> Check:
    """Python's parser knows the calendar, but takes more spellings than XSD does."""
    are_spelled = re.compile(f"(?:{pattern} )*+", re.ASCII).fullmatch

    def check(values: Sequence[str], instances: Instances) -> bool:
        distinct = set(values)
        try:
            return all(map(datetime.fromisoformat, distinct)) and bool(are_spelled(" ".join(distinct) + " "))
        except ValueError:
            return False

    return check


_YEAR = re.compile("(?!0000)[0-9]{4}").fullmatch
_DAY = r"\d{4}-\d\d-\d\d"
RANGES: dict[str | None, tuple[type, list[Check]]] = {
    None: (str, []),
    "@id": (str, []),
    "@vocab": (str, []),
    "rdf:JSON": (str, []),
    "xsd:integer": (int, []),
    "xsd:boolean": (bool, []),
    "xsd:gYear": (str, [lambda values, _: all(map(_YEAR, set(values)))]),
    "xsd:date": (str, [_calendar_check(_DAY)]),
    "xsd:dateTime": (str, [_calendar_check(rf"{_DAY}T\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|\+00:00)")]),
}
"""The type that a node's value has for each range, and what else makes it well formed."""


def value_check(term: Property, parameter: str, given: Any) -> Check | None:
    """For values that are of the term's range. None if the range alone meets the constraint."""
    is_iri = term.range in ("@id", "@vocab")
    iris: Callable[[Sequence[str]], Any] = (
        (lambda values: map(concept_iri, set(values))) if term.range == "@vocab" else iter
    )
    match parameter, given:
        case "nodeKind", Iri(kind) if is_iri and kind == f"{SHACL}IRI":
            return None
        case "datatype", Iri(datatype) if not is_iri and datatype == expand(term.range or "xsd:string"):
            return None
        case "class", Iri(kind) if is_iri:
            return lambda values, instances: instances[kind].issuperset(iris(values))
        case "in", list() if is_iri:
            allowed = {member.text for member in given if isinstance(member, Iri)}
            return lambda values, _: allowed.issuperset(iris(values))
        case "minInclusive", int() if term.range == "xsd:integer":
            return lambda values, _: bool(min(values) >= given)
        case "minLength", int() if term.range is None:
            return lambda values, _: bool(min(map(len, values)) >= given)
        case "maxLength", int() if term.range is None:
            return lambda values, _: bool(max(map(len, values)) <= given)
        case "pattern", str() if term.range is None:
            search = re.compile(given).search
            # Engines differ on whether `$` matches before a last line break.
            return lambda values, _: all(map(search, values)) and "\n" not in "".join(values)
    return never
