"""A notice about a work, and the two sources of them in Pith's documents."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import Any

from msgspec import Struct

from pith2rdf.titles.marks import split_mark
from pith2rdf.titles.markup import plain_text

NOTICE_KINDS = {
    "retraction": "retraction",
    "withdrawal": "withdrawal",
    "expression_of_concern": "expression of concern",
    "correction": "correction",
    "reinstatement": "reinstatement",
    "other_notice": "notice",
}
"""The concepts, and their words."""

_OTHER_WORDS = {
    **dict.fromkeys(("retracted", "partial retraction"), "retraction"),
    **dict.fromkeys(("withdrawn", "removed", "removal"), "withdrawal"),
    **dict.fromkeys(("corrected", "erratum", "corrigendum"), "correction"),
    "reinstated": "reinstatement",
}
_KIND_BY_WORD = {word: kind for kind, word in NOTICE_KINDS.items()} | _OTHER_WORDS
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


def notice_in_title(title: str) -> Notice | None:
    """The notice that a mark such as "RETRACTED:" gives."""
    _, mark = split_mark(plain_text(title))
    if mark is None:
        return None
    kind = _KIND_BY_WORD[mark]
    return Notice(kind, "title", f"{NOTICE_KINDS[kind]}: the title is marked {mark.upper()}")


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
