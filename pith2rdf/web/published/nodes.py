"""The nodes of a dump, as far as pages show them."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from json.decoder import scanstring  # type: ignore[attr-defined]
from pathlib import Path
from sys import intern

from pith2rdf.compression import decompressing
from pith2rdf.documents.rdf_files import RdfFile
from pith2rdf.dumps.layout import REPLACEMENTS, Dump
from pith2rdf.mapping.inverse import Statement, nodes_of
from pith2rdf.mapping.iris import Iris
from pith2rdf.mapping.vocabulary import CLASSES_AND_CONCEPTS, PROPERTIES, Node, expand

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
_CHUNK_BYTES = 2**16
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


class DumpedNodes:
    """They are held in memory: looked up on disk, they took longer than the whole dump."""

    def __init__(self, dump: Dump) -> None:
        self.iris = Iris(dump.base)
        files = *dump.shards, dump.links, *dump.triple_files(REPLACEMENTS)
        self._nodes = {node["id"]: node for node in nodes_of(chain.from_iterable(map(_statements, files)))}
        self._having = {name: defaultdict[str, list[Node]](list) for name in ("citing", "cited", "paper")}
        for node in self._nodes.values():
            for name, value in node.items():
                if isinstance(value, list | tuple):
                    # A work is described again in each graph that names it.
                    node[name] = tuple(sorted(set(value)))
                elif name in self._having:
                    self._having[name][value].append(node)
        self.works = sorted(iri for iri, node in self._nodes.items() if "Work" in node.get("type", ()))
        self.replaced = [node for node in self._nodes.values() if "replacedBy" in node and "type" not in node]
        """The IRIs of earlier releases that name nothing now."""

    def node(self, iri: str) -> Node:
        return self._nodes.get(iri) or {"id": iri}

    def having(self, name: str, iri: str) -> list[Node]:
        return self._having[name].get(iri, [])
