"""JSON text to values, with the reason when it is not JSON."""

import json
import re
from collections.abc import Iterator
from math import isfinite
from typing import Any

import msgspec

from pith2rdf.documents.digests import Real

MAX_BYTES = 64 * 2**20
MAX_DEPTH = 100
TOO_LARGE = "holds a JSON value over the limit of 64 MiB; save many documents as JSON Lines, one a line"
TOO_DEEP = f"is nested deeper than the limit of {MAX_DEPTH} levels, which no Pith document is"
_NOT_UTF_8 = "is not UTF-8 text; save it as UTF-8"

JsonPath = tuple[str | int, ...]
XML_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# How canonical JSON spells the characters that XML forbids.
_FORBIDDEN_ESCAPE = re.compile(rb"\\(?:u00|[bf])")
_SURROGATE = re.compile("[\ud800-\udfff]")


class Unreadable(Exception):
    """Why a value is not a document. `line` counts from the start of the value."""

    def __init__(self, message: str, path: str | None = None, line: int = 1) -> None:
        self.message, self.path, self.line = message, path, line


def _real(text: str) -> Real:
    if not isfinite(number := Real(text)):
        raise ValueError("the number is out of range")
    return number


_decode = msgspec.json.Decoder(float_hook=_real).decode


def spell_path(path: JsonPath) -> str:
    """A path as JSONPath writes it.

    >>> spell_path(("outbound", 3, "a b"))
    '$.outbound[3]["a b"]'
    """
    plain = re.compile(r"[A-Za-z_]\w*", re.ASCII).fullmatch
    return "$" + "".join(
        f".{step}" if isinstance(step, str) and plain(step) else f"[{json.dumps(step)}]" for step in path
    )


def explain_invalid(error: msgspec.ValidationError, within: JsonPath = ()) -> Unreadable:
    message, _, place = str(error).replace("got `Real`", "got `float`").partition(" - at `")
    if "matching regex" in message:
        message = "Expected a Pith Number" if "pith:" in message else "Expected an arXiv id"
    elif "datetime" in message:
        message = "Expected a timestamp with its time zone, such as 2026-08-19T00:35:00Z"
    path = spell_path(within) + place.rpartition("$")[2].removesuffix("`")
    if missing := re.fullmatch(r"Object missing required field `(\w+)`", message):
        return Unreadable("is missing", f"{path}.{missing[1]}")
    return Unreadable(message[0].lower() + message[1:], path)


def decode(data: bytes) -> Any:
    try:
        return _decode(data)
    except RecursionError:
        raise Unreadable(TOO_DEEP) from None
    except msgspec.ValidationError as error:
        raise explain_invalid(error) from None
    except ValueError as error:
        raise _explain_malformed(data, error) from None


def _explain_malformed(data: bytes, error: ValueError) -> Unreadable:
    """msgspec says no more than at which byte it stops; the standard library gives the line, or the value."""
    is_cut = "truncated" in str(error)
    if data.lstrip().startswith(b"<"):
        return Unreadable("is HTML or XML, not JSON, and may be an error page; download it again")
    try:
        value = json.loads(data.rstrip().decode(errors="ignore" if is_cut else "strict"))
    except UnicodeDecodeError as cause:
        return Unreadable(_NOT_UTF_8, line=data.count(b"\n", 0, cause.start) + 1)
    except json.JSONDecodeError as cause:
        is_cut = is_cut or cause.msg.startswith("Unterminated")
        why = (
            "is cut off; download it again"
            if is_cut
            else f"is not JSON: {cause.msg.lower()} (column {cause.colno})"
        )
        return Unreadable(_NOT_UTF_8 if b"\0" in data[:4] else why, line=cause.lineno)
    except (RecursionError, ValueError):
        value = None
    check_depth(value)
    for path, leaf in leaves(value):
        if any(isinstance(text, str) and _SURROGATE.search(text) for text in (leaf, *path)):
            return Unreadable("holds a lone surrogate, which is not a character", spell_path(path))
        if isinstance(leaf, float) and not isfinite(leaf):
            return Unreadable(f"is {leaf}, which JSON does not have", spell_path(path))
    return Unreadable(f"is not JSON: {error}")


def leaves(value: Any, path: JsonPath = ()) -> Iterator[tuple[JsonPath, Any]]:
    """Every scalar and empty container, with its path."""
    if value and isinstance(value, dict | list):
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(inner, (*path, step))
    else:
        yield path, value


def check_depth(value: Any) -> None:
    level = [value]
    for _ in range(MAX_DEPTH):
        level = [
            inner
            for outer in level
            for inner in (outer.values() if type(outer) is dict else outer if type(outer) is list else ())
            if type(inner) in (dict, list)
        ]
        if not level:
            return
    raise Unreadable(TOO_DEEP)


def may_hold_forbidden(content: bytes) -> bool:
    # Single bytes are found far faster than sequences, and most records have neither.
    if b"\\" in content and _FORBIDDEN_ESCAPE.search(content):
        return True
    return b"\xef" in content and (b"\xef\xbf\xbe" in content or b"\xef\xbf\xbf" in content)
