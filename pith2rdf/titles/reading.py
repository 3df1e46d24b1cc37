"""A title reduced to the words that identify a work."""

import re
from enum import IntEnum
from typing import NamedTuple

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
from pith2rdf.titles.nontitles import (
    is_of_a_field,
    is_periodical,
    is_shaped_like_a_periodical,
    is_stock_phrase,
)
from pith2rdf.titles.rules import rule
from pith2rdf.titles.words import LONGEST_TITLE, words_of_plain_text

SHORTEST_KEY = 20
SHORTEST_PHRASE = 16
SHORTEST_WITHOUT_NAME = 25
SHORTEST_CUT_TEXT = 90
LONGEST_NAME = 2

# Quotation marks and dashes in UTF-8 that was read as Latin-1, often with the unprintable bytes as "?"
_MISREAD_PUNCTUATION = re.compile(r"â[€\x80].?|(?:ã ?(?:¢|cents) ?)?[âãå] ?[?‚][?¬ ]*", re.IGNORECASE)
_SYLLABIC = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff]")
_VOWEL_IMPLIED = re.compile("[\u0590-\u109f]")
_ON_A_QUOTED_TITLE = re.compile(r"""[Oo]n (?=["“‘'`])""")
# Spaces do not count in a key, but "A typical case" is not "Atypical case".
_ARTICLE_LIKE_A_PREFIX = re.compile(
    r"[Aa] (?<!\w[Aa] )(?=(?i:typical|symmetric|symptomatic|periodic|synchronous"
    r"|cyclic|chiral|biotic|sexual|political|moral"
    r"|thermal|tonal|historical|causal|cellular|social|septic|vascular))"
)
# Nor is spin-1/2 spin-12, but 10,000 is 10000.
_BETWEEN_NUMBERS = re.compile(r" (?<=\d )(?=\d)(?!\d{3}\b)")
# "Bisphenol A in", "A-stable", "In-doped" and "ON cells" have no small word. Glued to the next, it stays.
_LABEL = re.compile(
    r"""[AIO](?: (?:(?<=[a-z]\ A)(?:n|ND)? | (?<=[a-z]\ I)n | (?<=[a-z]\ O)N)(?=\ [a-z]{2})
              | (?:(?<=\bA) | (?<=\bI)n)(?=-[a-z]) | (?<=\bA)(?=\ (?i:stars|dwarfs|supergiants)\b) )[\ -]""",
    re.VERBOSE,
)
# Taken out of a title without regard to its spaces, which may be lost.
_SMALL_RUNS = ("system", "method", "approach", "technique", "the", "for", "and", "an", "of", "on", "in", "a")
_NUMBER = re.compile(r"\d+")
_SURNAME = re.compile(r"\b(?!and\b)[^\W\d]{3,}")
_WORD = re.compile(r"\b[a-z]+\b")
_HAS_INNER_CAPITAL = re.compile(r"[a-z][A-Z]")
_INNER_CAPITAL = re.compile(r"\b[A-Z]*[a-z]+[A-Z]\w*")
_LAST_WORD_SET_OFF = re.compile(r"[:;,.?!(\[–—-](?<![^\s-]-)\s*\w+\W*$")


class Strength(IntEnum):
    """How surely a title is one work's alone, and so how little the corpus must add."""

    GENERIC = 0
    """It could as well name a journal or a field: "Classical Electrodynamics"."""
    SHORT = 1
    ORDINARY = 2
    DISTINCTIVE = 3


class Wording(NamedTuple):
    words: str
    names: str
    """The words in which every letter counts: those before a colon, or with a capital inside (ConvNeXt)."""
    ends_in_subtitle: bool
    """Punctuation sets the last word off, as in "Title: Reloaded"."""
    trimmed: bool
    headless: bool
    """It is the start that was trimmed."""
    hinge: int
    """The number of words before the first colon, if there is one."""
    may_be_cut: bool
    """The title ends a text so long that an extractor may have stopped there."""


class Title(NamedTuple):
    key: str
    """Letters and digits only: two titles match exactly when their keys are equal."""
    edition: int | None
    """A year that ended the title, and was cut."""
    details: list[str]
    """Whatever else was cut and may tell two works apart, such as "month:mar" or "author:vega"."""
    wordings: list[Wording]
    """For near matching: the title and, if there is more that may not belong to it, the rest."""
    words: str
    strength: int
    sort_keys: list[str]
    """Sorted by these, titles that may be near are neighbours."""


def read_title(text: str) -> Title | None:
    """What `text` can be matched on, or None if it is too short or too common to identify a work.

    >>> read_title("{TVM}: An optimizing com- piler. In Proc. OSDI, 2018").key
    'tvmanoptimizingcompiler'
    """
    if len(text) >= LONGEST_TITLE:
        return None
    front, title, tail, edition = _parts(text)
    is_long = not tail and title[-1:].isalpha() and len(front + title) >= SHORTEST_CUT_TEXT
    if not (whole := _wording(title, title, is_long)):
        words = _words(title)
        generic = words and (is_shaped_like_a_periodical(title, words) or any(map(is_of_a_field, words)))
        strength = Strength.GENERIC if generic else Strength.SHORT
        details = [*details_of_tail(tail), *details_of_spelling(title)]
        return (
            Title("".join(words), edition, details, [], " ".join(words), strength.value, [])
            if words
            else None
        )
    wordings, details = [whole], [*details_of_tail(tail), *details_of_spelling(title)]
    if front and not text.islower():
        details += [f"author:{name}" for name in _SURNAME.findall(" ".join(words_of_plain_text(front)))]
    rest = without_remark(without_likely_authors(title))
    for each in dict.fromkeys([rest, *map(without_remark, after_bylines(front + title))]):
        if each != title and (trimmed := _wording(each, title, is_long and title.endswith(each))):
            wordings.append(trimmed)
    name, rest = (title.startswith(rest) and split_name(rest)) or ("", "")
    if name and (trimmed := _wording(rest, title, False)) and _size(trimmed.words) >= SHORTEST_WITHOUT_NAME:
        wordings.append(trimmed)
        details.append(f"name:{''.join(words_of_plain_text(name))}")
    key = _BETWEEN_NUMBERS.sub("/", whole.words).replace(" ", "")
    strength = Strength.DISTINCTIVE if _size(whole.words) >= 35 else Strength.ORDINARY
    outlines = [sort_keys(each.words) for each in wordings]
    keys = [
        f"{sign}{numbers}|{text[::step]}"
        for numbers, text in outlines
        for sign, step in ((">", 1), ("<", -1))
    ]
    return Title(key, edition, details, wordings, whole.words, strength.value, keys)


def sort_keys(words: str) -> tuple[str, str]:
    """A title's numbers, which a near match must share, and the outline by which it finds its neighbours."""
    outline = words.replace(" ", "")
    for run in _SMALL_RUNS:
        outline = outline.replace(run, "")
    return "" if outline.isalpha() else " ".join(_NUMBER.findall(words)), outline


def subject_words(text: str) -> list[str]:
    """The folded words of the title in `text`, however short. There are none in a venue or a stock phrase."""
    words = _words(title := _parts(text[:LONGEST_TITLE])[1])
    return [] if words and is_shaped_like_a_periodical(title, words) else words


def _parts(text: str) -> tuple[str, str, str, int | None]:
    """The authors, the title, the venue and the edition."""
    text = plain_text(text)
    if not text.isascii():
        text = " ".join(_MISREAD_PUNCTUATION.sub(' " ', text).split())
    text = split_mark(text)[0]
    rest = without_authors(text)
    if is_venue(rest) or is_authors(rest):
        return "", "", "", None
    title, edition = without_venue(rest)
    return (
        text[: len(text) - len(rest)],
        split_mark(title)[0] if title != text else title,
        rest[len(title) :],
        edition,
    )


def _words(title: str) -> list[str]:
    words = words_of_plain_text(f"Comment {title}" if _ON_A_QUOTED_TITLE.match(title) else title)
    return [] if is_stock_phrase(words) or is_periodical(title, words) else words


@rule(
    "Length",
    f"A title needs {SHORTEST_KEY} letters to be one work's alone, or {SHORTEST_PHRASE} in words that name "
    "no field. A Chinese, Japanese or Korean character counts as two and a half, and one of Arabic, "
    "Hebrew, Thai or an Indian script as one and a half.",
    same=[["The third manifesto"] * 2, ["遥感图像分类方法"] * 2],
    different=[["Deep learning"] * 2, ["Quantum computing"] * 2, ["研究进展"] * 2],
)
def _is_long_enough(spaced: str) -> bool:
    size = _size(spaced)
    if not SHORTEST_PHRASE - 2 <= size < SHORTEST_KEY:
        return size >= SHORTEST_KEY
    words = _WORD.findall(spaced)
    # Each further word tells as much as a letter more.
    return len(words) > 1 and size + len(words) - 2 >= SHORTEST_PHRASE and not any(map(is_of_a_field, words))


def _size(spaced: str) -> float:
    letters = len(spaced) - spaced.count(" ")
    if spaced.isascii():
        return letters
    return letters + 1.5 * len(_SYLLABIC.findall(spaced)) + 0.5 * len(_VOWEL_IMPLIED.findall(spaced))


def _wording(text: str, title: str, may_be_cut: bool) -> Wording | None:
    spaced = " ".join(_words(_LABEL.sub(lambda found: found[0][:-1], _ARTICLE_LIKE_A_PREFIX.sub("", text))))
    if not _is_long_enough(spaced) or is_shaped_like_a_periodical(text, spaced.split()):
        return None
    name, colon, _ = text.partition(":")
    opening = words_of_plain_text(name) if colon else []
    coined = _INNER_CAPITAL.findall(text) if _HAS_INNER_CAPITAL.search(text) else []
    names = " ".join([*(opening if len(opening) <= LONGEST_NAME else ()), *coined]).casefold()
    set_off = bool(_LAST_WORD_SET_OFF.search(text))
    return Wording(
        spaced, names, set_off, text != title, not title.startswith(text), len(opening), may_be_cut
    )
