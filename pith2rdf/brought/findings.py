"""What matched in each outside file. The links graph keeps it, so that linking again needs no file."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import msgspec
from msgspec import Struct

from pith2rdf.batches import batched
from pith2rdf.errors import InputError, Problem
from pith2rdf.mapping.iris import Iris
from pith2rdf.mapping.vocabulary import Node
from pith2rdf.outside.catalogs import Catalog
from pith2rdf.outside.entries import CatalogEntry
from pith2rdf.outside.files import Credit
from pith2rdf.outside.notices import NoticeList, NoticeRow

KIND = "outside"
"""What follows the base in the IRIs of the files and their entries."""
FINDING_PROPERTIES = ("fileName", "fileDigest", "newestNotice", "lookedUp", "listedIn", "entryText")
"""With the types, all that `findings_in` reads."""
PARTIAL_CHECKS = ("title_only", "preprint", "shared_doi", "doubtful_doi")
"""The reasons for which a work that was looked up in a list stays unchecked."""
_TERMS_IN_A_NODE = 20


class CatalogFindings(Struct, frozen=True):
    file: Credit
    entries: frozenset[CatalogEntry]


class ListFindings(Struct, frozen=True):
    file: Credit
    as_of: datetime.date | None
    entries: frozenset[NoticeRow]
    looked_up: frozenset[str]
    """The DOIs, arXiv ids and titles' keys that the list was searched for, each behind its prefix."""


class Listed(NamedTuple):
    file: Credit
    entry: CatalogEntry

    def __str__(self) -> str:
        return f"{self.file.name}:{self.entry.line} {self.entry.key or ''}".rstrip()


class Outside(NamedTuple):
    """Each is a file to read, or what matched in one before."""

    catalogs: Sequence[Catalog | CatalogFindings] = ()
    lists: Sequence[NoticeList | ListFindings] = ()


class Findings(NamedTuple):
    catalogs: list[CatalogFindings]
    lists: list[ListFindings]

    def nodes(self, iris: Iris) -> Iterator[Node]:
        for catalog in self.catalogs:
            yield _file_node(iris, catalog.file, "Catalog")
            yield from _entry_nodes(iris, catalog.file, catalog.entries)
        for found in self.lists:
            as_of = found.as_of and found.as_of.isoformat()
            yield _file_node(iris, found.file, "NoticeList") | {"newestNotice": as_of}
            yield from _entry_nodes(iris, found.file, found.entries)
            for terms in batched(sorted(found.looked_up), _TERMS_IN_A_NODE):
                yield {"id": file_iri(iris, found.file), "lookedUp": terms}


def file_iri(iris: Iris, file: Credit) -> str:
    return iris.by_content(KIND, file.name, file.sha256)


def entry_iri(iris: Iris, file: Credit, entry: CatalogEntry | NoticeRow) -> str:
    return iris.by_content(KIND, file.name, file.sha256, _text_of(entry))


def _text_of(entry: CatalogEntry | NoticeRow) -> str:
    return msgspec.json.encode(entry).decode()


def _file_node(iris: Iris, file: Credit, kind: str) -> Node:
    return {"id": file_iri(iris, file), "type": (kind,), "fileName": file.name, "fileDigest": file.sha256}


def _entry_nodes(iris: Iris, file: Credit, entries: Iterable[CatalogEntry | NoticeRow]) -> Iterator[Node]:
    listed_in = file_iri(iris, file)
    for entry in sorted(entries, key=lambda entry: (entry.line, _text_of(entry))):
        yield {
            "id": entry_iri(iris, file, entry),
            "type": ("ListedEntry",),
            "listedIn": listed_in,
            "entryKey": entry.key,
            "entryLine": entry.line,
            "entryText": _text_of(entry),
        }


def findings_in(nodes: Iterable[Node]) -> Findings:
    """The inverse of `Findings.nodes`, for the nodes of several graphs too. Other nodes are passed over."""
    files: dict[str, Node] = {}
    texts: defaultdict[str, list[str]] = defaultdict(list)
    terms: defaultdict[str, set[str]] = defaultdict(set)
    for node in nodes:
        if "fileName" in node:
            files[node["id"]] = node
            terms[node["id"]].update(node.get("lookedUp", ()))
        elif "listedIn" in node:
            texts[node["listedIn"]].append(node.get("entryText", ""))
    found = Findings([], [])
    try:
        for iri, node in sorted(files.items(), key=lambda item: (item[1]["fileName"], item[0])):
            file, entries = Credit(node["fileName"], node["fileDigest"]), f"[{','.join(texts[iri])}]"
            if "Catalog" in node["type"]:
                catalog_entries = msgspec.json.decode(entries, type=frozenset[CatalogEntry])
                found.catalogs.append(CatalogFindings(file, catalog_entries))
            else:
                day = node.get("newestNotice")
                rows = msgspec.json.decode(entries, type=frozenset[NoticeRow])
                as_of = datetime.date.fromisoformat(day[:10]) if day else None
                found.lists.append(ListFindings(file, as_of, rows, frozenset(terms[iri])))
    except (KeyError, ValueError) as error:
        problem = Problem(f"the stored findings of {node['fileName']}", f"cannot be read: {error}")
        advice = "Give both --catalog and --notices again, or clear them; give `load` --force too."
        raise InputError([problem], advice) from error
    return found
