"""The size and dates of what a store holds, and whether its links belong to it."""

from collections.abc import Collection
from functools import partial
from typing import Any, Literal, Protocol

from msgspec import Struct

from pith2rdf.mapping.iris import Iris
from pith2rdf.resources import is_of_format_1

LinkState = Literal["current", "missing", "out of date", "from an earlier release"]

DOCUMENT = (
    "?document p2r:asOf ?time ; p2r:paper ?paper ; p2r:verification ?check . ?check p2r:outcome ?outcome"
)
"""The pattern of a record or a bundle."""
_EXAMPLES = 5


class Queried(Protocol):
    """What this module needs of a store, which in turn needs this module."""

    iris: Iris

    def select(self, text: str, limit: int | None = None) -> list[tuple[Any, ...]]: ...
    def values(self, subject: str, curie: str) -> list[Any]: ...
    def in_one_graph(self, pattern: str, graph: str = ...) -> str: ...
    def brought_digests(self) -> list[str]: ...
    def link_state(self) -> LinkState: ...
    def may_be_partial(self) -> bool: ...
    def unfinished(self) -> set[str]: ...


class Sample(Struct):
    count: int = 0
    examples: list[str] = []

    @classmethod
    def of_notes(cls, notes: Collection[str]) -> "Sample":
        slots = {note.partition(" ")[0] for note in notes}
        return cls(len(slots), sorted(slots)[:_EXAMPLES])

    def __str__(self) -> str:
        return ", ".join(self.examples) + (", …" if self.count > len(self.examples) else "")


class Summary(Struct):
    records: int
    bundles: int
    papers_with_records: int
    unverified: int
    first: str
    last: str
    outbound_capped: Sample
    inbound_capped: Sample
    links: LinkState
    unfinished: Sample | None
    """If a load did not end, the documents that it meant to change and that no load has seen to since."""
    lists: list[str]
    """The lists of notices that were used, in words."""
    unsearched: list[str]
    """Sentences on what was not looked up in a kept catalogue or list."""

    @property
    def documents(self) -> int:
        return self.records + self.bundles


def on_unfinished(documents: Sample) -> str:
    lacking = f" ({documents})" if documents.count else ""
    cause = "a load did not end or is under way"
    return f"{cause}, so the store may answer from part of the data{lacking}; run it again"


def _ours(pattern: str, iris: Iris) -> str:
    return f"{{ {pattern} FILTER STRSTARTS(STR(?document), STR(<{iris.base}>)) }}"


def rests_on_what_was_brought(store: Queried) -> bool:
    """Where nothing was ever brought, neither side has a digest."""
    held = store.brought_digests()
    return len(held) < 2 and held == store.values(store.iris.link_set, "p2r:broughtDigest")


def link_state(store: Queried) -> LinkState:
    """Links are current if they are whole, and made from exactly the documents and the brought state."""
    link_set = store.iris.link_set
    if not (counts := store.values(link_set, "p2r:count")):
        return "out of date" if store.values(link_set, "rdf:type") else "missing"
    if is_of_format_1(*store.values(link_set, "p2r:softwareVersion")[:1]):
        return "from an earlier release"
    named = store.in_one_graph(f"<{link_set}> prov:wasDerivedFrom ?document", "?links")
    both = f"{named} . {store.in_one_graph('?document p2r:asOf ?time')}"
    is_whole = all(
        [_count(store, pattern)] == counts for pattern in (store.in_one_graph(DOCUMENT), named, both)
    )
    return "current" if is_whole and rests_on_what_was_brought(store) else "out of date"


def _one_row(store: Queried, columns: str, pattern: str) -> tuple[Any, ...]:
    return store.select(f"SELECT {columns} WHERE {_ours(pattern, store.iris)}", 1)[0]


def _count(store: Queried, pattern: str, what: str = "?document") -> int:
    return int(_one_row(store, f"(COUNT(DISTINCT {what}) AS ?count)", pattern)[0])


def summarise(store: Queried) -> Summary:
    select, iris, count = store.select, store.iris, partial(_count, store)

    def capped(curie: str) -> Sample:
        pattern = f"?document {curie} ?capped ; p2r:paper ?paper FILTER (?capped)"
        papers = select(
            f"SELECT DISTINCT ?paper WHERE {_ours(pattern, iris)} ORDER BY STR(?paper)", _EXAMPLES
        )
        examples = [paper.removeprefix(iris.paper("")) for (paper,) in papers]
        return Sample(count(pattern) if len(papers) == _EXAMPLES else len(papers), examples)

    first, last = _one_row(store, "(MIN(?time) AS ?first) (MAX(?time) AS ?last)", "?document p2r:asOf ?time")
    lists, unsearched = outside_files_in(store)
    return Summary(
        records=count("?document a p2r:CitationRecord"),
        bundles=count("?document a p2r:Bundle"),
        papers_with_records=count("?document a p2r:CitationRecord ; p2r:paper ?paper", "?paper"),
        unverified=count(
            "?check p2r:outcome p2r:failed . ?document p2r:verification ?check ; p2r:asOf ?time"
        ),
        first=(first or "")[:10],
        last=(last or "")[:10],
        outbound_capped=capped("p2r:outboundCapped"),
        inbound_capped=capped("p2r:inboundCapped"),
        links=store.link_state(),
        unfinished=Sample.of_notes(store.unfinished()) if store.may_be_partial() else None,
        lists=lists,
        unsearched=unsearched,
    )


def outside_files_in(store: Queried) -> tuple[list[str], list[str]]:
    """A summary's `lists` and `unsearched`."""
    select, iris = store.select, store.iris
    listed = "?document a p2r:NoticeList ; p2r:fileName ?name OPTIONAL { ?document p2r:newestNotice ?day }"
    lists = select(f"SELECT DISTINCT ?name ?day WHERE {_ours(listed, iris)} ORDER BY ?name ?day")
    remarks = select(f"SELECT DISTINCT ?remark WHERE {{ <{iris.link_set}> rdfs:comment ?remark }}", 1)
    return (
        [f"{name}, as of {day[:10]}" if day else name for name, day in lists],
        [line for (remark,) in remarks for line in remark.split("\n")],
    )
