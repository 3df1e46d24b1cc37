"""A title reduced to the words that identify a work. Reading needs no view of the corpus."""

import re
from bisect import bisect
from enum import IntEnum

from msgspec import Struct

from pith2rdf.titles.details import details_of_spelling, details_of_tail
from pith2rdf.titles.fronts import (
    after_bylines,
    is_authors,
    split_name,
    without_authors,
    without_likely_authors,
)
from pith2rdf.titles.glued import is_venue, without_remark, without_venue
from pith2rdf.titles.marks import split_mark
from pith2rdf.titles.markup import plain_text
from pith2rdf.titles.nontitles import could_name_a_journal, is_no_title
from pith2rdf.titles.patterns import pattern
from pith2rdf.titles.words import LONGEST_TITLE, words_of_plain_text

SHORTEST_ORDINARY = 17
SHORTEST_WITHOUT_NAME = 28
SHORTEST_DISTINCTIVE = 40
"""All in Latin letters and the spaces between words."""
_SHORTEST = (0, SHORTEST_ORDINARY, SHORTEST_DISTINCTIVE)
"""Of each strength above the generic."""

# Quotation marks and dashes in UTF-8 that was read as Latin-1, often with the unprintable bytes as "?"
_MISREAD_PUNCTUATION = pattern(r"â[€\x80].?|(?:ã ?(?:¢|cents) ?)?[âãå] ?[?‚][?¬ ]*", re.IGNORECASE)
# Spaces do not count in a key, but spin-1/2 is not spin-12, though 10,000 is 10000.
_BETWEEN_NUMBERS = pattern(r" (?<=\d )(?=\d)(?!\d{3}\b)")
_SURNAME = pattern(r"\b(?!and\b)[^\W\d]{3,}")
_NUMBER = pattern(r"\d+")
# What near titles may differ in is taken out without regard to spaces, which may be lost.
_SMALL_RUNS = ("system", "the", "for", "and", "an", "of", "on", "in", "a")


class Strength(IntEnum):
    """How surely a title is one work's alone, and so how little the corpus must add."""

    GENERIC = 0
    """It could as well name a journal or a field: "Classical Electrodynamics"."""
    SHORT = 1
    ORDINARY = 2
    DISTINCTIVE = 3


class Title(Struct, frozen=True, gc=False):
    key: str
    """Two titles match exactly when their keys are equal."""
    edition: int | None
    """A year that ended the title, and was cut."""
    details: list[str]
    """Whatever else the key leaves out and may tell two works apart, such as "month:mar" or "author:vega"."""
    words: str
    strength: int
    sort_keys: list[str]
    """Sorted by these, titles that may be near are neighbours. A short or generic title has none."""


def read_title(text: str) -> Title | None:
    """What `text` can be matched on, or None if it is no title.

    >>> read_title("{TVM}: An optimizing com- piler. In Proc. OSDI, 2018").key
    'tvmanoptimizingcompiler'
    """
    if len(text) >= LONGEST_TITLE:
        return None
    authors, title, venue, edition = parts_of(text)
    words = words_of_plain_text(title)
    if not words or is_no_title(title, words):
        return None
    spaced = " ".join(words)
    strength = 0 if could_name_a_journal(title, words) else bisect(_SHORTEST, _size(spaced))
    details = details_of_spelling(title)
    if venue:
        details += details_of_tail(venue)
    if authors and not text.islower():
        details += [f"author:{name}" for name in _SURNAME.findall(" ".join(words_of_plain_text(authors)))]
    sort_keys = []
    if strength >= Strength.ORDINARY:
        sort_keys = _sort_keys(spaced, "")
        rests, name = trimmed(authors, title, words)
        for rest in rests.values():
            sort_keys += _sort_keys(" ".join(rest), " ")
        if name:
            details.append(f"name:{name}")
    if not (key := "".join(words)).isalpha():
        key = _BETWEEN_NUMBERS.sub("/", spaced).replace(" ", "")
    return Title(key, edition, details, spaced, strength, sort_keys)


def parts_of(text: str) -> tuple[str, str, str, int | None]:
    """The authors, the title, the venue and the edition, cut only where that is sure."""
    text = plain_text(text)
    if not text.isascii():
        text = " ".join(_MISREAD_PUNCTUATION.sub(' " ', text).split())
    text = split_mark(text)[0]
    rest = without_authors(text)
    if is_venue(rest) or is_authors(rest):
        return "", "", "", None
    title, edition = without_venue(rest)
    unmarked = title if title == text else split_mark(title)[0]
    return text[: len(text) - len(rest)], unmarked, rest[len(title) :], edition


def trimmed(authors: str, title: str, words: list[str]) -> tuple[dict[str, list[str]], str]:
    """The title without what may not belong to it, each way with its words, and the name that opens it."""
    rest = without_remark(without_likely_authors(title))
    rests = {}
    for each in (rest, *map(without_remark, after_bylines(authors + title))):
        if each != title and is_long_title(each, its_words := words_of_plain_text(each)):
            rests[each] = its_words
    words = words if rest == title else rests.get(rest, [])
    if (named := split_name(rest)) and title.startswith(rest):
        name = words_of_plain_text(named[0])
        if is_long_title(named[1], its_words := words[len(name) :], SHORTEST_WITHOUT_NAME):
            return {**rests, named[1]: its_words}, "".join(name)
    return rests, ""


def is_long_title(text: str, words: list[str], shortest: int = SHORTEST_ORDINARY) -> bool:
    """Whether `text`, whose folded words are given too, says enough to be matched nearly."""
    size = _size(" ".join(words))
    return size >= shortest and not (could_name_a_journal(text, words) or is_no_title(text, words))


def _size(spaced: str) -> float:
    """A character of Chinese, or of a script that implies its vowels, tells more than a Latin letter."""
    if spaced.isascii():
        return len(spaced)
    return sum(2.5 if each >= "\u3040" else 1.5 if "\u0590" <= each <= "\u109f" else 1 for each in spaced)


def outline(words: str) -> tuple[str, str]:
    """A title's numbers, which a near title must share, and the letters by which it finds its neighbours."""
    letters = words.replace(" ", "")
    for run in _SMALL_RUNS:
        letters = letters.replace(run, "")
    return "" if letters.isalpha() else " ".join(_NUMBER.findall(words)), letters


def _sort_keys(words: str, ending: str) -> list[str]:
    """A slip leaves a title's start or its end intact, so one of two orders puts it beside the original."""
    numbers, letters = outline(words)
    return [f">{numbers}|{letters}{ending}", f"<{numbers}|{letters[::-1]}{ending}"]
