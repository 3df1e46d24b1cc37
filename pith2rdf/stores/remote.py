"""A server, through the SPARQL 1.1 Protocol and the Graph Store Protocol."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import httpx
import msgspec
import pyoxigraph
from pyoxigraph import QueryResultsFormat, QuerySolutions, RdfFormat

from pith2rdf.batches import batched
from pith2rdf.errors import StoreError, UsageError
from pith2rdf.mapping.inverse import nodes_of
from pith2rdf.mapping.iris import DEFAULT_BASE, Iris
from pith2rdf.network import Http, check_url
from pith2rdf.reporting import log, visible
from pith2rdf.stores.paging import Pages, Row
from pith2rdf.stores.store import NamedGraph, Result, Store, cell_of, columns_of, solutions_of
from pith2rdf.writers.ntriples import NTriples

T = TypeVar("T")

_ROWS = "application/sparql-results+json"
_PROLOGUE = re.compile(r"(?:\s+|#[^\n]*|PREFIX\s*[\w.-]*:\s*<[^>]*>|BASE\s*<[^>]*>)*+", re.IGNORECASE)
_PARTS_AT_ONCE = 50
_NO_UNION = (
    "the server's default graph is not the union of its named graphs, so queries do not see the data; "
    "turn that on (Oxigraph: --union-default-graph; Fuseki: tdb2:unionDefaultGraph true)"
)


class RemoteStore(Store):
    def __init__(
        self, http: Http, endpoint: str, graph_store: str | None, update_endpoint: str | None, iris: Iris
    ) -> None:
        self._http, self.name, self.iris = http, endpoint, iris
        self._graph_store, self._update_endpoint = graph_store, update_endpoint
        self._pages, self._is_fuseki = Pages(endpoint, self._page), False

    def _send(self, text: str) -> httpx.Response:
        prologue = _prologue(text)
        declared = re.findall(r"PREFIX\s*([\w.-]*):", re.sub(r"<[^>\s]*>|#.*", "", prologue), re.IGNORECASE)
        # On the first line, so that the server's line numbers are the user's.
        ours = "".join(
            f"PREFIX {name}: <{iri}> "
            for name, iri in self.prefixes.items()
            if name not in declared and f"{name}:" in text
        )
        wants_graph = text[len(prologue) :].upper().startswith(("CONSTRUCT", "DESCRIBE"))
        accept = "application/n-triples, text/turtle;q=0.9" if wants_graph else _ROWS
        response = self._http.request(
            "POST", self.name, data={"query": ours + text}, headers={"Accept": accept}, is_final=_is_time_out
        )
        self._is_fuseki = "Fuseki-Request-Id" in response.headers
        # Virtuoso answers 200 with what it has when its time runs out.
        if response.headers.get("X-SQL-State"):
            words = response.headers.get("X-SQL-Message", "")
            raise StoreError(f"{self.name}: the server gave up part-way ({words}); raise its time limit")
        return response

    def _parse(self, response: httpx.Response) -> Result:
        media_type = response.headers.get("Content-Type", "")
        try:
            if rows := QueryResultsFormat.from_media_type(media_type):
                is_json = rows == QueryResultsFormat.JSON
                content = _standard_json(response.content) if is_json else response.content
                return pyoxigraph.parse_query_results(content, rows)
            if graph := RdfFormat.from_media_type(media_type):
                triples = pyoxigraph.Store()
                triples.load(response.content, graph)
                return triples.query("CONSTRUCT WHERE { ?s ?p ?o }")
        except (SyntaxError, msgspec.DecodeError, RecursionError) as error:
            # A server that fails after its first rows can only say so at the end of them.
            ending = visible(" ".join(response.content[-160:].decode(errors="replace").split()))
            raise StoreError(
                f"{self.name}: the server's answer is cut off or damaged ({error}); it ends: {ending}"
            ) from error
        raise StoreError(
            f"{self.name}: answered with {media_type!r}, not SPARQL results; is it the query endpoint?"
        )

    def query(self, text: str, links: bool = True) -> Result:
        if not links:
            raise UsageError(
                "a server cannot hide its links graph from a query; use cito:cites, and leave out --no-links"
            )
        response = self._send(text)
        if most := response.headers.get("X-SPARQL-MaxRows"):
            log.warning(
                "the server cut the result at its limit of %s rows; page with OFFSET, or raise the limit",
                most,
            )
        result = self._parse(response)
        # Virtuoso answers ASK with one row or none.
        if isinstance(result, QuerySolutions) and columns_of(result) == ("__ASK_RETVAL",):
            return pyoxigraph.Store().query(f"ASK {{ FILTER ({str(any(True for _ in result)).lower()}) }}")
        return result

    def rows(self, text: str, limit: int | None = None) -> Iterator[tuple[Any, ...]]:
        prologue = _prologue(text)
        return self._pages.rows(prologue, text[len(prologue) :], limit)

    def _page(self, text: str, names: tuple[str, ...]) -> list[Row]:
        solutions = solutions_of(self._parse(self._send(text)))
        try:
            return [tuple(cell_of(solution[name]) for name in names) for solution in solutions]
        except SyntaxError as error:
            raise StoreError(
                f"{self.name}: the server's answer is cut off or damaged: {error.msg}"
            ) from error

    def in_one_graph(self, pattern: str, graph: str = "?graph") -> str:
        # Over a union, each triple pattern would multiply the rows by the graphs that hold it.
        return f"GRAPH {graph} {{ {pattern} }}"

    def hindrance(self) -> str | None:
        document = "?document p2r:asOf ?time"
        hidden = not self.holds(document) and self.holds(self.in_one_graph(document))
        return f"{self.name}: {_NO_UNION}" if hidden else None

    def may_be_partial(self) -> bool:
        """The links are written last, so they are the only sign."""
        return self.link_state() != "current" and self.holds(self.in_one_graph("?document p2r:asOf ?time"))

    def settle(self) -> None:
        if hindrance := self.hindrance():
            log.warning("%s", hindrance)
        if others := [base for base in self.bases() if base != self.iris.base]:
            log.warning(
                "the server also holds documents under the base %s, which were left alone", ", ".join(others)
            )

    def doubtful_sizes(self, graphs: Iterable[str]) -> Iterator[tuple[str, int]]:
        # Virtuoso's PUT clears the graph and commits before it loads, and other servers may too.
        for some in batched(graphs, _PARTS_AT_ONCE):
            named = (
                f"VALUES ?graph {{ {' '.join(f'<{graph}>' for graph in some)} }} GRAPH ?graph {{ ?s ?p ?o }}"
            )
            yield from self.select(
                f"SELECT ?graph (COUNT(*) AS ?triples) WHERE {{ {named} }} GROUP BY ?graph", limit=len(some)
            )

    def _at_once(self, parts: Iterable[T]) -> Iterator[list[T]]:
        # A write costs TDB2 megabytes of disk, however small, and Fuseki takes large ones.
        return batched(parts, _PARTS_AT_ONCE if self._is_fuseki else 1)

    def put(self, graphs: Iterable[NamedGraph]) -> None:
        for some in self._at_once(graphs):
            if len(some) > 1 and self._lacks(some):
                self._post(self._graph_store, "application/trig", _trig(some))
            elif len(some) > 1 and self._update_endpoint:
                drops = "".join(f"DROP SILENT GRAPH <{graph.name}> ;\n" for graph in some).encode()
                update = b"%bINSERT DATA {\n%b}" % (drops, _trig(some))
                self._post(self._update_endpoint, "application/sparql-update", update)
            else:
                for name, ntriples, _ in some:
                    self._upload("PUT", name, ntriples)

    def _post(self, url: str | None, media_type: str, content: bytes) -> None:
        assert url
        self._http.request("POST", url, content=content, headers={"Content-Type": media_type})

    def _lacks(self, graphs: list[NamedGraph]) -> bool:
        """A graph that is new may still have the first lines of a failed upload."""
        names = (graph.name for graph in graphs)
        return all(graph.is_new for graph in graphs) and not any(self.doubtful_sizes(names))

    def remove(self, graph: str) -> None:
        assert self._graph_store
        self._http.request("DELETE", self._graph_store, params={"graph": graph}, accept=(404,))

    def put_links(self, chunks: Iterator[bytes]) -> None:
        self._upload("PUT", self.iris.links_graph, next(chunks))
        self.add_links(chunks)

    def add_links(self, chunks: Iterable[bytes]) -> None:
        for some in self._at_once(chunks):
            self._upload("POST", self.iris.links_graph, b"".join(some))

    def update(self, text: str) -> None:
        assert self._update_endpoint
        self._http.request("POST", self._update_endpoint, data={"update": text})

    def changeable_links(self) -> Iterable[bytes] | None:
        # The Graph Store Protocol cannot take a triple out of a graph.
        if not self._update_endpoint:
            return None
        rows = self.rows(f"SELECT ?s ?p ?o WHERE {{ GRAPH <{self.iris.links_graph}> {{ ?s ?p ?o }} }}")
        return (NTriples(self.iris).graph(nodes_of(some)) for some in batched(rows, 1000))

    def _upload(self, method: str, graph: str, ntriples: bytes) -> None:
        assert self._graph_store
        # N-Triples is Turtle, the one type that every server reads: Virtuoso drops N-Quads without a word.
        headers = {"Content-Type": "text/turtle"}
        self._http.request(
            method, self._graph_store, params={"graph": graph}, content=ntriples, headers=headers
        )


def _trig(graphs: Iterable[NamedGraph]) -> bytes:
    """It is also what SPARQL takes as data."""
    return b"".join(b"GRAPH <%b> {\n%b}\n" % (name.encode(), ntriples) for name, ntriples, _ in graphs)


def _is_time_out(refusal: httpx.Response) -> bool:
    """QLever's 429 and Fuseki's 503 for a query that took too long, and would again."""
    return bool(re.search(rb"timed? ?-?out|time limit|cancel", refusal.content, re.IGNORECASE))


def _standard_json(results: bytes) -> bytes:
    """Without the members that a server adds, such as QLever's "meta", at which pyoxigraph stops."""
    members = msgspec.json.decode(results, type=dict[str, msgspec.Raw])
    return msgspec.json.encode(
        {name: members[name] for name in ("head", "results", "boolean") if name in members}
    )


def _prologue(text: str) -> str:
    found = _PROLOGUE.match(text)
    return found[0] if found else ""


@contextmanager
def open_remote(
    endpoint: str, graph_store: str | None = None, base: str | None = None, update_endpoint: str | None = None
) -> Iterator[RemoteStore]:
    for url in filter(None, (endpoint, graph_store, update_endpoint)):
        check_url(url)
    with Http(credentials=True) as http:
        yield RemoteStore(http, endpoint, graph_store, update_endpoint, Iris(base or DEFAULT_BASE))
