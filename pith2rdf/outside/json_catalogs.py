"""Catalogues in JSON: the items of CSL, Crossref and OpenAlex, and arXiv's snapshot."""

import io
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from operator import attrgetter
from typing import Any

import msgspec
from msgspec import Struct

from pith2rdf.batches import batched
from pith2rdf.documents.identifiers import parse_arxiv_id
from pith2rdf.outside.entries import Block, Written, places_of, whole_title
from pith2rdf.outside.files import OutsideFile
from pith2rdf.outside.json_items import PAGE_KEYS, TITLE_KEYS, JsonFault, JsonItems

_OPENS_PAGE = re.compile(
    rf'\{{(?:(?!"(?:{"|".join(TITLE_KEYS)})").)*?"(?:{"|".join(PAGE_KEYS)})"\s*:\s*[\[{{]'
)
_RUNS_ON = re.compile(r"\[|\{(?:.*[\[{,:])?[ \t]*\n|\{.*\n\s*[,}]")
_SAMPLE = 10_000
_IDENTIFIERS = {"doi", "DOI", "arxiv_id", "arxiv", "locations", "URL", "url", "number", "note"}
# In a list, a key leads into the first item.
_PLACES = places_of(
    key="citation-key id",
    type="type_crossref type",
    title="title display_name",
    subtitle="subtitle",
    date="year publication_year issued.date-parts issued.raw issued.literal issued versions.created "
    "publication_date date published.date-parts",
    doi="doi DOI",
    arxiv_id="arxiv_id arxiv",
    elsewhere="id @elsewhere",
    authors="@authors",
    venue="container-title primary_location.source.display_name host_venue.display_name venue journal",
    volume="volume biblio.volume",
    pages="page pages biblio.first_page",
    last_page="biblio.last_page",
    is_retracted="is_retracted",
    comments="comments comment",
)


class _Location(Struct, gc=False):
    landing_page_url: str | None = None


class _Item(Struct, gc=False):
    """What tells whether an entry is wanted. The rest is decoded only if it is."""

    id: str | int | float | None = None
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
        # A page at doi.org may be that of a data set or another version.
        at_arxiv = [
            page
            for place in (self.primary_location, *(self.locations or ()))
            if place and (page := place.landing_page_url) and "arxiv" in page.lower()
        ]
        texts = (self.number, self.URL, self.url, *at_arxiv, self.note, self.extra)
        return [text for text in texts if type(text) is str]


_places_in = attrgetter("locations", "primary_location", "URL", "url", "number", "note", "extra")
_decode_item = msgspec.json.Decoder(_Item).decode
_FAULTS = (ValueError, RecursionError)

Texts = tuple[Sequence[int], Sequence[bytes]]
"""The lines on which some items start, and the items as JSON."""


def json_blocks(file: OutsideFile, opening: str) -> Iterator[Block]:
    texts = _running_on if _RUNS_ON.match(opening) or _OPENS_PAGE.match(opening) else _one_a_line
    keys: dict[str, None] = {}
    for text in islice((text for _, some in texts(file) for text in some), _SAMPLE):
        keys |= dict.fromkeys(_keys_in(text))
        if keys.keys() & _IDENTIFIERS and keys.keys() & TITLE_KEYS:
            break
    else:
        if not opening.startswith(("[", "{")):
            raise file.refusal(f"opens with {opening[:20]!r}, which is not JSON")
        # The last page that an API gives is often empty.
        if keys or not file.part:
            raise file.lacking("a catalogue in JSON needs titles, and DOIs or arXiv ids", "keys", keys)
    return (_block(file, *some) for some in texts(file))


def _one_a_line(file: OutsideFile) -> Iterator[Texts]:
    first = 1
    for texts in file.blocks_of_raw_lines():
        yield range(first, first + len(texts)), texts
        first += len(texts)


def _running_on(file: OutsideFile) -> Iterator[Texts]:
    with file.text() as stream:
        try:
            for batch in batched(JsonItems(stream), 500):
                yield [line for line, _ in batch], [text for _, text in batch]
        except JsonFault as fault:
            raise file.refusal(str(fault), fault.line) from fault


def _unwrapped(line: int, text: bytes) -> JsonItems:
    return JsonItems(io.StringIO(text.decode(errors="replace")), line)


def _keys_in(text: bytes) -> Iterator[str]:
    with suppress(*_FAULTS):
        for _, inner in _unwrapped(0, text):
            item = msgspec.json.decode(inner, type=dict[str, Any])
            yield from item
            if parse_arxiv_id(str(item.get("id"))):
                yield "arxiv_id"


def _block(file: OutsideFile, lines: Sequence[int], texts: Sequence[bytes]) -> Block:
    try:
        items = list(map(_decode_item, texts))
    except _FAULTS:
        items = []
    if not (items and all(titles := _titles(items))):
        sound = [one for line, text in zip(lines, texts, strict=True) for one in _items_in(file, line, text)]
        lines, texts, items = [one[0] for one in sound], [one[1] for one in sound], [one[2] for one in sound]
        titles = _titles(items)
    file.entries += len(items)
    identifiers = [
        [item.doi or item.DOI or "" for item in items],
        [item.arxiv_id or item.arxiv or "" for item in items],
        [item.id if type(item.id) is str else "" for item in items],
        [" ".join(item.elsewhere()) if any(_places_in(item)) else "" for item in items],
    ]
    return Block(titles, identifiers, lambda at: _written(lines[at], texts[at], items[at]))


def _items_in(file: OutsideFile, line: int, text: bytes) -> Iterator[tuple[int, bytes, _Item]]:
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
                file.entries += 1
                file.skip(its_line, error)
    except JsonFault as fault:
        file.entries += 1
        file.skip(line, fault)


def _titles(items: list[_Item]) -> list[str]:
    return [
        item.title if type(item.title) is str and item.title and not item.subtitle else item.name()
        for item in items
    ]


def _written(line: int, text: bytes, item: _Item) -> Written:
    whole: dict[str, Any] = {}

    def at(place: str) -> str | list[str]:
        if place == "@elsewhere":
            return item.elsewhere()
        if place in _Item.__struct_fields__:
            return _text(getattr(item, place))
        if not whole:
            whole.update(json.loads(text.decode(errors="replace")))
        return _authors(whole) if place == "@authors" else _text(whole, *place.split("."))

    return Written(line, _PLACES, at)


def _text(value: object, *keys: str) -> str:
    """What stands under these keys. Of a list, the first item counts."""
    while isinstance(value, list):
        value = value[0] if value else None
    if isinstance(value, dict):
        return _text(value[keys[0]], *keys[1:]) if keys and keys[0] in value else ""
    return "" if keys or value is None else str(value)


def _authors(item: dict[str, Any]) -> str | list[str]:
    names = item.get("author") or item.get("authors_parsed") or item.get("authorships") or item.get("authors")
    return list(map(_author, names)) if isinstance(names, list) else _text(names)


def _author(name: object) -> str:
    """As BibTeX writes it."""
    if isinstance(name, list):
        # arXiv gives the family name, the given names and a suffix.
        name = dict(zip(("family", "given"), name, strict=False))
    family = f"{_text(name, 'non-dropping-particle')} {_text(name, 'family')}".strip()
    if family and (given := _text(name, "given")):
        return f"{family}, {given}"
    if whole := family or _text(name, "literal") or (_text(name, "sequence") and _text(name, "name")):
        return f"{{{whole}}}"
    return _text(name, "author", "display_name") or _text(name, "name") or _text(name)
