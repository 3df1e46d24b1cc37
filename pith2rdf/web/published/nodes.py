"""The nodes of a dump, as far as pages show them."""

import ctypes
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from itertools import chain
from json.decoder import scanstring  # type: ignore[attr-defined]
from pathlib import Path
from sys import intern

from pith2rdf.batches import batched
from pith2rdf.compression import decompressing
from pith2rdf.documents.rdf_files import RdfFile
from pith2rdf.dumps.layout import REPLACEMENTS, Dump
from pith2rdf.linking.reading import title_line
from pith2rdf.linking.workspace import memory_setting
from pith2rdf.mapping.inverse import Statement, nodes_of, statements_of
from pith2rdf.mapping.iris import Iris
from pith2rdf.mapping.vocabulary import CLASSES_AND_CONCEPTS, PROPERTIES, Node, expand
from pith2rdf.scratch import Scratch, open_scratch

STATED_OF_WORKS = (
    *("type", "arxivId", "doi", "sameAs", "title", "submitted", "cites", "citesWork", "sameWorkAs"),
    *("replacedBy", "prefLabel", "year", "citerCount", "knownArxivId", "knownDoi", "standing", "notice"),
    *("creator", "venue"),
)
STATED_OF_NOTICES = (
    *("type", "noticeKind", "noticeQualifier", "noticeDate", "noticeReason", "noticeDoi", "noticeSource"),
    *("noticeText", "noticeBasis", "onlyPossible", "lifted"),
)
# The dates of checks and the names of lists are left out. They change each week, and so would most pages.
_SHOWN = (
    *("category", "arxivPage", "pithPage", "authorList", "isBodyText", "checkedBy", "chosenObservation"),
    *("citing", "cited", "referenceIndex", "citedTitle", "resolutionState", "standingState", "refersTo"),
    *("citationBasis", "referenceStanding", "uncheckedReason", "basis", "decisions", "noticeList", "flags"),
    *("paper", "pithNumber", "verification", "outcome", "outboundCapped", "inboundCapped", "totalReferences"),
    *("displayedReferences", "event", "created", "snapshot", "authorsText", "abstractExcerpt", "integrity"),
    *("detectorCount", "reportedClean", "detectorRun", "detector", "status", "finding", "severity"),
    *("verdictClass", "kind", "note", "asOf"),
)
_REVERSED = {"citing", "cited", "paper"}
_CHUNK_BYTES = 2**16
_STATEMENTS_AT_ONCE = 50_000
_MOST_REMEMBERED = 2000
# Twice what the nodes of generated records take, which leaves as much again for the rest of the process.
_BYTES_A_TRIPLE = 100
_TRIPLES = "http://rdfs.org/ns/void#triples"
_TYPE = expand("rdf:type")
_PREDICATES = {
    f"<{iri}>": iri
    for name in (*STATED_OF_WORKS, *STATED_OF_NOTICES, *_SHOWN)
    for iri in [_TYPE if name == "type" else expand(PROPERTIES[name].curie)]
}
_CLASSES = {expand(CLASSES_AND_CONCEPTS[name]) for name in ("Work", "Paper", "Notice")}


def _statements(file: RdfFile) -> Iterator[Statement]:
    """Our writer gives each statement a line and escapes text as JSON does, so no parser is needed."""
    _, path, compression = file.file
    with Path(path).open("rb") as packed, decompressing(packed, compression) as stream:
        while chunk := stream.read(_CHUNK_BYTES) + stream.readline():
            for line in chunk.decode().split("\n")[:-1]:
                subject, term, rest = line.split(" ", 2)
                if term in _PREDICATES:
                    value = rest[1 : rest.index(">")] if rest[0] == "<" else scanstring(rest, 1)[0]
                    if (predicate := _PREDICATES[term]) is not _TYPE or value in _CLASSES:
                        yield intern(subject[1:-1]), predicate, intern(value)


def _every_statement(dump: Dump) -> Iterator[Statement]:
    return chain.from_iterable(map(_statements, (*dump.shards, dump.links, *dump.triple_files(REPLACEMENTS))))


def _has_page(node: Node) -> bool:
    return "Work" in node.get("type", ()) or "replacedBy" in node


def _without_repeats(node: Node) -> Node:
    """A work is described again in each graph that names it."""
    for name, value in node.items():
        if isinstance(value, list | tuple):
            node[name] = tuple(sorted(set(value)))
    return node


class NodesInMemory:
    def __init__(self, dump: Dump) -> None:
        self.iris = Iris(dump.base)
        self._nodes = {node["id"]: _without_repeats(node) for node in nodes_of(_every_statement(dump))}
        self._having = {name: defaultdict[str, list[Node]](list) for name in _REVERSED}
        for node in self._nodes.values():
            for name in node.keys() & _REVERSED:
                self._having[name][node[name]].append(node)
        self._paged = sorted(iri for iri, node in self._nodes.items() if _has_page(node))

    def with_pages(self) -> Iterator[str]:
        """The works, and the IRIs of earlier releases that were replaced, in order."""
        return iter(self._paged)

    def node(self, iri: str) -> Node:
        return self._nodes.get(iri) or {"id": iri}

    def having(self, name: str, iri: str) -> list[Node]:
        return self._having[name].get(iri, [])


class NodesOnDisk:
    """The same, more slowly. The parts of a node are filed under its IRI, and joined when it is read."""

    def __init__(self, dump: Dump, scratch: Scratch) -> None:
        self.iris, self.node = Iris(dump.base), lru_cache(_MOST_REMEMBERED)(self._joined)
        self._parts, self._having, self._paged = scratch.shelf(), scratch.shelf(), scratch.shelf()
        for nodes in map(nodes_of, batched(_every_statement(dump), _STATEMENTS_AT_ONCE)):
            self._parts.extend((node["id"], node) for node in nodes)
            self._paged.extend((node["id"], None) for node in nodes if _has_page(node))
            self._having.extend(
                (f"{name} {node[name]}", node["id"]) for node in nodes for name in node.keys() & _REVERSED
            )

    def with_pages(self) -> Iterator[str]:
        return (iri for iri, _ in self._paged.groups())

    def _joined(self, iri: str) -> Node:
        node: Node = {"id": iri}
        for part in self._parts[iri]:
            for name, value in part.items():
                if isinstance(value, list | tuple):
                    node.setdefault(name, []).extend(value)
                else:
                    node[name] = value
        return _without_repeats(node)

    def having(self, name: str, iri: str) -> list[Node]:
        return list(map(self.node, set(self._having[f"{name} {iri}"])))


@contextmanager
def open_nodes(dump: Dump) -> Iterator[NodesInMemory | NodesOnDisk]:
    """In memory, if PITH2RDF_MEMORY has room for them."""
    described = statements_of(dump.description.quads())
    triples = next(
        int(value) for subject, term, value in described if (subject, term) == (dump.iri, _TRIPLES)
    )
    if triples * _BYTES_A_TRIPLE < memory_setting():
        # Python would not reuse what linking has freed, and the GNU C library keeps it unless it is asked.
        title_line.cache_clear()
        with suppress(AttributeError, TypeError):
            ctypes.CDLL(None).malloc_trim(0)
        yield NodesInMemory(dump)
    else:
        with open_scratch() as scratch:
            yield NodesOnDisk(dump, scratch)
