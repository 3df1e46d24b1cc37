"""The part of the citation graph that was asked for, or the pairs that it gives."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from pith2rdf.errors import QueryError, UsageError
from pith2rdf.exporting.graph import CitationGraph, Vertex
from pith2rdf.facts.citations import BASES
from pith2rdf.questions.pairs import top_pairs

MOST_PAIRS = 1_000_000
# Two items are a pair if they share a set.
_ITEM_AND_SET = {"co-citation": "cited AS item, citing AS set", "coupling": "citing AS item, cited AS set"}
NETWORKS = ("citation", *_ITEM_AND_SET)

_CITING_NEIGHBOURS = """
SELECT cited FROM candidates SEMI JOIN reached ON citing = iri
UNION SELECT citing FROM candidates SEMI JOIN reached ON cited = iri
"""
# A new neighbour's sets are counted against each reached item, but one set is enough for the least of 1.
_SHARING = "SELECT item FROM candidates WHERE set IN (SELECT set FROM candidates JOIN reached ON item = iri)"
_SHARING_SEVERAL = """
SELECT other.item FROM (FROM candidates SEMI JOIN reached ON item = iri) AS one
JOIN candidates AS other USING (set) GROUP BY one.item, other.item HAVING count(*) >= {}
"""


@dataclass(frozen=True)
class Selection:
    network: str = "citation"
    min: int = 1
    """The least citers of a cited work, or the least weight of a pair."""
    around: str | None = None
    """A work's IRI. Edges are followed both ways, and all those between the works that are reached stay."""
    hops: int = 1
    cited_by: str | None = None
    """A paper's IRI, for its references alone."""

    def __post_init__(self) -> None:
        if self.network not in NETWORKS:
            raise UsageError(f"there is no network {self.network!r}; choose from {', '.join(NETWORKS)}")
        for option in ("min", "hops"):
            if getattr(self, option) < 1:
                raise UsageError(f"--{option} must be 1 or more")

    @property
    def is_directed(self) -> bool:
        return self.network == "citation"

    @property
    def centre(self) -> str | None:
        return self.around or self.cited_by


class Edge(NamedTuple):
    source: str
    target: str
    value: Any
    """A citation's basis, as the name of the concept, or a pair's weight."""


class Network:
    """Vertices and edges come in the order of their IRIs, until the graph is closed."""

    def __init__(self, graph: CitationGraph, selection: Selection) -> None:
        self._space, self.iris = graph
        self.name, self.is_directed = selection.network, selection.is_directed
        self._only_cited = bool(selection.cited_by)
        self.standings: dict[str, int] = dict(
            self._space.rows("SELECT standing, count(*) FROM vertices GROUP BY standing")
        )
        self.vertex_count = sum(self.standings.values())
        ((self.edge_count,),) = self._space.rows("SELECT count(*) FROM edges")

    def vertices(self) -> Iterator[Vertex]:
        return map(Vertex._make, self._space.rows("FROM vertices ORDER BY iri"))

    def listed(self) -> Iterator[Vertex]:
        """Those for a bibliography: a paper is not among its own references."""
        kept = "iri IN (SELECT target FROM edges)" if self._only_cited else "true"
        return map(Vertex._make, self._space.rows(f"FROM vertices WHERE {kept} ORDER BY iri"))

    def edges(self) -> Iterator[Edge]:
        for source, target, value in self._space.rows("FROM edges ORDER BY source, target"):
            yield Edge(source, target, BASES[value] if self.is_directed else value)


def select(graph: CitationGraph, selection: Selection) -> Network:
    space, centre = graph.space, selection.centre
    space.fill("named", [(centre,)] if centre else [], work="VARCHAR")
    space.run("""CREATE TABLE reached AS
        SELECT coalesce(representative, work) AS iri FROM named LEFT JOIN members USING (work)""")
    (_choose_citations if selection.is_directed else _choose_pairs)(graph, selection)
    ends = "SELECT source FROM edges UNION SELECT target FROM edges"
    space.run(f"""CREATE VIEW vertices AS
        FROM works WHERE iri IN ({ends}{" UNION FROM reached" if selection.around else ""})""")
    return Network(graph, selection)


def _choose_citations(graph: CitationGraph, selection: Selection) -> None:
    graph.space.run(f"""CREATE VIEW candidates AS
        FROM citations WHERE cited IN (SELECT iri FROM works WHERE citers >= {selection.min:d})""")
    kept = "true"
    if selection.around:
        _spread(graph, _CITING_NEIGHBOURS, selection.hops)
        kept = "citing IN (FROM reached) AND cited IN (FROM reached)"
    elif selection.cited_by:
        kept = "citing IN (FROM reached)"
    graph.space.run(f"CREATE VIEW edges (source, target, value) AS FROM candidates WHERE {kept}")


def _choose_pairs(graph: CitationGraph, selection: Selection) -> None:
    space, least = graph.space, selection.min
    space.run(f"""CREATE TABLE candidates AS
        FROM (
            SELECT {_ITEM_AND_SET[selection.network]} FROM citations
            QUALIFY count(*) OVER (PARTITION BY set) > 1
        ) QUALIFY count(*) OVER (PARTITION BY item) >= {least:d}""")
    kept = "true"
    if selection.around:
        _spread(graph, _SHARING if least == 1 else _SHARING_SEVERAL.format(least), selection.hops)
        kept = "item IN (FROM reached)"
    pairs = top_pairs(space.rows(f"FROM candidates WHERE {kept}"), str, least, MOST_PAIRS + 1)
    if len(pairs) > MOST_PAIRS:
        raise QueryError(
            f"the {selection.network} network has more than {MOST_PAIRS:,} pairs, which is the limit; "
            f"--min {pairs[-1][2] + 1} would fit"
        )
    space.fill("edges", pairs, source="VARCHAR", target="VARCHAR", value="INTEGER")


def _spread(graph: CitationGraph, neighbours: str, hops: int) -> None:
    for _ in range(hops):
        graph.space.run(f"CREATE OR REPLACE TABLE met AS FROM ({neighbours}) EXCEPT FROM reached")
        if not any(graph.space.rows("FROM met LIMIT 1")):
            return
        graph.space.run("INSERT INTO reached FROM met")
