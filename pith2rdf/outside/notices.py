"""Lists of notices: Retraction Watch's, or any sheet with a DOI or title and a kind of notice."""

import datetime
import re
from os import PathLike
from typing import Literal

from msgspec import Struct, structs

from pith2rdf.documents.identifiers import ARXIV_DOI_PREFIX
from pith2rdf.errors import Problem
from pith2rdf.outside.csv_catalogs import ARXIV_ID, DOI, TITLE
from pith2rdf.outside.dates import date_in, is_day_first
from pith2rdf.outside.entries import dois_in, identifiers_in, year_in
from pith2rdf.outside.files import OutsideFile, one_line
from pith2rdf.outside.sheets import Header, Sheet, column_name, find_header
from pith2rdf.reporting import counted, log

NoticeKind = Literal["retraction", "expression_of_concern", "correction", "reinstatement"]

_KINDS: dict[NoticeKind, str] = {
    "retraction": "(partial(ly)?)?retract(ion|ed)?(andreplace(ment|d)?)?|withdraw(al|n)|remov(al|ed)",
    "expression_of_concern": "(editorial)?(expressions?of)?concern|eoc",
    "correction": "(author|publisher)?correct(ion|ed)|errat(um|a)|corrigend(um|a)",
    "reinstatement": "reinstate(ment|d)",
}
_COLUMNS = {
    "key": "recordid id key",
    "doi": f"original(paper)?doi retracted(paper)?doi {DOI}",
    "arxiv_id": ARXIV_ID,
    "title": f"original(paper)?title {TITLE}",
    "published": "original(paper)?(date|year) (publication|pub|paper)(year|date) year published",
    "date": "(retraction|notice|update|event)date dateof(notice|retraction) date issued",
    "notice_doi": "(retraction|notice|update)(notice)?doi",
    "reasons": "reasons? .*reasons?.*",
}
_KIND_COLUMN = "retractionnature .*(kind|nature).* (notice|update|event)?type notice event status"
_EARLIEST_YEAR = 1901
"""Databases and spreadsheets write an unknown date as their first, in 1753 or 1900."""
_DOI_IN_TEXT = re.compile(r"10\.\d{4,9}/[^\s,\"|]+")
_WANTED = "a list of notices is a sheet with a DOI or title column, and one with the kind of notice"


class NoticeRow(Struct, frozen=True, omit_defaults=True):
    """A row. `doi`, `arxiv_id`, `title` and `year` are those of the work that the notice is about."""

    line: int
    kind: NoticeKind
    key: str | None = None
    doi: str | None = None
    arxiv_id: str | None = None
    title: str | None = None
    year: int | None = None
    date: datetime.date | None = None
    notice_doi: str | None = None
    reasons: tuple[str, ...] = ()
    shares_doi: bool = False
    """Set when linking: the list gives the DOI for other works too."""


def _kind_of(text: str) -> NoticeKind | None:
    word = column_name(text).removeprefix("noticeof").removesuffix("notice")
    return next((kind for kind, pattern in _KINDS.items() if re.fullmatch(pattern, word)), None)


class NoticeList:
    """Read whole and at once: the longest list has under 100,000 rows."""

    def __init__(self, path: str | PathLike[str]) -> None:
        self.file = OutsideFile(path)
        self.rows: list[NoticeRow] = []
        self._unreadable: set[str] = set()
        self._read()
        self.file.warn_of_broken()
        self.as_of = max(filter(None, (notice.date for notice in self.rows)), default=None)
        self._has_dois = any(notice.doi for notice in self.rows)

    def speaks_for(self, doi: str) -> bool:
        """Whether a DOI's absence means anything. Not if a broken row has it, or if no row has any."""
        return self._has_dois and doi not in self._unreadable

    def _read(self) -> None:
        self.file.opening()
        naming = f"{_COLUMNS['doi']} {_COLUMNS['title']} {ARXIV_ID}"
        header = find_header(
            self.file, lambda header: len(header.cells) > 1 and bool(header.places(naming)), _WANTED
        )
        kind = self._kind_column(header)
        places = {
            name: place for name, names in _COLUMNS.items() if (place := header.place(names)) is not None
        }
        places["kind"] = kind
        rows = [
            (line, {name: one_line(cells[place]) for name, place in places.items()})
            for block in Sheet(self.file, header, 1 + max(kind, places.get("doi", 0)), self._note_unreadable)
            for line, cells in zip(*block, strict=True)
        ]
        day_first = self._is_day_first(
            header, [row.get(name, "") for _, row in rows for name in ("date", "published")]
        )
        kinds = {text: _kind_of(text) for text in {row["kind"] for _, row in rows}}
        undated = []
        for line, row in rows:
            try:
                self.rows += _for_each_doi(_notice(line, row, kinds[row["kind"]], day_first), row)
            except ValueError as error:
                self.file.skip(line, error)
                self._note_unreadable(" ".join(row.values()))
            else:
                undated += [(line, row["date"])] if row.get("date") and not self.rows[-1].date else []
        if undated:
            self._warn(
                f"{undated[0][1]!r} is no day; kept {counted(len(undated), 'notice')} without a date",
                undated[0][0],
            )
        if not rows:
            self._warn("holds no notice, so it checks nothing")

    def _kind_column(self, header: Header) -> int:
        """Told by its values too, since `type` may as well hold "article"."""
        sample = next(
            (rows.cells for rows in Sheet(OutsideFile(self.file.path), header, 0) if rows.cells), []
        )[:200]
        named = header.places(_KIND_COLUMN)
        for place in (*named, *range(len(header.cells))):
            known = sum(bool(_kind_of(cells[place])) for cells in sample)
            if (known or not sample) if place in named else 2 * known > len(sample):
                return place
        raise self.file.lacking(f"{_WANTED} ({', '.join(_KINDS).replace('_', ' ')})", "columns", header.cells)

    def _is_day_first(self, header: Header, dates: list[str]) -> bool:
        day_first = is_day_first(dates)
        if day_first is None and not header.places("retractionnature"):
            self._warn("its dates are ambiguous, and are read with the month first; write them as 2026-07-03")
        return bool(day_first)

    def _note_unreadable(self, text: str) -> None:
        for found in _DOI_IN_TEXT.findall(text):
            self._unreadable.update(dois_in(f"{found} {found.replace(';', ' ')}"))

    def _warn(self, message: str, line: int | None = None) -> None:
        log.warning("%s", Problem(str(self.file.path), message, line))


def _for_each_doi(notice: NoticeRow, row: dict[str, str]) -> list[NoticeRow]:
    """A cell may hold several DOIs, and one that was passed over would count as checked."""
    cell = row.get("doi", "")
    dois = dict.fromkeys(dois_in(cell)) if cell.count("/") > 1 else ()
    others = (doi for doi in dois if doi != notice.doi and not doi.startswith(ARXIV_DOI_PREFIX))
    return [notice, *(structs.replace(notice, doi=doi) for doi in others)]


def _notice(line: int, row: dict[str, str], kind: NoticeKind | None, day_first: bool) -> NoticeRow:
    if kind is None:
        raise ValueError(
            f"{row['kind']!r} is no retraction, expression of concern, correction or reinstatement"
        )
    doi, arxiv_id = identifiers_in(row.get("doi", ""), row.get("arxiv_id", ""))
    if not (doi or arxiv_id):
        if not row.get("title"):
            raise ValueError("it has no DOI and no title")
        if "\ufffd" in row["title"]:
            raise ValueError("its title is not UTF-8 text")
    published = row.get("published", "")
    year = day.year if (day := date_in(published, day_first)) else year_in(published)
    return NoticeRow(
        line,
        kind,
        row.get("key") or None,
        doi,
        arxiv_id,
        row.get("title") or None,
        year if year and year >= _EARLIEST_YEAR else None,
        date_in(row.get("date", ""), day_first),
        identifiers_in(row.get("notice_doi", ""), "")[0],
        tuple(filter(None, (reason.strip(" +") for reason in row.get("reasons", "").split(";")))),
    )
