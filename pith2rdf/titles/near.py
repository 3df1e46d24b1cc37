"""Titles that differ only in spelling.

A similarity score cannot tell a slip from another work: "supervised" and "unsupervised" are closer than
most typos. So RapidFuzz only proposes pairs, and each differing word must then be a known kind of slip.
"""

import re
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import accumulate, combinations, groupby, islice, product, tee, zip_longest
from operator import attrgetter, itemgetter
from typing import NamedTuple

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA, Levenshtein

from pith2rdf.titles.reading import read_title
from pith2rdf.titles.reading import sort_keys as sort_keys
from pith2rdf.titles.rules import rule
from pith2rdf.titles.slips import is_slip, one_spelling

WINDOW = 12
"""How many of its neighbours in sorted order a title is compared with."""
MOST_EDITS = 5
MOST_SLIPS = 2
SHORTEST_REWORDED = 30
SHORTEST_STUMP = 32
SHORTEST_STUMP_IN_A_LONG_TEXT = 60
SHORTEST_STUMP_OF_WHOLE_WORDS = 80
"""Extractors cut long titles short, and two works hardly ever share this much and differ by a last word."""

_OPTIONAL_WORDS = frozenset({"a", "an", "the", "and"})
_PREPOSITIONS = frozenset({"of", "for", "in", "on"})
_LIGHT_WORDS = frozenset({"approach", "data", "method", "part", "system", "technique"})
_ADJECTIVE = re.compile(r"\w{4,}(al|ic|ous|ed|ive)")
# After one of these, "a" is a label and no article.
_LABELLED = re.compile(
    "part|type|class|series|phase|group|model|appendix|vitamin|hepatitis|influenza|ha?emophilia|protein"
    "|bisphenol|immunoglobulin"
    "|kinase|cyclin|toxin|factor|complex|sgr|sagittarius|centaurus|cygnus|cassiopeia|plan|case|grade|section"
)
# Beyond Latin, Greek and Cyrillic, one character can be a word or its negation.
_OTHER_SCRIPT = re.compile("[\u0530-\u1dff\u2c00-\U0003ffff]")
# No title ends in one of these, so one that does was cut short.
_DANGLING = (" the", " an", " and", " of", " for", " using", " via", " through")
_SEQUEL = re.compile(
    r"""\d | \b(?:[ivx]+|re\w+ed|again|appendix|benchmark|comment|continued|correction|dataset|erratum
    |extended|part|redux|reply|replication|review|supplement|survey|three|seven|eight|tutorial|update)s?\b""",
    re.VERBOSE,
)

_TITLE = "Query caching in distributed mediator systems"
_LONG = "Semantic heterogeneity resolution in federated databases by metadata implantation and stepwise"


class Candidate(NamedTuple):
    key: int
    numbers: str
    outline: str
    words: str
    names: str
    ends_in_subtitle: bool
    trimmed: bool
    headless: bool
    hinge: int
    may_be_cut: bool
    letters: str


@rule(
    "Articles",
    "Citers add and drop “a”, “the” and “and”. The A of “hepatitis A” is a label, and stays.",
    same=[(_TITLE, f"The {_TITLE}")],
    different=[("Outbreaks of hepatitis A virus in ports", "Outbreaks of hepatitis virus in ports")],
)
def _telling_words(words: str) -> list[str]:
    every = words.split()
    if "a" not in every[1:]:
        return [word for word in every[:-1] if word not in _OPTIONAL_WORDS] + every[-1:]
    return [
        word
        for before, word, after in zip(["", *every], every, [*every[1:], ""], strict=False)
        if word not in _OPTIONAL_WORDS or not after or (word == "a" and _LABELLED.fullmatch(before))
    ]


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
                    if end in ends and is_slip(word, text[start:end], names):
                        slips_to_reach[end] = slips + 1
            if is_exact:
                slips_to_reach[exact_end] = slips
        if not slips_to_reach:
            return False
    return len(text) in slips_to_reach


@rule(
    "Other scripts",
    "No near rule applies beyond Latin, Greek and Cyrillic, and no vowel sign is taken for an accent.",
    different=[
        ("具有时滞的线性系统的稳定性分析", "具有时滞的非线性系统的稳定性分析"),
        ("ग्रामीण भारत में दिन की मजदूरी का अध्ययन", "ग्रामीण भारत में दान की मजदूरी का अध्ययन"),
    ],
)
def _may_be_near(one: Candidate, other: Candidate) -> bool:
    if one.key == other.key or (one.headless and other.headless):
        return False
    return one.words == other.words or not _OTHER_SCRIPT.search(one.words + other.words)


def is_near(one: Candidate, other: Candidate) -> bool:
    if not _may_be_near(one, other):
        return False
    names = {*one.names.split(), *other.names.split()}
    # An article that is glued to its neighbour cannot be left out, so the titles are also tried whole.
    readings = {(tuple(split(one.words)), tuple(split(other.words))) for split in (_telling_words, str.split)}
    if any(_spelled_alike(*reading, names) for reading in readings):
        return True
    if min(len(one.words), len(other.words)) < SHORTEST_REWORDED:
        return False
    words, others = ([*map(one_spelling, _telling_words(each.words))] for each in (one, other))
    if Levenshtein.distance(words, others) != 1:
        return False
    differing = Counter(words) - Counter(others) | Counter(others) - Counter(words)
    if words[-1] == others[-1] and _are_prepositions(differing):
        return True
    return len(words) != len(others) and all(map(_is_light, differing))


@rule(
    "Preposition",
    "In a long title, one of “of”, “for”, “in” and “on” is dropped or stands for another. “In” for “on” "
    "turns the meaning, and so do others, such as “to” and “without”.",
    same=[(_TITLE, "Query caching for distributed mediator systems")],
    different=[
        (_TITLE, "Query caching without distributed mediator systems"),
        ("Diffusion of hydrogen in layered graphite", "Diffusion of hydrogen on layered graphite"),
    ],
)
def _are_prepositions(words: Collection[str]) -> bool:
    return _PREPOSITIONS.issuperset(words) and set(words) != {"in", "on"}


@rule(
    "Light word",
    "In a long title, one word is dropped that says little, such as “data” or “system”. Any other word may "
    "be what is new in a work.",
    same=[(_TITLE, "Query caching in distributed mediators")],
    different=[(_TITLE, "Query caching in mediator systems")],
)
def _is_light(word: str) -> bool:
    return word in _LIGHT_WORDS


@rule(
    "Word order",
    "In a long title, the subtitle comes first, or two adjectives or two words around “and” change places. "
    "Any other order may say something else.",
    same=[("Sleepers: caching for mobile networks", "Caching for mobile networks: sleepers")],
    different=[("Machine learning for database systems", "Database systems for machine learning")],
)
def is_reordered(one: Candidate, other: Candidate) -> bool:
    if not _may_be_near(one, other) or len(one.words) < SHORTEST_REWORDED:
        return False
    words, others = one.words.split(), other.words.split()
    if one.hinge and other.hinge and words[one.hinge :] + words[: one.hinge] == others:
        return one.hinge + other.hinge == len(words)
    moved = [place for place, pair in enumerate(zip(words, others, strict=False)) if pair[0] != pair[1]]
    if len(moved) != 2 or sorted(words) != sorted(others) or "respectively" in words:
        return False
    first, *between, second = words[moved[0] : moved[1] + 1]
    if between:
        return between == ["and"] and (first + second).isalpha()
    # Adjectives with one ending may be the two ends of something: "maternal fetal transfer".
    endings = {found and found[1] for found in map(_ADJECTIVE.fullmatch, (first, second))}
    return len(endings) == 2 and None not in endings


def _pair(one: Candidate, other: Candidate) -> tuple[int, int, int]:
    return min(one.key, other.key), max(one.key, other.key), int(fuzz.ratio(one.letters, other.letters))


@rule(
    "Lost ending",
    "A title stops after “of”, “the” or the like, or a very long one lacks its last word, and only one "
    "title completes it.",
    same=[(f"{_TITLE} for", f"{_TITLE} for mobile clients"), (_LONG, f"{_LONG} evolution")],
    different=[(_LONG, f"{_LONG} revisited"), (f"{_TITLE} for", f"{_TITLE} for cars", f"{_TITLE} for ships")],
)
def completes(stump: Candidate, whole: Candidate) -> bool:
    lost = whole.words.removeprefix(stump.words + " ")
    if lost == whole.words or _SEQUEL.search(lost) or not _may_be_near(stump, whole):
        return False
    if stump.words.endswith(_DANGLING):
        return len(stump.words) >= SHORTEST_STUMP
    is_one_plain_word = lost.isalpha() and len(lost) > 4 and not whole.ends_in_subtitle
    shortest = SHORTEST_STUMP_IN_A_LONG_TEXT if stump.may_be_cut else SHORTEST_STUMP_OF_WHOLE_WORDS
    return is_one_plain_word and len(stump.words) >= shortest


def completed_stumps(in_order: Iterable[Candidate]) -> Iterator[tuple[int, int, int]]:
    """Pairs of a title that was cut short and the only title that continues it. Give them sorted by words."""
    alike = (list(islice(same, WINDOW)) for _, same in groupby(in_order, attrgetter("words")))
    first, second, third = tee(alike, 3)
    for stumps, wholes, rivals in zip_longest(first, islice(second, 1, None), islice(third, 2, None)):
        start = stumps[0].words + " "
        if (
            wholes
            and wholes[0].words.startswith(start)
            and not (rivals and rivals[0].words.startswith(start))
        ):
            yield from (_pair(*pair) for pair in product(stumps, wholes) if completes(*pair))


def reordered_pairs(same_words: Iterable[Sequence[Candidate]]) -> Iterator[tuple[int, int, int]]:
    """The near matches within each set of titles that have the same words."""
    for titles in same_words:
        yield from (_pair(*pair) for pair in combinations(titles, 2) if is_reordered(*pair))


def near_pairs(in_order: Iterable[Candidate]) -> Iterator[tuple[int, int, int]]:
    """Two keys and their similarity, for the near matches among neighbours. Linear in the titles."""
    window: deque[Candidate] = deque(maxlen=WINDOW)
    outlines: list[str] = []  # RapidFuzz reads a list fastest.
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
        del outlines[:-WINDOW]


def candidate_pairs(in_order: Iterable[tuple[str, int]]) -> Iterator[tuple[int, int]]:
    """The numbers of titles that may be near. Give it each sort key with its title's number, sorted."""
    window: deque[tuple[str, int]] = deque(maxlen=WINDOW)
    for text, number in in_order:
        for before, other in window:
            is_close = OSA.distance(text, before, score_cutoff=MOST_EDITS) <= MOST_EDITS
            if other != number and (is_close or text.startswith(before)):
                yield min(number, other), max(number, other)
        window.append((text, number))


def near_similarity(text: str, other_text: str) -> int | None:
    """From 0 to 100 if the titles are near, else None."""
    sides = [
        [Candidate._make((number, *sort_keys(each.words), *each, title.key)) for each in title.wordings]
        if title
        else []
        for number, title in enumerate(map(read_title, sorted((text, other_text))))
    ]
    for one, other in product(*sides):
        is_alike = one.numbers == other.numbers and is_near(one, other)
        if is_alike or completes(one, other) or completes(other, one):
            return _pair(one, other)[2]
    return None
