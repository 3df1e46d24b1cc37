"""What a query's text holds. pyoxigraph gives no parse tree, so its parser is tried on altered copies."""

import re
import secrets
from collections.abc import Mapping
from contextlib import suppress
from itertools import takewhile
from typing import NamedTuple

import pyoxigraph

_ANY_BASE = "http://base.invalid/"
_LANGUAGE_TAG = r"""["']@[a-z]+(?:-[a-z0-9]+)*"""
_RELATIVE_IRI = re.compile(r"<(?![a-z][a-z0-9+.-]*:)[^<>\s]*>", re.IGNORECASE)
# Strings, comments and variables are matched only to be passed over.
TOKEN = re.compile(
    r"""("{3}|'{3})(?s:\\.|.)*?\1|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\#.*|[?$@]\w+|_:\w+
    |PREFIX\s*(?P<declared>[\w.-]*):\s*<(?P<namespace>[^<>\s]*)>
    |<(?P<iri>[^<>\s"{}|^`]*)>
    |(?P<prefix>[^\W\d_][\w.-]*(?<!\.)|):(?P<local>(?:\\.|[\w%:-]|\.(?=[\w%:-]))*)
    |(?P<word>\w+)""",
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


def parser_says(query: str, prefixes: Mapping[str, str], base: str | None = None) -> str | None:
    """Why a query is not valid, if it is not. Nothing runs, so no SERVICE makes a request."""
    # A value for a variable that the query lacks stops it after the parsing.
    absent = {pyoxigraph.Variable(secrets.token_hex(8)): pyoxigraph.Literal("")}
    try:
        with suppress(RuntimeError):
            pyoxigraph.Store().query(query, base_iri=base, prefixes=dict(prefixes), substitutions=absent)  # type: ignore[arg-type]
    except SyntaxError as error:
        return error.msg
    return None


def _parses(query: str, prefixes: Mapping[str, str]) -> bool:
    return parser_says(query, prefixes, _ANY_BASE) is None


def _spellings(letters: str) -> str:
    # pyoxigraph 0.5 reads \u escapes only in strings and IRIs, but SPARQL 1.1 allows them anywhere.
    return "".join(rf"(?:{c}|\\u(?:0000)?00(?:{ord(c):x}|{ord(c.upper()):x}))" for c in letters)


def has_keyword(query: str, word: str, prefixes: Mapping[str, str]) -> bool:
    """Whether a lower-case word is a keyword in the query, or at least stands in one that is not valid.

    Letters put into the middle of the word leave a string, an IRI, a comment or a name what it was, and
    turn the keyword into a syntax error. They are random, so that they cannot make two names one.
    """
    start = f"({_spellings(word[:2])})(?={_spellings(word[2:])})"
    letters, pattern = f"z{secrets.token_hex(8)}", re.compile(f"{_LANGUAGE_TAG}|{start}", re.I | re.ASCII)
    probe = pattern.sub(lambda found: found[0] + (letters if found[1] else ""), query)
    return probe != query and not _parses(probe, prefixes)


def syntax_fault(query: str, prefixes: Mapping[str, str]) -> SyntaxFault | None:
    """The first fault in a query for which `prefixes` are declared. The parser's own words run to pages.

    >>> print(syntax_fault("ASK {\\n ?a foaf:name ?b }", {}))
    the query is not valid SPARQL: line 2, column 5: the prefix foaf: is not declared; add PREFIX foaf: <IRI>
    """
    if parser_says(query, prefixes) is None:
        return None
    message = parser_says(query, prefixes, _ANY_BASE)
    start, cause = _in_syntax(query, prefixes, message) if message else _relative_iri(query, prefixes)
    return SyntaxFault(query.count("\n", 0, start) + 1, start - query.rfind("\n", 0, start), cause)


def _in_syntax(query: str, prefixes: Mapping[str, str], message: str) -> tuple[int, str]:
    place = _PLACE.search(message)
    line, column = map(int, place.groups()) if place else (1, 1)
    stop = sum(len(before) + 1 for before in query.split("\n")[: line - 1]) + column - 1
    declared, has_form = {None, *prefixes}, False
    for token in takewhile(lambda token: token.start() <= stop, TOKEN.finditer(query)):
        prefix, word = token["prefix"], (token["word"] or "").upper()
        declared.add(token["declared"])
        if word and not has_form and word not in ("BASE", "PREFIX", "VERSION"):
            if word not in _FORMS:
                return token.start(), f"{token[0][:_SHOWN]!r} is not SELECT, ASK, CONSTRUCT or DESCRIBE"
            has_form = True
        elif has_form and prefix not in declared:
            return token.start(), f"the prefix {prefix}: is not declared; add PREFIX {prefix}: <IRI>"
    if rule := _BROKEN_RULE.search(message):
        return stop, rule[1]
    read = " ".join(query[max(stop - _SHOWN, 0) : stop + 1].split())
    return stop, f"it cannot be read past {read!r}"


def _relative_iri(query: str, prefixes: Mapping[str, str]) -> tuple[int, str]:
    remedy = "is a relative IRI; write it in full, use a prefix, or begin with BASE <...>"
    for iri in _RELATIVE_IRI.finditer(query):
        before, after = query[: iri.start()], query[iri.end() :]
        # In a string or a comment both would parse, and in `1<2&&3>2` neither.
        if _parses(f"{before}<a:>{after}", prefixes) and not _parses(f"{before}<%>{after}", prefixes):
            return iri.start(), f"{iri[0]} {remedy}"
    return 0, f"one of its IRIs {remedy}"
