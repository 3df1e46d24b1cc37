"""Catalogues' entries, and the works that only a person's decisions name, as mentions beside the corpus's."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from pith2rdf.brought.decisions import Decision, spell_identifier
from pith2rdf.documents.identifiers import clean_arxiv_id, clean_doi
from pith2rdf.mapping.iris import Iris
from pith2rdf.outside.entries import CatalogEntry
from pith2rdf.titles.words import LONGEST_TITLE

if TYPE_CHECKING:
    from pith2rdf.linking.workspace import Row, Workspace

NAMED = -1
"""A mention's `entry` is NULL for a document's, the number of a catalogue's entry, or this for an identifier
that is only named: by a decision, or as the DOI beside an entry's arXiv id."""

_COLUMNS = {
    "iri": "VARCHAR",
    "identifier": "VARCHAR",
    "text": "VARCHAR",
    "year": "INTEGER",
    "trusted": "BOOLEAN",
    "doi": "VARCHAR",
    "entry": "INTEGER",
}
_ADD = f"""
ALTER TABLE spooled ADD COLUMN entry INTEGER;
INSERT INTO spooled BY NAME FROM listed ANTI JOIN (
    SELECT identifier FROM spooled UNION ALL SELECT 'doi:' || doi FROM spooled WHERE trusted
    UNION ALL SELECT identifier FROM meanings
) USING (identifier) WHERE entry = {NAMED};
INSERT INTO spooled BY NAME FROM listed WHERE entry != {NAMED};
DROP TABLE listed;
"""


def spool_listed(
    space: "Workspace", iris: Iris, entries: Sequence[CatalogEntry], decisions: Sequence[Decision]
) -> None:
    space.fill("listed", _mentions(iris, entries, decisions), **_COLUMNS)
    space.run(_ADD)


def _mentions(iris: Iris, entries: Sequence[CatalogEntry], decisions: Sequence[Decision]) -> Iterator["Row"]:
    def named(identifier: str) -> tuple[str, str]:
        scheme, _, value = identifier.partition(":")
        return (iris.doi if scheme == "doi" else iris.paper)(value), identifier

    for number, entry in enumerate(entries):
        work = named(
            spell_identifier(*(("arxiv", entry.arxiv_id) if entry.arxiv_id else ("doi", entry.doi or "")))
        )
        title = entry.title and entry.title[:LONGEST_TITLE]
        if entry.has_namesake:
            # An untrusted title can label a work, and joins nothing.
            yield *work, title, None, False, None, number
        yield *work, None if entry.has_namesake else title, entry.year, True, entry.doi, number
    decided = {key.identifier for each in decisions for key in (each.work, each.other)}
    # As a work of its own, a DOI has a link, so the papers that cite the preprint do not seem to state it.
    beside = {spell_identifier("doi", entry.doi) for entry in entries if entry.doi and entry.arxiv_id}
    for identifier in decided | beside:
        if identifier and _is_clean(identifier):
            yield *named(identifier), None, None, True, None, NAMED


def _is_clean(identifier: str) -> bool:
    """A placeholder, or an identifier with debris, can only be meant as a document spells it."""
    scheme, _, value = identifier.partition(":")
    return (clean_doi if scheme == "doi" else clean_arxiv_id)(value) == value
