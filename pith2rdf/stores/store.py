"""What every store can do."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from math import isfinite
from typing import Any, NamedTuple

from pyoxigraph import Literal, NamedNode, QueryBoolean, QuerySolutions, QueryTriples

from pith2rdf.errors import QueryError
from pith2rdf.mapping.iris import Iris
from pith2rdf.mapping.vocabulary import PREFIXES
from pith2rdf.stores.summary import LinkState, Summary, link_state, summarise
from pith2rdf.writers.tables import Cell
from pith2rdf.writers.turtle import prefixes_for

_XSD = PREFIXES["xsd"]
_INTEGER = re.compile(
    r"(?:non(?:Nega|Posi)tive|negative|positive|unsigned)?(?:integer|int|long|short|byte)", re.IGNORECASE
)

Result = QuerySolutions | QueryBoolean | QueryTriples


class NamedGraph(NamedTuple):
    name: str
    ntriples: bytes
    is_new: bool
    """No graph of this name is in the store."""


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
    """Queries see the union of the documents' graphs and the links graph, with our prefixes declared."""

    name: str
    """What messages call it."""
    iris: Iris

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

    def in_one_graph(self, pattern: str, graph: str = "?graph") -> str:
        """A pattern whose triples all lie in one graph."""
        return pattern

    def hindrance(self) -> str | None:
        """Why queries cannot see the documents that the store holds, if they cannot."""
        return None

    def link_state(self) -> LinkState:
        return link_state(self.select, self.iris, self.in_one_graph)

    def summary(self) -> Summary:
        return summarise(self.select, self.iris, self.link_state())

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

    @abstractmethod
    def put(self, graphs: Iterable[NamedGraph]) -> None:
        """Add or replace documents' graphs."""

    @abstractmethod
    def put_links(self, chunks: Iterator[bytes]) -> None:
        """Replace the links graph. The first chunk goes in with the removal, and the last goes in last."""

    def settle(self, compact: bool) -> None:  # noqa: B027
        """Called when a load is complete."""


def solutions_of(result: Result) -> QuerySolutions:
    if not isinstance(result, QuerySolutions):
        raise QueryError("the store answered a SELECT query with something other than rows")
    return result
