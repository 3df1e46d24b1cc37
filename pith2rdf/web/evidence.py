"""A link's page: why two works are taken for one, and how to say that they are not."""

import io
import re
from difflib import SequenceMatcher
from itertools import permutations
from typing import NamedTuple

from pith2rdf.brought.decisions import spell_identifier
from pith2rdf.brought.overrides import SHEET_COLUMNS
from pith2rdf.documents.digests import digest_of
from pith2rdf.documents.identifiers import clean_arxiv_id, clean_doi
from pith2rdf.mapping.vocabulary import Node
from pith2rdf.stores.local import LocalStore
from pith2rdf.titles.words import folded_words
from pith2rdf.web.model.decisions import Decisions
from pith2rdf.web.model.labels import Label, Labels
from pith2rdf.web.model.nodes import following
from pith2rdf.web.replies import Reply, download, page
from pith2rdf.web.site import Site
from pith2rdf.web.stored import labels_in
from pith2rdf.writers.tables import Cell, write_rows

_MOST_COMPARED_WORDS = 200


class LinkEnd(NamedTuple):
    label: Label
    title: str | None
    """The one that was compared."""
    is_own_title: bool
    mentions: list[Node]
    """The observations that name it."""

    @property
    def source(self) -> Node | None:
        """The first of them with that title."""
        return next((seen for seen in self.mentions if seen.get("citedTitle") == self.title), None)


def link_page(store: LocalStore, site: Site, iri: str) -> Reply:
    labels = labels_in(store)
    nodes = labels.nodes
    link = nodes.node(iri)
    linked = _end(labels, link["linkedWork"], link.get("linkedTitle"))
    matched = _end(labels, link["matchedWork"], link.get("matchedTitle"))
    own, theirs = _identifiers(linked), _identifiers(matched)
    places = [set(map(_place, end.mentions)) for end in (linked, matched)]
    is_last = matched.label.iri == matched.label.representative
    return page(
        "link.html",
        site,
        link_node=link,
        label_of=labels.of,
        ends=[(one, _marked(one.title, other.title)) for one, other in permutations((linked, matched))],
        decisions=Decisions(labels).about(linked.label),
        onward=None if is_last else nodes.node(store.iris.link(matched.label.iri)),
        shared={name: (own[name], theirs[name]) for name in sorted(own.keys() & theirs.keys())},
        seen_twice=min(places[0] & places[1], default=None),
        entries=[(nodes.node(entry["listedIn"]), entry) for entry in following(nodes, link, "listedEntry")],
        sheet=_sheet(labels, link).decode(),
        sheet_name=_sheet_name(link),
    )


def correction(store: LocalStore, iri: str) -> Reply:
    """The sheet that undoes a link, as a download."""
    labels = labels_in(store)
    link = labels.nodes.node(iri)
    return download(_sheet(labels, link), _sheet_name(link), "text/csv")


def _place(seen: Node) -> tuple[str, int]:
    return seen["citing"], seen["referenceIndex"]


def _end(labels: Labels, work: str, title: str | None) -> LinkEnd:
    mentions = sorted(
        labels.nodes.having("cited", work), key=lambda seen: (_place(seen), seen.get("citedTitle", ""))
    )
    return LinkEnd(labels.of(work), title, title in labels.nodes.node(work).get("title", ()), mentions)


def _identifiers(end: LinkEnd) -> dict[str, Node | None]:
    """Those of a work, each with the first observation that gives it, if one does."""
    found: dict[str, Node | None] = {}
    for seen in end.mentions:
        work_id = seen.get("workId") and f"Pith's work id {seen['workId']}"
        for name in filter(
            None, (work_id, _cleaned(seen.get("citedDoi")), _cleaned(seen.get("citedArxivId")))
        ):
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


def _sheet_name(link: Node) -> str:
    """Each link's differs, so that a browser saves it under the name that the page's command has."""
    return f"correction-{digest_of(link['id'])[:8]}.csv"


def _sheet(labels: Labels, link: Node) -> bytes:
    """A sheet of overrides with the row that undoes the link.

    The row names the representative: kept only from the work that it matched, a work could stay in the group.
    """
    linked = _end(labels, link["linkedWork"], link.get("linkedTitle"))
    cells: dict[str, Cell] = {"decision": "different", "basis": link["basis"]}
    for side, end in (("", linked), ("other_", _end(labels, link["representative"], None))):
        if end.label.identifier or not end.mentions:
            key: dict[str, Cell] = {"work": end.label.identifier, "title": end.label.title}
        else:
            seen = end.source or end.mentions[0]
            paper = labels.of(seen["citing"]).identifier
            key = {"paper": paper, "reference_index": seen["referenceIndex"], "title": seen.get("citedTitle")}
        cells |= {side + column: cell for column, cell in key.items()}
    row = [_on_one_line(cells.get(column)) for column in SHEET_COLUMNS]
    write_rows(SHEET_COLUMNS, [row], sheet := io.BytesIO(), "csv")
    return sheet.getvalue()


def _on_one_line(cell: Cell) -> Cell:
    return re.sub(r"[\s\x00-\x1f]", " ", cell) if isinstance(cell, str) else cell
