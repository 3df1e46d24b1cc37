"""A pyoxigraph store in this process.

Oxigraph's union of graphs repeats a triple for each graph that holds it. So the default graph is kept
as that union, with each triple once; the links stay out of it, so that a query can leave them out.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import pyoxigraph
from pyoxigraph import DefaultGraph, NamedNode, RdfFormat

from pith2rdf.errors import QueryError
from pith2rdf.mapping.iris import Iris
from pith2rdf.stores.sparql_text import has_keyword, syntax_fault
from pith2rdf.stores.store import NamedGraph, Result, Store, rows_of, solutions_of

# The bulk loader writes a set of files for each call, and holds what it is given in memory.
_BULK_BYTES = 128 * 2**20
_SMALL_BYTES = 4 * 2**20


def _in_graph(ntriples: bytes, name: str) -> bytes:
    return ntriples.replace(b" .\n", b" <%b> .\n" % name.encode())


class LocalStore(Store):
    def __init__(self, engine: pyoxigraph.Store, name: str, iris: Iris, *, has_graphs: bool = True) -> None:
        """Without `has_graphs`, documents go only into the union, which is all that questions read."""
        self.engine, self.name, self.iris, self.has_graphs = engine, name, iris, has_graphs

    def query(self, text: str, links: bool = True) -> Result:
        links_graph = NamedNode(self.iris.links_graph)
        try:
            # A dataset given to the engine would override the query's own.
            if has_keyword(text, "from", self.prefixes):
                return self.engine.query(text, prefixes=self.prefixes)
            if links:
                return self.engine.query(
                    text, prefixes=self.prefixes, default_graph=[DefaultGraph(), links_graph]
                )
            stated = [graph for graph in self.engine.named_graphs() if graph != links_graph]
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
                    yield ntriples + _in_graph(ntriples, name) if self.has_graphs else ntriples
                else:
                    self._replace(name, ntriples.decode())

        self._add(new_graphs())

    def _add(self, chunks: Iterable[bytes]) -> None:
        """Each call to the engine is atomic and takes whole chunks."""
        held = bytearray()
        for chunk in chunks:
            held += chunk
            if len(held) > _BULK_BYTES:
                self.engine.bulk_load(bytes(held), RdfFormat.N_QUADS, lenient=True)
                held.clear()
        load = self.engine.bulk_load if len(held) > _SMALL_BYTES else self.engine.load
        load(bytes(held), RdfFormat.N_QUADS, lenient=True)

    def _replace(self, name: str, triples: str) -> None:
        # One request is one transaction.
        self.engine.update(f"""
            DELETE {{ ?s ?p ?o }} WHERE {{
              GRAPH <{name}> {{ ?s ?p ?o }}
              FILTER NOT EXISTS {{ GRAPH ?other {{ ?s ?p ?o }} FILTER (!sameTerm(?other, <{name}>)) }}
            }} ;
            DROP SILENT GRAPH <{name}> ;
            INSERT DATA {{ GRAPH <{name}> {{ {triples} }} }} ;
            ADD <{name}> TO DEFAULT""")

    def put_links(self, chunks: Iterator[bytes]) -> None:
        name = self.iris.links_graph
        self.engine.update(
            f"DROP SILENT GRAPH <{name}> ; INSERT DATA {{ GRAPH <{name}> {{ {next(chunks).decode()} }} }}"
        )
        self._add(_in_graph(chunk, name) for chunk in chunks)
