"""The kinds of value in Pith's documents. Each is checked on reading, so later code trusts it."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

# JSON-LD processors read numbers as doubles, which are exact up to here.
_LARGEST = 2**53

Integer = Annotated[int, Meta(ge=-_LARGEST, le=_LARGEST)]
Count = Annotated[int, Meta(ge=0, le=_LARGEST)]
Moment = Annotated[datetime, Meta(tz=True)]
Word = Annotated[str, Meta(min_length=1)]
ArxivId = Annotated[
    str,
    Meta(pattern=r"\A(?:[0-9]{4}\.[0-9]{4,5}|[a-z]+(?:-[a-z]+)?(?:\.[A-Za-z-]+)?/[0-9]{7})(?:v[0-9]+)?\Z"),
]
PithNumber = Annotated[str, Meta(pattern=r"\Apith:[0-9]{4}:[A-Z2-7]{26}\Z")]


class Model(Struct, forbid_unknown_fields=True, gc=False):
    """An object of a document. Keys that it does not list are set aside before it is built, not lost."""
