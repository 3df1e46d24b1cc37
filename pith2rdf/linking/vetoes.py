"""What is known about a group of works, and when that forbids joining two groups."""

from functools import lru_cache
from typing import NamedTuple

SEVERAL = -1
"""In place of an identifier: the group already has more than one, so it can take no other."""

Span = tuple[int, int]


class Profile(NamedTuple):
    """Identifiers are numbered, and 0 means none."""

    arxiv: int = 0
    doi: int = 0
    years: tuple[Span, ...] = ()
    """The earliest and latest year. There are several spans only where a person joined distant years."""
    dated: bool = False
    """The year is a paper's own, not one that a citing author or an extractor gave."""
    edition: int = 0


def _clash(one: int, other: int) -> bool:
    return bool(one and other) and (one != other or one == SEVERAL)


def _either(one: int, other: int) -> int:
    return SEVERAL if _clash(one, other) else one or other


def _close(one: Span, other: Span) -> bool:
    return max(one[1] - other[0], other[1] - one[0]) <= 1


def _covering(one: Span, other: Span) -> Span:
    return min(one[0], other[0]), max(one[1], other[1])


def identifiers_clash(one: Profile, other: Profile) -> bool:
    return _clash(one.arxiv, other.arxiv) or _clash(one.doi, other.doi)


def years_clash(one: Profile, other: Profile) -> bool:
    if _clash(one.edition, other.edition):
        return True
    return bool(one.years and other.years) and not any(
        _close(span, other_span) for span in one.years for other_span in other.years
    )


def anything_clashes(one: Profile, other: Profile) -> bool:
    return identifiers_clash(one, other) or years_clash(one, other)


@lru_cache(maxsize=4096)
def combined(one: Profile, other: Profile) -> Profile:
    """The profile of two groups as one. Distant years stay separate spans, each open to its own matches."""
    years = list(one.years)
    for span in other.years:
        place = next((place for place, known in enumerate(years) if _close(known, span)), None)
        if place is None:
            years.append(span)
        else:
            years[place] = _covering(years[place], span)
    return Profile(
        _either(one.arxiv, other.arxiv),
        _either(one.doi, other.doi),
        tuple(years),
        one.dated or other.dated,
        one.edition or other.edition,
    )


def combined_by_identifier(one: Profile, other: Profile) -> Profile:
    """As `combined`, but a paper's own date replaces cited years, and cited years that disagree all count."""
    both = combined(one, other)
    if one.dated != other.dated:
        return both._replace(years=one.years if one.dated else other.years)
    if len(one.years) == len(other.years) == 1:
        return both._replace(years=(_covering(one.years[0], other.years[0]),))
    return both
