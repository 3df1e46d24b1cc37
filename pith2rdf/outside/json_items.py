"""The items of JSON text that is not one item a line: in arrays, in the pages of an API, or indented."""

import json
import re
from collections.abc import Iterator
from typing import TextIO

from pith2rdf.outside.files import BLOCK, LONGEST_ENTRY

TITLE_KEYS = ("title", "display_name")
PAGE_KEYS = ("results", "items", "message", "data")
"""Where the pages of OpenAlex, Crossref and their like keep the items."""

_SPACE = re.compile(r"[\s,\ufeff]*")
_find_end = json.JSONDecoder().raw_decode


class JsonFault(ValueError):
    def __init__(self, cause: object, line: int) -> None:
        super().__init__(f"not valid JSON: {cause}")
        self.line = line


class JsonItems:
    """Gives each item's text after its line, and holds one item at a time. It cannot read on past a fault."""

    def __init__(self, stream: TextIO, line: int = 1) -> None:
        self._stream, self._line, self._text, self._at = stream, line, "", 0

    def __iter__(self) -> Iterator[tuple[int, bytes]]:
        try:
            while self._next_sign():
                yield from self._items()
        except RecursionError as error:
            raise JsonFault("it is nested too deeply", self._line) from error

    def _items(self) -> Iterator[tuple[int, bytes]]:
        if self._takes("["):
            while not self._takes("]"):
                if self._next_sign() == "[":
                    yield from self._items()
                else:
                    yield self._line, self._value().encode()
        elif self._takes("{"):
            yield from self._object()
        else:
            yield self._line, self._value().encode()

    def _object(self) -> Iterator[tuple[int, bytes]]:
        """An object is a page if it has items and no title. Else it is an item itself."""
        line, members, has_items, has_title = self._line, [], False, False
        while not self._takes("}"):
            key = self._value()
            if not self._takes(":"):
                raise JsonFault("Expecting ':' delimiter", self._line)
            has_title |= key.strip('"') in TITLE_KEYS
            if key.strip('"') in PAGE_KEYS and not has_title and self._next_sign() in ("[", "{"):
                has_items = True
                yield from self._items()
            else:
                members.append(f"{key}:{self._value()}")
        if has_title or not has_items:
            yield line, f"{{{','.join(members)}}}".encode()

    def _takes(self, sign: str) -> bool:
        is_next = self._next_sign() == sign
        self._at += is_next
        return is_next

    def _next_sign(self) -> str:
        """The first character after white space and commas, or "" at the end."""
        while True:
            space = _SPACE.match(self._text, self._at)
            assert space
            self._pass(space.end())
            if self._at < len(self._text) or not self._read_on():
                return self._text[self._at : self._at + 1]

    def _value(self) -> str:
        self._next_sign()
        while True:
            try:
                end = _find_end(self._text, self._at)[1]
            except ValueError as error:
                if len(self._text) - self._at >= LONGEST_ENTRY or not self._read_on():
                    raise JsonFault(getattr(error, "msg", error), self._line) from error
            else:
                # A number may go on in the text that is still to be read.
                if end < len(self._text) - 2 or not self._read_on():
                    return self._pass(end)

    def _pass(self, end: int) -> str:
        passed, self._at = self._text[self._at : end], end
        self._line += passed.count("\n")
        return passed

    def _read_on(self) -> bool:
        if more := self._stream.read(max(BLOCK, len(self._text) - self._at)):
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)
