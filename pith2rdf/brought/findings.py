"""The entries of a catalogue or a list that bear on some work, kept so that linking again needs no file."""

import datetime
from collections.abc import Sequence
from typing import NamedTuple

import msgspec
from msgspec import Struct

from pith2rdf.brought.csl import csl_of
from pith2rdf.mapping.iris import Iris
from pith2rdf.outside.catalogs import Catalog
from pith2rdf.outside.entries import CatalogEntry
from pith2rdf.outside.files import Credit
from pith2rdf.outside.notices import NoticeList, NoticeRow

KIND = "outside"
"""What follows the base in the IRIs of the files and their entries."""


class CatalogFindings(Struct, frozen=True):
    file: Credit
    entries: frozenset[CatalogEntry]
    covers: frozenset[str] = frozenset()
    """The digests of the documents, and the identifiers in decisions, that the file was searched for."""


class ListFindings(Struct, frozen=True):
    file: Credit
    as_of: datetime.date | None
    entries: frozenset[NoticeRow]
    looked_up: frozenset[str]
    """The DOIs, arXiv ids and cited titles that the list was searched for, each behind its prefix."""


class Outside(NamedTuple):
    """Each is a file to read, or what was found in one before."""

    catalogs: Sequence[Catalog | CatalogFindings] = ()
    lists: Sequence[NoticeList | ListFindings] = ()


class Findings(NamedTuple):
    catalogs: list[CatalogFindings]
    lists: list[ListFindings]


def file_iri(iris: Iris, file: Credit) -> str:
    return iris.by_content(KIND, file.name, file.sha256)


def entry_iri(iris: Iris, file: Credit, entry: CatalogEntry | NoticeRow) -> str:
    return iris.by_content(KIND, file.name, file.sha256, text_of(entry))


def text_of(entry: CatalogEntry | NoticeRow) -> str:
    """As it is stored: CSL-JSON for a catalogue's entry, and its own fields for a row of a list."""
    return msgspec.json.encode(csl_of(entry) if isinstance(entry, CatalogEntry) else entry).decode()
