"""A link's page: why two works are taken for one, and how to say that they are not."""

import csv
import io
import re
from difflib import SequenceMatcher
from itertools import permutations
from typing import NamedTuple

from pith2rdf.brought.decisions import spell_identifier
from pith2rdf.brought.overrides import SHEET_COLUMNS
from pith2rdf.documents.identifiers import clean_arxiv_id, clean_doi
from pith2rdf.facts.citations import word_for
from pith2rdf.mapping.vocabulary import Node
from pith2rdf.questions.works import name_of
from pith2rdf.stores.store import Store
from pith2rdf.titles.words import folded_words
from pith2rdf.web.facts import Row, node_of, rows_for
from pith2rdf.web.labels import Label, label_of, labels_of
from pith2rdf.web.rendering import page
from pith2rdf.web.replies import Reply
from pith2rdf.web.site import Site
from pith2rdf.writers.tables import Cell, write_rows

_MOST_COMPARED_WORDS = 200


class LinkEnd(NamedTuple):
    label: Label
    title: str | None
    """The one that was compared."""
    is_own_title: bool
    mentions: list[Row]
    """The observations that name it."""

    @property
    def source(self) -> Row | None:
        """The first of them with that title."""
        return next((seen for seen in self.mentions if seen["title"] == self.title), None)


def link_page(store: Store, site: Site, iri: str) -> Reply:
    link = node_of(store, iri)
    linked = _end(store, link["linkedWork"], link.get("linkedTitle"))
    matched = _end(store, link["matchedWork"], link.get("matchedTitle"))
    chosen = _end(store, link["representative"], None)
    entries = [node_of(store, entry) for entry in link.get("listedEntry", ())]
    basis = word_for(link["basis"])
    own, theirs = _identifiers(linked), _identifiers(matched)
    places = [{(seen["paper"], seen["index"]) for seen in end.mentions} for end in (linked, matched)]
    return page(
        "link.html",
        site,
        link_node=link,
        basis=basis,
        ends=[(one, _marked(one.title, other.title)) for one, other in permutations((linked, matched))],
        representative=chosen.label,
        papers=labels_of(store, (end.source["paper"] for end in (linked, matched) if end.source)),
        onward=_onward(store, matched.label),
        shared={name: (own[name], theirs[name]) for name in sorted(own.keys() & theirs.keys())},
        seen_twice=min(places[0] & places[1], default=None),
        entries=[(node_of(store, entry["listedIn"])["fileName"], entry) for entry in entries],
        sheet=_sheet(store, link, linked, chosen),
    )


def _onward(store: Store, work: Label) -> Node | None:
    """The next link on the way to the representative."""
    return node_of(store, store.iris.link(work.iri)) if work.iri != work.representative else None


def _end(store: Store, work: str, title: str | None) -> LinkEnd:
    query = f"""SELECT DISTINCT ?paper ?index ?title ?year ?doi ?arxiv_id ?work_id WHERE {{
        ?seen cito:hasCitedEntity <{work}> ; cito:hasCitingEntity ?paper ; p2r:referenceIndex ?index
        OPTIONAL {{ ?seen p2r:citedTitle ?title }} OPTIONAL {{ ?seen p2r:citedYear ?year }}
        OPTIONAL {{ ?seen p2r:citedDoi ?doi }} OPTIONAL {{ ?seen p2r:citedArxivId ?arxiv_id }}
        OPTIONAL {{ ?seen p2r:workId ?work_id }}
      }} ORDER BY ?paper ?index ?title"""
    is_own = (title,) in store.select(f"SELECT ?title {{ <{work}> dcterms:title ?title }}")
    return LinkEnd(label_of(store, work), title, is_own, rows_for(store, query))


def _identifiers(end: LinkEnd) -> dict[str, Row | None]:
    """Those of a work, each with the first observation that gives it, if one does."""
    found: dict[str, Row | None] = {}
    for seen in end.mentions:
        work_id = seen["work_id"] and f"Pith's work id {seen['work_id']}"
        for name in filter(None, (work_id, _cleaned(seen["doi"]), _cleaned(seen["arxiv_id"]))):
            found.setdefault(name, seen)
    if name := _cleaned(end.label.identifier):
        found.setdefault(name, None)
    return found


def _cleaned(identifier: str | None) -> str | None:
    if arxiv_id := clean_arxiv_id(identifier or ""):
        return spell_identifier("arxiv", arxiv_id)
    doi = clean_doi(identifier or "")
    return doi and spell_identifier("doi", doi)


def _marked(title: str | None, other: str | None) -> list[tuple[str, bool]]:
    """The title's words, each with whether it differs from the other title by more than its typing.

    >>> _marked("Fast kernals, again", "FAST kernels again")
    [('Fast', False), ('kernals,', True), ('again', False)]
    """
    words, others = ((text or "").split() for text in (title, other))
    own, theirs = (["".join(folded_words(word)) for word in some] for some in (words, others))
    differing: set[int] = set()
    if others and len(words) + len(others) <= _MOST_COMPARED_WORDS:
        for _, start, end, their_start, their_end in SequenceMatcher(None, own, theirs).get_opcodes():
            if "".join(own[start:end]) != "".join(theirs[their_start:their_end]):
                differing.update(range(start, end))
    return [(word, place in differing) for place, word in enumerate(words)]


def _sheet(store: Store, link: Node, linked: LinkEnd, chosen: LinkEnd) -> dict[str, list[str]]:
    """The review sheet's header and the row that undoes the link, by their separator.

    The row names the representative: kept only from the work that it matched, a work could stay in the group.
    """
    cells: dict[str, Cell] = {"decision": "different", "basis": link["basis"]}
    for side, end in (("", linked), ("other_", chosen)):
        if end.label.identifier or not end.mentions:
            key: dict[str, Cell] = {"work": end.label.identifier, "title": end.label.title}
        else:
            seen = end.source or end.mentions[0]
            paper = spell_identifier("arxiv", name_of(seen["paper"], store.iris))
            key = {"paper": paper, "reference_index": seen["index"], "title": seen["title"]}
        cells |= {side + column: cell for column, cell in key.items()}
    row = [_on_one_line(cells.get(column)) for column in SHEET_COLUMNS]
    write_rows(SHEET_COLUMNS, [row], commas := io.BytesIO(), "csv")
    lines = commas.getvalue().decode().splitlines()
    csv.writer(tabs := io.StringIO(), "excel-tab").writerows(csv.reader(lines))
    return {",": lines, "\t": tabs.getvalue().splitlines()}


def _on_one_line(cell: Cell) -> Cell:
    return re.sub(r"[\s\x00-\x1f]", " ", cell) if isinstance(cell, str) else cell
