"""The differences between two records of one paper."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pith2rdf.changes.pairing import pair_references, wording
from pith2rdf.changes.summaries import Extent, Listing, RecordSummary, Standing

# The fields of a standing event are not known, so its clocks and digests are told by their form.
CLOCK_OR_DIGEST = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:[\d.]+(?:Z|[+-]\d\d:\d\d)?|\b[0-9a-f]{64}\b")


class Change(NamedTuple):
    """A row of `diff`, after the paper that it is about."""

    change: str
    work: str | None = None
    title: str | None = None
    old: str | int | None = None
    new: str | int | None = None
    certain: bool = True


def between_records(
    paper: str, title: str | None, old: RecordSummary, new: RecordSummary
) -> Iterator[Change]:
    for before, after, is_certain in pair_references(old.references, new.references):
        if before and after:
            yield from _within_reference(before, after, is_certain)
        elif after:
            yield Change("reference_added", *_named(after), None, after.state, not old.outbound.is_capped)
            yield from _new_events(*_named(after), after.standing.events)
        elif before:
            yield Change("reference_removed", *_named(before), before.state, None, not new.outbound.is_capped)
    yield from _beyond_cap("reference_total_changed", old.outbound, new.outbound)

    for citer in sorted(new.citers.keys() - old.citers.keys()):
        yield Change("citer_added", citer, new.citers[citer].title, certain=not old.inbound.is_capped)
    for citer in sorted(old.citers.keys() - new.citers.keys()):
        yield Change("citer_removed", citer, old.citers[citer].title, certain=not new.inbound.is_capped)
    yield from _beyond_cap("citer_total_changed", old.inbound, new.inbound)

    # Each inbound observation checks the record's own paper. A citer that comes or goes changes no check.
    both = old.citers.keys() & new.citers.keys()
    checks = {(old.citers[citer].standing.state, new.citers[citer].standing.state) for citer in both}
    for was, now in sorted(checks):
        yield from _check_changed(paper, title, was, now)
    yield from _events_changed(paper, title, _own_standing(old), _own_standing(new))


def events_in(paper: str, title: str | None, record: RecordSummary) -> Iterator[Change]:
    """A record that is new has no earlier state, and its notices must not go unseen."""
    for reference in record.references:
        yield from _new_events(*_named(reference), reference.standing.events)
    yield from _new_events(paper, title, _own_standing(record).events)


def _named(reference: Listing) -> tuple[str | None, str | None]:
    return next(iter(reference.identifiers), None), reference.title


def _resolution(reference: Listing) -> str:
    return " ".join((reference.state, *reference.identifiers))


def _within_reference(old: Listing, new: Listing, is_certain: bool) -> Iterator[Change]:
    work, title = _named(new)[0] or _named(old)[0], new.title or old.title
    if _resolution(old) != _resolution(new):
        yield Change("reference_reresolved", work, title, _resolution(old), _resolution(new), is_certain)
    # Resolving often tidies a title, which needs a row only where the pairing is a guess.
    if wording(old.title) != wording(new.title) and (_resolution(old) == _resolution(new) or not is_certain):
        yield Change("reference_retitled", work, title, old.title, new.title, is_certain)
    yield from _check_changed(work, title, old.standing.state, new.standing.state)
    yield from _events_changed(work, title, old.standing, new.standing)


def _beyond_cap(change: str, old: Extent, new: Extent) -> Iterator[Change]:
    if old.total != new.total and (old.is_capped or new.is_capped):
        yield Change(change, old=old.total, new=new.total)


def _own_standing(record: RecordSummary) -> Standing:
    """Every citer repeats the paper's events, each perhaps with its own clock."""
    events: list[str] = []
    for citer in record.citers.values():
        events += _not_among(citer.standing.events, events)
    is_measured = any(citer.standing.state == "measured" for citer in record.citers.values())
    return Standing("measured" if is_measured else "unavailable", tuple(events))


def _check_changed(work: str | None, title: str | None, old: str, new: str) -> Iterator[Change]:
    if old != new:
        yield Change("standing_check_changed", work, title, old, new)


def _events_changed(work: str | None, title: str | None, old: Standing, new: Standing) -> Iterator[Change]:
    yield from _new_events(work, title, _not_among(new.events, old.events))
    for event in _not_among(old.events, new.events):
        yield Change("standing_event_removed", work, title, old=event, certain=new.state == "measured")


def _new_events(work: str | None, title: str | None, events: Iterable[str]) -> Iterator[Change]:
    return (Change("standing_event_added", work, title, new=event) for event in events)


def _not_among(events: Iterable[str], others: Iterable[str]) -> Iterator[str]:
    """Counted, so that a second notice that differs from the first only in its time is still found."""
    ours, theirs = Counter(events), Counter(others)
    alike = Counter(CLOCK_OR_DIGEST.sub("", event) for event in (theirs - ours).elements())
    for event in (ours - theirs).elements():
        alike[content := CLOCK_OR_DIGEST.sub("", event)] -= 1
        if alike[content] < 0:
            yield event
