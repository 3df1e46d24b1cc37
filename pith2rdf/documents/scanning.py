"""Where each document lies in a file, and which graph it is for. Nothing is verified yet."""

import re
import sys
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from itertools import chain, islice, pairwise
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO, BinaryIO, NamedTuple

import msgspec

from pith2rdf.compression import DAMAGE, decompressing
from pith2rdf.documents.decoding import MAX_BYTES, TOO_LARGE, Unreadable
from pith2rdf.documents.files import InputFile
from pith2rdf.documents.kinds import parse, slot_of
from pith2rdf.errors import Problem
from pith2rdf.scratch import needing_room

_BUFFER = 2**17
_MOST_FAULTS_IN_A_ROW = 1000
_TOO_MANY_FAULTS = (
    f"is past the limit of {_MOST_FAULTS_IN_A_ROW:,} values in a row that are no documents, "
    "so was read no further; is it the right file?"
)
_MALFORMED = (ValueError, RecursionError)

Span = tuple[int, int]
"""From one byte up to another."""


class Piece(NamedTuple):
    """One document's bytes: `length` of them from `offset` in the file's content."""

    slot: str
    name: str
    line: int
    position: int | None
    """In an array of documents."""
    path: str
    compression: str | None
    offset: int
    length: int

    def read(self) -> bytes:
        # Making a Path takes as long as reading a record.
        with open(self.path, "rb") as file, decompressing(file, self.compression) as stream:  # noqa: PTH123
            stream.seek(self.offset)
            return stream.read(self.length)

    def problem(self, message: str, path: str | None = None, line: int = 1) -> Problem:
        return _problem(self.name, self.line + line - 1, self.position, message, path)


class _Value(NamedTuple):
    data: bytes
    line: int
    offset: int
    position: int | None = None


_skip_value = msgspec.json.Decoder(msgspec.Raw).decode
_decode_array = msgspec.json.Decoder(list[msgspec.Raw]).decode


def _problem(name: str, line: int, position: int | None, message: str, path: str | None) -> Problem:
    if position is not None:
        path = f"$[{position}]{(path or '$')[1:]}"
    return Problem(name, message, line, path)


def scan(file: InputFile, scratch: Path, span: Span | None = None) -> Iterator[Piece | Problem]:
    """The whole file, or one of `spans_of` it, whose lines are then numbered from 1."""
    with needing_room(scratch), ExitStack() as stack:
        unpacked: IO[bytes] | None = None
        last_document = -1
        for count, (value, slot) in enumerate(_documents(file, span)):
            # Someone else's JSON Lines would otherwise fill the memory and the screen with a fault a line.
            if isinstance(slot, Problem) and count - last_document > _MOST_FAULTS_IN_A_ROW:
                yield Problem(file.name, _TOO_MANY_FAULTS, value.line)
                return
            if isinstance(slot, Problem):
                yield slot
                continue
            last_document = count
            path, compression, offset = file.path, file.compression, value.offset
            # Reaching the middle of a compressed file means unpacking all before it, so that is done once.
            if compression and count:
                unpacked = unpacked or stack.enter_context(NamedTemporaryFile(dir=scratch, delete=False))
                path, compression, offset = unpacked.name, None, unpacked.tell()
                unpacked.write(value.data)
            yield Piece(
                slot, file.name, value.line, value.position, path, compression, offset, len(value.data)
            )


def _documents(file: InputFile, span: Span | None) -> Iterator[tuple[_Value, str | Problem]]:
    nothing, empty = _Value(b"", 1, 0), True
    try:
        with Path(file.path).open("rb", _BUFFER) as packed, decompressing(packed, file.compression) as stream:
            for chunk in _chunks(stream, span):
                empty = False
                if slot := slot_of(chunk.data):
                    yield chunk, slot
                else:
                    yield from ((value, _slot_or_problem(file, value)) for value in _separate(chunk))
        if empty and not span:
            yield nothing, Problem(file.name, "is empty; download it again")
    except Unreadable as error:
        yield nothing, Problem(file.name, error.message, error.line)
    except DAMAGE as error:
        yield nothing, Problem(file.name, f"is cut off or is not {file.compression} data: {error}")
    except OSError as error:
        yield nothing, Problem(file.name, f"cannot be read: {error.strerror}")


def _chunks(stream: BinaryIO, span: Span | None) -> Iterator[_Value]:
    """The lines of a JSON Lines file, or else the whole file."""
    lines = _lines(stream, *span or ())
    head = list(islice(lines, 2))
    if span or _begins_json_lines(head):
        yield from chain(head, lines)
        return
    stream.seek(head[0].offset)
    if len(data := stream.read(MAX_BYTES + 1)) > MAX_BYTES:
        raise Unreadable(TOO_LARGE, line=head[0].line)
    yield head[0]._replace(data=data)


def _begins_json_lines(head: list[_Value]) -> bool:
    if len(head) < 2:
        return True
    with suppress(*_MALFORMED):
        _skip_value(head[0].data)
        return True
    # A whole document on the second line shows JSON Lines even when the first is damaged.
    return not head[0].data.lstrip().startswith(b"[") and bool(slot_of(head[1].data))


def _lines(stream: BinaryIO, offset: int = 0, stop: int = sys.maxsize) -> Iterator[_Value]:
    """Those that are not blank, numbered from where the reading starts."""
    filled_to, number, filled = stream.seek(offset), 0, 0
    while offset < stop and (data := stream.readline(MAX_BYTES + 2)):
        number, offset = number + 1, offset + len(data)
        # Files joined with `cat` or `type` keep their byte-order marks, so any line may start with one.
        data = data.removeprefix(BOM_UTF8)
        if is_filled := bool(data) and not data.isspace():
            filled_to, filled = offset, number
        if max(len(data), offset - filled_to) > MAX_BYTES + 1:
            raise Unreadable(TOO_LARGE, line=number)
        if number - filled > 100_000:
            raise Unreadable("holds more than the limit of 100,000 blank lines in a row", line=number)
        if is_filled:
            yield _Value(data, number, offset - len(data))


def spans_of(file: InputFile, size: int) -> list[Span]:
    """A plain JSON Lines file in parts of about that size; none for any other file.

    Each but the last ends with a document, so no limit on what comes in a row reaches across two.
    """
    cuts = [0]
    with suppress(OSError, Unreadable), Path(file.path).open("rb", _BUFFER) as stream:
        if not file.compression and _begins_json_lines(list(islice(_lines(stream), 2))):
            # After the rest of a line comes a whole one.
            while (two := list(islice(_lines(stream, cuts[-1] + size), 2)))[1:] and slot_of(two[1].data):
                cuts.append(two[1].offset + len(two[1].data))
    return list(pairwise([*cuts, sys.maxsize])) if len(cuts) > 1 else []


def _slot_or_problem(file: InputFile, value: _Value) -> str | Problem:
    try:
        return slot_of(value.data) or parse(value.data).slot
    except Unreadable as error:
        return _problem(file.name, value.line + error.line - 1, value.position, error.message, error.path)


def _separate(chunk: _Value) -> Iterator[_Value]:
    """The documents of an array, or of files that were joined end to end; anything else as it is."""
    data, start, line = chunk.data, 0, chunk.line
    for position, (begin, end) in enumerate(spans := _array_spans(data) or _joined_spans(data)):
        line += data.count(b"\n", start, begin)
        start = begin
        yield _Value(data[begin:end], line, chunk.offset + begin, position if spans[0][0] else None)


def _array_spans(data: bytes) -> list[Span]:
    spans = [(0, 0)]
    with suppress(*_MALFORMED):
        items = _decode_array(data) if re.match(rb"\s*\[\s*\{", data) else []
        # Someone else's array is one fault, not one an item.
        if any(b"pith" in bytes(item) or slot_of(bytes(item)) for item in items[:100]):
            for item in items:
                begin = data.index(item, spans[-1][1])
                spans.append((begin, begin + len(item)))
    return spans[1:]


def _joined_spans(data: bytes) -> list[Span]:
    spans, begin = [], 0
    while True:
        try:
            _skip_value(memoryview(data)[begin:])
            break
        except _MALFORMED as error:
            trailing = re.search(r"trailing characters \(byte (\d+)\)", str(error))
        end = begin + int(trailing[1]) - 1 if trailing else begin
        if not slot_of(data[begin:end]):
            break
        spans.append((begin, end))
        begin = end + 3 * data.startswith(BOM_UTF8, end)
    return [*spans, (begin, len(data))]
