"""Titles that differ only in spelling.

A similarity score cannot tell a slip from another work: "supervised" and "unsupervised" are closer than
most typos. So RapidFuzz only proposes pairs, and each differing word must then be a known kind of slip.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, islice, tee, zip_longest
from operator import itemgetter
from typing import NamedTuple

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

WINDOW = 12
"""How many of its neighbours in sorted order a title is compared with."""
MOST_EDITS = 5
MOST_SLIPS = 2
SHORTEST_STUMP = 40
SHORTEST_STUMP_OF_WHOLE_WORDS = 80
"""Extractors cut long titles short, and two works hardly ever share this much and differ by a last word."""
SHORTEST_MISTYPED_WORD = 8
"""Shorter words are too often one letter from another word: neuron and neutron, patent and patient."""

_OPTIONAL_WORDS = frozenset({"a", "an", "the", "and"})
# After one of these, "a" is a label and no article.
_LABELLED = frozenset({"part", "type", "class", "series", "phase", "group", "model", "appendix", "vitamin"})
_NUMBER = re.compile(r"\d+")
_ROMAN_NUMERAL = re.compile(r"[ivxlc]+")
_LIGATURE = re.compile(r"ff[il]?|f[il]")
# No title ends in one of these, so one that does was cut short.
_DANGLING = (" the", " an", " and", " of", " for", " using", " via", " through")
_SEQUEL = re.compile(
    r"\d|\b(?:[ivx]+|re\w+ed|again|appendix|benchmark|continued|dataset|erratum|extended|part|redux|review|supplement|survey|tutorial)s?\b"
)
_DOUBLED_LETTER = re.compile(r"(.)\1")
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
    names: str
    ends_in_subtitle: bool
    trimmed: bool
    letters: str


def _telling_words(words: str) -> list[str]:
    every = words.split()
    if _OPTIONAL_WORDS.isdisjoint(every):
        return every
    return [
        word
        for before, word, after in zip(["", *every], every, [*every[1:], ""], strict=False)
        if word not in _OPTIONAL_WORDS or not after or (word == "a" and before in _LABELLED)
    ]


def sort_keys(words: str) -> tuple[str, str]:
    """A title's numbers, which a near match must share, and the outline by which it finds its neighbours."""
    return " ".join(_NUMBER.findall(words)), "".join(_telling_words(words))


@lru_cache(maxsize=65536)
def _one_spelling(word: str) -> str:
    for pattern, american in _SPELLINGS:
        word = pattern.sub(american, word)
    return word


def _is_slip(one: str, other: str, names: set[str]) -> bool:
    shorter, longer = sorted((one, other), key=len)
    if not (one.isalpha() and other.isalpha()) or OSA.distance(one, other) > 4:
        return False
    if _one_spelling(one) == _one_spelling(other):
        return True
    if one in names or other in names or _ROMAN_NUMERAL.fullmatch(longer):
        return False
    if len(shorter) > 1 and _LIGATURE.sub("", longer) == shorter and ("fi" in longer or len(longer) > 6):
        return True
    if len(shorter) > 4 and len(longer) == len(shorter) + 1 and _DOUBLED_LETTER.sub(r"\1", longer) == shorter:
        return True
    if len(longer) < SHORTEST_MISTYPED_WORD:
        return False
    # A word's ends carry its meaning (asymmetric, stimulation), and a changed letter often makes another
    # word (adsorption, contractive). That leaves a letter dropped, added or swapped with the next.
    if OSA.distance(one, other) != 1 or one[:3] != other[:3] or longer.startswith(shorter):
        return False
    return len(one) != len(other) or sorted(one) == sorted(other)


def _spelled_alike(words: Sequence[str], other: Sequence[str], names: set[str]) -> bool:
    """Whether `other` is `words` but for a few slips, and for spaces, which PDFs lose and add anywhere."""
    other, words = sorted((other, words), key=len)
    text = "".join(other)
    run_together = len(other) < len(words) - 1
    breaks = set(accumulate(map(len, other)))
    ends = range(len(text) + 1) if run_together else breaks
    slips_to_reach = {0: 0}
    for word in words:
        starts, slips_to_reach = slips_to_reach, {}
        for start, slips in sorted(starts.items(), key=itemgetter(1), reverse=True):
            exact_end = start + len(word)
            is_exact = text.startswith(word, start)
            if slips < MOST_SLIPS and not (is_exact and exact_end in breaks):
                for end in range(exact_end - 3, exact_end + 4):
                    if end in ends and _is_slip(word, text[start:end], names):
                        slips_to_reach[end] = slips + 1
            if is_exact:
                slips_to_reach[exact_end] = slips
        if not slips_to_reach:
            return False
    return len(text) in slips_to_reach


def is_near(one: Candidate, other: Candidate) -> bool:
    if one.key == other.key or (one.trimmed and other.trimmed):
        return False
    names = {*one.names.split(), *other.names.split()}
    # An article that is glued to its neighbour cannot be left out, so the titles are also tried whole.
    readings = {(tuple(split(one.words)), tuple(split(other.words))) for split in (_telling_words, str.split)}
    return any(_spelled_alike(words, other_words, names) for words, other_words in readings)


def _pair(one: Candidate, other: Candidate) -> tuple[int, int, int]:
    return min(one.key, other.key), max(one.key, other.key), int(fuzz.ratio(one.letters, other.letters))


def _completes(stump: Candidate, whole: Candidate) -> bool:
    lost = whole.words.removeprefix(stump.words + " ")
    if lost == whole.words or _SEQUEL.search(lost) or (stump.trimmed and whole.trimmed):
        return False
    if stump.words.endswith(_DANGLING):
        return len(stump.words) >= SHORTEST_STUMP
    is_one_plain_word = lost.isalpha() and len(lost) > 4 and not whole.ends_in_subtitle
    return is_one_plain_word and len(stump.words) >= SHORTEST_STUMP_OF_WHOLE_WORDS


def completed_stumps(in_order: Iterable[Candidate]) -> Iterator[tuple[int, int, int]]:
    """Pairs of a title that was cut short and the only title that continues it. Give them sorted by words."""
    first, second, third = tee(in_order, 3)
    for stump, whole, rival in zip_longest(first, islice(second, 1, None), islice(third, 2, None)):
        if whole and _completes(stump, whole) and not (rival and rival.words.startswith(stump.words + " ")):
            yield _pair(stump, whole)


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
            if is_near(*sorted((window[place], title))):
                yield _pair(window[place], title)
        window.append(title)
        outlines.append(title.outline)
