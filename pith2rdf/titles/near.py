"""Titles that differ only in spelling.

A similarity score cannot tell a slip from another work: "supervised" and "unsupervised" are closer than
most typos. So edit distance only proposes pairs, and each difference must then be of a known kind.
"""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, groupby, product
from operator import itemgetter
from typing import NamedTuple

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA, Indel, Levenshtein

from pith2rdf.titles.patterns import any_of, pattern
from pith2rdf.titles.reading import is_long_title, outline, parts_of, trimmed
from pith2rdf.titles.slips import is_slip, one_spelling
from pith2rdf.titles.words import LONGEST_TITLE, words_of_plain_text

WINDOW = 12
"""How many of its neighbours in sorted order a title is compared with."""
MOST_EDITS = 5
MOST_SLIPS = 2
SHORTEST_REWORDED = 30
SHORTEST_TRUNCATED = 80
"""Extractors cut long texts short, and two works hardly ever share this much and differ by a last word."""

_OPTIONAL_WORDS = frozenset({"a", "an", "the", "and"})
_PREPOSITIONS = frozenset({"of", "for", "in", "on"})
_LIGHT_WORDS = frozenset({"data", "part", "system"})
# The A of "hepatitis A" and the In of "In-doped" are no small words. Glued to the next word, they stay.
_LABEL = pattern(r"(?:(?<=[a-z] )(?:A(?:_n)?|ON) |\bA (?=stars)|\b(?:A|In)-)(?=\w)")
# Beyond Latin, Greek and Cyrillic, one character can be a word or its negation.
_OTHER_SCRIPT = pattern("[^\0-\u052f\u1e00-\u2bff]")
_ON_A_QUOTED_TITLE = pattern(r"""^[Oo]n (?=["“‘'`])""")
_NAME = pattern(r"^[^\s:]+(?: [^\s:]+)? ?(?=:)|\b[A-Z]*[a-z]+[A-Z]\w*")
_LAST_WORD_SET_OFF = pattern(r"[:;,.?!(\[–—-](?<![^\s-]-)\s*\w+\W*$")
# No title ends in one of these, so one that does was cut short.
_DANGLING = frozenset({"the", "an", "and", "of", "for", "using", "via", "through"})
_SEQUEL = pattern(rf"\b{any_of('sequel-words')}s?\b")


class _Wording(NamedTuple):
    """A title, or what is left of it without a byline, a remark or a leading name."""

    text: str
    words: list[str]
    numbers: str
    letters: str
    start_was_cut: bool
    ends_a_long_text: bool


def candidate_pairs(in_order: Iterable[tuple[str, int]]) -> Iterator[tuple[int, int]]:
    """The numbers of titles that may be near. Give it each sort key with its title's number, sorted.

    A title is paired with its close neighbours, and with the only title that continues it.
    """
    window: deque[list[int]] = deque(maxlen=WINDOW)
    keys: list[str] = []  # RapidFuzz reads a list fastest.
    continued: list[tuple[int, int]] = []
    section, start = "|", ""
    for key, rows in groupby(in_order, itemgetter(0)):
        if continued and not key.startswith(start):
            yield from continued
        if not key.startswith(section):
            section, keys = key[: key.index("|") + 1], []
            window.clear()
        others = []
        # An edit is at most two insertions or deletions, and those are counted faster.
        for close, _, place in process.extract(
            key, keys, scorer=Indel.distance, score_cutoff=2 * MOST_EDITS, limit=None
        ):
            if OSA.distance(key, close) <= MOST_EDITS:
                others += window[place]
        numbers: list[int] = []
        for _, number in rows:
            for other in others + numbers:
                if other != number:
                    yield _ordered(number, other)
            if len(numbers) < WINDOW:
                numbers.append(number)
        continued = []
        if keys and key[0] == ">" and key.startswith(start := keys[-1].rstrip()):
            continued = [_ordered(*pair) for pair in product(window[-1], numbers) if pair[0] != pair[1]]
        window.append(numbers)
        keys.append(key)
        del keys[:-WINDOW]
    yield from continued


def _ordered(one: int, other: int) -> tuple[int, int]:
    return (one, other) if one < other else (other, one)


def near_similarity(text: str, other_text: str) -> int | None:
    """How alike two titles are, from 0 to 100, or None if they differ in a way that may make another work.

    >>> near_similarity("Tidal heating of icy moons", "The tidal heating of icy moon")
    91
    """
    (key, wordings), (other_key, other_wordings) = map(_wordings, sorted((text, other_text)))
    are_near = any(_is_near(*pair) for pair in product(wordings, other_wordings))
    return int(fuzz.ratio(key, other_key)) if are_near else None


@lru_cache(maxsize=4096)
def _wordings(text: str) -> tuple[str, list[_Wording]]:
    authors, title, venue, _ = parts_of(text[:LONGEST_TITLE])
    if not is_long_title(title, whole := words_of_plain_text(title)):
        return "", []
    is_long = not venue and title[-1].isalpha() and len(authors + title) >= SHORTEST_TRUNCATED
    wordings = []
    for each in (title, *trimmed(authors, title, whole)[0]):
        marked = _LABEL.sub(lambda found: found[0][:-1], _ON_A_QUOTED_TITLE.sub("Comment on ", each))
        words = words_of_plain_text(marked)
        cuts = not title.startswith(each), is_long and title.endswith(each)
        wordings.append(_Wording(each, words, *outline(" ".join(words)), *cuts))
    return "".join(whole), wordings


def _is_near(one: _Wording, other: _Wording) -> bool:
    if one.numbers != other.numbers or (one.start_was_cut and other.start_was_cut):
        return False
    if one.words == other.words or _OTHER_SCRIPT.search(one.letters + other.letters):
        return one.words == other.words
    if _is_truncated(one, other) or _is_truncated(other, one):
        return True
    if OSA.distance(one.letters, other.letters) > MOST_EDITS:
        return False
    names = set(words_of_plain_text(" ".join(_NAME.findall(one.text) + _NAME.findall(other.text))))
    words, others = _without_articles(one.words), _without_articles(other.words)
    # An article that is glued to its neighbour cannot be left out, so the titles are also tried whole.
    readings = {(tuple(words), tuple(others)), (tuple(one.words), tuple(other.words))}
    if any(_spelled_alike(*reading, names) for reading in readings):
        return True
    is_long = min(len(" ".join(each.words)) for each in (one, other)) >= SHORTEST_REWORDED
    return is_long and _differ_by_a_light_word(words, others)


def _without_articles(words: list[str]) -> list[str]:
    return [word for word in words[:-1] if word not in _OPTIONAL_WORDS] + words[-1:]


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


def _differ_by_a_light_word(words: list[str], others: list[str]) -> bool:
    words, others = [*map(one_spelling, words)], [*map(one_spelling, others)]
    if Levenshtein.distance(words, others) != 1:
        return False
    differing = set(Counter(words) - Counter(others) | Counter(others) - Counter(words))
    # Diffusion in graphite is not diffusion on graphite.
    if words[-1] == others[-1] and differing <= _PREPOSITIONS and differing != {"in", "on"}:
        return True
    return len(words) != len(others) and differing <= _LIGHT_WORDS


def _is_truncated(start: _Wording, whole: _Wording) -> bool:
    kept, lost = whole.words[: len(start.words)], " ".join(whole.words[len(start.words) :])
    # Closer titles are candidates even where several complete the one.
    if kept != start.words or len(whole.letters) - len(start.letters) <= MOST_EDITS or _SEQUEL.search(lost):
        return False
    if kept[-1] in _DANGLING:
        return len(start.text) > SHORTEST_REWORDED
    is_one_plain_word = lost.isalpha() and not _LAST_WORD_SET_OFF.search(whole.text)
    return is_one_plain_word and start.ends_a_long_text and len(start.text) >= 2 * SHORTEST_REWORDED
