"""Rows made fit to read: works by their labels, notices in words, and each guess with its evidence."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from pith2rdf.brought.findings import PARTIAL_CHECKS
from pith2rdf.documents.identifiers import parse_arxiv_id
from pith2rdf.facts.citations import BASES, word_for
from pith2rdf.facts.standing import STANDINGS
from pith2rdf.mapping.description import RESOLUTION_STATES
from pith2rdf.mapping.iris import is_iri
from pith2rdf.stores.store import Store
from pith2rdf.web.citations import standing_of_reference
from pith2rdf.web.facts import Row, iri_of
from pith2rdf.web.labels import Label, labels_of, works_among
from pith2rdf.writers.tables import Cell, Table

# The questions print papers in these columns as bare arXiv ids.
_WORK_COLUMNS = ("paper", "work", "other", "via", "path")
_TITLE_COLUMNS = ("title", "other_title")
_BASES = {word_for(basis) for basis in BASES} | {"doi"}
_REASONS = {"unavailable", "no_identifier", *PARTIAL_CHECKS}
_STANDINGS = {word: name for name, word in STANDINGS.items()}
# The least room, in rem, in which a cell can be read, and what a table has.
_WIDTHS = {
    "number": 4,
    "works": 10,
    "notice": 9,
    "text": 7,
    "reason": 7,
    "basis": 7,
    "status": 7,
    "standing": 7,
    "none": 3,
}
_ROOM = 66


class ShownCell(NamedTuple):
    kind: str
    """One of those in _WIDTHS."""
    value: Any
    evidence: str | None = None
    """The IRI whose page tells more."""


class Grid(NamedTuple):
    columns: list[str]
    rows: list[list[ShownCell]]

    @property
    def fits(self) -> bool:
        """Whether the columns can stand side by side on a wide screen."""
        columns = zip(*self.rows, strict=True)
        return sum(max(_WIDTHS[cell.kind] for cell in cells) for cells in columns) <= _ROOM

    def values(self, kind: str) -> list[Any]:
        return [cell.value for row in self.rows for cell in row if cell.kind == kind]


def grid_of(store: Store, table: Table, arguments: Mapping[str, str], fold_titles: bool) -> Grid:
    """`arguments` are a question's. With `fold_titles`, a column that only repeats the labels is left out."""
    named = [{column: _works_in(store, column, cell) for column, cell in row.items()} for row in table]
    iris = (iri for row in named for some in row.values() for iri in some)
    labels = labels_of(store, works_among(store, iris))
    rows, needed = [], set()
    for row, names in zip(table, named, strict=True):
        works = {
            column: [labels[work] for work in some]
            for column, some in names.items()
            if some and all(work in labels for work in some)
        }
        rows.append(dict(_cells(store, row, works, arguments)))
        titles = {label.title for some in works.values() for label in some}
        needed |= {column for column, cell in row.items() if cell is not None and cell not in titles}
    folded = set(_TITLE_COLUMNS) - needed if fold_titles else set()
    columns = [column for column in table.columns if column not in folded]
    return Grid(columns, [[row[column] for column in columns] for row in rows])


def _works_in(store: Store, column: str, cell: Cell) -> list[str]:
    """The IRIs of what may be works."""
    if not isinstance(cell, str):
        return []
    names = cell.split(" > ") if column == "path" else [cell]
    is_bare = column in _WORK_COLUMNS
    iris = [iri_of(store, name) if is_bare and parse_arxiv_id(name) else name for name in names]
    return iris if all(iri.startswith(store.iris.base) and is_iri(iri) for iri in iris) else []


def _cells(
    store: Store, row: Row, works: Mapping[str, list[Label]], arguments: Mapping[str, str]
) -> Iterator[tuple[str, ShownCell]]:
    labels = (label for some in works.values() for label in some)
    notices = {notice.text: (notice, label.iri) for label in labels for notice in label.notices}
    for column, cell in row.items():
        if column in works:
            shown = ShownCell("works", works[column])
        elif not isinstance(cell, str) or not cell:
            shown = ShownCell("none" if cell in (None, "") else "number", cell)
        elif cell in notices:
            shown = ShownCell("notice", *notices[cell])
        elif column == "basis" and cell in _BASES:
            shown = ShownCell("basis", cell, _evidence(store, row, works, arguments))
        elif column == "reason" and cell in _REASONS and "work" in works:
            shown = ShownCell("reason", (cell, works["work"][0]))
        elif column == "status" and cell in RESOLUTION_STATES:
            shown = ShownCell("status", cell)
        elif column == "standing" and cell in _STANDINGS:
            shown = ShownCell("standing", standing_of_reference(_STANDINGS[cell], row.get("status")))
        else:
            shown = ShownCell("text", cell)
        yield column, shown


def _evidence(
    store: Store, row: Row, works: Mapping[str, list[Label]], arguments: Mapping[str, str]
) -> str | None:
    """The link of the row's own reference, or else the page of its work, which has the notices and links."""
    if row["basis"] == "stated":
        return None
    paper = works["paper"][0].iri if "paper" in works else arguments.get("PAPER")
    index = row.get("own_index", row.get("reference_index"))
    if paper and isinstance(index, int):
        query = f"""SELECT ?link ?word WHERE {{
            ?seen cito:hasCitingEntity <{paper}> ; p2r:referenceIndex {index:d} ; p2r:refersTo ?any .
            ?seen cito:hasCitedEntity ?named . ?link p2r:linkedWork ?named ; p2r:basis/skos:notation ?word
          }}"""
        if links := [link for link, word in store.rows(query) if word == row["basis"]]:
            return str(min(links))
    if "ASKED" in arguments:
        return store.iris.link(arguments["ASKED"])
    return works["work"][0].iri if "work" in works else None
