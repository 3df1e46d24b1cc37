"""The terms that a person's own query names."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from functools import cache

import pyoxigraph

from pith2rdf.mapping.vocabulary import FACT_PROPERTIES, PREFIXES, PROPERTIES, expand
from pith2rdf.resources import ONTOLOGY
from pith2rdf.stores.sparql_text import TOKEN

_NAMESPACE = PREFIXES["p2r"]
_OF_LINKS = {_NAMESPACE + name for name in ("citesWork", "sameWorkAs", "linkedWork", "Link")}
_OF_NOTICES = re.compile(rf"{re.escape(_NAMESPACE)}(flags|has_notice|[nN]otice|[sS]tandingEvent)")


def iris_in(text: str) -> Iterator[str]:
    namespaces = dict(PREFIXES)
    for token in TOKEN.finditer(text):
        if token["namespace"]:
            namespaces[token["declared"]] = token["namespace"]
        elif token["iri"]:
            yield token["iri"]
        elif token["prefix"] in namespaces:
            yield namespaces[token["prefix"]] + token["local"]


def uses_facts(text: str) -> bool:
    """Whether a query names one of the facts that are worked out when linking."""
    return not {expand(PROPERTIES[name].curie) for name in FACT_PROPERTIES}.isdisjoint(iris_in(text))


def uses_links(text: str) -> bool:
    """Whether a query names anything that only the links graph has."""
    return uses_facts(text) or not _OF_LINKS.isdisjoint(iris_in(text))


def asks_for_notices(text: str) -> bool:
    """Whether an empty answer to a query might be read as "nothing was retracted"."""
    return any(map(_OF_NOTICES.match, iris_in(text)))


@cache
def _terms() -> list[str]:
    subjects = {getattr(triple.subject, "value", "") for triple in pyoxigraph.parse(path=ONTOLOGY)}
    return sorted(iri.removeprefix(_NAMESPACE) for iri in subjects if iri.startswith(_NAMESPACE))


def unknown_terms(text: str) -> list[str]:
    """A warning for each `p2r:` term that the ontology lacks.

    >>> unknown_terms("ASK { ?a p2r:citeWork ?b }")
    ['the ontology has no p2r:citeWork, so it matches nothing; the nearest is p2r:citesWork']
    """
    names = (iri.removeprefix(_NAMESPACE) for iri in iris_in(text) if iri.startswith(_NAMESPACE))
    return [
        f"the ontology has no p2r:{name}, so it matches nothing; the nearest is {_nearest(name)}"
        for name in dict.fromkeys(names)
        if name and name not in _terms()
    ]


def _nearest(name: str) -> str:
    """Ours, and another vocabulary's if the data uses one of just that name."""
    (ours,) = get_close_matches(name, [t for t in _terms() if t.lower() == name.lower()] or _terms(), 1, 0)
    others = [term.curie for key, term in PROPERTIES.items() if name in (key, term.curie.partition(":")[2])]
    return ", or ".join([f"p2r:{ours}", *others])
