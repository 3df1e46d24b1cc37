"""Rows made fit to read: works by their labels, notices in words, and each guess with its evidence."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from pith2rdf.documents.identifiers import parse_arxiv_id
from pith2rdf.facts.vocabulary import BASES, PARTIAL_CHECKS, REFERENCE_STANDINGS, word_for
from pith2rdf.mapping.description import RESOLUTION_STATES
from pith2rdf.mapping.iris import is_iri
from pith2rdf.stores.local import LocalStore
from pith2rdf.web.model.labels import Badges, Label, Labels, badges_among
from pith2rdf.web.stored import Row, iri_of, labels_in
from pith2rdf.writers.tables import Cell, Table

# The questions print papers in these columns as bare arXiv ids.
_WORK_COLUMNS = ("paper", "work", "other", "via", "path")
_TITLE_COLUMNS = ("title", "other_title")
_BASES = {word_for(basis) for basis in BASES} | {"doi"}
_REASONS = {"unavailable", "no_identifier", *PARTIAL_CHECKS}
_STANDINGS = {word: name for name, word in REFERENCE_STANDINGS.items()}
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

    @property
    def badges(self) -> Badges:
        def values(kind: str) -> list[Any]:
            return [cell.value for row in self.rows for cell in row if cell.kind == kind]

        labels = [label for some in values("works") for label in some]
        return badges_among(values("basis"), values("status"), values("standing"), labels)


def grid_of(store: LocalStore, table: Table, arguments: Mapping[str, str], fold_titles: bool) -> Grid:
    """`arguments` are a question's. With `fold_titles`, a column that only repeats the labels is left out."""
    labels, rows, needed = labels_in(store), [], set()
    for row in table:
        works = {column: some for column, cell in row.items() if (some := _works_in(labels, column, cell))}
        rows.append(dict(_cells(store, row, works, arguments)))
        titles = {label.title for some in works.values() for label in some}
        needed |= {column for column, cell in row.items() if cell is not None and cell not in titles}
    folded = set(_TITLE_COLUMNS) - needed if fold_titles else set()
    columns = [column for column in table.columns if column not in folded]
    return Grid(columns, [[row[column] for column in columns] for row in rows])


def _works_in(labels: Labels, column: str, cell: Cell) -> list[Label]:
    """The works that a cell names, if it names nothing else."""
    if not isinstance(cell, str):
        return []
    names, is_bare = cell.split(" > ") if column == "path" else [cell], column in _WORK_COLUMNS
    iris = (iri_of(labels, name) if is_bare and parse_arxiv_id(name) else name for name in names)
    works = [labels.if_work(iri) for iri in iris if iri.startswith(labels.nodes.iris.base) and is_iri(iri)]
    return list(filter(None, works)) if len(works) == len(names) and all(works) else []


def _cells(
    store: LocalStore, row: Row, works: Mapping[str, list[Label]], arguments: Mapping[str, str]
) -> Iterator[tuple[str, ShownCell]]:
    named = (label for some in works.values() for label in some)
    notices = {notice.text: (notice, label.iri) for label in named for notice in label.notices}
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
            shown = ShownCell("reason", (cell, bool(works["work"][0].identifier)))
        elif column == "status" and cell in RESOLUTION_STATES:
            shown = ShownCell("status", cell)
        elif column == "standing" and cell in _STANDINGS:
            shown = ShownCell("standing", _STANDINGS[cell])
        else:
            shown = ShownCell("text", cell)
        yield column, shown


def _evidence(
    store: LocalStore, row: Row, works: Mapping[str, list[Label]], arguments: Mapping[str, str]
) -> str | None:
    """The link of the row's own reference, or else the page of its work, which has the notices and links."""
    if row["basis"] == "stated":
        return None
    paper = works["paper"][0].iri if "paper" in works else arguments.get("PAPER")
    index = row.get("own_index", row.get("reference_index"))
    if paper and isinstance(index, int):
        query = f"""SELECT ?named ?word WHERE {{
            ?seen cito:hasCitingEntity <{paper}> ; p2r:referenceIndex {index:d} ;
            cito:hasCitedEntity ?named ; p2r:citationBasis/skos:notation ?word }}"""
        if linked := [named for named, word in store.rows(query) if word == row["basis"]]:
            return store.iris.link(min(linked))
    if "ASKED" in arguments:
        return store.iris.link(arguments["ASKED"])
    return works["work"][0].iri if "work" in works else None
