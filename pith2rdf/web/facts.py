"""Reading the facts of the links graph. A served store always has them, if only those of what Pith states."""

from collections.abc import Mapping
from typing import Any

from pith2rdf.mapping.inverse import nodes_of
from pith2rdf.mapping.vocabulary import Node
from pith2rdf.questions.catalogue import QUESTIONS
from pith2rdf.stores.store import Store, projection
from pith2rdf.writers.tables import Table

Row = dict[str, Any]


def node_of(store: Store, iri: str) -> Node:
    """A node's own statements, by their names in the context."""
    statements = store.rows(f"SELECT ?p ?o {{ <{iri}> ?p ?o }} ORDER BY ?p ?o")
    return next(iter(nodes_of((iri, p, o) for p, o in statements)), {"id": iri})


def rows_for(store: Store, query: str, limit: int | None = None) -> list[Row]:
    return list(Table(projection(query), store.select(query, limit)))


def stock_rows(store: Store, name: str, arguments: Mapping[str, str], limit: int | None = None) -> list[Row]:
    """The rows of a question, for arguments that are IRIs."""
    return rows_for(store, QUESTIONS[name].text(store.iris, arguments), limit)


def iri_of(store: Store, name: str) -> str:
    """The work that a question prints as `name`."""
    return name if ":" in name else store.iris.paper(name)
