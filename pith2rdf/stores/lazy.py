"""A temporary store that takes in a property or a class only when one of our queries names it."""

import re
from collections.abc import Callable, Iterable

import pyoxigraph

from pith2rdf.mapping.iris import Iris
from pith2rdf.mapping.vocabulary import CLASSES_AND_CONCEPTS, PROPERTIES, Node
from pith2rdf.stores.local import LocalStore, add_chunks
from pith2rdf.stores.store import Result
from pith2rdf.writers.ntriples import NTriples

Column = Callable[[str], Iterable[list[Node]]]
"""For the CURIE of a property or a class, batches of nodes that say just that."""

_CURIE = re.compile(r"\b[a-z][a-z0-9]*:\w+")
_TERMS = {*(term.curie for term in PROPERTIES.values()), *CLASSES_AND_CONCEPTS.values()}


class LazyStore(LocalStore):
    """Only for our own queries, which spell each term as its usual CURIE. It has no named graphs."""

    def __init__(self, engine: pyoxigraph.Store, name: str, iris: Iris) -> None:
        super().__init__(engine, name, iris)
        self._columns: list[Column] = []
        self._named: set[str] = set()

    def add(self, column: Column) -> None:
        self._columns.append(column)
        self._take_in(self._named, [column])

    def query(self, text: str, links: bool = True) -> Result:
        has_any_property = "?p ?o" in text and "?p IN (" not in text
        new = _TERMS.intersection(_TERMS if has_any_property else _CURIE.findall(text)) - self._named
        self._take_in(new, self._columns)
        self._named |= new
        return super().query(text)

    def _take_in(self, curies: set[str], columns: list[Column]) -> None:
        batches = (nodes for curie in curies for column in columns for nodes in column(curie))
        add_chunks(self.engine, map(NTriples(self.iris).graph, batches))
