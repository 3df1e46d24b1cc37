"""What a query's text holds. pyoxigraph gives no parse tree, so its parser is tried on altered copies."""

import re
import secrets
from collections.abc import Mapping
from contextlib import suppress

import pyoxigraph

_LANGUAGE_TAG = r"""["']@[a-z]+(?:-[a-z0-9]+)*"""
_RELATIVE_IRI = re.compile(r"<(?![a-z][a-z0-9+.-]*:)[^<>\s]*>", re.IGNORECASE)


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
    return parser_says(query, prefixes, "http://base.invalid/") is None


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


def syntax_fault(query: str, error: SyntaxError, prefixes: Mapping[str, str]) -> str:
    """The parser's words, unless all that the query lacks is a base, which they do not say."""
    for iri in _RELATIVE_IRI.finditer(query) if _parses(query, prefixes) else ():
        before, after = query[: iri.start()], query[iri.end() :]
        # In a string or a comment both would parse, and in `1<2&&3>2` neither.
        if _parses(f"{before}<a:>{after}", prefixes) and not _parses(f"{before}<%>{after}", prefixes):
            return f"{iri[0]} is a relative IRI; write it in full, use a prefix, or begin with BASE <...>"
    return error.msg
