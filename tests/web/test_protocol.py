"""The SPARQL 1.1 Protocol, through independent clients and parsers."""

import io
from contextlib import closing
from http.client import HTTPConnection

import pytest
from rdflib import RDF, Dataset, Graph, Namespace, URIRef
from rdflib.plugins.stores.sparqlstore import SPARQLStore
from rdflib.query import Result
from SPARQLWrapper import CSV, GET, JSON, POST, POSTDIRECTLY, TURTLE, URLENCODED, XML, SPARQLWrapper

import pith2rdf
from examples.build import RECORDS
from pith2rdf.web.replies import Refusal, negotiate
from tests.web.sites import BASE, HTML

PAPERS = "SELECT ?paper { ?record p2r:paper ?paper } ORDER BY ?paper"
EXPECTED = [f"{BASE}arxiv/{name}" for name in ("2505.21661", "2603.23566", "2608.00029")]
GRAPHS = [name.replace("arxiv/", "graph/record/") for name in EXPECTED]
CITES = URIRef("http://purl.org/spar/cito/cites")
SD = Namespace("http://www.w3.org/ns/sparql-service-description#")


@pytest.mark.parametrize(
    ("method", "encoding"), [(GET, URLENCODED), (POST, URLENCODED), (POST, POSTDIRECTLY)]
)
def test_sparqlwrapper(site, method, encoding):
    client = SPARQLWrapper(f"{site.address}sparql")
    client.setMethod(method)
    client.setRequestMethod(encoding)

    def ask(text, format):
        client.setQuery(text)
        client.setReturnFormat(format)
        return client.queryAndConvert()

    assert [row["paper"]["value"] for row in ask(PAPERS, JSON)["results"]["bindings"]] == EXPECTED
    assert [node.firstChild.data for node in ask(PAPERS, XML).getElementsByTagName("uri")] == EXPECTED
    assert ask(PAPERS, CSV).decode().split() == ["paper", *EXPECTED]
    assert ask('ASK { FILTER (STRLEN("é+&🙂") = 4) }', JSON)["boolean"] is True
    assert len(Graph().parse(data=ask("CONSTRUCT WHERE { ?record p2r:paper ?paper }", TURTLE))) == 3


@pytest.mark.parametrize("method", ["GET", "POST", "POST_FORM"])
def test_rdflib_store(site, method):
    store = SPARQLStore(f"{site.address}sparql", method=method)
    local, remote = pith2rdf.to_graph(RECORDS), Graph(store, GRAPHS[0])
    paper = URIRef(EXPECTED[0])
    assert set(remote.objects(paper, CITES)) == set(local.objects(paper, CITES)) != set()
    assert [str(row.paper) for row in remote.query(PAPERS)] == EXPECTED[:1]
    assert len(remote.query("CONSTRUCT WHERE { ?record p2r:paper ?paper }").graph) == 1


@pytest.mark.parametrize(
    "media_type",
    [
        "application/sparql-results+json",
        "application/sparql-results+xml",
        "text/csv",
        "text/tab-separated-values",
    ],
)
def test_result_formats(site, media_type):
    reply = site.query(PAPERS, media_type)
    assert reply.headers["Content-Type"].startswith(media_type)
    assert [
        str(row.paper) for row in Result.parse(io.BytesIO(reply.content), content_type=media_type)
    ] == EXPECTED


def test_triples_come_as_turtle_unless_asked_otherwise(site):
    assert site.query("DESCRIBE arxiv:2505.21661", "*/*").headers["Content-Type"].startswith("text/turtle")
    assert site.query("DESCRIBE arxiv:2505.21661", "text/csv").status_code == 406
    assert site.query(PAPERS, "text/turtle").status_code == 406


def test_the_default_graph_has_each_triple_once_and_the_links(site):
    assert site.values("SELECT ?id { arxiv:2603.23566 fabio:hasArXivId ?id }") == ["2603.23566"]
    assert site.values("SELECT ?paper { ?paper p2r:citesWork arxiv:1802.04799 } ORDER BY ?paper") == EXPECTED


def test_the_protocols_dataset_replaces_the_querys(site):
    def papers(pattern, **dataset):
        text = f"SELECT ?paper FROM <{GRAPHS[0]}> FROM NAMED <{GRAPHS[0]}> {{ {pattern} }} ORDER BY ?paper"
        parameters = {f"{kind}-graph-uri": names for kind, names in dataset.items()}
        reply = site.post(
            "/sparql", params=parameters, content=text, headers={"Content-Type": "application/sparql-query"}
        )
        return [row["paper"]["value"] for row in reply.json()["results"]["bindings"]]

    plain, in_graph = "?record p2r:paper ?paper", "GRAPH ?graph { ?record p2r:paper ?paper }"
    assert papers(plain) == papers(in_graph) == EXPECTED[:1]
    assert papers(plain, default=GRAPHS[1:]) == papers(in_graph, named=GRAPHS[1:]) == EXPECTED[1:]
    assert papers(in_graph, default=GRAPHS[1:]) == papers(plain, named=GRAPHS[1:]) == []


def _posted(content_type, body):
    return {
        "method": "POST",
        "content": body,
        "headers": {"Content-Type": content_type} if content_type else {},
    }


@pytest.mark.parametrize(
    ("request_", "status", "words"),
    [
        ({"method": "GET", "params": {"query": "ASK {"}}, 400, "valid SPARQL"),
        (
            {"method": "GET", "params": {"query": "ASK {", "default-graph-uri": GRAPHS[0]}},
            400,
            "valid SPARQL",
        ),
        ({"method": "GET", "params": {"query": ["ASK {}", "ASK {}"]}}, 400, "exactly one"),
        ({"method": "GET", "params": {"default-graph-uri": GRAPHS[0]}}, 400, "exactly one"),
        ({"method": "GET", "params": {"query": "ASK {}", "named-graph-uri": "a b"}}, 400, "absolute IRI"),
        ({"method": "GET", "params": {"query": "SELECT (<urn:f>(1) AS ?x) {}"}}, 400, "urn:f"),
        ({"method": "GET", "params": {"update": "DROP ALL"}}, 403, "read-only"),
        ({"method": "POST", "data": {"update": "DROP ALL"}}, 403, "read-only"),
        ({"method": "POST", "data": {"query": "DROP ALL"}}, 400, "SELECT, ASK"),
        (_posted("application/sparql-update", "DROP ALL"), 403, "read-only"),
        (_posted("text/plain", "ASK {}"), 415, "application/sparql-query"),
        (_posted(None, "query=ASK%20%7B%7D"), 415, "application/sparql-query"),
        (_posted("application/sparql-query; charset=UTF-16", "ASK {}".encode("utf-16")), 415, "UTF-8"),
        (_posted("application/sparql-query", b'ASK { FILTER ("\xff") }'), 400, "UTF-8"),
        (_posted("application/x-www-form-urlencoded", "query=%ff"), 400, "UTF-8"),
        (_posted("application/x-www-form-urlencoded", "a&" * 1000), 400, "1,000 parameters"),
        (_posted("application/sparql-query", "ASK {}".ljust(2**20 + 1)), 413, "1 MiB"),
        ({"method": "PUT", "params": {"query": "ASK {}"}}, 405, "read-only"),
        ({"method": "DELETE"}, 405, "read-only"),
    ],
)
def test_bad_requests_are_explained_and_change_nothing(site, request_, status, words):
    reply = site.request(url="/sparql", **request_)
    assert (reply.status_code, reply.headers["Content-Type"]) == (status, "text/plain; charset=utf-8")
    assert words in reply.text
    assert ("Allow" in reply.headers) == (status == 405)
    assert site.values(PAPERS) == EXPECTED


def test_a_query_of_the_greatest_size_runs(site):
    assert site.request(url="/sparql", **_posted("application/sparql-query", "ASK {}".ljust(2**20))).json()[
        "boolean"
    ]


@pytest.mark.parametrize("media_type", ["text/turtle", "application/rdf+xml"])
def test_service_description(site, media_type):
    graph = Graph().parse(data=site.get("/sparql", headers={"Accept": media_type}).text, format=media_type)
    service = graph.value(predicate=RDF.type, object=SD.Service)
    assert graph.value(service, SD.endpoint) == URIRef(f"{site.address}sparql")
    assert graph.value(service, SD.supportedLanguage) == SD.SPARQL11Query
    assert (service, SD.resultFormat, URIRef("http://www.w3.org/ns/formats/SPARQL_Results_JSON")) in graph


def test_a_browser_is_sent_to_the_query_page(site):
    assert site.get("/sparql", headers=HTML).headers["Location"] == "/query"


def test_cors(site):
    origin = {"Origin": "https://example.org"}
    asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "content-type"}
    preflight = site.options("/sparql", headers=origin | asking)
    assert preflight.is_success and "content-type" in preflight.headers["Access-Control-Allow-Headers"]
    for path in ("/sparql?query=ASK{}", "/sparql?query=wrong", "/id/arxiv/2505.21661"):
        assert site.get(path, headers=origin).headers["Access-Control-Allow-Origin"] == "*"


@pytest.mark.parametrize(
    ("accept", "chosen"),
    [
        ("", "text/turtle"),
        ("*/*", "text/turtle"),
        ("*/*, TEXT/HTML", "text/html"),
        ("text/html;q=0.2, application/*;q=0.5", "application/ld+json"),
        ("text/*, text/turtle;q=0", "text/html"),
        ('application/ld+json;profile="a b";q=0.9, text/html;q=high', "application/ld+json"),
        ('html, a/b/c, application/ld+json;profile="x,http://y/z"', "application/ld+json"),
        ("text/html, image/gif, *; q=.2, */*; q=.2", "text/html"),
        ("html", None),
        ("image/png", None),
        ("*/*;q=0", None),
    ],
)
def test_negotiation(accept, chosen):
    offers = ["text/turtle", "application/ld+json", "text/html"]
    if chosen:
        assert negotiate(accept, offers) == chosen
    else:
        with pytest.raises(Refusal, match="406"):
            negotiate(accept, offers)


def test_rdflibs_dataset_gets_rows(site):
    query = "SELECT ?record { ?record a p2r:CitationRecord }"
    rows = Dataset(SPARQLStore(f"{site.address}sparql")).query(query)
    assert sorted(str(record) for (record,) in rows) == sorted(site.values(query)) != []


@pytest.mark.parametrize("length", [70_000, 2_000_000])
def test_an_overlong_address_is_told_to_post(site, length):
    with closing(HTTPConnection(site.base_url.host, site.base_url.port)) as connection:
        connection.request("GET", "/sparql?query=ASK%7B%7D" + "+" * length)
        reply = connection.getresponse()
        assert reply.status == 414 and b"Post the query" in reply.read()


@pytest.mark.parametrize(
    ("query", "name", "status", "media_type"),
    [
        ("ASK {}", "csv", 200, "text/csv"),
        ("ASK {}", "json", 200, "application/sparql-results+json"),
        ("DESCRIBE arxiv:2505.21661", "jsonld", 200, "application/ld+json"),
        ("ASK {}", "turtle", 406, "text/html"),
        ("ASK {}", "doc", 406, "text/html"),
    ],
)
def test_the_format_parameter_overrides_accept(site, query, name, status, media_type):
    reply = site.get("/sparql", params={"query": query, "format": name}, headers={"Accept": "text/html"})
    assert (reply.status_code, reply.headers["Content-Type"].partition(";")[0]) == (status, media_type)
