"""Catalogues' entries, and the works that only a person's decisions name, as mentions beside the corpus's."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from pith2rdf.documents.identifiers import clean_arxiv_id, clean_doi
from pith2rdf.linking.decisions import Decision, spell_identifier
from pith2rdf.linking.words import LONGEST_TITLE
from pith2rdf.mapping.iris import Iris
from pith2rdf.outside.entries import CatalogEntry

if TYPE_CHECKING:
    from pith2rdf.linking.workspace import Row, Workspace

DECIDED = -1
"""A mention's `entry` is the number of a catalogue's entry, or this. That of a document's is NULL."""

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
INSERT INTO spooled BY NAME FROM listed WHERE entry != {DECIDED};
INSERT INTO spooled BY NAME FROM listed ANTI JOIN (
    SELECT identifier FROM spooled UNION ALL SELECT 'doi:' || doi FROM spooled WHERE trusted
    UNION ALL SELECT identifier FROM meanings
) USING (identifier) WHERE entry = {DECIDED};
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
    for identifier in {key.identifier for each in decisions for key in (each.work, each.other)}:
        if identifier and _is_clean(identifier):
            yield *named(identifier), None, None, True, None, DECIDED


def _is_clean(identifier: str) -> bool:
    """A placeholder, or an identifier with debris, can only be meant as a document spells it."""
    scheme, _, value = identifier.partition(":")
    return (clean_doi if scheme == "doi" else clean_arxiv_id)(value) == value
