"""All the rows of a query, from a server that may cut a result without a word."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from pith2rdf.errors import QueryError
from pith2rdf.network import StatusError
from pith2rdf.stores.store import projection

Row = tuple[Any, ...]

_PAGE_ROWS = 1_000_000
_SORTED_BY_VIRTUOSO = 10_000
"""The largest OFFSET plus LIMIT that it takes beside ORDER BY, unless its MaxSortedTopRows is raised."""


class Pages:
    """Asks for pages until one is short. The order is that of the outer query: SPARQL keeps no other."""

    def __init__(self, server: str, fetch: Callable[[str, tuple[str, ...]], list[Row]]) -> None:
        self._server, self._fetch = server, fetch
        self._most_rows_seen = 1

    def rows(self, prologue: str, select: str, limit: int | None) -> Iterator[Row]:
        names, ordered = projection(select), select if limit == 1 else _wholly_ordered(select)
        given, earlier = 0, set[Row]()
        while given != limit:
            size = _SORTED_BY_VIRTUOSO - given if given < _SORTED_BY_VIRTUOSO else _PAGE_ROWS
            size = min(size, limit - given) if limit else size
            window = f"LIMIT {size} OFFSET {given}" if given else f"LIMIT {size}"
            try:
                rows, is_standard = self._fetch(f"{prologue}{ordered}\n{window}", names), True
            except StatusError as error:
                if "Error SR353" not in str(error):
                    raise
                # Virtuoso's own way past its limit. Rows that do not repeat are all there, in whatever order.
                around = f"{prologue}SELECT {_variables(names)} WHERE {{ {{ {ordered}\n}} }} {window}"
                rows, is_standard = self._fetch(around, names), False
            if not earlier.isdisjoint(rows):
                self._require_total(prologue, select, given)
                return
            yield from rows
            if len(rows) < min(size, self._most_rows_seen):
                return
            given, self._most_rows_seen = given + len(rows), max(len(rows), self._most_rows_seen)
            if is_standard and given > _SORTED_BY_VIRTUOSO:
                earlier.clear()
            earlier.update(rows)

    def _require_total(self, prologue: str, select: str, given: int) -> None:
        # Virtuoso ignores OFFSET where it finds nothing to sort, as with a single row.
        total = f"{prologue}SELECT (COUNT(*) AS ?total) WHERE {{ {{ {select}\n}} }}"
        if self._fetch(total, ("total",)) != [(given,)]:
            raise QueryError(
                f"{self._server}: the server cuts results and its pages overlap; raise its row limit"
            )


def _variables(names: tuple[str, ...]) -> str:
    return " ".join(f"?{name}" for name in names)


def _wholly_ordered(select: str) -> str:
    """With no ties, which a server may break anew for each page."""
    # A key that comes twice garbles Virtuoso's rows.
    _, is_ordered, keys = select.rpartition("}")[2].partition("ORDER BY")
    others = tuple(name for name in projection(select) if name not in re.findall(r"\?(\w+)", keys))
    return f"{select}\n{'' if is_ordered else 'ORDER BY '}{_variables(others)}"
