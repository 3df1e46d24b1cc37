"""An entry of a catalogue, and how its identifiers are found in any format."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from msgspec import Struct

from pith2rdf.documents.identifiers import clean_arxiv_id, clean_doi
from pith2rdf.outside.files import one_line

_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)")
_SEPARATOR = re.compile(r"\s+|\||[,;](?=10\.\d{4,9}/|https?:|doi:)", re.IGNORECASE)
# Where a line broke or a typist slipped: "10.1000/ abc", "10. 1000/abc", "10.1000/s12- 34"
_SPACE_IN_A_DOI = re.compile(
    r"(?<=\b10\.) +(?=\d{4})|(?<=\d) +(?=/)|(?:(?<=[/_-]) +(?=\S*\d)|(?<=\.) +(?=\d+\.\d))(?!\S*10\.\d{4,9}/)"
)
# The field must open with it: a DOI further on in a note may be an erratum's.
_DOI_ADDRESS = re.compile(r"\\doi\{|(?:\\url\{)?http\S*(?:doi\.org|/doi)/")
_ARXIV_ID = r"(?:\d\d(?:0[1-9]|1[0-2])\.\d{4,5}|[a-z]+(?:-[a-z]+)?(?:\.[a-z-]+)?/\d{7})(?!\d)"
_MENTIONED_ARXIV_ID = re.compile(
    rf"""(?: arxiv(?:\.org/(?:abs|pdf|html)/|\.org:|\ e-?prints?|\ preprint|\ id)?[\s:.,{{}}~]*
    | ^_?eprint:\s* | \babs/ )({_ARXIV_ID})""",
    re.VERBOSE | re.MULTILINE,
)
# "arXiv admin note: text overlap with arXiv:…" names another paper.
_OF_ANOTHER_WORK = re.compile(
    r"\b(?:see|cf|overlaps?|supersede[sd]|extends|extension|companion|sequel|follow-?up|builds|based on"
    r"|comments? on|(?:reply|response|erratum) to|related|cites)\b.*"
)
# Since 2015 an id has five digits after the point. A bare one with fewer lost its zeros as a number.
_DAMAGED_ID = re.compile(r"\d{3}\.\d+|\d{4}(?:,\d+|\.\d{1,3})|(?:1[5-9]|[2-9]\d)\d\d\.\d{4}")


class Author(Struct, frozen=True, omit_defaults=True):
    """As in CSL: a person's two names, or the `literal` name of a group or of a person that is not split."""

    family: str | None = None
    given: str | None = None
    literal: str | None = None


class CatalogEntry(Struct, frozen=True, omit_defaults=True):
    """Identifiers are clean, and `doi` is never arXiv's own."""

    line: int
    key: str | None = None
    """What the file calls it: a citation key or an id."""
    title: str | None = None
    year: int | None = None
    doi: str | None = None
    arxiv_id: str | None = None
    authors: tuple[Author, ...] = ()
    venue: str | None = None
    type: str | None = None
    """One of CSL's, such as "article-journal"."""
    volume: str | None = None
    pages: str | None = None
    is_retracted: bool = False
    """The catalogue says so."""
    withdrawal: str | None = None
    """The catalogue's remark, if it may say that the work was withdrawn."""
    has_namesake: bool = False
    """Set when linking: a catalogue gives the title to another work too."""


class Written(NamedTuple):
    """An entry's fields as its file has them, with "" for none."""

    line: int
    key: str
    title: str
    date: str
    doi: str
    arxiv_id: str
    elsewhere: Sequence[str]
    """Addresses and notes, in which an identifier may hide. The most telling comes first."""


class Block(NamedTuple):
    """Neighbouring entries as columns, so that millions can be sifted without being taken apart."""

    titles: list[str]
    identifiers: list[list[str]]
    """The columns that hold, for each entry, every text that an identifier could be taken from."""
    written: Callable[[int], Written]


def block_of(entries: list[Written]) -> Block:
    return Block(
        [entry.title for entry in entries],
        [[" ".join((entry.doi, entry.arxiv_id, *entry.elsewhere)).strip() for entry in entries]],
        entries.__getitem__,
    )


def year_in(text: str) -> int | None:
    found = _YEAR.search(text)
    return int(found[0]) if found else None


def dois_in(text: str) -> list[str]:
    """The clean DOIs in a cell or a field, arXiv's too.

    >>> dois_in("10.1000/A1,10.1000/ b2; see also doi:10.1000/c3.")
    ['10.1000/a1', '10.1000/b2', '10.1000/c3']
    """
    words = _SEPARATOR.split(_SPACE_IN_A_DOI.sub("", text) if " " in text else text)
    return list(filter(None, (clean_doi(word) for word in words if "10." in word)))


def identifiers_in(doi: str, arxiv_id: str, elsewhere: Iterable[str] = ()) -> tuple[str | None, str | None]:
    """The publisher's DOI and the arXiv id. Of several DOIs, those after the first are of errata.

    >>> identifiers_in("10.1000/A 10.1000/b", "", ["see arXiv:1901.00001", "arXiv preprint arXiv:1802.04799"])
    ('10.1000/a', '1802.04799')
    """
    if _DAMAGED_ID.fullmatch(arxiv_id := arxiv_id.strip().removeprefix("'")):
        raise ValueError(f"{arxiv_id!r} looks like an arXiv id that was turned into a number")
    places = [text.strip().lower() for text in elsewhere if text]
    addresses = list(filter(_DOI_ADDRESS.match, places))
    dois = [found for text in (doi, *addresses) for found in dois_in(text)]
    arxiv_ids = [arxiv_id and clean_arxiv_id(arxiv_id), *map(clean_arxiv_id, dois), *map(_mentioned, places)]
    return (
        next((doi for doi in dois if not doi.startswith("10.48550/")), None),
        next(filter(None, arxiv_ids), None),
    )


def _mentioned(text: str) -> str | None:
    if re.fullmatch(rf"{_ARXIV_ID}(?:v\d+)?", text):
        return None if _DAMAGED_ID.fullmatch(text) else clean_arxiv_id(text)
    found = set(map(clean_arxiv_id, _MENTIONED_ARXIV_ID.findall(_OF_ANOTHER_WORK.sub("", text))))
    return found.pop() if len(found) == 1 else None


def entry_of(written: Written) -> CatalogEntry:
    """Raises ValueError, with the cause, if the entry is broken."""
    if "\ufffd" in written.title:
        raise ValueError("its title is not UTF-8 text")
    doi, arxiv_id = identifiers_in(written.doi, written.arxiv_id, written.elsewhere)
    title = one_line(written.title)
    if not (title or doi or arxiv_id):
        raise ValueError("it has no title, DOI or arXiv id")
    return CatalogEntry(
        written.line, one_line(written.key) or None, title or None, year_in(written.date), doi, arxiv_id
    )
