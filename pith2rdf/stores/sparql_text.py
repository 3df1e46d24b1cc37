"""What a query's text holds. pyoxigraph gives no parse tree, so its parser is tried on altered copies."""

import re
import secrets
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice, pairwise, takewhile
from typing import NamedTuple

import pyoxigraph

_ANY_BASE = "http://base.invalid/"
_LANGUAGE_TAG = r"""["']@[a-z]+(?:-[a-z0-9]+)*"""
_RELATIVE_IRI = re.compile(r"<(?![a-z][a-z0-9+.-]*:)[^<>\s]*>", re.IGNORECASE)
# Strings and comments are matched only to be passed over. A `quote` is one that opens no string.
TOKEN = re.compile(
    r"""("{3}|'{3})(?s:\\.|[^\\])*?\1|(?P<string>"(?!"{2})(?:\\.|[^"\\\n])*"|'(?!'{2})(?:\\.|[^'\\\n])*')
    |\#.*|[?$](?P<variable>\w+)|@\w+|_:\w+
    |PREFIX\s*(?P<declared>[\w.-]*):\s*<(?P<namespace>[^<>\s]*)>
    |<(?P<iri>[^<>\s"{}|^`]*)>
    |(?P<prefix>[^\W\d_][\w.-]*(?<!\.)|):(?P<local>(?:\\.|[\w%:-]|\.(?=[\w%:-]))*)
    |(?P<word>\w+)|(?P<bracket>[(){}\[\]])|(?P<quote>["'“”„‘’])""",
    re.IGNORECASE | re.VERBOSE,
)
_PLACE = re.compile(r"error at (\d+):(\d+)")
# The parser lists a rule that was broken among the symbols that it expected.
_BROKEN_RULE = re.compile(r"(?:expected |of |, )([A-Z]\w* [A-Za-z][A-Za-z *()]+?)(?:,|$)")
_FORMS = ("SELECT", "ASK", "CONSTRUCT", "DESCRIBE")
_AGGREGATES = ("COUNT", "SUM", "MIN", "MAX", "AVG", "SAMPLE", "GROUP_CONCAT")
_BRACKETED_KEY = re.compile(r"(?:BY|\)|\?\w+) \( (\?\w+)(?= \))")
_BRACKETS = {"{": "brace", "(": "parenthesis", "[": "bracket"}
_OPENINGS = {"}": "{", ")": "(", "]": "["}
_SHOWN = 30
# Each costs a parse of the whole query.
_MOST_TRIED_VARIABLES = 50


class SyntaxFault(NamedTuple):
    line: int
    column: int
    """Both count from 1."""
    cause: str

    def __str__(self) -> str:
        return f"the query is not valid SPARQL: line {self.line}, column {self.column}: {self.cause}"


class _Piece(NamedTuple):
    text: str
    """A word in upper case, a bracket, or a variable with its question mark."""
    start: int
    depth: int
    """The number of brackets around it."""


class _Select(NamedTuple):
    """One SELECT, cut at the braces of its pattern."""

    head: list[_Piece]
    pattern: slice
    tail: list[_Piece]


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
        if token["quote"]:
            return _stray_quote(query, token)
        declared.add(token["declared"])
        if word and not has_form and word not in ("BASE", "PREFIX", "VERSION"):
            if word not in _FORMS:
                return token.start(), f"{token[0][:_SHOWN]!r} is not SELECT, ASK, CONSTRUCT or DESCRIBE"
            has_form = True
        elif has_form and prefix not in declared:
            return token.start(), f"the prefix {prefix}: is not declared; add PREFIX {prefix}: <IRI>"
    if found := _unmatched_bracket(query) or next(_ungrouped(query, stop), None):
        return found
    if rule := _BROKEN_RULE.search(message):
        return stop, rule[1]
    read = " ".join(query[max(stop - _SHOWN, 0) : stop + 1].split())
    return stop, f"it cannot be read past {read!r}"


def _stray_quote(query: str, quote: re.Match[str]) -> tuple[int, str]:
    if not quote[0].isascii():
        return quote.start(), f'{quote[0]} is a curly quote; write text between straight ones, as in "text"'
    # An open string swallows its line up to the next string, whose first word then touches its end.
    line = TOKEN.finditer(query, query.rfind("\n", 0, quote.start()) + 1, quote.start())
    swallowing = (token for token in line if token["string"] and query[token.end()].isalnum())
    return next(swallowing, quote).start(), "the quote that opens here is never closed"


def _pieces(query: str) -> list[_Piece]:
    pieces, depth = [], 0
    for token in TOKEN.finditer(query):
        if token.lastgroup in ("word", "bracket", "variable"):
            depth -= token[0] in _OPENINGS
            text = f"?{token['variable']}" if token["variable"] else token[0].upper()
            pieces.append(_Piece(text, token.start(), depth))
            depth += token[0] in _BRACKETS
    return pieces


def _unmatched_bracket(query: str) -> tuple[int, str] | None:
    unclosed: dict[str, list[int]] = {opening: [] for opening in _BRACKETS}
    for text, start, _ in _pieces(query):
        if text in unclosed:
            unclosed[text].append(start)
        elif opening := _OPENINGS.get(text):
            if not unclosed[opening]:
                return start, f"an opening {_BRACKETS[opening]} is missing before this {text}"
            unclosed[opening].pop()
    faults = (
        (starts[-1], f"a closing {_BRACKETS[opening]} is missing after this {opening}")
        for opening, starts in unclosed.items()
        if starts
    )
    return max(faults, default=None)


def _selects(pieces: list[_Piece]) -> Iterator[_Select]:
    for at, (text, _, depth) in enumerate(pieces):
        if text == "SELECT":
            end = next((end for end in range(at, len(pieces)) if pieces[end].depth < depth), len(pieces))
            braces = [n for n in range(at, end) if pieces[n].depth == depth and pieces[n].text in "{}"]
            if len(braces) > 1:
                first, last = braces[:2]
                pattern = slice(pieces[first].start, pieces[last].start + 1)
                yield _Select(pieces[at:first], pattern, pieces[last:end])


def _assigned(pieces: list[_Piece]) -> set[str]:
    return {piece.text for before, piece in pairwise(pieces) if before.text == "AS"}


def _ungrouped(query: str, stop: int) -> Iterator[tuple[int, str]]:
    """The parser refuses a selected variable that is not grouped, but only past its pattern, and unnamed."""
    for head, pattern, tail in _selects(_pieces(query)):
        if stop < pattern.stop or {"GROUP", *_AGGREGATES}.isdisjoint(piece.text for piece in head + tail):
            continue
        grouping = list(takewhile(lambda piece: piece.text not in ("HAVING", "ORDER", "VALUES"), tail))
        allowed = _assigned(head + grouping) | {one.text for one in grouping if one.depth == head[0].depth}
        allowed.update(_BRACKETED_KEY.findall(" ".join(piece.text for piece in grouping)))
        aggregate = None
        for piece in head:
            if aggregate:
                aggregate = None if (piece.text, piece.depth) == (")", aggregate.depth) else aggregate
            elif piece.text in _AGGREGATES:
                aggregate = piece
            elif (name := piece.text).startswith("?") and name not in allowed:
                yield piece.start, f"{name} is not in GROUP BY; add it there, or select an aggregate of it"


def unbound_variables(query: str, prefixes: Mapping[str, str]) -> list[str]:
    """Those that a valid query selects or counts, and to which it never gives a value.

    >>> unbound_variables("SELECT ?a ?b (COUNT(?c) AS ?n) { ?a ?p ?d FILTER (?b) } GROUP BY ?a ?b", {})
    ['?b', '?c']
    """
    pieces = _pieces(query)
    form = next((piece for piece in pieces if piece.text in _FORMS), None)
    if not form or form.text != "SELECT" or not (select := next(_selects(pieces), None)):
        return []
    words = [piece.text for piece in select.tail]
    given = _assigned(select.head + select.tail) | set(
        words[words.index("VALUES") :] if "VALUES" in words else ()
    )
    # The pattern of an EXISTS has variables of its own.
    selected = takewhile(lambda text: text != "EXISTS", (piece.text for piece in select.head))
    names = dict.fromkeys(text for text in selected if text.startswith("?") and text not in given)
    # The parser refuses to assign to a variable that the pattern binds.
    return [
        name
        for name in islice(names, _MOST_TRIED_VARIABLES)
        if _parses(f"{query[: form.start]} SELECT (1 AS {name}) {query[select.pattern]}", prefixes)
    ]


def _relative_iri(query: str, prefixes: Mapping[str, str]) -> tuple[int, str]:
    remedy = "is a relative IRI; write it in full, use a prefix, or begin with BASE <...>"
    for iri in _RELATIVE_IRI.finditer(query):
        before, after = query[: iri.start()], query[iri.end() :]
        # In a string or a comment both would parse, and in `1<2&&3>2` neither.
        if _parses(f"{before}<a:>{after}", prefixes) and not _parses(f"{before}<%>{after}", prefixes):
            return iri.start(), f"{iri[0]} {remedy}"
    return 0, f"one of its IRIs {remedy}"
