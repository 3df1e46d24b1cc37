"""A pyoxigraph store in this process.

Oxigraph's union of graphs repeats a triple for each graph that holds it. So the default graph is kept
as that union, with each triple once; the links and what was brought stay out of it, so that a query can
leave them out.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import pyoxigraph
from pyoxigraph import DefaultGraph, NamedNode, RdfFormat

from pith2rdf.errors import QueryError
from pith2rdf.mapping.iris import Iris
from pith2rdf.stores.sparql_text import has_keyword, syntax_fault
from pith2rdf.stores.store import NamedGraph, Result, Store, rows_of, solutions_of

# The bulk loader holds six times what it is given in memory. What larger calls save is compaction,
# which the next load and every query then pay for.
_BULK_BYTES = 40 * 2**20
_SMALL_BYTES = 4 * 2**20


def in_graph(ntriples: bytes, name: str) -> bytes:
    return ntriples.replace(b" .\n", b" <%b> .\n" % name.encode())


def add_chunks(engine: pyoxigraph.Store, nquads: Iterable[bytes]) -> None:
    """Each call to the engine is atomic and takes whole chunks."""
    held: list[bytes] = []
    size = 0
    for chunk in nquads:
        held.append(chunk)
        if (size := size + len(chunk)) > _BULK_BYTES:
            text, held, size = b"".join(held), [], 0
            engine.bulk_load(text, RdfFormat.N_QUADS, lenient=True)
            del text
    (engine.bulk_load if size > _SMALL_BYTES else engine.load)(
        b"".join(held), RdfFormat.N_QUADS, lenient=True
    )


class LocalStore(Store):
    def __init__(self, engine: pyoxigraph.Store, name: str, iris: Iris) -> None:
        self.engine, self.name, self.iris = engine, name, iris

    def query(self, text: str, links: bool = True) -> Result:
        apart = [NamedNode(self.iris.links_graph), NamedNode(self.iris.brought_graph)]
        try:
            # A dataset given to the engine would override the query's own.
            if has_keyword(text, "from", self.prefixes):
                return self.engine.query(text, prefixes=self.prefixes)
            if links:
                # Each graph in the union costs every triple pattern a look.
                union: list[Any] = [DefaultGraph(), *filter(self.engine.contains_named_graph, apart)]
                return self.engine.query(text, prefixes=self.prefixes, default_graph=union)
            stated = [graph for graph in self.engine.named_graphs() if graph not in apart]
            return self.engine.query(
                text, prefixes=self.prefixes, default_graph=DefaultGraph(), named_graphs=stated
            )
        except SyntaxError as error:
            raise QueryError(str(syntax_fault(text, self.prefixes) or error.msg)) from error
        except (RuntimeError, OSError) as error:
            raise QueryError(f"the query failed: {error}") from error

    def rows(self, text: str, limit: int | None = None) -> Iterator[tuple[Any, ...]]:
        return rows_of(solutions_of(self.query(text if limit is None else f"{text}\nLIMIT {limit}")))

    def put(self, graphs: Iterable[NamedGraph]) -> None:
        def new_graphs() -> Iterator[bytes]:
            for name, ntriples, is_new in graphs:
                if is_new:
                    yield ntriples + in_graph(ntriples, name)
                else:
                    # One request is one transaction.
                    insertion = f"INSERT DATA {{ GRAPH <{name}> {{ {ntriples.decode()} }} }}"
                    self.update(f"{_removal(name)} ; {insertion} ; ADD <{name}> TO DEFAULT")

        add_chunks(self.engine, new_graphs())

    def remove(self, graph: str) -> None:
        self.update(_removal(graph))

    def put_brought(self, ntriples: bytes) -> None:
        self._replace(self.iris.brought_graph, ntriples)

    def put_links(self, chunks: Iterator[bytes]) -> None:
        self._replace(self.iris.links_graph, next(chunks))
        self.add_links(chunks)

    def _replace(self, name: str, ntriples: bytes) -> None:
        insertion = f" ; INSERT DATA {{ GRAPH <{name}> {{ {ntriples.decode()} }} }}" if ntriples else ""
        self.update(f"DROP SILENT GRAPH <{name}>{insertion}")

    def add_links(self, chunks: Iterable[bytes]) -> None:
        add_chunks(self.engine, (in_graph(chunk, self.iris.links_graph) for chunk in chunks))

    def update(self, text: str) -> None:
        self.engine.update(text)


def _removal(graph: str) -> str:
    return f"""
        DELETE {{ ?s ?p ?o }} WHERE {{
          GRAPH <{graph}> {{ ?s ?p ?o }}
          FILTER NOT EXISTS {{ GRAPH ?other {{ ?s ?p ?o }} FILTER (!sameTerm(?other, <{graph}>)) }}
        }} ;
        DROP SILENT GRAPH <{graph}>"""
