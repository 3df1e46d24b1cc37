"""What is wrong with a person's own query: its syntax, and terms that the ontology lacks. Nothing is run."""

import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from functools import cache
from typing import NamedTuple

import pyoxigraph

from pith2rdf.mapping.vocabulary import FACT_PROPERTIES, PREFIXES, PROPERTIES, expand
from pith2rdf.resources import ONTOLOGY

_NAMESPACE = PREFIXES["p2r"]
# Strings, comments and variables are matched only to be passed over.
_TOKEN = re.compile(
    r"""("{3}|'{3})(?s:\\.|.)*?\1|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\#.*|[?$@]\w+|_:\w+
    |PREFIX\s*(?P<declared>[\w.-]*):\s*<(?P<namespace>[^<>\s]*)>
    |<(?P<iri>[^<>\s"{}|^`]*)>
    |(?P<prefix>[^\W\d_][\w.-]*(?<!\.)|):(?P<local>(?:\\.|[\w%:-]|\.(?=[\w%:-]))*)
    |(?P<service>SERVICE(?:\s+SILENT)?\b)|(?P<word>\w+)""",
    re.IGNORECASE | re.VERBOSE,
)
_PLACE = re.compile(r"error at (\d+):(\d+)")
# The parser lists a rule that was broken among the symbols that it expected.
_BROKEN_RULE = re.compile(r"(?:expected |of |, )([A-Z]\w* [A-Za-z][A-Za-z *()]+?)(?:,|$)")
_FORMS = ("SELECT", "ASK", "CONSTRUCT", "DESCRIBE")
_SHOWN = 30


class SyntaxFault(NamedTuple):
    line: int
    column: int
    """Both count from 1."""
    cause: str

    def __str__(self) -> str:
        return f"the query is not valid SPARQL: line {self.line}, column {self.column}: {self.cause}"


def syntax_fault(text: str, prefixes: Mapping[str, str]) -> SyntaxFault | None:
    """The first fault in a query for which `prefixes` are declared.

    >>> print(syntax_fault("ASK {\\n ?a foaf:name ?b }", {}))
    the query is not valid SPARQL: line 2, column 5: the prefix foaf: is not declared; add PREFIX foaf: <IRI>
    """
    if (message := _parser_says(text, prefixes)) is None:
        return None
    place = _PLACE.search(message)
    line, column = map(int, place.groups()) if place else (1, 1)
    stop = sum(len(before) + 1 for before in text.split("\n")[: line - 1]) + column - 1

    def at(position: int, cause: str) -> SyntaxFault:
        return SyntaxFault(text.count("\n", 0, position) + 1, position - text.rfind("\n", 0, position), cause)

    declared, has_form = set(prefixes), False
    needs_base = _parser_says(text, prefixes, "https://example.org/") != message
    for token in _TOKEN.finditer(text):
        if token.start() > stop:
            break
        iri, prefix, word = token["iri"], token["prefix"], (token["word"] or "").upper()
        declared.add(token["declared"])
        if word and not has_form and word not in ("BASE", "PREFIX", "VERSION"):
            if word not in _FORMS:
                return at(
                    token.start(), f"expected SELECT, ASK, CONSTRUCT or DESCRIBE, not {token[0][:_SHOWN]!r}"
                )
            has_form = True
        elif has_form and prefix not in declared:
            return at(token.start(), f"the prefix {prefix}: is not declared; add PREFIX {prefix}: <IRI>")
        elif needs_base and iri is not None and not re.match(r"[a-zA-Z][\w+.-]*:", iri):
            return at(token.start(), f"{token[0]} is a relative IRI; write it in full, or declare a BASE")
    if rule := _BROKEN_RULE.search(message):
        return at(stop, rule[1])
    read = " ".join(text[max(stop - _SHOWN, 0) : stop + 1].split())
    return at(stop, f"it cannot be read past {read!r}")


def _parser_says(text: str, prefixes: Mapping[str, str], base: str | None = None) -> str | None:
    # Parsing is also running, on an empty store. SERVICE would make a request, so no such word is left.
    local = _TOKEN.sub(lambda token: "GRAPH".ljust(len(token[0])) if token["service"] else token[0], text)
    try:
        pyoxigraph.Store().query(
            re.sub("(?i)(servi)c(e)", r"\1z\2", local), base_iri=base, prefixes=dict(prefixes)
        )
    except SyntaxError as error:
        return error.msg
    except RuntimeError:
        pass  # It parsed.
    return None


def _iris_in(text: str) -> Iterator[str]:
    namespaces = dict(PREFIXES)
    for token in _TOKEN.finditer(text):
        if token["namespace"]:
            namespaces[token["declared"]] = token["namespace"]
        elif token["iri"]:
            yield token["iri"]
        elif token["prefix"] in namespaces:
            yield namespaces[token["prefix"]] + token["local"]


def uses_facts(text: str) -> bool:
    """Whether a query names one of the facts that are worked out when linking."""
    return not {expand(PROPERTIES[name].curie) for name in FACT_PROPERTIES}.isdisjoint(_iris_in(text))


@cache
def _terms() -> list[str]:
    subjects = {getattr(triple.subject, "value", "") for triple in pyoxigraph.parse(path=ONTOLOGY)}
    return sorted(iri.removeprefix(_NAMESPACE) for iri in subjects if iri.startswith(_NAMESPACE))


def unknown_terms(text: str) -> list[str]:
    """A warning for each `p2r:` term that the ontology lacks.

    >>> unknown_terms("ASK { ?a p2r:citeWork ?b }")
    ['the ontology has no p2r:citeWork, so it matches nothing; the nearest is p2r:citesWork']
    """
    names = (iri.removeprefix(_NAMESPACE) for iri in _iris_in(text) if iri.startswith(_NAMESPACE))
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
