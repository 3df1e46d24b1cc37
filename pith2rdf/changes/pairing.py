"""Which reference of an old record is which of a new one. Pith's ids and indexes may all have changed."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterator
from itertools import product
from typing import NamedTuple

from rapidfuzz import fuzz

from pith2rdf.changes.summaries import Listing
from pith2rdf.titles.words import LONGEST_TITLE, folded_words

SHORTEST_TITLE = 20
"""Letters and digits. A shorter title, such as "Introduction", may be that of many works."""
NEAR_SCORE = 90
MOST_NEAR_PAIRS = 40_000


class Pair(NamedTuple):
    """One side is None for a reference that came or went."""

    old: Listing | None
    new: Listing | None
    is_certain: bool = True


def wording(title: str | None) -> str:
    return "".join(folded_words((title or "")[:LONGEST_TITLE]))


class _Entry:
    """A reference, with what is known so far of its counterpart."""

    def __init__(self, reference: Listing) -> None:
        self.reference = reference
        self.identifiers, self.wording = reference.identifiers, wording(reference.title)
        self.other: _Entry | None = None
        self.is_certain = True
        self.after: _Entry | None = None
        """The old side of the nearest pair above it in the list."""

    @property
    def is_blank(self) -> bool:
        return not (self.identifiers or self.wording)

    @property
    def content(self) -> Hashable:
        return self.identifiers, self.wording, self.reference.year, self.reference.state

    def join(self, other: "_Entry", is_certain: bool) -> None:
        self.other, other.other = other, self
        self.is_certain = other.is_certain = is_certain


def pair_references(before: list[Listing], after: list[Listing]) -> Iterator[Pair]:
    """In the new list's order, then those that went. The strongest evidence is used first."""
    old, new = list(map(_Entry, before)), list(map(_Entry, after))

    def by(key: Callable[[_Entry], Hashable], fits: _Test = _always, is_certain: bool = True) -> None:
        _pair_by(old, new, key, fits, is_certain)

    by(lambda one: not one.is_blank and (one.content, one.reference.standing))
    by(lambda one: not one.is_blank and one.content)
    by(lambda one: one.identifiers and (one.identifiers, one.wording))
    by(lambda one: one.identifiers[:1])
    by(lambda one: one.identifiers[-1:])
    by(lambda one: one.wording and (one.wording, one.reference.year), _may_share_title)
    by(lambda one: one.wording, _may_share_title)
    by(lambda one: one.reference.work_id, _one_says_less, is_certain=False)
    _pair_near_titles(old, new)
    # A reference with neither title nor identifier is known only by its place.
    _mark_places(old, new)
    by(lambda one: one.is_blank and (one.after, one.content))
    by(lambda one: one.is_blank and one.content)
    by(lambda one: (one.after,), _one_is_untitled, is_certain=False)

    yield from (
        Pair(one.other.reference if one.other else None, one.reference, one.is_certain) for one in new
    )
    yield from (Pair(one.reference, None) for one in _single(old))


_Test = Callable[[_Entry, _Entry], bool]


def _always(old: _Entry, new: _Entry) -> bool:
    return True


def _both_identified(old: _Entry, new: _Entry) -> bool:
    return bool(old.identifiers and new.identifiers)


def _may_share_title(old: _Entry, new: _Entry) -> bool:
    return len(old.wording) >= SHORTEST_TITLE or not _both_identified(old, new)


def _one_is_untitled(old: _Entry, new: _Entry) -> bool:
    return not (old.wording and new.wording) and not _both_identified(old, new)


def _one_says_less(old: _Entry, new: _Entry) -> bool:
    return old.is_blank or new.is_blank or bool(old.identifiers) != bool(new.identifiers)


def _single(entries: list[_Entry]) -> list[_Entry]:
    return [entry for entry in entries if entry.other is None]


def _pair_by(
    old: list[_Entry], new: list[_Entry], key: Callable[[_Entry], Hashable], fits: _Test, is_certain: bool
) -> None:
    """Entries with equal keys are paired in order. An empty key pairs nothing."""
    waiting: defaultdict[Hashable, deque[_Entry]] = defaultdict(deque)
    for entry in _single(old):
        waiting[key(entry)].append(entry)
    for entry in _single(new):
        if (value := key(entry)) and (queue := waiting[value]) and fits(queue[0], entry):
            entry.join(queue.popleft(), is_certain)


def _pair_near_titles(old: list[_Entry], new: list[_Entry]) -> None:
    """Resolving a reference may swap the PDF's text, with its glued authors and venue, for a clean title."""
    old, new = ([one for one in _single(side) if len(one.wording) >= SHORTEST_TITLE] for side in (old, new))
    if len(old) * len(new) > MOST_NEAR_PAIRS:
        return
    near = [(score, gone, come) for gone, come in product(old, new) if (score := _nearness(gone, come))]
    for _, gone, come in sorted(near, key=lambda found: -found[0]):
        if gone.other is None and come.other is None:
            come.join(gone, is_certain=False)


def _nearness(old: _Entry, new: _Entry) -> float:
    short, long = sorted((old, new), key=lambda one: len(one.wording))
    # "Llama 2" is not "Llama 3".
    if _both_identified(old, new) or not _numbers(short) <= _numbers(long):
        return 0
    score = fuzz.ratio(short.wording, long.wording)
    return score if score >= NEAR_SCORE or short.wording in long.wording else 0


def _numbers(entry: _Entry) -> Counter[str]:
    return Counter(re.findall(r"\d+|\b[IVX]+\b", (entry.reference.title or "")[:LONGEST_TITLE]))


def _mark_places(old: list[_Entry], new: list[_Entry]) -> None:
    for side in (old, new):
        above = None
        for entry in side:
            entry.after = above
            if entry.other:
                above = entry if side is old else entry.other
