"""What is known about a group of works, and when that forbids joining two groups."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from pith2rdf.titles.rules import Cited, rule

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
    details: tuple[str, ...] = ()
    """Those of `Title.details`, sorted."""
    listed: bool = False
    """A year is a catalogue's. It may be a preprint's or an article's, so it replaces no other."""


_TITLE = "Household spending during the lockdown"


def _clash(one: int, other: int) -> bool:
    return bool(one and other) and (one != other or one == SEVERAL)


def _either(one: int, other: int) -> int:
    return SEVERAL if _clash(one, other) else one or other


def _close(one: Span, other: Span) -> bool:
    return max(one[1] - other[0], other[1] - one[0]) <= 1


def _covering(one: Span, other: Span) -> Span:
    return min(one[0], other[0]), max(one[1], other[1])


@rule(
    "Two identifiers",
    "A group never has two arXiv ids or two publishers' DOIs.",
    same=[(Cited(_TITLE, arxiv_id="2001.00001"), Cited(_TITLE, doi="10.5555/1"))],
    different=[(Cited(_TITLE, doi="10.5555/1"), Cited(_TITLE, doi="10.5555/2"))],
)
def identifiers_clash(one: Profile, other: Profile) -> bool:
    return _clash(one.arxiv, other.arxiv) or _clash(one.doi, other.doi)


@rule(
    "Distant years",
    "Titles never join years more than one apart, nor titles that end in different years. A paper's own date "
    "replaces the years cited for it. Where years compete, the most cited goes first.",
    same=[(Cited(_TITLE, 2019), Cited(_TITLE, 2020))],
    different=[(Cited(_TITLE, 2018), Cited(_TITLE, 2020)), (f"{_TITLE}, 2019", f"{_TITLE}, 2020")],
)
def years_clash(one: Profile, other: Profile) -> bool:
    if _clash(one.edition, other.edition):
        return True
    return bool(one.years and other.years) and not any(
        _close(span, other_span) for span in one.years for other_span in other.years
    )


@rule(
    "Different details",
    "What was cut still tells works apart, where both titles had it: a month, a university, a degree, an "
    "edition, a volume, a page, a meeting, a report's number, an identifier, the authors or a leading name.",
    same=[(f"{_TITLE}, March 2020", f"{_TITLE}, 2020")],
    different=[
        (f"{_TITLE}, March 2020", f"{_TITLE}, October 2020"),
        (f"Vega et al. {_TITLE}", f"Roy et al. {_TITLE}"),
    ],
)
def details_clash(one: Profile, other: Profile) -> bool:
    if not (one.details and other.details):
        return False
    shared = set(one.details) & set(other.details)
    return _kinds(one.details) & _kinds(other.details) != _kinds(shared)


def _kinds(details: Iterable[str]) -> set[str]:
    return {detail.partition(":")[0] for detail in details}


@lru_cache(maxsize=4096)
def anything_clashes(one: Profile, other: Profile) -> bool:
    return identifiers_clash(one, other) or years_clash(one, other) or details_clash(one, other)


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
        tuple(sorted({*one.details, *other.details})),
        one.listed or other.listed,
    )


def combined_by_identifier(one: Profile, other: Profile) -> Profile:
    """As `combined`, but a paper's own date replaces cited years, and cited years that disagree all count."""
    both = combined(one, other)
    if both.listed:
        return both
    if one.dated != other.dated:
        return both._replace(years=one.years if one.dated else other.years)
    if len(one.years) == len(other.years) == 1:
        return both._replace(years=(_covering(one.years[0], other.years[0]),))
    return both
