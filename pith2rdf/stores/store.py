"""What every store can do."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import chain
from math import isfinite
from typing import Any, NamedTuple

from msgspec import structs
from pyoxigraph import Literal, NamedNode, QueryBoolean, QuerySolutions, QueryTriples

from pith2rdf.batches import batched
from pith2rdf.errors import QueryError, StoreError
from pith2rdf.mapping.inverse import Statement
from pith2rdf.mapping.iris import Iris
from pith2rdf.mapping.vocabulary import PREFIXES, expand
from pith2rdf.scratch import Blob
from pith2rdf.stores.differences import Changes, triples_of
from pith2rdf.stores.summary import LinkState, Summary, link_state, outside_files_in, summarise
from pith2rdf.writers.tables import Cell
from pith2rdf.writers.turtle import prefixes_for

_XSD = PREFIXES["xsd"]
_INTEGER = re.compile(
    r"(?:non(?:Nega|Posi)tive|negative|positive|unsigned)?(?:integer|int|long|short|byte)", re.IGNORECASE
)

_LINES_PER_CHANGE = 500

Result = QuerySolutions | QueryBoolean | QueryTriples


class NamedGraph(NamedTuple):
    name: str
    ntriples: bytes
    is_new: bool
    """No graph of this name is in the store."""


class Revision(NamedTuple):
    """All that one load changes, in the order in which it is written."""

    intended: Collection[str]
    """A note of each document that is to change. They stay in the store if the load does not end."""
    brought: bytes | None
    """The whole brought graph as N-Triples, which may be none; or None, if it stays."""
    graphs: Callable[[], Iterable[NamedGraph]]
    own: Sequence[NamedGraph]
    """A user's own triples."""
    replaced: Collection[str]
    removed: Collection[str]
    links: Sequence[Blob]
    """The whole links graph as lines of nodes, ending in what says that it is whole; or nothing."""
    evidence: Iterable[tuple[str, bytes]]
    """Of every document that the store then holds: packed, by document."""
    held: int
    """The number of documents before."""
    is_trusted: bool
    """The store is as a complete load left it."""


def cell_of(term: object) -> Cell:
    """A term as a plain value: numbers and booleans as such, an IRI or other literal as its text."""
    if not isinstance(term, Literal):
        return None if term is None else term.value if isinstance(term, NamedNode) else str(term)
    datatype = term.datatype.value.removeprefix(_XSD)
    try:
        if datatype == "boolean":
            return {"true": True, "1": True, "false": False, "0": False}[term.value]
        if datatype in ("decimal", "double", "float") and isfinite(number := float(term.value)):
            return number
        return int(term.value) if datatype != "string" and _INTEGER.fullmatch(datatype) else term.value
    except (KeyError, ValueError):
        return term.value


def columns_of(solutions: QuerySolutions) -> tuple[str, ...]:
    return tuple(variable.value for variable in solutions.variables)


def projection(select: str) -> tuple[str, ...]:
    """The columns of one of our own queries."""
    head = select.partition("SELECT")[2].partition("WHERE")[0]
    return tuple(re.findall(r"\?(\w+)", re.sub(r"\((?:(?! AS ).)* AS ", "", head)))


def rows_of(solutions: QuerySolutions) -> Iterator[tuple[Cell, ...]]:
    return (tuple(map(cell_of, solution)) for solution in solutions)


class Store(ABC):
    """Queries see the union of the graphs of all three layers, with our prefixes declared."""

    name: str
    """What messages call it."""
    iris: Iris
    has_joins = True
    """False where the facts in the links graph are those of what Pith states alone."""
    _stood_in_for: Summary | None = None

    @property
    def prefixes(self) -> dict[str, str]:
        return prefixes_for(self.iris)

    @abstractmethod
    def query(self, text: str, links: bool = True) -> Result: ...

    @abstractmethod
    def rows(self, text: str, limit: int | None = None) -> Iterator[tuple[Any, ...]]:
        """Every row of one of our own SELECT queries, which has no LIMIT and gives no row twice."""

    def select(self, text: str, limit: int | None = None) -> list[tuple[Any, ...]]:
        return list(self.rows(text, limit))

    def holds(self, pattern: str) -> bool:
        return bool(self.select(f"SELECT (1 AS ?found) WHERE {{ {pattern} }}", limit=1))

    def values(self, subject: str, curie: str) -> list[Any]:
        """Two at most, which tells one from several."""
        pattern = self.in_one_graph(f"<{subject}> {curie} ?value")
        return [value for (value,) in self.select(f"SELECT DISTINCT ?value WHERE {{ {pattern} }}", 2)]

    def in_one_graph(self, pattern: str, graph: str = "?graph") -> str:
        """A pattern whose triples all lie in one graph."""
        return pattern

    def hindrance(self) -> str | None:
        """Why queries cannot see the documents that the store holds, if they cannot."""
        return None

    def unseen(self) -> StoreError:
        """The error for a store that does not show what a load has just written."""
        graphs = self.select(
            f"SELECT DISTINCT ?graph WHERE {{ GRAPH ?graph {{ <{self.iris.link_set}> ?p ?o }} }}"
        )
        if others := sorted(graph for (graph,) in graphs if graph != self.iris.links_graph):
            return StoreError(
                f"{self.name}: the graph {others[0]} holds links too, which would change the answers; "
                f"clear it by loading an empty .ttl file with --graph {others[0]}"
            )
        return StoreError(
            f"{self.name}: does not show all that was sent; check that --endpoint and --graph-store "
            "name one dataset and that no other load is running, then run again"
        )

    def unfinished(self) -> set[str]:
        """What was `intended` by the loads that did not end."""
        return set()

    def link_state(self) -> LinkState:
        return link_state(self)

    def may_be_partial(self) -> bool:
        """Whether a load began and may not have ended."""
        return bool(self.unfinished())

    def summary(self) -> Summary:
        return self._stood_in_for or summarise(self)

    def stand_in_for(self, summary: Summary) -> None:
        """A temporary copy reports the size and the state of the store that it was made from."""
        lists, unsearched = outside_files_in(self)
        self._stood_in_for = structs.replace(summary, lists=lists, unsearched=unsearched)

    def brought_digests(self) -> list[str]:
        """One, or none where nothing was brought. A server has two while it is being replaced."""
        return sorted(self.values(self.iris.brought, "p2r:broughtDigest"))

    def statements_in(self, graph: str) -> list[Statement]:
        return self.select(f"SELECT ?s ?p ?o WHERE {{ GRAPH <{graph}> {{ ?s ?p ?o }} }}")

    def brought_statements(self) -> list[Statement]:
        return self.statements_in(self.iris.brought_graph)

    def bases(self) -> list[str]:
        """The bases under which the store holds documents."""
        paper = "arxiv/([0-9]{4}[.]|[a-z-]+/[0-9]{3})[0-9]{4,5}$"
        documents = self.in_one_graph("?document p2r:paper ?paper")
        named = f'BIND (REPLACE(STR(?paper), "{paper}", "") AS ?base)'
        query = f"SELECT DISTINCT ?base WHERE {{ {documents} {named} }}"
        return sorted(base for (base,) in self.select(query))

    def doubtful_sizes(self, graphs: Iterable[str]) -> Iterable[tuple[str, int]]:
        """The number of triples in each of these graphs, unless this store never keeps half of one."""
        return ()

    def cached_evidence(self) -> Iterable[tuple[str, bytes]]:
        """Packed, by document, where the store keeps it ready."""
        return ()

    def revise(self, revision: Revision) -> None:
        if revision.brought is not None:
            self.put_brought(revision.brought)
        self.put(revision.own)
        self._revise_the_rest(revision)

    def _revise_the_rest(self, revision: Revision) -> None:
        self.put(revision.graphs())
        for graph in revision.removed:
            self.remove(graph)
        if revision.links:
            if changes := revision.is_trusted and self.changes_to(
                chunk.read() for chunk in revision.links[:-1]
            ):
                self._change_links(changes, triples_of(revision.links[-1].read(), self.iris))
            else:
                self.put_links(triples_of(chunk.read(), self.iris) for chunk in revision.links)

    def _change_links(self, changes: Changes, ending: bytes) -> None:
        """The count goes first and comes last, so that links which are half changed are out of date."""
        going, coming = changes
        count = f"<{self.iris.link_set}> <{expand('p2r:count')}> ".encode()
        for lines in batched(sorted(going, key=lambda line: not line.startswith(count)), _LINES_PER_CHANGE):
            self.update(f"DELETE DATA {{ GRAPH <{self.iris.links_graph}> {{ {b''.join(lines).decode()} }} }}")
        self.add_links(chain(map(b"".join, batched(coming, 10 * _LINES_PER_CHANGE)), [ending]))

    @abstractmethod
    def put(self, graphs: Iterable[NamedGraph]) -> None:
        """Add or replace graphs, which queries then see."""

    @abstractmethod
    def remove(self, graph: str) -> None: ...

    @abstractmethod
    def put_brought(self, ntriples: bytes) -> None:
        """Replace the brought graph, whole or not at all."""

    @abstractmethod
    def put_links(self, chunks: Iterator[bytes]) -> None:
        """Replace the links graph. The first chunk goes in with the removal, and the last goes in last."""

    @abstractmethod
    def add_links(self, chunks: Iterable[bytes]) -> None:
        """The last chunk goes in last."""

    @abstractmethod
    def update(self, text: str) -> None: ...

    def changes_to(self, links: Iterable[bytes]) -> Changes | None:
        """The N-Triples that turn the links graph into these lines of nodes, if that saves work."""
        return None

    def settle(self, unfinished: set[str]) -> None:  # noqa: B027
        """Called when a load is complete, with what earlier loads have still left undone."""


def solutions_of(result: Result) -> QuerySolutions:
    if not isinstance(result, QuerySolutions):
        raise QueryError("the store answered a SELECT query with something other than rows")
    return result
