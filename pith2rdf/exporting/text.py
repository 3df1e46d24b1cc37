"""Writing many small pieces of text."""

from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

import msgspec

from pith2rdf.batches import batched


def write_pieces(pieces: Iterable[str], stream: BinaryIO) -> None:
    for some in batched(pieces, 1000):
        stream.write("".join(some).encode())


def json_array(values: Iterable[Any]) -> Iterator[str]:
    """A value a line."""
    yield "["
    for position, value in enumerate(values):
        yield (",\n" if position else "\n") + msgspec.json.encode(value).decode()
    yield "\n]"


def present(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}
