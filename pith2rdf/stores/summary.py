"""The size and dates of what a store holds, and whether its links belong to it."""

from collections.abc import Callable
from typing import Any, Literal

from msgspec import Struct

from pith2rdf.mapping.iris import Iris

Select = Callable[[str, int | None], list[tuple[Any, ...]]]
LinkState = Literal["current", "missing", "out of date"]
PARTIAL = "a load did not end or is under way, so the store may answer from part of the data; run it again"
_EXAMPLES = 5


class Capped(Struct):
    count: int
    examples: list[str]


class Summary(Struct):
    records: int
    bundles: int
    papers_with_records: int
    unverified: int
    first: str
    last: str
    outbound_capped: Capped
    inbound_capped: Capped
    links: LinkState
    may_be_partial: bool = False
    """A load began and may not have ended."""

    @property
    def documents(self) -> int:
        return self.records + self.bundles


def _ours(pattern: str, iris: Iris) -> str:
    return f"{{ {pattern} FILTER STRSTARTS(STR(?document), STR(<{iris.base}>)) }}"


def link_state(select: Select, iris: Iris, in_one_graph: Callable[[str, str], str]) -> LinkState:
    """Links are current if they are whole, and derive from exactly the documents that are there."""

    def link_set(statement: str) -> str:
        return in_one_graph(f"<{iris.link_set}> {statement}", "?links")

    counts = select(f"SELECT DISTINCT ?count WHERE {{ {link_set('p2r:count ?count')} }}", 2)
    if not counts:
        return "out of date" if select(f"SELECT ?type WHERE {{ {link_set('a ?type')} }}", 1) else "missing"
    documents = in_one_graph("?document p2r:asOf ?time", "?graph")
    held, covered = (
        select(f"SELECT (COUNT(DISTINCT ?document) AS ?count) WHERE {_ours(pattern, iris)}", 1)[0]
        for pattern in (documents, f"{documents} . {link_set('prov:wasDerivedFrom ?document')}")
    )
    return "current" if counts == [held] == [covered] else "out of date"


def summarise(select: Select, iris: Iris, links: LinkState, may_be_partial: bool) -> Summary:
    def one(columns: str, pattern: str) -> tuple[Any, ...]:
        return select(f"SELECT {columns} WHERE {_ours(pattern, iris)}", 1)[0]

    def count(pattern: str, what: str = "?document") -> int:
        return int(one(f"(COUNT(DISTINCT {what}) AS ?count)", pattern)[0])

    def capped(flag: str) -> Capped:
        pattern = f"?document p2r:{flag} ?capped ; p2r:paper ?paper FILTER (?capped)"
        papers = select(
            f"SELECT DISTINCT ?paper WHERE {_ours(pattern, iris)} ORDER BY STR(?paper)", _EXAMPLES
        )
        examples = [paper.removeprefix(iris.paper("")) for (paper,) in papers]
        return Capped(count(pattern) if len(papers) == _EXAMPLES else len(papers), examples)

    first, last = one("(MIN(?time) AS ?first) (MAX(?time) AS ?last)", "?document p2r:asOf ?time")
    return Summary(
        records=count("?document a p2r:CitationRecord"),
        bundles=count("?document a p2r:Bundle"),
        papers_with_records=count("?document a p2r:CitationRecord ; p2r:paper ?paper", "?paper"),
        unverified=count(
            "?check p2r:outcome p2r:failed . ?document p2r:verification ?check ; p2r:asOf ?time"
        ),
        first=(first or "")[:10],
        last=(last or "")[:10],
        outbound_capped=capped("outboundCapped"),
        inbound_capped=capped("inboundCapped"),
        links=links,
        may_be_partial=may_be_partial,
    )
