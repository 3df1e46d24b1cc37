"""An entry of a catalogue, and how its identifiers are found in any format."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

from msgspec import Struct, structs

from pith2rdf.documents.identifiers import clean_arxiv_id, clean_doi
from pith2rdf.outside.authors import Author, authors_in
from pith2rdf.outside.files import one_line
from pith2rdf.outside.remarks import ARXIV_ID, may_say_withdrawn, own_arxiv_ids, own_dois

_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)")
_YEAR_AS_NUMBER = re.compile(r"([12])[,.' ](?:(\d{3})(?:[.,]0+)?|(\d{1,3})0*[Ee]\+?0?3)")
_SEPARATOR = re.compile(r"\s+|\||[,;](?=10\.\d{4,9}/|https?:|doi:)", re.IGNORECASE)
# Where a line broke or a typist slipped: "10.1000/ abc", "10. 1000/abc", "10.1000/s12- 34"
_SPACE_IN_A_DOI = re.compile(
    r"(?<=\b10\.) +(?=\d{4})|(?<=\d) +(?=/)|(?:(?<=[/_-]) +(?=\S*\d)|(?<=\.) +(?=\d+\.\d))(?!\S*10\.\d{4,9}/)"
)
# Since 2015 an id has five digits after the point. A bare one with fewer lost its zeros as a number.
_DAMAGED_ID = re.compile(r"\d{3}\.\d+|\d{4}(?:,\d+|\.\d{1,3})|(?:1[5-9]|[2-9]\d)\d\d\.\d{4}")
_WHOLE_ARXIV_ID = re.compile(rf"{ARXIV_ID}(?:v\d+)?")
# pandas writes whole numbers so in a column that has gaps.
_POINT_ZERO = re.compile(r"(?<=\d)\.0\b")
_DASH = re.compile(r" ?[-‐–—]+ ?")
_NOT_LETTERS = re.compile(r"[^a-z;]")
# A spreadsheet saves "true" in its own language.
_TRUE = re.compile("true|t|yes|y|1|1.0|wahr|vrai|vero|waar|verdadero|verdadeiro|sant|prawda|истина")
# What BibTeX, RIS, Crossref, OpenAlex, Zotero, Scopus and Web of Science call each of CSL's types
_CSL_TYPES = {
    name: csl_type
    for csl_type, names in {
        "article-journal": "article articlejournal journalarticle jour ejour j review letter editorial",
        "paper-conference": "paperconference inproceedings conference conferencepaper conferenceproceedings"
        " proceedingsarticle proceedingspaper conf cpaper",
        "chapter": "chapter incollection inbook bookchapter booksection chap echap",
        "book": "book monograph editedbook proceedings collection ebook edbook",
        "thesis": "thesis phdthesis mastersthesis dissertation thes",
        "report": "report techreport rprt",
        "article": "preprint postedcontent",
        "manuscript": "manuscript unpublished unpb",
        "webpage": "webpage online elec",
        "dataset": "dataset data",
        "software": "software computerprogram comp",
    }.items()
    for name in names.split()
}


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
    part: str | None = None
    """The file that `line` is in, if the catalogue is a folder."""


class Written(NamedTuple):
    """An entry as its file has it. A field is looked up only when it is asked for."""

    line: int
    places: Mapping[str, Sequence[Any]]
    """Where the format may keep each field, in order of preference."""
    at: Callable[[Any], str | list[str] | None]

    def every(self, field: str) -> list[str]:
        return [text for texts in self._found(field) for text in texts]

    def preferred(self, field: str) -> list[str]:
        """The texts in the first place that has any."""
        return next(self._found(field), [])

    def first(self, field: str) -> str:
        return one_line(texts[0]) if (texts := self.preferred(field)) else ""

    def title(self) -> str:
        """As it stands, so that U+FFFD in it means bytes that are not UTF-8."""
        return whole_title(*("".join(self.preferred(field)) for field in ("title", "subtitle")))

    def _found(self, field: str) -> Iterator[list[str]]:
        for found in filter(None, map(self.at, self.places.get(field, ()))):
            if texts := list(filter(str.strip, [found] if isinstance(found, str) else found)):
                yield texts


def places_of(**fields: str) -> dict[str, list[str]]:
    """`elsewhere` is for addresses and notes, in which an identifier may hide. The most telling is first."""
    return {field: names.split() for field, names in fields.items()}


class Block(NamedTuple):
    """Neighbouring entries as columns, so that millions can be sifted without being taken apart."""

    titles: list[str]
    identifiers: list[list[str]]
    """The columns that hold, for each entry, every text that an identifier could be taken from."""
    written: Callable[[int], Written]


def block_of(entries: list[Written]) -> Block:
    fields = ("doi", "arxiv_id", "elsewhere")
    texts = [" ".join(chain.from_iterable(map(entry.every, fields))) for entry in entries]
    return Block([entry.title() for entry in entries], [texts], entries.__getitem__)


def whole_title(title: str, subtitle: str) -> str:
    """With the subtitle that a format keeps apart, unless the title has it already."""
    subtitle = subtitle.strip()
    if not subtitle or title.lower().rstrip().endswith(subtitle.lower()):
        return title
    return f"{title.rstrip(': ')}: {subtitle}".removeprefix(": ")


def year_in(text: str) -> int | None:
    """The first year in a date, or one that a spreadsheet formatted as a number.

    >>> {year_in(text) for text in ("May 2020", "2,020", "2 020", "2.02E+03")}
    {2020}
    """
    text = unicodedata.normalize("NFKC", text).strip()
    if number := _YEAR_AS_NUMBER.fullmatch(text):
        text = (number[1] + (number[2] or number[3])).ljust(4, "0")
    found = _YEAR.search(text)
    return int(found[0]) if found else None


def dois_in(text: str) -> list[str]:
    """The clean DOIs in a cell or a field, arXiv's too.

    >>> dois_in("10.1000/A1,10.1000/ b2; see also doi:10.1000/c3.")
    ['10.1000/a1', '10.1000/b2', '10.1000/c3']
    """
    words = doi_words(text) if "10." in text else ()
    return list(filter(None, (clean_doi(word) for word in words if "10." in word)))


def doi_words(text: str) -> list[str]:
    """The parts of a cell that may each be a DOI."""
    return _SEPARATOR.split(_SPACE_IN_A_DOI.sub("", one_line(text)) if " " in text else text)


def identifiers_in(doi: str, arxiv_id: str, elsewhere: Iterable[str] = ()) -> tuple[str | None, str | None]:
    """The publisher's DOI and the arXiv id. Of several DOIs, those after the first are of errata.

    >>> identifiers_in("10.1000/A 10.1000/b", "", ["see arXiv:1901.00001", "arXiv preprint arXiv:1802.04799"])
    ('10.1000/a', '1802.04799')
    """
    if _DAMAGED_ID.fullmatch(arxiv_id := arxiv_id.strip().removeprefix("'")):
        raise ValueError(f"{arxiv_id!r} looks like an arXiv id that was turned into a number")
    places = [text.strip().lower() for text in elsewhere if text]
    dois = [found for text in chain([doi], *map(own_dois, places)) for found in dois_in(text)]
    arxiv_ids = [arxiv_id and clean_arxiv_id(arxiv_id), *map(clean_arxiv_id, dois), *map(_mentioned, places)]
    return (
        next((doi for doi in dois if not doi.startswith("10.48550/")), None),
        next(filter(None, arxiv_ids), None),
    )


def _mentioned(text: str) -> str | None:
    if _WHOLE_ARXIV_ID.fullmatch(text):
        return None if _DAMAGED_ID.fullmatch(text) else clean_arxiv_id(text)
    found = set(map(clean_arxiv_id, own_arxiv_ids(text)))
    return found.pop() if len(found) == 1 else None


def entry_of(written: Written, part: str | None) -> CatalogEntry:
    """Its title and identifiers. Raises ValueError, with the cause, if the entry is broken."""
    title, dois = written.title(), "|".join(written.every("doi"))
    if "\ufffd" in title:
        raise ValueError("its title is not UTF-8 text")
    doi, arxiv_id = identifiers_in(dois, written.first("arxiv_id"), written.every("elsewhere"))
    if not (title or doi or arxiv_id):
        raise ValueError("it has no title, DOI or arXiv id")
    return CatalogEntry(written.line, title=one_line(title) or None, doi=doi, arxiv_id=arxiv_id, part=part)


def completed(entry: CatalogEntry, written: Written) -> CatalogEntry:
    """With the other fields, which take longer to read."""
    first = written.first
    # Web of Science gives several types, as in "Article; Retracted Publication".
    types = _NOT_LETTERS.sub("", first("type").lower()).split(";")
    pages = "-".join(dict.fromkeys((first("pages"), first("last_page")))) if first("pages") else ""
    return structs.replace(
        entry,
        key=first("key") or None,
        year=year_in(first("date")),
        authors=authors_in(*written.preferred("authors")),
        venue=first("venue") or None,
        type=next(filter(None, map(_CSL_TYPES.get, reversed(types))), None),
        volume=_POINT_ZERO.sub("", first("volume")) or None,
        pages=_DASH.sub("-", _POINT_ZERO.sub("", pages)).strip("-") or None,
        is_retracted=bool(_TRUE.fullmatch(first("is_retracted").lower())) or "retractedpublication" in types,
        withdrawal=first("comments") if entry.arxiv_id and may_say_withdrawn(first("comments")) else None,
    )
