"""The migration from format 1, in which the links graph held what users brought.

An older store, server, dump or file needs no more: the documents' graphs stay, and linking does the rest.
"""

from collections.abc import Iterable
from typing import Any

import msgspec

from pith2rdf.brought.csl import entry_in
from pith2rdf.brought.graph import brought_in, by_subject, contribution_of, files_in
from pith2rdf.brought.state import Brought
from pith2rdf.mapping.inverse import Statement
from pith2rdf.outside.entries import CatalogEntry


def brought_in_any_format(statements: Iterable[Statement]) -> Brought:
    """The owner gets the decisions and files of format 1, but for what the brought graph has already.

    Both formats are there after a migration that did not end, or where files of two releases are merged.
    """
    subjects = by_subject(statements)
    brought = brought_in(subjects, _entry)
    known = {iri for values in subjects.values() for iri in values["p2r:broughtFile"]}
    files = files_in(subjects, {iri for iri in subjects if subjects[iri]["p2r:fileName"]} - known, _entry)
    texts = [text for values in subjects.values() for text in values["p2r:decisions"]]
    old = contribution_of(texts, files.values()).without(brought.decisions)
    return brought._replace(own=Brought(brought.own, frozenset([old])).as_one())


def _entry(fields: dict[str, Any]) -> CatalogEntry:
    if "custom" in fields:
        return entry_in(fields)
    # A dropped entry had this title too. Without it, the title would look unique and join references that
    # fit both, so the entry keeps only the identifiers by which it matched.
    if fields.pop("has_namesake", False):
        del fields["title"]
    return msgspec.convert(fields, CatalogEntry)
