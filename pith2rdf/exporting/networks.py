"""The part of the citation graph that was asked for, or the pairs that it gives."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import Any, NamedTuple

from pith2rdf.errors import QueryError, UsageError
from pith2rdf.exporting.graph import CitationGraph, Vertex
from pith2rdf.exporting.pairs import count_pairs
from pith2rdf.facts.vocabulary import BASES, word_for
from pith2rdf.questions.works import name_of
from pith2rdf.writers.prefaces import NO_PREFACE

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
_LABELS = """
SELECT one.label, other.label
FROM edges LEFT JOIN works AS one ON one.iri = source LEFT JOIN works AS other ON other.iri = target
ORDER BY source, target
"""
# BibTeX, LaTeX and pandoc's @key all take these, and BibTeX ignores case.
_PLAIN_NAME = re.compile(r"[a-z0-9]+(?:[./-][a-z0-9]+)*")
# An address, an identifier or a row's number is no key.
_USABLE_KEY = re.compile(
    r"(?!(?:arxiv|doi|work):|[a-z-]+/\d{7}$|[\d.]+(?:/|$))\w+(?:[:./+-]\w+)*", re.ASCII | re.IGNORECASE
)


@dataclass(frozen=True)
class Selection:
    network: str = "citation"
    min: int = 1
    """The least citers of a cited work, or the least weight of a pair."""
    around: str | tuple[str, ...] = ()
    """The IRIs of one or more works. Edges are followed both ways, and all between the works reached stay."""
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
    def centres(self) -> tuple[str, ...]:
        named = self.around or self.cited_by or ()
        return (named,) if isinstance(named, str) else named


class Edge(NamedTuple):
    source: str
    target: str
    value: Any
    """A citation's basis, as the name of the concept, or a pair's weight."""

    @property
    def measure(self) -> str | int:
        """The value as people read it."""
        return word_for(self.value) if isinstance(self.value, str) else int(self.value)


class Network:
    """Vertices and edges come in the order of their IRIs, until the graph is closed."""

    def __init__(self, graph: CitationGraph, selection: Selection) -> None:
        self._space, self.iris = graph
        self.name, self.is_directed = selection.network, selection.is_directed
        self.direction, self.measure = ("directed", "basis") if self.is_directed else ("undirected", "weight")
        self.preface = NO_PREFACE
        """What the data rests on, for the formats that can say so."""
        self._only_cited = bool(selection.cited_by)
        self.standings: dict[str, int] = dict(
            self._space.rows("SELECT standing, count(*) FROM vertices GROUP BY standing")
        )
        self.vertex_count = sum(self.standings.values())
        ((self.edge_count,),) = self._space.rows("SELECT count(*) FROM edges")

    def vertices(self) -> Iterator[Vertex]:
        return map(Vertex._make, self._space.rows("FROM vertices ORDER BY iri"))

    def all_works(self) -> Iterator[Vertex]:
        """Those without an edge too."""
        return map(Vertex._make, self._space.rows("FROM works ORDER BY iri"))

    def listed(self) -> Iterator[Vertex]:
        """Those for a bibliography: a paper is not among its own references."""
        kept = "iri IN (SELECT target FROM edges)" if self._only_cited else "true"
        return map(Vertex._make, self._space.rows(f"FROM vertices WHERE {kept} ORDER BY iri"))

    def edges(self) -> Iterator[Edge]:
        return map(Edge._make, self._space.rows("FROM edges ORDER BY source, target"))

    def labels(self) -> Iterator[tuple[str, ...]]:
        """Those of each edge's source and target."""
        return self._space.rows(_LABELS)

    def name_of(self, work: str) -> str:
        """The id that `ask` prints, by which any two exports or answers can be joined."""
        return name_of(work, self.iris)

    @cached_property
    def own_keys(self) -> dict[str, str]:
        """The keys that catalogues gave. Where two works have one key, neither keeps it."""
        given = self._space.rows("SELECT iri, own_key FROM vertices WHERE own_key IS NOT NULL")
        keys = {work: key for work, key in given if _USABLE_KEY.fullmatch(key)}
        uses = Counter(as_token(key).lower() for key in keys.values())
        return {work: key for work, key in keys.items() if uses[as_token(key).lower()] == 1}

    def key_of(self, work: str) -> str:
        """The key in a bibliography."""
        return self.own_keys.get(work) or self.minted_key(work)

    def minted_key(self, work: str) -> str:
        """It depends on the work's IRI alone, and not on the base."""
        kind, _, name = work.removeprefix(self.iris.base).partition("/")
        if kind in ("arxiv", "doi") and _PLAIN_NAME.fullmatch(name):
            return f"{kind}:{name.replace('/', '_')}"
        return f"{'doi' if kind == 'doi' else 'work'}:{sha256(f'{kind}/{name}'.encode()).hexdigest()[:16]}"


def as_token(key: str) -> str:
    """GraphML's schema wants an id to be an NMTOKEN."""
    return key.replace("/", "_").replace("+", "_")


def select(graph: CitationGraph, selection: Selection) -> Network:
    space = graph.space
    space.fill("named", zip(selection.centres), work="VARCHAR")
    space.run("""CREATE TABLE reached AS
        SELECT DISTINCT coalesce(representative, work) AS iri FROM named LEFT JOIN members USING (work)""")
    (_choose_citations if selection.is_directed else _choose_pairs)(graph, selection)
    ends = "SELECT source FROM edges UNION SELECT target FROM edges"
    ends += " UNION FROM reached" if selection.around else ""
    space.run(f"CREATE VIEW vertices AS FROM works WHERE iri IN ({ends})")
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
    graph.space.run(f"""CREATE VIEW edges (source, target, value) AS
        SELECT citing, cited, {list(BASES)}[doubt + 1] FROM candidates WHERE {kept}""")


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
    if (fitting := count_pairs(space, f"FROM candidates WHERE {kept}", least, MOST_PAIRS)) > least:
        raise QueryError(
            f"the {selection.network} network has more than {MOST_PAIRS:,} pairs, which is the limit; "
            f"--min {fitting} would fit"
        )


def _spread(graph: CitationGraph, neighbours: str, hops: int) -> None:
    for _ in range(hops):
        graph.space.run(f"CREATE OR REPLACE TABLE met AS FROM ({neighbours}) EXCEPT FROM reached")
        if not any(graph.space.rows("FROM met LIMIT 1")):
            return
        graph.space.run("INSERT INTO reached FROM met")
