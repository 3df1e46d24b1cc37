"""Lists of notices: Retraction Watch's, or any sheet with a DOI or title and a kind of notice."""

import datetime
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from os import PathLike

from msgspec import Struct

from pith2rdf.documents.identifiers import ARXIV_DOI_PREFIX, clean_arxiv_id
from pith2rdf.outside.dates import date_in, is_day_first
from pith2rdf.outside.entries import dois_in, identifiers_in, year_in
from pith2rdf.outside.files import OutsideFile, one_line
from pith2rdf.outside.gaps import Gaps, is_damaged
from pith2rdf.outside.notice_columns import columns_of
from pith2rdf.outside.notice_kinds import NoticeKind, meanings_in
from pith2rdf.outside.sheets import Sheet, is_identifier
from pith2rdf.reporting import counted, log

MOST_ROWS = 1_000_000
_EARLIEST_YEAR = 1901
"""Databases and spreadsheets write an unknown date as their first, in 1753 or 1900."""
_SECOND_COLUMN = (
    'is in a second column of DOIs, and is not cleared; call the columns "original DOI" and "notice DOI"'
)

Cells = defaultdict[str, str]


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
    qualifier: str | None = None
    """Words to show in place of the kind's, such as "partial retraction"."""
    part: str | None = None
    """The file that `line` is in, if the list is a folder."""


class NoticeList:
    """A file or a folder of parts, read whole and at once: the longest list has under 100,000 rows."""

    def __init__(self, path: str | PathLike[str]) -> None:
        self.file, self._gaps = OutsideFile(path), Gaps()
        self.rows: list[NoticeRow] = []
        for part in self.file.parts():
            self.rows += _Reading(part, self._gaps).notices()
        self.file.warn_of_losses()
        self._gaps.is_total |= bool(self.file.unread)
        if not self.file.entries:
            self.file.warn("holds no notice, so it checks nothing")
        elif self._gaps.is_total:
            self.file.warn("was not read whole, so it gives its notices but clears no work")
        self.as_of = max(
            (row.date for row in self.rows if row.date and not _is_future(row.date)), default=None
        )
        self.has_dois = any(row.doi for row in self.rows)

    def speaks_for(self, doi: str) -> bool:
        """Whether a DOI's absence means anything. Not if a broken row may have it, or if no row has any."""
        return self.has_dois and not self._gaps.may_hide(doi)


def _is_future(day: datetime.date) -> bool:
    """A day counts once it has begun anywhere."""
    return day > (datetime.datetime.now(datetime.UTC) + datetime.timedelta(hours=14)).date()


class _Reading:
    """One file of a list. What cannot be read goes into `gaps`."""

    def __init__(self, file: OutsideFile, gaps: Gaps) -> None:
        self._file, self._gaps, self._columns = file, gaps, columns_of(file)
        self._meanings_in = cache(meanings_in)
        self._doubts: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
        """For each doubt, the lines and the cells that raise it."""
        self._harmless = 0

    def notices(self) -> list[NoticeRow]:
        rows, notices = list(self._rows()), list[NoticeRow]()
        day_first = is_day_first(row[name] for _, row in rows for name in ("date", "published"))
        if day_first is None and not self._columns.header.places("retractionnature"):
            self._file.warn(
                "its dates are ambiguous, and are read with the month first; write them as 2026-07-03"
            )
        for line, row in rows:
            try:
                notices += self._notices_in(line, row, bool(day_first))
            except ValueError as error:
                self._file.skip(line, error)
                self._gaps.add_text(" ".join(row.values()))
        for doubt, ((line, cell), *more) in self._doubts.items():
            others = f"; so too in {counted(len(more), 'later row')}" if more else ""
            self._file.warn(f"{cell[:100]!r} {doubt}{others}", line)
        if self._harmless:
            harmless = f"{counted(self._harmless, 'row')} of a kind that casts no doubt, such as an addendum"
            log.info("%s: passed over %s", self._file.path, harmless)
        return notices

    def _rows(self) -> Iterator[tuple[int, Cells]]:
        header, places, *_ = self._columns
        narrowest = 1 + max(places["kind"], places.get("doi", 0))
        sheet = Sheet(self._file, header, narrowest, self._gaps.add_text, self._is_telling)
        for block in sheet:
            if self._file.entries > MOST_ROWS:
                raise self._file.refusal(f"has over {MOST_ROWS:,} rows, which is the limit for a list")
            for line, cells in zip(*block, strict=True):
                row = defaultdict(str, {name: one_line(cells[place]) for name, place in places.items()})
                row["any_dois"] = "|".join(cell for cell in cells if "10." in cell and is_identifier(cell))
                yield line, row
        if sheet.ends_broken and self._file.ends_within_line:
            self._file.warn("ends in the middle of a row, so it seems to be cut off")
            self._gaps.is_total = True

    def _is_telling(self, cell: str) -> bool:
        return is_identifier(cell) or all(meanings_in(cell))

    def _notices_in(self, line: int, row: Cells, day_first: bool) -> list[NoticeRow]:
        """A notice for each of the row's kinds and DOIs, as one left out would count as checked."""
        meanings = self._meanings_in(row["kind"])
        known = [meaning for meaning in meanings if meaning and meaning.kind]
        if not known and all(meanings):
            self._harmless += 1
            return []
        dois, arxiv_id = self._identifiers(line, row)
        if not known:
            raise ValueError(
                f"{row['kind']!r} is no retraction, expression of concern, correction or reinstatement"
            )
        if not all(meanings):
            self._doubts["names a kind of notice that is unknown"].append((line, row["kind"]))
            self._gaps.add_text(row["doi"])
        if self._columns.has_notices_titles and dois:
            row["title"] = row["published"] = ""
        if not (dois or arxiv_id or row["title"]):
            raise ValueError("it has no DOI and no title")
        if "\ufffd" in row["title"] and not (dois or arxiv_id):
            raise ValueError("its title is not UTF-8 text")
        if spoilt := next((row[name] for name in ("title", "reasons") if "\ufffd" in row[name]), None):
            self._doubts["is not UTF-8 text"].append((line, spoilt))
        year = day.year if (day := date_in(row["published"], day_first)) else year_in(row["published"])
        date = self._date(line, row["date"], day_first)
        return [
            NoticeRow(
                line,
                kind,
                row["key"] or None,
                doi,
                arxiv_id,
                row["title"] or None,
                year if year and year >= _EARLIEST_YEAR else None,
                date,
                next(iter(dois_in(row["notice_doi"])), None),
                tuple(filter(None, (reason.strip(" +") for reason in row["reasons"].split(";")))),
                qualifier=qualifier,
                part=self._file.part,
            )
            for kind, qualifier in known
            if kind
            for doi in dois or (None,)
        ]

    def _identifiers(self, line: int, row: Cells) -> tuple[list[str], str | None]:
        """The publishers' DOIs of the work, and its arXiv id."""
        cell = row["doi"]
        found = dois_in(cell)
        in_place_of_doi = None if found or cell.isalpha() else clean_arxiv_id(cell)
        if not in_place_of_doi and is_damaged(cell):
            self._doubts["is a damaged DOI, so no work that it may name is cleared"].append((line, cell))
            self._gaps.add_damaged(cell)
        others = set(dois_in(row["any_dois"])).difference(found)
        if not found:
            # The DOI may be in the wrong cell. And a publisher that replaces a work with its notice keeps it.
            self._gaps.add_text(" ".join(others))
        if not self._columns.is_doi_certain and (rivals := others.difference(dois_in(row["notice_doi"]))):
            self._doubts[_SECOND_COLUMN].append((line, min(rivals)))
            self._gaps.add_text(" ".join(rivals))
        arxivs = [doi for doi in found if doi.startswith(ARXIV_DOI_PREFIX)]
        arxiv_id = identifiers_in(" ".join(arxivs), row["arxiv_id"])[1] or in_place_of_doi
        return [doi for doi in dict.fromkeys(found) if doi not in arxivs], arxiv_id

    def _date(self, line: int, cell: str, day_first: bool) -> datetime.date | None:
        date = date_in(cell, day_first)
        if cell and not date:
            self._doubts["is no day, so its notice is kept without a date"].append((line, cell))
        elif date and _is_future(date):
            self._doubts["is in the future, so it does not count as the list's date"].append((line, cell))
        return date
