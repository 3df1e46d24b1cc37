"""A notice about a work, as each source gives it, and when a later one lifts it."""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import date
from typing import Any

from msgspec import Struct, structs

from pith2rdf.facts.vocabulary import NOTICE_KINDS

_OTHER_WORDS = {
    **dict.fromkeys(("retracted", "partial retraction"), "retraction"),
    **dict.fromkeys(("withdrawn", "removed", "removal"), "withdrawal"),
    **dict.fromkeys(("corrected", "erratum", "corrigendum"), "correction"),
    "reinstated": "reinstatement",
}
_KIND_BY_WORD = {word: kind for kind, word in NOTICE_KINDS.items()} | _OTHER_WORDS
_LIFTED = ("retraction", "withdrawal", "expression_of_concern")
_DAY = re.compile(r"(\d{4}-\d\d-\d\d)(?:[T ]\d\d:\S*)?", re.ASCII)


class Notice(Struct, frozen=True):
    """What a source says. Which work it is about, and on what basis, is kept beside it."""

    kind: str
    """One of NOTICE_KINDS."""
    source: str
    text: str
    """All of it in one line, which `flagged` shows as the event."""
    date: str | None = None
    """As 2026-07-03."""
    reasons: tuple[str, ...] = ()
    doi: str | None = None
    """The notice's own, in lower case."""
    list_iri: str | None = None
    only_possible: bool = False
    entry_iri: str | None = None
    lifted: bool = False
    """By a later reinstatement. It then flags no reference."""
    qualifier: str | None = None
    about: str | None = None
    """The DOI of the work, as a list gives it."""


def kind_named(words: str) -> str | None:
    """The kind of notice that a source's own words name.

    >>> kind_named("Expression-of-Concern"), kind_named("erratum"), kind_named("not a retraction")
    ('expression_of_concern', 'correction', None)
    """
    return _KIND_BY_WORD.get(" ".join(re.split(r"[\W_]+", words.lower())).strip())


def notice_in_event(event: str) -> Notice:
    """Pith has not published an event's fields, so only its values are read, and only if they agree."""
    values = list(_texts_in(json.loads(event)))
    kinds = set(filter(None, map(kind_named, values)))
    days = set(filter(None, map(_day_in, values)))
    kind = kinds.pop() if len(kinds) == 1 else "other_notice"
    return Notice(kind, "Pith", event, days.pop() if len(days) == 1 else None)


def notice_in_mark(mark: str) -> Notice:
    """The notice that a mark such as "RETRACTED:" on a title gives."""
    kind = _KIND_BY_WORD[mark]
    return Notice(kind, "title", f"{NOTICE_KINDS[kind]}: the title is marked {mark.upper()}")


def with_lifted(notices: Collection[Notice]) -> Iterator[Notice]:
    """One work's notices, in the same order, with those marked that a later reinstatement lifts.

    One that may be another work's lifts only what its list says of the same DOI. A mark or a catalogue's flag
    has no date and outlives what it reports, so it goes with the latest retraction that has one.
    """
    reinstated: dict[tuple[bool, str | None], str] = {}
    for one in notices:
        if one.kind == "reinstatement" and one.date:
            scope = one.only_possible, one.about if one.only_possible else None
            reinstated[scope] = max(one.date, reinstated.get(scope, ""))
    dates = (one.date for one in notices if one.kind == "retraction" and one.date and not one.only_possible)
    retracted = max(dates, default=None)
    for one in notices:
        day = one.date or (None if one.list_iri or one.source == "Pith" else retracted)
        latest = reinstated.get(
            (True, one.about) if one.only_possible and one.list_iri else (False, None), ""
        )
        yield structs.replace(one, lifted=True) if one.kind in _LIFTED and day and latest > day else one


def _texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from _texts_in(member)


def _day_in(text: str) -> str | None:
    if found := _DAY.fullmatch(text):
        with suppress(ValueError):
            return date.fromisoformat(found[1]).isoformat()
    return None
