"""A server, through the SPARQL 1.1 Protocol and the Graph Store Protocol."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from secrets import token_hex
from typing import Any, TypeVar

import httpx
import msgspec
import pyoxigraph
from pyoxigraph import QueryResultsFormat, QuerySolutions, RdfFormat

from pith2rdf.batches import batched
from pith2rdf.documents.rdf_files import check_nesting
from pith2rdf.errors import HttpError, StoreError, UsageError
from pith2rdf.mapping.inverse import Statement, nodes_of
from pith2rdf.mapping.iris import DEFAULT_BASE, Iris
from pith2rdf.mapping.vocabulary import expand
from pith2rdf.network import Http, TooLargeError, check_url
from pith2rdf.reporting import log, visible
from pith2rdf.stores.differences import Changes, differences, triples_of
from pith2rdf.stores.paging import Pages, Row
from pith2rdf.stores.store import NamedGraph, Result, Revision, Store, cell_of, columns_of, solutions_of
from pith2rdf.stores.summary import LinkState
from pith2rdf.writers.ntriples import NTriples

T = TypeVar("T")

_ROWS = "application/sparql-results+json"
_PROLOGUE = re.compile(r"(?:\s+|#[^\n]*|PREFIX\s*[\w.-]*:\s*<[^>]*>|BASE\s*<[^>]*>)*+", re.IGNORECASE)
_TURTLE = {"Accept": "text/turtle"}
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
        self._pages, self._product = Pages(endpoint, self._page), ""

    def _request(self, method: str, url: str | None, **options: Any) -> httpx.Response:
        assert url
        return self._http.request(method, url, is_final=_is_time_out, **options)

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
        response = self._request("POST", self.name, data={"query": ours + text}, headers={"Accept": accept})
        self._product = response.headers.get("Server", "").partition("/")[0].lower()
        if "Fuseki-Request-Id" in response.headers:
            self._product = "fuseki"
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
                check_nesting(response.content, self.name)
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

    def require_graph_store(self) -> None:
        """Some addresses ignore `?graph=`, and would take our PUT or DELETE to mean the whole server."""
        absent = {"graph": self.iris.graph(f"absent-{token_hex(8)}")}
        if (triples := self._triples_at(absent)) is None:
            return
        # QLever answers with an empty graph. So does an address that ignores the name while the server is
        # empty, but that one gives the same answer when no graph is named at all.
        is_honoured = not triples
        if is_honoured and not self.holds("{ ?s ?p ?o } UNION { GRAPH ?graph { ?s ?p ?o } }"):
            with suppress(HttpError):
                is_honoured = self._triples_at({}) is not False
        if not is_honoured:
            raise StoreError(
                f"{self._graph_store}: ignores ?graph=, so writing there could erase the whole server; "
                "name an address of the Graph Store Protocol (RDF4J, GraphDB: …/rdf-graphs/service)"
            )

    def _triples_at(self, params: dict[str, str]) -> bool | None:
        """Whether a GET gives anything but an empty graph, or None if it finds no graph."""
        try:
            response = self._request(
                "GET", self._graph_store, params=params, headers=_TURTLE, max_bytes=2**16, accept=(404,)
            )
            return any(pyoxigraph.parse(response.content, RdfFormat.TURTLE)) if response.is_success else None
        except (TooLargeError, SyntaxError):
            return True

    def unfinished(self) -> set[str]:
        return {note for _, _, note in self.statements_in(self.iris.unfinished_graph)}

    def _notes(self, notes: Iterable[str]) -> bytes:
        return NTriples(self.iris).graph([{"id": self.iris.unfinished_graph, "covers": sorted(notes)}])

    def _pending(self) -> list[Statement]:
        """The next brought graph, if an upload of it ended and it has not yet been put in its place."""
        statements = self.statements_in(self.iris.pending_graph)
        counts = [o for s, p, o in statements if (s, p) == (self.iris.brought, expand("p2r:count"))]
        return statements if counts == [len(statements)] else []

    def brought_statements(self) -> list[Statement]:
        return self._pending() or super().brought_statements()

    def link_state(self) -> LinkState:
        state = super().link_state()
        is_pending = state == "current" and self.holds(f"GRAPH <{self.iris.pending_graph}> {{ ?s ?p ?o }}")
        return "out of date" if is_pending else state

    def put_brought(self, ntriples: bytes) -> None:
        """A server may keep half an upload, so the graph that readers use is never the one being written."""
        if ntriples and not self._pending():
            self._upload("PUT", self.iris.pending_graph, ntriples)
            if not self._pending():
                raise self.unseen()
        if ntriples:
            self._upload("PUT", self.iris.brought_graph, ntriples)
            if len(self.statements_in(self.iris.brought_graph)) != ntriples.count(b"\n"):
                raise self.unseen()
        else:
            self.remove(self.iris.brought_graph)
        self.remove(self.iris.pending_graph)

    def revise(self, revision: Revision) -> None:
        if revision.intended:
            self._upload("POST", self.iris.unfinished_graph, self._notes(revision.intended))
        super().revise(revision)

    def settle(self, unfinished: set[str]) -> None:
        if unfinished != self.unfinished():
            if unfinished:
                self._upload("PUT", self.iris.unfinished_graph, self._notes(unfinished))
            else:
                self.remove(self.iris.unfinished_graph)
        if hindrance := self.hindrance():
            log.warning("%s", hindrance)
        if others := [base for base in self.bases() if base != self.iris.base]:
            log.warning(
                "the server also holds documents under the base %s, which were left alone", ", ".join(others)
            )

    def doubtful_sizes(self, graphs: Iterable[str]) -> Iterator[tuple[str, int]]:
        # Virtuoso's PUT clears the graph and commits before it loads, and other servers may too.
        for some in batched(graphs, _PARTS_AT_ONCE):
            counts = (
                f"{{ SELECT ({number} AS ?number) (COUNT(*) AS ?triples) "
                f"WHERE {{ GRAPH <{graph}> {{ ?s ?p ?o }} }} }}"
                for number, graph in enumerate(some)
            )
            rows = self.select(f"SELECT ?number ?triples WHERE {{ {' UNION '.join(counts)} }}", len(some))
            yield from ((some[number], triples) for number, triples in rows if triples)

    def _at_once(self, parts: Iterable[T]) -> Iterator[list[T]]:
        # However small a write is, it costs TDB2 megabytes of disk, and has QLever save all earlier updates
        # again. Virtuoso fails a large update.
        takes_many = self._product == "fuseki" or (self._update_endpoint and self._product != "virtuoso")
        return batched(parts, _PARTS_AT_ONCE if takes_many else 1)

    def put(self, graphs: Iterable[NamedGraph]) -> None:
        for some in self._at_once(graphs):
            if len(some) > 1 and self._product == "fuseki" and self._lacks(some):
                self._post(self._graph_store, "application/trig", _trig(some))
            elif len(some) > 1 and self._update_endpoint:
                drops = "".join(f"DROP SILENT GRAPH <{graph.name}> ;\n" for graph in some).encode()
                update = b"%bINSERT DATA {\n%b}" % (drops, _trig(some))
                self._post(self._update_endpoint, "application/sparql-update", update)
            else:
                for name, ntriples, _ in some:
                    self._upload("PUT", name, ntriples)

    def _post(self, url: str | None, media_type: str, content: bytes) -> None:
        self._request("POST", url, content=content, headers={"Content-Type": media_type})

    def _lacks(self, graphs: list[NamedGraph]) -> bool:
        """A graph that is new may still have the first lines of a failed upload."""
        names = (graph.name for graph in graphs)
        return all(graph.is_new for graph in graphs) and not any(self.doubtful_sizes(names))

    def remove(self, graph: str) -> None:
        self._request("DELETE", self._graph_store, params={"graph": graph}, accept=(404,))

    def put_links(self, chunks: Iterator[bytes]) -> None:
        self._upload("PUT", self.iris.links_graph, next(chunks))
        self.add_links(chunks)

    def add_links(self, chunks: Iterable[bytes]) -> None:
        for some in self._at_once(chunks):
            self._upload("POST", self.iris.links_graph, b"".join(some))

    def update(self, text: str) -> None:
        self._request("POST", self._update_endpoint, data={"update": text})

    def changes_to(self, links: Iterable[bytes]) -> Changes | None:
        # The Graph Store Protocol cannot take a triple out of a graph.
        if not self._update_endpoint:
            return None
        rows = self.rows(f"SELECT ?s ?p ?o WHERE {{ GRAPH <{self.iris.links_graph}> {{ ?s ?p ?o }} }}")
        held = (NTriples(self.iris).graph(nodes_of(some)) for some in batched(rows, 1000))
        return differences(held, (triples_of(lines, self.iris) for lines in links))

    def _upload(self, method: str, graph: str, ntriples: bytes) -> None:
        # N-Triples is Turtle, the one type that every server reads: Virtuoso drops N-Quads without a word.
        headers = {"Content-Type": "text/turtle"}
        self._request(method, self._graph_store, params={"graph": graph}, content=ntriples, headers=headers)


def _trig(graphs: Iterable[NamedGraph]) -> bytes:
    """It is also what SPARQL takes as data."""
    return b"".join(b"GRAPH <%b> {\n%b}\n" % (name.encode(), ntriples) for name, ntriples, _ in graphs)


def _is_time_out(refusal: httpx.Response) -> bool:
    """A gateway's 504, QLever's 429, and the 503 of Fuseki and RDF4J. It would time out again."""
    words = re.search(rb"timed? ?-?out|time limit|too long|cancel", refusal.content, re.IGNORECASE)
    return bool(words) or refusal.status_code == httpx.codes.GATEWAY_TIMEOUT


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
