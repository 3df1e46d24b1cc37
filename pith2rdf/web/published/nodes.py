"""The nodes of a dump, as far as pages show them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import chain
from json.decoder import scanstring  # type: ignore[attr-defined]
from pathlib import Path

from pith2rdf.batches import batched
from pith2rdf.compression import decompressing
from pith2rdf.dumps.layout import REPLACEMENTS, Dump
from pith2rdf.linking.workspace import memory_setting
from pith2rdf.mapping.inverse import TERMS, statements_of
from pith2rdf.mapping.iris import Iris
from pith2rdf.mapping.vocabulary import Node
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
_TERMS = {
    f"<{iri}>": (name, None if read is str else lru_cache(read), is_set)
    for iri, (name, read, is_set) in TERMS.items()
    if name in (*STATED_OF_WORKS, *STATED_OF_NOTICES, *_SHOWN)
}
_CLASSES = {name: (name,) for name in ("Work", "Paper", "Notice")}
# No page asks after other values of these.
_ONLY = {"type": _CLASSES.keys(), "standingState": {"measured"}}


def _lines(dump: Dump) -> Iterator[str]:
    def chunks() -> Iterator[list[str]]:
        for (_, path, compression), _ in (*dump.shards, dump.links, *dump.triple_files(REPLACEMENTS)):
            with Path(path).open("rb") as packed, decompressing(packed, compression) as stream:
                while chunk := stream.read(_CHUNK_BYTES) + stream.readline():
                    yield chunk.decode().split("\n")[:-1]

    return chain.from_iterable(chunks())


def shown_nodes(lines: Iterable[str]) -> dict[str, Node]:
    """What `nodes_of` would give of the properties that are shown, in less time and memory.

    Our writer gives each statement a line and escapes text as JSON does, so no parser is needed. A set is a
    sorted tuple without repeats, though a work is described again in each graph that names it.
    """
    nodes: dict[str, Node] = {}
    with_several: list[tuple[Node, str]] = []
    # Equal texts become one object.
    last, shared = "", dict[str, str]().setdefault
    for line in lines:
        subject, predicate, rest = line.split(" ", 2)
        if predicate not in _TERMS:
            continue
        name, read, is_set = _TERMS[predicate]
        text = rest[1 : rest.index(">")] if rest[0] == "<" else scanstring(rest, 1)[0]
        value = read(text) if read else shared(text, text)
        if name in _ONLY and value not in _ONLY[name]:
            continue
        if subject != last:
            last, iri = subject, subject[1:-1]
            node = nodes.get(iri) or nodes.setdefault(iri := shared(iri, iri), {"id": iri})
        if not is_set:
            node[name] = value
        elif (held := node.get(name)) is None:
            node[name] = _CLASSES[value] if name == "type" else (value,)
        elif type(held) is set:
            held.add(value)
        elif held[0] != value:
            node[name] = {*held, value}
            with_several.append((node, name))
    for node, name in with_several:
        node[name] = tuple(sorted(node[name]))
    return nodes


def _has_page(node: Node) -> bool:
    return "Work" in node.get("type", ()) or "replacedBy" in node


class NodesInMemory:
    def __init__(self, dump: Dump) -> None:
        self.iris = Iris(dump.base)
        self._nodes = shown_nodes(_lines(dump))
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
        for lines in batched(_lines(dump), _STATEMENTS_AT_ONCE):
            nodes = shown_nodes(lines).values()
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
                is_more = name in node and isinstance(value, tuple)
                node[name] = tuple(sorted({*node[name], *value})) if is_more else value
        return node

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
        yield NodesInMemory(dump)
    else:
        with open_scratch() as scratch:
            yield NodesOnDisk(dump, scratch)
