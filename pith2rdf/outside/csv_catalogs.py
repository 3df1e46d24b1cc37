"""Catalogues in CSV: Zotero's, OpenAlex's, Web of Science's, or any with a title and a DOI or arXiv id."""

from collections.abc import Iterator
from operator import itemgetter

from pith2rdf.outside.entries import Block, Written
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


def csv_blocks(file: OutsideFile) -> Iterator[Block]:
    header = find_header(file, _fits, "a catalogue in CSV needs a title column, and a DOI or arXiv column")
    places = {field: header.places(names) for field, names in _COLUMNS.items()}
    title, identifiers = places["title"][0], places["doi"] + places["arxiv_id"]

    def block(rows: Rows) -> Block:
        def written(index: int) -> Written:
            return Written(rows.lines[index], places, rows.cells[index].__getitem__)

        sifted = (title, *identifiers, *places["elsewhere"])
        titles, *columns = (list(map(itemgetter(place), rows.cells)) for place in sifted)
        if places["subtitle"] or not all(titles):
            titles = [written(index).title() for index in range(len(titles))]
        return Block(titles, columns, written)

    return map(block, Sheet(file, header, 1 + max(title, min(identifiers))))
