"""SERVICE never makes a request. Every endpoint named here is the test's own listener on loopback."""

import platform
import subprocess
import sys
from pathlib import Path

import pyoxigraph
import pytest

from pith2rdf.stores.sparql_text import has_keyword
from pith2rdf.web.federation import refuse_service
from pith2rdf.web.replies import Refusal
from tests.stub_server import Reply, serving

_NO_ROWS = Reply(
    b'{"head":{"vars":[]},"results":{"bindings":[]}}',
    headers={"Content-Type": "application/sparql-results+json"},
)
FOLLOWED = [
    "SELECT * { SERVICE <URL> { ?s ?p ?o } }",
    "ASK { sErViCe SILENT <URL> { ?s ?p ?o } }",
    "ASK{SERVICESILENT<URL>{?s ?p ?o}}",
    'ASK { # a quote: "\r SERVICE # <\n <URL> { ?s ?p ?o } } # "',
    "ASK { VALUES ?where { <URL> } LATERAL { SERVICE ?where { ?s ?p ?o } } }",
    "PREFIX : <URL> ASK { SERVICE:x { ?s ?p ?o } }",
    "PREFIX : <URL> PREFIX service: <urn:x:> ASK { service:x { ?s ?p ?o } }",
    "ASK { FILTER NOT EXISTS { { SELECT * { SERVICE <URL> { ?s ?p ?o } } } } }",
    "SELECT (EXISTS { SERVICE <URL> { ?s ?p ?o } } AS ?found) {}",
    r"PREFIX a: <urn:x:> ASK { BIND (a:\# AS ?x) SERVICE <URL> { ?s ?p ?o } }",
    r"PREFIX a: <urn:x:> ASK { BIND (a:\' AS ?x) SERVICE <URL> { ?s ?p ?o } BIND (a:\' AS ?y) }",
    "PREFIX : <URL> ASK { FILTER (1<2)SERVICE:x#>\n{ ?s ?p ?o } }",
    "ASK { BIND ('a'@en-gb AS ?x)SERVICE <URL> { ?s ?p ?o } }",
    "CONSTRUCT { ?s ?p ?o } { SERVICE <URL> { ?s ?p ?o } }",
]
"""pyoxigraph makes a request for each of these."""
ESCAPED = [r"ASK { \u0053ERVICE <URL> { ?s ?p ?o } }", r"ASK { SER\U00000056IC\u0045 <URL> { ?s ?p ?o } }"]
MENTIONS = [
    'ASK { FILTER ("SERVICE <URL> { ?s ?p ?o }" != "") }',
    "ASK { FILTER ('''\nSERVICE <URL> {}''' != '') }",
    r'ASK { FILTER ("\u0053ervice \\u0053ervice" = "Service \\u0053ervice") }',
    "ASK {} # SERVICE <URL> {}",
    "ASK { BIND (1 AS ?service) BIND (2 AS ?SERVICE) }",
    "PREFIX service: <URLservice#> ASK { BIND (service:service AS ?x) }",
]


@pytest.fixture
def listener():
    with serving(lambda seen: _NO_ROWS) as server:
        server.fill = lambda query: query.replace("URL", f"{server.url}/")
        yield server


@pytest.mark.parametrize("query", FOLLOWED)
def test_the_parser_alone_stops_what_the_engine_would_follow(listener, query):
    with pytest.raises(Refusal, match="SERVICE"):
        refuse_service(listener.fill(query), {})
    assert listener.seen == []
    result = pyoxigraph.Store().query(listener.fill(query))
    if not isinstance(result, pyoxigraph.QueryBoolean):
        list(result)
    assert listener.seen


def test_looking_for_a_keyword_runs_nothing(listener):
    assert not has_keyword(listener.fill("ASK { SERVICE <URL> { ?from ?p ?o } }"), "from", {})
    assert listener.seen == []


def test_each_way_in_refuses_it(site, listener):
    for query in map(listener.fill, FOLLOWED + ESCAPED):
        for reply in (
            site.query(query),
            site.query(query, params={"default-graph-uri": "urn:x:graph"}),
            site.post("/query", data={"query": query}),
        ):
            assert reply.status_code == 400 and "SERVICE is refused" in reply.text, query
    assert listener.seen == []


def test_the_word_may_be_mentioned(site, listener):
    for query in map(listener.fill, MENTIONS):
        assert site.query(query).json()["boolean"] is True, query
    assert site.values('SELECT ?word { BIND ("Service" AS ?word) }') == ["Service"]
    assert listener.seen == []


@pytest.mark.skipif(
    sys.platform != "linux" or platform.machine() not in ("x86_64", "aarch64"), reason="needs Linux's seccomp"
)
def test_the_kernel_alone_stops_it_in_workers(site, listener):
    script = (
        "import sys, pyoxigraph; from pith2rdf.web.federation import deny_sockets\n"
        "deny_sockets(); pyoxigraph.Store().query(sys.argv[1])"
    )
    query = listener.fill("ASK { SERVICE <URL> { ?s ?p ?o } }")
    done = subprocess.run([sys.executable, "-c", script, query], capture_output=True, text=True)
    assert "Permission denied" in done.stderr
    assert listener.seen == []

    def filters(process):
        return int(
            Path(f"/proc/{process.pid}/status").read_text().partition("Seccomp_filters:")[2].split()[0]
        )

    assert {filters(worker) for worker in site.workers()} == {filters(site.process) + 1}
