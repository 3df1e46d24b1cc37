"""Catalogues in JSON: CSL's items, OpenAlex's works and arXiv's snapshot, one a line or in an array."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

import msgspec
from msgspec import Struct

from pith2rdf.batches import batched
from pith2rdf.documents.identifiers import parse_arxiv_id
from pith2rdf.outside.entries import Block, Written
from pith2rdf.outside.files import BLOCK, LONGEST_ENTRY, OutsideFile

_ARRAY_START = re.compile(r'\s*(?:\{.*?"(?:items|results)"\s*:\s*)??\[(?=\s*[{\]])', re.DOTALL)
_BETWEEN_ITEMS = re.compile(r"[\s,]*")
_SAMPLE = 10_000
_TITLES = {"title", "display_name"}
_IDENTIFIERS = {"doi", "DOI", "arxiv_id", "arxiv", "locations", "URL", "url", "number", "note"}


class _Location(Struct, gc=False):
    landing_page_url: str | None = None


class _Item(Struct, gc=False):
    """What tells whether an entry is wanted. Its date is decoded only if it is."""

    id: str | float | None = None
    title: str | list[str] | None = None
    display_name: str | None = None
    doi: str | None = None
    DOI: str | None = None
    arxiv_id: str | None = None
    arxiv: str | None = None
    URL: str | None = None
    url: str | None = None
    number: str | float | None = None
    note: str | None = None
    primary_location: _Location | None = None
    locations: list[_Location | None] | None = None

    def name(self) -> str:
        title = self.title or self.display_name or ""
        return title if isinstance(title, str) else title[0]

    def elsewhere(self) -> list[str]:
        places = (self.primary_location, *(self.locations or ()))
        pages = (place.landing_page_url for place in places if place)
        # A page at doi.org may be that of a data set or another version.
        at_arxiv = (page for page in dict.fromkeys(pages) if page and "arxiv" in page.lower())
        return [
            text for text in (self.number, self.URL, self.url, *at_arxiv, self.note) if isinstance(text, str)
        ]


class _Dates(Struct):
    year: Any = None
    publication_year: Any = None
    issued: Any = None
    versions: Any = None
    publication_date: Any = None
    date: Any = None


_decode_item = msgspec.json.Decoder(_Item).decode
_decode_dates = msgspec.json.Decoder(_Dates).decode
_FAULTS = (ValueError, RecursionError)

Texts = tuple[Sequence[int], list[bytes]]
"""Items as JSON, and the lines on which they start."""


class JsonCatalog:
    def __init__(self, file: OutsideFile, opening: str) -> None:
        self._file = file
        wrapped = _ARRAY_START.match(opening)
        self._is_array = bool(wrapped and not re.search(r'"(?:title|display_name)"', wrapped[0]))
        self._refuse_other_json(opening)

    def __iter__(self) -> Iterator[Block]:
        for lines, texts in self._texts():
            try:
                items = list(map(_decode_item, texts))
            except _FAULTS:
                lines, texts, items = self._sound(lines, texts)
            self._file.entries += len(items)
            titles = [item.title if type(item.title) is str and item.title else item.name() for item in items]
            identifiers = [
                [item.doi or item.DOI or "" for item in items],
                [item.arxiv_id or item.arxiv or "" for item in items],
                [item.id if type(item.id) is str else "" for item in items],
                [
                    " ".join(item.elsewhere())
                    if item.locations
                    or item.primary_location
                    or item.URL
                    or item.url
                    or item.number
                    or item.note
                    else ""
                    for item in items
                ],
            ]
            yield Block(titles, identifiers, partial(_written, lines, texts, items))

    def _sound(self, lines: Sequence[int], texts: list[bytes]) -> tuple[list[int], list[bytes], list[_Item]]:
        sound: tuple[list[int], list[bytes], list[_Item]] = [], [], []
        for line, text in zip(lines, texts, strict=True):
            try:
                sound[2].append(_decode_item(text))
            except _FAULTS as error:
                if text.strip():
                    self._file.entries += 1
                    self._file.skip(line, error)
            else:
                sound[0].append(line)
                sound[1].append(text)
        return sound

    def _texts(self) -> Iterator[Texts]:
        if self._is_array:
            for batch in batched(self._array_items(), 500):
                yield [line for line, _ in batch], [text for _, text in batch]
            return
        first = 1
        for texts in self._file.blocks_of_raw_lines():
            yield range(first, first + len(texts)), texts
            first += len(texts)

    def _array_items(self) -> Iterator[tuple[int, bytes]]:
        """An array cannot be read on past a fault in its syntax."""
        find_end = json.JSONDecoder().raw_decode
        with self._file.text() as stream:
            text = stream.read(BLOCK)
            opened = _ARRAY_START.match(text)
            line, start, end = 1, 0, opened.end() if opened else 0
            while True:
                gap = _BETWEEN_ITEMS.match(text, end)
                assert gap
                line, start = line + text.count("\n", start, gap.end()), gap.end()
                if text.startswith("]", start):
                    return
                try:
                    end = find_end(text, start)[1]
                except _FAULTS as error:
                    more = len(text) - start < LONGEST_ENTRY and stream.read(max(BLOCK, len(text) - start))
                    if not more:
                        raise self._file.refusal(
                            f"not valid JSON: {getattr(error, 'msg', error)}", line
                        ) from error
                    text, start, end = text[start:] + more, 0, 0
                else:
                    yield line, text[start:end].encode()

    def _refuse_other_json(self, opening: str) -> None:
        keys: dict[str, None] = {}
        for text in islice((text for _, texts in self._texts() for text in texts), _SAMPLE):
            with suppress(*_FAULTS):
                item = msgspec.json.decode(text, type=dict[str, Any])
                keys |= dict.fromkeys(item)
                has_identifier = not _IDENTIFIERS.isdisjoint(keys) or parse_arxiv_id(str(item.get("id")))
                if has_identifier and not _TITLES.isdisjoint(keys):
                    return
        if keys:
            raise self._file.lacking("a catalogue in JSON needs titles, and DOIs or arXiv ids", "keys", keys)
        named = dict.fromkeys(re.findall(r'"(\w+)"\s*:', opening))
        raise self._file.lacking("holds no entries, in a JSON array or one a line", "keys", named)


def _written(lines: Sequence[int], texts: list[bytes], items: list[_Item], index: int) -> Written:
    item, dates = items[index], _Dates()
    with suppress(*_FAULTS):
        dates = _decode_dates(texts[index])
    key = "" if item.id is None else str(item.id).removesuffix(".0")
    return Written(
        lines[index],
        key,
        item.name(),
        next(filter(None, map(_date, msgspec.structs.astuple(dates))), ""),
        item.doi or item.DOI or "",
        item.arxiv_id or item.arxiv or "",
        [item.id if isinstance(item.id, str) else "", *item.elsewhere()],
    )


def _date(value: object) -> str:
    """Its first part, under CSL's `issued` or arXiv's `versions`."""
    if isinstance(value, dict):
        return next(
            filter(None, (_date(value.get(key)) for key in ("date-parts", "raw", "literal", "created"))), ""
        )
    if isinstance(value, list):
        return _date(value[0]) if value else ""
    return "" if value is None else str(value)
