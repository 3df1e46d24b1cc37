"""Titles that differ only in spelling.

A similarity score cannot tell a slip from another work: "supervised" and "unsupervised" are closer than
most typos. So RapidFuzz only proposes pairs, and each differing word must then be a known kind of slip.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import accumulate
from os.path import commonprefix
from typing import NamedTuple

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

WINDOW = 12
"""How many of its neighbours in sorted order a title is compared with."""
MOST_EDITS = 4
MOST_SLIPS = 2
LEAST_SIMILARITY = 90
SHORTEST_MISTYPED_WORD = 8
"""Shorter words are too often one letter from another word: neuron and neutron, patent and patient."""

_OPTIONAL_WORDS = frozenset({"a", "an", "the", "and"})
# After one of these, "a" is a label and no article.
_LABELLED = frozenset({"part", "type", "class", "series", "phase", "group", "model", "appendix", "vitamin"})
_NUMBER = re.compile(r"\d+")
_LIGATURE = re.compile(r"ff[il]?|f[il]")
_SPELLINGS = [
    (re.compile(pattern), american)
    for pattern, american in [
        (r"(?<=\w{3}[iy])s(?=e[drs]?$|ing$|ations?$)", "z"),
        (r"(?<=\w{3})our(?=s?$|al|hood|ing|ed)", "or"),
        (r"(?<=\w{2}[tb])re(?=s?$)", "er"),
        (r"(?<=\w{3})ll(?=ing|ed|er)", "l"),
        (r"(?<=\w{3})ies$", "y"),
        (r"(?<=\w{3}[^s])s$", ""),
    ]
]


class Candidate(NamedTuple):
    key: int
    numbers: str
    outline: str
    words: str
    name_length: int


def _telling_words(words: str) -> list[str]:
    every = words.split()
    return [
        word
        for before, word, after in zip(["", *every], every, [*every[1:], ""], strict=False)
        if word not in _OPTIONAL_WORDS or not after or (word == "a" and before in _LABELLED)
    ]


def sort_keys(words: str) -> tuple[str, str]:
    """A title's numbers, which a near match must share, and the outline by which it finds its neighbours."""
    return " ".join(_NUMBER.findall(words)), "".join(_telling_words(words))


def _one_spelling(word: str) -> str:
    for pattern, american in _SPELLINGS:
        word = pattern.sub(american, word)
    return word


def _is_slip(one: str, other: str) -> bool:
    shorter, longer = sorted((one, other), key=len)
    if not (one.isalpha() and other.isalpha()):
        return False
    if _one_spelling(one) == _one_spelling(other):
        return True
    if len(longer) < SHORTEST_MISTYPED_WORD:
        return False
    if _LIGATURE.sub("", longer) == shorter:
        return True
    # A word's ends carry its meaning (asymmetric, stimulation), and a changed letter often makes another
    # word (adsorption, contractive). That leaves a letter dropped, added or swapped with the next.
    if OSA.distance(one, other) != 1 or one[:3] != other[:3] or longer.startswith(shorter):
        return False
    return len(one) != len(other) or sorted(one) == sorted(other)


def _differing_words(one: list[str], other: list[str]) -> Iterator[tuple[int, str, str]]:
    """Each stretch in which two titles differ, after its position. Spaces may be lost or added anywhere."""
    position = 0
    while one and other:
        # Skip to the last place in the shared text at which both titles have a break between words.
        shared = len(commonprefix(["".join(one), "".join(other)]))
        ends = [list(accumulate(map(len, words), initial=0)) for words in (one, other)]
        restart = max(end for end in ends[0] if end <= shared and end in ends[1])
        skipped = ends[0].index(restart)
        one, other = one[skipped:], other[ends[1].index(restart) :]
        position += skipped
        if one and other:
            yield position, one[0], other[0]
            one, other, position = one[1:], other[1:], position + 1
    if one or other:
        yield position, "".join(one), "".join(other)


def similarity(one: Candidate, other: Candidate) -> int | None:
    """The percentage by which two titles agree, or None if they differ by more than slips."""
    name_length = max(one.name_length, other.name_length)
    differences = _differing_words(_telling_words(one.words), _telling_words(other.words))
    for count, (position, word, other_word) in enumerate(differences, 1):
        if count > MOST_SLIPS or position < name_length or not _is_slip(word, other_word):
            return None
    score = int(fuzz.ratio(one.words.replace(" ", ""), other.words.replace(" ", "")))
    return score if score >= LEAST_SIMILARITY else None


def near_pairs(in_order: Iterable[Candidate]) -> Iterator[tuple[int, int, int]]:
    """Two keys and their similarity, for the near matches among neighbours. Linear in the titles."""
    window: deque[Candidate] = deque(maxlen=WINDOW)
    outlines: deque[str] = deque(maxlen=WINDOW)
    for title in in_order:
        if window and window[-1].numbers != title.numbers:
            window.clear()
            outlines.clear()
        for _, _, place in process.extract(
            title.outline, outlines, scorer=OSA.distance, score_cutoff=MOST_EDITS, limit=None
        ):
            earlier, later = sorted((window[place], title))
            if score := similarity(earlier, later):
                yield earlier.key, later.key, score
        window.append(title)
        outlines.append(title.outline)
