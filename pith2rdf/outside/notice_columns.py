"""Which column of a list of notices holds what. Names do not always tell, so the first rows count too."""

from itertools import chain, islice
from typing import NamedTuple

from pith2rdf.outside.csv_catalogs import ARXIV_ID, DOI, TITLE
from pith2rdf.outside.entries import dois_in
from pith2rdf.outside.files import OutsideFile
from pith2rdf.outside.notice_kinds import meanings_in
from pith2rdf.outside.sheets import Header, Sheet, find_header, is_identifier

# Crossref calls the work that a notice is about its `update-to`.
_OF_THE_WORK = "(original|retracted|updateto)(?!.*notice)"
_WORKS_DOI = f"{_OF_THE_WORK}.*doi doi(of)?(the)?{_OF_THE_WORK}.*"
_OF_THE_NOTICE = "(retraction|notice|note|updated?(by)?|correction|erratum)+"
_NOTICES_DOI = f".*{_OF_THE_NOTICE}doi(url|link)? doi(of)?(the)?{_OF_THE_NOTICE}"
_COLUMNS = {
    "key": "recordid id key",
    "arxiv_id": ARXIV_ID,
    "title": f"{_OF_THE_WORK}.*title {TITLE}",
    "published": "original(paper|article)?(date|year) (publication|pub|paper)(year|date) year published py",
    "date": "(retraction|notice|update|event)date dateof(the)?(notice|retraction) "
    "updatetoupdated.* date issued",
    "reasons": "reasons? .*reasons?.*",
}
_KIND = "retractionnature .*(kind|nature).* (notice|update|updateto|event)?type notice event status"
_NAMING = f"{_WORKS_DOI} {DOI} {_COLUMNS['title']} {ARXIV_ID}"
_SAMPLE = 200
_WANTED = "a list of notices is a sheet with a DOI or title column, and one with the kind of notice"


class NoticeColumns(NamedTuple):
    header: Header
    places: dict[str, int]
    """By the names of a row's fields."""
    has_notices_titles: bool
    """Whether each row describes the notice, and only points to the work."""
    is_doi_certain: bool
    """Whether one column alone is named as that of the work's DOI."""


def columns_of(file: OutsideFile) -> NoticeColumns:
    file.opening()
    header = find_header(file, lambda header: len(header.cells) > 1 and bool(header.places(_NAMING)), _WANTED)
    rows = chain.from_iterable(rows.cells for rows in Sheet(OutsideFile(file.path), header, 0))
    sample = list(islice(rows, _SAMPLE))
    places = {name: place for name, names in _COLUMNS.items() if (place := header.place(names)) is not None}
    places["kind"] = _kind_column(file, header, sample)

    with_dois = [place for place in range(len(header.cells)) if _holds_dois(place, sample)]
    works = header.places(_WORKS_DOI) + [p for p in header.places(f"{_OF_THE_WORK}.*") if p in with_dois]
    notices = [place for place in header.places(_NOTICES_DOI) if place not in works]
    notices += [place for place in header.places("(retraction|notice)(url|link)?") if place in with_dois]
    plain = [p for p in (*header.places(DOI), *with_dois, *header.places(".*doi.*")) if p not in notices]
    # Beside a column that is plainly the work's, one that is only called "DOI" is the notice's.
    implied = header.places("doi") if works and not notices else []
    for name, found in (("doi", works + plain), ("notice_doi", notices + implied)):
        if found:
            places[name] = found[0]
    has_notices_titles = bool(implied) and not header.places(f"{_OF_THE_WORK}.*title")
    return NoticeColumns(header, places, has_notices_titles, len(set(works)) == 1)


def _holds_dois(place: int, sample: list[list[str]]) -> bool:
    cells = [row[place] for row in sample if row[place].strip()]
    return 2 * sum(is_identifier(cell) and bool(dois_in(cell)) for cell in cells) > len(cells)


def _kind_column(file: OutsideFile, header: Header, sample: list[list[str]]) -> int:
    """Told by its values too, since `type` may as well hold "article" or "comment"."""

    def known(place: int) -> tuple[int, int]:
        meanings = [next(filter(None, meanings_in(row[place])), None) for row in sample]
        return sum(bool(one and one.kind) for one in meanings), sum(map(bool, meanings))

    named = header.places(_KIND)
    if named and (any(known(best := max(named, key=known))) or not sample):
        return best
    for place in range(len(header.cells)):
        if 2 * known(place)[1] > len(sample):
            return place
    kinds = "retraction, expression of concern, correction, reinstatement"
    raise file.lacking(f"{_WANTED} ({kinds})", "columns", header.cells)
