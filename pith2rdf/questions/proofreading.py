"""The terms that a person's own query names."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from functools import cache

import pyoxigraph

from pith2rdf.mapping.vocabulary import (
    CLASSES_AND_CONCEPTS,
    FACT_PROPERTIES,
    PREFIXES,
    PROPERTIES,
    compact,
    expand,
)
from pith2rdf.resources import ONTOLOGY
from pith2rdf.stores.sparql_text import TOKEN

_NAMESPACE = PREFIXES["p2r"]
_OF_LINKS = {_NAMESPACE + name for name in ("citesWork", "sameWorkAs", "linkedWork", "Link")}
_OF_LINKS |= {expand(PROPERTIES[name].curie) for name in FACT_PROPERTIES}
_OF_NOTICES = re.compile(rf"{re.escape(_NAMESPACE)}(flags|has_notice|checked|[nN]otice|[sS]tanding)")
# CiTO has many terms that we do not write, so only one that is this like ours is taken for a slip.
_LIKE_A_SLIP = 0.75


def iris_in(text: str) -> Iterator[str]:
    namespaces = dict(PREFIXES)
    for token in TOKEN.finditer(text):
        if token["namespace"]:
            namespaces[token["declared"]] = token["namespace"]
        elif token["iri"]:
            yield token["iri"]
        elif token["prefix"] in namespaces:
            yield namespaces[token["prefix"]] + token["local"]


def uses_links(text: str) -> bool:
    """Whether a query names anything that only the links graph has."""
    return not _OF_LINKS.isdisjoint(iris_in(text))


def asks_for_notices(text: str) -> bool:
    """Whether an empty answer to a query might be read as "nothing was retracted"."""
    return any(map(_OF_NOTICES.match, iris_in(text)))


@cache
def _terms(prefix: str) -> list[str]:
    """The local names in our ontology, or those of another vocabulary that the data uses."""
    if prefix == "p2r":
        curies = {compact(getattr(triple.subject, "value", "")) for triple in pyoxigraph.parse(path=ONTOLOGY)}
    else:
        curies = {*CLASSES_AND_CONCEPTS.values(), *(term.curie for term in PROPERTIES.values())}
    return sorted(curie.partition(":")[2] for curie in curies if curie.startswith(f"{prefix}:"))


def unknown_terms(text: str) -> list[str]:
    """A warning for each `p2r:` term that the ontology lacks, and each misspelt `skos:` or `cito:` term.

    >>> unknown_terms("ASK { ?a p2r:citeWork ?b }")
    ['the ontology has no p2r:citeWork, so it matches nothing; the nearest is p2r:citesWork']
    """
    names = (curie.partition(":")[::2] for curie in dict.fromkeys(map(compact, iris_in(text))))
    return [
        f"the {'ontology' if prefix == 'p2r' else 'vocabulary'} has no {prefix}:{name}, "
        f"so it matches nothing; the nearest is {_nearest(prefix, name)}"
        for prefix, name in names
        if prefix in ("p2r", "skos", "cito")
        and name
        and name not in _terms(prefix)
        and _is_slip(prefix, name)
    ]


def _is_slip(prefix: str, name: str) -> bool:
    if prefix == "skos":
        from rdflib.namespace import SKOS

        return f"{PREFIXES['skos']}{name}" not in map(str, dir(SKOS))
    alike = get_close_matches(name.lower(), map(str.lower, _terms(prefix)), 1, _LIKE_A_SLIP)
    return prefix == "p2r" or bool(alike or _namesakes(name))


def _namesakes(name: str) -> list[str]:
    return [term.curie for key, term in PROPERTIES.items() if name in (key, term.curie.partition(":")[2])]


def _nearest(prefix: str, name: str) -> str:
    """That of the same vocabulary, and another vocabulary's if the data uses one of just that name."""
    terms = _terms(prefix)
    (nearest,) = get_close_matches(
        name, [term for term in terms if term.lower() == name.lower()] or terms, 1, 0
    )
    return ", or ".join([f"{prefix}:{nearest}", *_namesakes(name)])
