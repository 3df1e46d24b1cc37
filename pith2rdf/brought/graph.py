"""The brought graph: the one writer and the one reader, for stores, servers, dumps and files."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date, datetime
from hashlib import sha256
from typing import Any

import msgspec

from pith2rdf.batches import batched
from pith2rdf.brought.decisions import decisions_from_json, decisions_to_json
from pith2rdf.brought.findings import CatalogFindings, ListFindings, entry_iri, file_iri, text_of
from pith2rdf.brought.state import Brought, Contribution, Origin
from pith2rdf.errors import InputError, Problem
from pith2rdf.mapping.description import timestamp
from pith2rdf.mapping.inverse import Statement
from pith2rdf.mapping.iris import Iris
from pith2rdf.mapping.vocabulary import Node, compact, count_triples
from pith2rdf.outside.entries import CatalogEntry
from pith2rdf.outside.files import Credit
from pith2rdf.outside.notices import NoticeRow

Values = Mapping[str, list[Any]]
"""A subject's values, by the CURIE of their property."""

_TERMS_IN_A_NODE = 20


def brought_nodes(brought: Brought, iris: Iris) -> list[Node]:
    """The first node has the digest and the number of triples, by which a reader knows a whole copy."""
    nodes = list(_nodes(brought, iris))
    digest = sha256(msgspec.json.encode(nodes)).hexdigest()
    return [{"id": iris.brought, "broughtDigest": digest, "count": count_triples(nodes) + 2}, *nodes]


def _nodes(brought: Brought, iris: Iris) -> Iterator[Node]:
    named = {
        iris.by_content("brought", *sorted(one.origin.graphs)): one for one in brought.dumps if one.origin
    }
    for iri, one in sorted({f"{iris.brought}/own": brought.own, **named}.items()):
        files = sorted(file_iri(iris, found.file) for found in one.catalogs)
        files += sorted(file_iri(iris, found.file) for found in one.lists)
        overrides = decisions_to_json(one.decisions) if one.decisions else None
        if one:
            yield {"id": iri, "overrides": overrides, "broughtFile": files or None}
        if one.origin:
            yield {"id": iri, "broughtBy": iris.series, "issued": [timestamp(one.origin.newest)]}
            yield from _sets(iri, "covers", one.origin.graphs)
    catalogs, lists = brought.findings
    for catalog in catalogs:
        yield from _file_nodes(iris, catalog, {"type": ("Catalog",)})
        yield from _sets(file_iri(iris, catalog.file), "covers", catalog.covers)
    for found in lists:
        as_of = found.as_of and found.as_of.isoformat()
        yield from _file_nodes(iris, found, {"type": ("NoticeList",), "newestNotice": as_of})
        yield from _sets(file_iri(iris, found.file), "lookedUp", found.looked_up)


def _sets(subject: str, name: str, values: Iterable[str]) -> Iterator[Node]:
    return ({"id": subject, name: some} for some in batched(sorted(values), _TERMS_IN_A_NODE))


def _file_nodes(iris: Iris, found: CatalogFindings | ListFindings, kind: Node) -> Iterator[Node]:
    file, iri = found.file, file_iri(iris, found.file)
    yield {"id": iri, **kind, "fileName": file.name, "fileDigest": file.sha256}
    entries: Iterable[CatalogEntry | NoticeRow] = found.entries
    for entry in sorted(entries, key=lambda entry: (entry.line, text_of(entry))):
        yield {
            "id": entry_iri(iris, file, entry),
            "type": ("ListedEntry",),
            "listedIn": iri,
            "entryKey": entry.key,
            "entryLine": entry.line,
            "entryText": text_of(entry),
        }


def by_subject(statements: Iterable[Statement]) -> dict[str, Values]:
    """Unlike nodes, these keep every value: merged files may say different things of one subject."""
    subjects: defaultdict[str, defaultdict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for subject, predicate, value in statements:
        subjects[subject][compact(predicate)].append(value)
    return dict(subjects)


def brought_in(subjects: Mapping[str, Values], read_entry: Callable[[Any], CatalogEntry]) -> Brought:
    """The inverse of `brought_nodes`. Other subjects are passed over."""
    named = {iri for values in subjects.values() for iri in values["p2r:broughtFile"]}
    files = files_in(subjects, named, read_entry)
    own, dumps = Contribution(), {}
    for values in subjects.values():
        if values["p2r:overrides"] or values["p2r:broughtFile"]:
            one = contribution_of(values["p2r:overrides"], map(files.get, values["p2r:broughtFile"]))
            if times := values["dcterms:issued"]:
                origin = Origin(frozenset(values["p2r:covers"]), max(map(datetime.fromisoformat, times)))
                dumps[origin] = msgspec.structs.replace(one, origin=origin)
            else:
                own = Brought(own, frozenset([one])).as_one()
    # A bulk loader that is given a dump's next release leaves the earlier one's statements beside it.
    return Brought(own, frozenset(one for origin, one in dumps.items() if not origin.precedes(dumps)))


def contribution_of(decisions: Iterable[str], files: Iterable[object]) -> Contribution:
    found = list(files)
    return Contribution(
        frozenset(one for text in decisions for one in decisions_from_json(text)),
        frozenset(one for one in found if isinstance(one, CatalogFindings)),
        frozenset(one for one in found if isinstance(one, ListFindings)),
    )


def files_in(
    subjects: Mapping[str, Values], wanted: Iterable[str], read_entry: Callable[[Any], CatalogEntry]
) -> dict[str, CatalogFindings | ListFindings]:
    texts: defaultdict[str, list[str]] = defaultdict(list)
    for values in subjects.values():
        for iri in values["p2r:listedIn"]:
            texts[iri] += values["p2r:entryText"]
    files: dict[str, CatalogFindings | ListFindings] = {}
    for iri in wanted:
        try:
            values, entries = subjects[iri], map(json.loads, texts[iri])
            file = Credit(values["p2r:fileName"][0], values["p2r:fileDigest"][0])
            if values["rdf:type"][0].endswith("#Catalog"):
                files[iri] = CatalogFindings(
                    file, frozenset(map(read_entry, entries)), frozenset(values["p2r:covers"])
                )
            else:
                as_of = next((date.fromisoformat(day[:10]) for day in values["p2r:newestNotice"]), None)
                rows = msgspec.convert(list(entries), frozenset[NoticeRow])
                files[iri] = ListFindings(file, as_of, rows, frozenset(values["p2r:lookedUp"]))
        except (LookupError, ValueError, TypeError) as error:
            problem = Problem(f"the stored findings {iri}", f"cannot be read: {error!r}")
            raise InputError(
                [problem], "Give both --catalog and --notices to `load` again, or clear them."
            ) from error
    return files
