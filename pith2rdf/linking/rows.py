"""The rows that the workers write, as JSON Lines, which DuckDB reads without a pass through Python."""

from collections.abc import Callable, Sequence
from itertools import count
from typing import Any, get_args

from msgspec import Struct, json, structs

Row = Sequence[Any]

encode_lines = json.Encoder().encode_lines
_SQL_TYPES = {str: "VARCHAR", int: "INTEGER", bool: "BOOLEAN", float: "DOUBLE"}
_UNBOUNDED = {"position": "HUGEINT", "seniority": "HUGEINT"}


def by_place() -> Callable[[str], str]:
    """A row's keys are the places of its fields, as their names would be a quarter of its bytes."""
    places = count()
    return lambda name: str(next(places))


def columns_of(row: type[Struct]) -> dict[str, str]:
    kinds = {field.name: (*get_args(field.type), field.type)[0] for field in structs.fields(row)}
    return {name: _UNBOUNDED.get(name, _SQL_TYPES[kind]) for name, kind in kinds.items()}


class DocumentRow(Struct, omit_defaults=True, rename=by_place(), gc=False):
    iri: str
    paper: str
    as_of: float
    lists_every_reference: bool | None


class Mention(Struct, omit_defaults=True, rename=by_place(), gc=False):
    """Something that is said of a work. schema.sql lists the sources."""

    source: str
    iri: str
    is_trusted: bool
    """If not, it says nothing of the work beyond naming it."""
    identifier: str | None = None
    """The one in the IRI, which may have debris."""
    is_clean: bool | None = None
    text: str | None = None
    year: int | None = None
    arxiv: str | None = None
    doi: str | None = None
    """Both are clean, and the DOI is not arXiv's."""
    meant: str | None = None
    """A clean identifier that would have named the work, had it been spelled well."""
    is_debris: bool | None = None
    """Only debris tells `identifier` from `meant`."""
    work_id: str | None = None
    venue: str | None = None
    venue_letters: str | None = None
    citing: str | None = None
    seniority: int | None = None
    """The earlier the citing paper was submitted, the lower."""
    position: int | None = None
    is_inbound: bool | None = None
    as_of: float | None = None
    version: str | None = None
    observation: str | None = None
    state: str | None = None
    unchecked: str | None = None
    """Why Pith did not look for notices, if it did not."""
    events: str | None = None
    problems: str | None = None
    """Both hold one to a line."""
    cited_year: int | None = None
    """Even where it was misread, and so is no `year`."""
    is_body_text: bool | None = None
    entry: int | None = None
    """The number of an entry of a catalogue or a list."""


class TitleRow(Struct, omit_defaults=True, rename=by_place(), gc=False):
    text: str
    label: str | None = None
    """Where it is not the text."""
    letters: str | None = None
    words: str | None = None
    strength: int | None = None
    edition: int | None = None
    details: str | None = None
    sort_keys: str | None = None
    """Both hold one to a line."""
    mark: str | None = None
    marked_label: str | None = None
    """The label with its mark, such as "RETRACTED:", left on."""
