"""Catalogues in JSON: the items of CSL, Crossref and OpenAlex, and arXiv's snapshot."""

import io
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
from pith2rdf.outside.authors import Author, author_of
from pith2rdf.outside.entries import Block, Written, page_range, whole_title
from pith2rdf.outside.files import OutsideFile, one_line
from pith2rdf.outside.json_items import PAGE_KEYS, TITLE_KEYS, JsonFault, JsonItems

_OPENS_PAGE = re.compile(
    rf'\{{(?:(?!"(?:{"|".join(TITLE_KEYS)})").)*?"(?:{"|".join(PAGE_KEYS)})"\s*:\s*[\[{{]'
)
_RUNS_ON = re.compile(r"\[|\{.*[\[{,:][ \t]*\n|\{[ \t]*\n")
_SAMPLE = 10_000
_IDENTIFIERS = {"doi", "DOI", "arxiv_id", "arxiv", "locations", "URL", "url", "number", "note"}
# Where each field may stand, in order of preference. In a list, a key leads into the first item.
_PATHS = {
    "date": "year publication_year issued.date-parts issued.raw issued.literal issued versions.created "
    "publication_date date published.date-parts",
    "key": "citation-key id",
    "venue": "container-title primary_location.source.display_name host_venue.display_name venue journal",
    "type": "type_crossref type",
    "volume": "volume biblio.volume",
    "pages": "page pages biblio.first_page",
    "last_page": "biblio.last_page",
    "is_retracted": "is_retracted",
    "comments": "comments comment",
}
_STEPS = {field: [path.split(".") for path in paths.split()] for field, paths in _PATHS.items()}


class _Location(Struct, gc=False):
    landing_page_url: str | None = None


class _Item(Struct, gc=False):
    """What tells whether an entry is wanted. The rest is decoded only if it is."""

    id: str | float | None = None
    title: str | list[str] | None = None
    subtitle: str | list[str] | None = None
    display_name: str | None = None
    doi: str | None = None
    DOI: str | None = None
    arxiv_id: str | None = None
    arxiv: str | None = None
    URL: str | None = None
    url: str | None = None
    number: str | float | None = None
    note: str | None = None
    extra: Any = None
    primary_location: _Location | None = None
    locations: list[_Location | None] | None = None

    def name(self) -> str:
        return whole_title(_text(self.title or self.display_name), _text(self.subtitle))

    def elsewhere(self) -> list[str]:
        places = (self.primary_location, *(self.locations or ()))
        pages = (place.landing_page_url for place in places if place)
        # A page at doi.org may be that of a data set or another version.
        at_arxiv = (page for page in dict.fromkeys(pages) if page and "arxiv" in page.lower())
        texts = (self.number, self.URL, self.url, *at_arxiv, self.note, self.extra)
        return [text for text in texts if isinstance(text, str)]


_decode_item = msgspec.json.Decoder(_Item).decode
_decode_object = msgspec.json.Decoder(dict[str, Any]).decode
_FAULTS = (ValueError, RecursionError)

Texts = tuple[Sequence[int], Sequence[bytes]]
"""Items as JSON, and the lines on which they start."""


class JsonCatalog:
    def __init__(self, file: OutsideFile, opening: str) -> None:
        self._file = file
        self._is_one_a_line = not (_RUNS_ON.match(opening) or _OPENS_PAGE.match(opening))
        self._refuse_other_json(opening)

    def __iter__(self) -> Iterator[Block]:
        for lines, texts in self._texts():
            try:
                items = list(map(_decode_item, texts))
            except _FAULTS:
                items = []
            if not (items and all(titles := _titles(items))):
                lines, texts, items = self._sound(lines, texts)
                titles = _titles(items)
            self._file.entries += len(items)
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
                    or item.extra
                    else ""
                    for item in items
                ],
            ]
            yield Block(titles, identifiers, partial(_written, lines, texts, items))

    def _sound(
        self, lines: Sequence[int], texts: Sequence[bytes]
    ) -> tuple[list[int], list[bytes], list[_Item]]:
        sound = [one for line, text in zip(lines, texts, strict=True) for one in self._items_in(line, text)]
        return [one[0] for one in sound], [one[1] for one in sound], [one[2] for one in sound]

    def _items_in(self, line: int, text: bytes) -> Iterator[tuple[int, bytes, _Item]]:
        """The one item that a text usually is, or all that it holds if it is a page, an array or several."""
        with suppress(*_FAULTS):
            if (item := _decode_item(text)).name():
                yield line, text, item
                return
        try:
            for its_line, its_text in _unwrapped(line, text):
                try:
                    yield its_line, its_text, _decode_item(its_text)
                except _FAULTS as error:
                    self._skip(its_line, error)
        except JsonFault as fault:
            self._skip(line, fault)

    def _skip(self, line: int, cause: Exception) -> None:
        self._file.entries += 1
        self._file.skip(line, cause)

    def _texts(self) -> Iterator[Texts]:
        if self._is_one_a_line:
            first = 1
            for texts in self._file.blocks_of_raw_lines():
                yield range(first, first + len(texts)), texts
                first += len(texts)
            return
        with self._file.text() as stream:
            try:
                for batch in batched(JsonItems(stream), 500):
                    yield [line for line, _ in batch], [text for _, text in batch]
            except JsonFault as fault:
                raise self._file.refusal(str(fault), fault.line) from fault

    def _refuse_other_json(self, opening: str) -> None:
        keys: dict[str, None] = {}
        sample = islice((text for _, texts in self._texts() for text in texts), _SAMPLE)
        is_empty = True
        for text in sample:
            is_empty = False
            with suppress(*_FAULTS):
                for _, inner in _unwrapped(0, text):
                    item = _decode_object(inner)
                    keys |= dict.fromkeys(item)
                    has_identifier = not _IDENTIFIERS.isdisjoint(keys) or parse_arxiv_id(str(item.get("id")))
                    if has_identifier and not keys.keys().isdisjoint(TITLE_KEYS):
                        return
        if not opening.startswith(("[", "{")):
            raise self._file.refusal(f"opens with {opening[:20]!r}, which is not JSON")
        if keys:
            raise self._file.lacking("a catalogue in JSON needs titles, and DOIs or arXiv ids", "keys", keys)
        # The last page that an API gives is often empty.
        if not (is_empty and self._file.part):
            named = dict.fromkeys(re.findall(r'"(\w+)"\s*:', opening))
            raise self._file.lacking("holds no entries, in a JSON array or one a line", "keys", named)


def _titles(items: list[_Item]) -> list[str]:
    return [
        item.title if type(item.title) is str and item.title and not item.subtitle else item.name()
        for item in items
    ]


def _unwrapped(line: int, text: bytes) -> JsonItems:
    return JsonItems(io.StringIO(text.decode(errors="replace")), line)


def _written(lines: Sequence[int], texts: Sequence[bytes], items: list[_Item], index: int) -> Written:
    item, whole = items[index], _members(texts[index])

    def first(field: str) -> str:
        for steps in _STEPS[field]:
            if steps[0] in whole and (text := _text(whole, *steps)):
                return text
        return ""

    return Written(
        lines[index],
        first("key"),
        item.name(),
        first("date"),
        item.doi or item.DOI or "",
        item.arxiv_id or item.arxiv or "",
        [item.id if isinstance(item.id, str) else "", *item.elsewhere()],
        _authors(whole),
        first("venue"),
        first("type"),
        first("volume"),
        page_range(first("pages"), first("last_page")),
        first("is_retracted"),
        first("comments"),
    )


def _members(text: bytes) -> dict[str, Any]:
    """An item's members, less any that cannot be decoded, such as a number of 400 digits."""
    with suppress(*_FAULTS):
        return _decode_object(text)
    members = {}
    with suppress(*_FAULTS):
        for key, raw in msgspec.json.decode(
            text.decode(errors="replace"), type=dict[str, msgspec.Raw]
        ).items():
            with suppress(*_FAULTS):
                members[key] = msgspec.json.decode(raw)
    return members


def _text(value: object, *keys: str) -> str:
    """What stands under these keys. Of a list, the first item counts."""
    while isinstance(value, list):
        value = value[0] if value else None
    if isinstance(value, dict):
        return _text(value.get(keys[0]), *keys[1:]) if keys else ""
    return "" if keys or value is None else str(value)


def _authors(item: dict[str, Any]) -> str | list[str | Author]:
    names = item.get("author") or item.get("authors_parsed") or item.get("authorships") or item.get("authors")
    return list(map(_author, names)) if isinstance(names, list) else _text(names)


def _author(name: object) -> str | Author:
    if isinstance(name, list):
        # arXiv gives the family name, the given names and a suffix.
        return author_of(_text(name), _text(name[1:]))
    if family := _text(name, "family"):
        return author_of(f"{_text(name, 'non-dropping-particle')} {family}", _text(name, "given"))
    if group := one_line(_text(name, "literal") or (_text(name, "sequence") and _text(name, "name"))):
        return Author(literal=group)
    return _text(name, "author", "display_name") or _text(name, "name") or _text(name)
