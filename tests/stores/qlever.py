"""A stand-in for QLever: Oxigraph's answers, in the ways that QLever's source gives them.

Its JSON has "meta" after "results", and its whole numbers are xsd:int (ExportQueryExecutionTrees.cpp). A
query out of time gets 429, or a notice after the rows that have gone out; writing needs a token (Server.cpp).
"""

import json
from urllib.parse import parse_qs, urlsplit

from pyoxigraph import NamedNode, QueryResultsFormat, QueryTriples, RdfFormat, Store

from tests.stub_server import Reply

TOKEN = "qlever-token"
_JSON = {"Content-Type": "application/sparql-results+json"}


class QLever:
    """An `answer` for `serving`. With `out_of_time`, every query fails "early" or "late"."""

    def __init__(self):
        self.store, self.out_of_time, self.queries = Store(), None, []

    def __call__(self, seen):
        if graph := parse_qs(urlsplit(seen.path).query).get("graph"):
            return (self._read if seen.method == "GET" else self._write)(seen, NamedNode(graph[0]))
        if seen.method == "GET":
            return Reply(b"Unknown path", 404)
        self.queries += parse_qs(seen.body.decode())["query"]
        if self.out_of_time == "early":
            refusal = {"exception": "Operation timed out. Last operation: Sort on ?work", "status": "ERROR"}
            return Reply(json.dumps(refusal).encode(), 429, {"Content-Type": "application/json"})
        reply = self._result(self.store.query(self.queries[-1], use_default_graph_as_union=True))
        if self.out_of_time == "late":
            rows = reply.body[: reply.body.rfind(b"\n" if b"\n" in reply.body else b"]}")]
            reply.body = (
                rows + b"\n !!!!>># An error has occurred. The error message was:\nOperation timed out."
            )
        return reply

    def _read(self, seen, graph):
        """An absent graph is an empty one."""
        return self._result(self.store.query(f"CONSTRUCT {{ ?s ?p ?o }} {{ GRAPH {graph} {{ ?s ?p ?o }} }}"))

    def _write(self, seen, graph):
        if seen.headers["Authorization"] != f"Bearer {TOKEN}":
            return Reply(b"Update requires a valid access token", 403)
        if seen.method != "POST":
            self.store.remove_graph(graph)
        self.store.load(seen.body, RdfFormat.TURTLE, to_graph=graph)
        return Reply()

    def _result(self, result):
        if isinstance(result, QueryTriples):
            return Reply(result.serialize(format=RdfFormat.N_TRIPLES), 200, {"Content-Type": "text/turtle"})
        members = json.loads(result.serialize(format=QueryResultsFormat.JSON).replace(b'#integer"', b'#int"'))
        if "results" in members:
            members["meta"] = {"query-time-ms": 1, "result-size-total": len(members["results"]["bindings"])}
        return Reply(json.dumps(members).encode(), 200, _JSON)
