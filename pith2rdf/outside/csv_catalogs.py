"""Catalogues in CSV: Zotero's, OpenAlex's, or any with a title and a DOI or arXiv id."""

from collections.abc import Iterator
from functools import partial
from operator import itemgetter

from pith2rdf.outside.entries import Block, Written
from pith2rdf.outside.files import OutsideFile
from pith2rdf.outside.sheets import Header, Rows, Sheet, find_header

TITLE = "title displayname (article|document|paper|item|work)title"
DOI = "dois? (ids|article|paper|work|publishers?|published|journal)doi doi(url|link|number)"
ARXIV_ID = "arxiv(id|identifier|number|no|url|link)? eprint(id)?"
_DATE = "year (publication|pub|published)year yearpublished (publication|pub)?date published issued"
_KEY = "key (citation|cite|bibtex)key id"
_ELSEWHERE = "id url link .*landingpageurl archiveid number extra publicationtitle journal"


def _fits(header: Header) -> bool:
    return bool(header.places(TITLE) and header.places(f"{DOI} {ARXIV_ID}"))


class CsvCatalog:
    def __init__(self, file: OutsideFile) -> None:
        wanted = "a catalogue in CSV needs a title column, and a DOI or arXiv column"
        header = find_header(file, _fits, wanted)
        self._titles, self._dates = header.places(TITLE), header.places(_DATE)
        self._keys, self._elsewhere = header.places(_KEY), header.places(_ELSEWHERE)
        self._dois, self._arxiv_ids = header.places(DOI), header.places(ARXIV_ID)
        self._sheet = Sheet(file, header, 1 + max(self._titles[0], min(self._dois + self._arxiv_ids)))

    def __iter__(self) -> Iterator[Block]:
        for rows in self._sheet:
            titles, *columns = (
                list(map(itemgetter(place), rows.cells))
                for place in (self._titles[0], *self._dois, *self._arxiv_ids, *self._elsewhere)
            )
            if not all(titles):
                titles = [_first(cells, self._titles) for cells in rows.cells]
            yield Block(titles, columns, partial(self._written, rows))

    def _written(self, rows: Rows, index: int) -> Written:
        cells = rows.cells[index]
        return Written(
            rows.lines[index],
            _first(cells, self._keys),
            _first(cells, self._titles),
            _first(cells, self._dates),
            _first(cells, self._dois),
            _first(cells, self._arxiv_ids),
            [cells[place] for place in self._elsewhere],
        )


def _first(cells: list[str], places: list[int]) -> str:
    return next((cells[place] for place in places if cells[place]), "")
