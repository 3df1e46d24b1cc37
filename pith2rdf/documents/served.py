"""A shortcut for citation records as Pith serves them.

Such a file is already canonical JSON, so the bytes that its digests cover can be cut out of it, which takes
half as long as encoding them again. The shortcut only ever accepts: whatever it is unsure of, and every
mismatch, goes the long way.
"""

import re
from hashlib import sha256

import msgspec

from pith2rdf.documents.decoding import may_hold_forbidden
from pith2rdf.documents.records import RECORD_SCHEMA, Record

_HEAD = re.compile(rb'\{"as_of":"[^"]*",(?P<caps>"caps":\{[^{}]*\},)"context_digest":"[^"]*",')
# Escapes that canonical JSON does not use for ordinary text.
_NEEDLESS_ESCAPE = re.compile(rb"\\[u/]")


class _Observations(msgspec.Struct):
    outbound: list[msgspec.Raw]
    inbound: list[msgspec.Raw]


_decode_record = msgspec.json.Decoder(Record).decode
_decode_observations = msgspec.json.Decoder(_Observations).decode


def intact_record(data: bytes) -> Record | None:
    """The record, if it has only known fields and its own bytes hash to every digest that it states."""
    head = _HEAD.match(data)
    if not head or may_hold_forbidden(data) or (b"\\" in data and _NEEDLESS_ESCAPE.search(data)):
        return None
    try:
        record, texts = _decode_record(data), _decode_observations(data)
    except (ValueError, RecursionError):
        return None
    context = sha256(b"{" + head["caps"])
    context.update(memoryview(data.rstrip())[head.end() :])
    if (
        record.schema != RECORD_SCHEMA
        or record.has_untyped_items
        or record.context_digest != f"sha256:{context.hexdigest()}"
    ):
        return None
    for seen, text in zip(record.outbound + record.inbound, texts.outbound + texts.inbound, strict=True):
        stated = seen.observation_digest
        covered = bytes(text).replace(f',"observation_digest":"{stated}"'.encode(), b"", 1)
        if stated != f"sha256:{sha256(covered).hexdigest()}":
            return None
    return record
