"""Catalogues in CSV: Zotero's, OpenAlex's, Web of Science's, or any with a title and a DOI or arXiv id."""

from collections.abc import Iterator
from functools import partial
from operator import itemgetter

from pith2rdf.outside.entries import Block, Written, page_range, whole_title
from pith2rdf.outside.files import OutsideFile
from pith2rdf.outside.sheets import Header, Rows, Sheet, find_header

# Each word is a pattern for a column's name, and the first are preferred. Those of two letters are the tags
# of Web of Science and of RIS.
TITLE = (
    "title displayname (article|document|paper|item|work|primary|main|full|dc)title "
    "title(primary|main|en|english) ti t1 titel titre t[ií]tulo "
    "(?!.*(source|journal|periodical|publication|book|series|container|conference|proceedings|secondary"
    "|tertiary|short|sub|abbrev|alternat|notice|retraction|update)).*title.*"
)
DOI = (
    "dois? (ids|article|paper|work|publishers?|published|journal|item|prism)doi doi(url|link|number) "
    "digitalobjectidentifier(doi)? di do"
)
ARXIV_ID = "arxiv(id|identifier|number|no|url|link)? eprint(id)?"
_COLUMNS = {
    "title": TITLE,
    "subtitle": "subtitle",
    "doi": DOI,
    "arxiv_id": ARXIV_ID,
    "date": "year pub(lication|lished)?year yearpublished py (pub|publication)?date published issued y1",
    "key": "key (citation|cite|bibtex)key ut id",
    "elsewhere": "id url link .*landingpageurl archiveid number extra note publicationtitle journal ur",
    "authors": "authors?(names?|primary)? creators? authorships(authordisplayname|rawauthorname) af au",
    "venue": "journal(name|title|book)? venue (publication|source|container|book)title periodicalfull "
    "primarylocationsourcedisplayname so jo jf t2",
    "type": "(item|document|publication|reference|content)?type dt pt ty",
    "volume": "(biblio|journal)?volume vl",
    "pages": "pages (biblio)?(first|start)page pagestart bp",
    "last_page": "(biblio)?(last|end)page pageend otherpages ep",
    "is_retracted": "(is)?retracted",
    "comments": "comments?",
}


def _fits(header: Header) -> bool:
    return bool(header.places(TITLE) and header.places(f"{DOI} {ARXIV_ID}"))


class CsvCatalog:
    def __init__(self, file: OutsideFile) -> None:
        wanted = "a catalogue in CSV needs a title column, and a DOI or arXiv column"
        header = find_header(file, _fits, wanted)
        self._places = {field: header.places(names) for field, names in _COLUMNS.items()}
        identifiers = self._places["doi"] + self._places["arxiv_id"]
        self._sifted = (self._places["title"][0], *identifiers, *self._places["elsewhere"])
        self._sheet = Sheet(file, header, 1 + max(self._sifted[0], min(identifiers)))

    def __iter__(self) -> Iterator[Block]:
        for rows in self._sheet:
            titles, *columns = (list(map(itemgetter(place), rows.cells)) for place in self._sifted)
            if self._places["subtitle"] or not all(titles):
                titles = list(map(self._title, rows.cells))
            yield Block(titles, columns, partial(self._written, rows))

    def _first(self, cells: list[str], field: str) -> str:
        for place in self._places[field]:
            if cells[place].strip():
                return cells[place]
        return ""

    def _title(self, cells: list[str]) -> str:
        return whole_title(self._first(cells, "title"), self._first(cells, "subtitle"))

    def _written(self, rows: Rows, index: int) -> Written:
        cells = rows.cells[index]
        first = partial(self._first, cells)
        return Written(
            rows.lines[index],
            first("key"),
            self._title(cells),
            first("date"),
            "|".join(cells[place] for place in self._places["doi"]),
            first("arxiv_id"),
            [cells[place] for place in self._places["elsewhere"]],
            first("authors"),
            first("venue"),
            first("type"),
            first("volume"),
            page_range(first("pages"), first("last_page")),
            first("is_retracted"),
            first("comments"),
        )
