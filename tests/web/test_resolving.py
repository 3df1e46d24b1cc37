"""IRIs under the base, and the ontology."""

from urllib.parse import quote

import pytest
from rdflib import Graph, URIRef
from rdflib.compare import isomorphic

import pith2rdf
from examples.build import RECORDS
from pith2rdf.resources import ONTOLOGY
from tests.web.sites import AWKWARD_DOIS, BASE, HOSTILE, HTML, HUB

FORMATS = ["text/turtle", "application/ld+json", "application/n-triples", "application/rdf+xml"]


def graph_at(site, path, media_type="text/turtle", **options):
    reply = site.get(path, headers={"Accept": media_type}, **options)
    assert reply.status_code == 200, (path, reply.text)
    assert reply.headers["Content-Type"].startswith(media_type) and "Accept" in reply.headers["Vary"]
    return Graph().parse(data=reply.text, format=media_type)


def test_a_work_comes_with_what_is_said_of_it(site):
    whole = pith2rdf.to_graph(RECORDS, links=True)
    work = URIRef(f"{BASE}arxiv/1802.04799")
    expected = {*whole.triples((work, None, None)), *whole.triples((None, None, work))}
    for media_type in FORMATS:
        assert set(graph_at(site, "/id/arxiv/1802.04799", media_type)) == expected, media_type


@pytest.mark.parametrize("media_type", FORMATS)
def test_the_ontology(site, media_type):
    assert isomorphic(graph_at(site, "/ontology", media_type), Graph().parse(ONTOLOGY))


def test_every_kind_of_iri_resolves(awkward):
    iris = awkward.values(f"""SELECT DISTINCT ?iri {{
        GRAPH ?graph {{ ?s ?p ?o }} FILTER (!CONTAINS(STR(?graph), "record/2402"))
        VALUES ?end {{ 1 2 3 }} BIND (IF(?end = 1, ?s, IF(?end = 2, ?o, ?graph)) AS ?iri)
        FILTER (isIRI(?iri) && STRSTARTS(STR(?iri), "{BASE}") && !REGEX(STR(?iri), "1000/[0-9]+$|/2501[.]"))
        FILTER NOT EXISTS {{ GRAPH <{BASE}graph/record/{HUB}> {{ ?iri a p2r:Observation }} }}
    }}""")
    assert len(iris) > 100
    for iri in iris:
        path = f"/id/{iri.removeprefix(BASE)}"
        graph = graph_at(awkward, path, "application/n-triples")
        assert (URIRef(iri), None, None) in graph or ("/graph/" in iri and len(graph)), iri
        assert awkward.get(path, headers=HTML).status_code == 200, iri


@pytest.mark.parametrize("doi", [doi for doi in AWKWARD_DOIS if ".." not in doi])
def test_a_doi_resolves_however_it_is_escaped(awkward, doi):
    spellings = (
        quote(doi, safe="/"),
        quote(doi, safe="/():;"),
        quote(doi, safe=""),
        quote(doi, safe="/").upper(),
    )
    for spelling in spellings:
        assert doi in map(str, graph_at(awkward, f"/id/doi/{spelling}").objects()), spelling


def test_an_old_arxiv_id_resolves_with_its_slash_plain_or_escaped(awkward):
    for name in ("hep-th/0205002", "hep-th%2F0205002"):
        assert URIRef(f"{BASE}arxiv/{HOSTILE}") in graph_at(awkward, f"/id/arxiv/{name}").subjects()


@pytest.mark.parametrize(
    "path",
    [
        "/id/arxiv/2505.99999",
        "/id/arxiv/2505.21661v9",
        "/id/%3E%20%7D%00%ff",
        "/id/?iri=https://doi.org/10.48550/ARXIV.2505.21661",
        "/static/%2E%2E/app.py",
        "/query?question=none",
        "/elsewhere",
    ],
)
def test_404(site, path):
    plain, page = site.get(path), site.get(path, headers=HTML)
    assert (plain.status_code, page.status_code) == (404, 404)
    assert plain.headers["Content-Type"].startswith("text/plain") and "<h1>Not Found" in page.text


@pytest.mark.parametrize("path", ["/id/arxiv/2505.21661", "/ontology", "/sparql"])
def test_406_names_what_there_is(site, path):
    reply = site.get(path, headers={"Accept": "image/png"})
    assert reply.status_code == 406 and "text/turtle" in reply.text and "Accept" in reply.headers["Vary"]


def test_head_and_the_format_parameter(site):
    path = "/id/arxiv/2505.21661?format=jsonld"
    head, whole = site.head(path, headers=HTML), site.get(path, headers=HTML)
    assert whole.headers["Content-Type"] == "application/ld+json"
    assert (head.content, int(head.headers["Content-Length"])) == (b"", len(whole.content))


def test_a_works_lists_have_every_note_of_their_answers_but_the_size_of_the_data(awkward):
    page = awkward.get(f"/id/arxiv/{HUB}", headers=HTML).text
    assert f"list of citers of {HUB} is capped" in page and f"reference list of {HUB} is capped" in page
    assert "answered from" not in page
    assert "answered from" in awkward.get("/query", params={"question": "who-cites", "argument": HUB}).text
