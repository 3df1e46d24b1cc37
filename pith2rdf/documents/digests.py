"""Pith's canonical JSON, and the digests and numbers derived from it."""

from base64 import b32encode
from collections.abc import Mapping
from hashlib import sha256
from typing import Any

import msgspec


class Real(float):
    """A decoded JSON fraction. Pith digests Python's spelling of it (1e-07); msgspec's differs (1e-7)."""


def _spell(value: object) -> msgspec.Raw:
    if isinstance(value, Real):
        return msgspec.Raw(float.__repr__(value))
    raise TypeError(f"{type(value).__name__} is not JSON")


# Equal to json.dumps(x, sort_keys=True, separators=(",", ":"), ensure_ascii=False) in UTF-8.
canonical_json = msgspec.json.Encoder(order="sorted", enc_hook=_spell).encode
# JSON never holds this byte raw.
_GAP = {"observation_digest": msgspec.Raw(b"\0")}


def digest_of(value: object) -> str:
    return sha256(canonical_json(value)).hexdigest()


def without(value: Mapping[str, Any], *keys: str) -> dict[str, Any]:
    rest = dict(value)
    for key in keys:
        rest.pop(key, None)
    return rest


def record_content(record: Mapping[str, Any]) -> tuple[bytes, dict[str, list[str]]]:
    """The bytes that a well-formed record's context digest covers, and its observations' digests."""
    covered = without(record, "context_digest", "as_of")
    found: dict[str, list[str]] = {}
    for direction in ("outbound", "inbound"):
        covered[direction], found[direction] = [], []
        for seen in record[direction]:
            # It is encoded once for both digests. Its id sorts after its digest, so a comma follows the gap.
            head, _, tail = canonical_json(seen | _GAP).partition(b"\0")
            covered[direction].append(
                msgspec.Raw(canonical_json(seen["observation_digest"]).join((head, tail)))
            )
            found[direction].append(sha256(head[: -len('"observation_digest":')] + tail[1:]).hexdigest())
    return canonical_json(covered), found


def event_digest(event: Mapping[str, Any]) -> str:
    return digest_of(without(event, "signature", "content_sha256", "event_id"))


def state_digest(state: Mapping[str, Any]) -> str:
    return digest_of(without(state, "state_sha256"))


def bundle_digest(bundle: Mapping[str, Any]) -> str:
    return digest_of(without(bundle, "bundle_signature"))


def base32_name(digest: str) -> str:
    """The first 26 base32 characters of a whole SHA-256 digest: the suffix of a Pith Number."""
    return b32encode(bytes.fromhex(digest))[:26].decode()
