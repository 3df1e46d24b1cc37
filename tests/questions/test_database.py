"""`connect`, which opens and links once."""

import gc

import pytest
import rdflib

import pith2rdf
from examples.build import RECORDS
from pith2rdf.pipeline import links_graph
from tests.outside.files import MOONS, SLEEP, cited, citing
from tests.servers import Oxigraph

TVM = rdflib.URIRef("https://w3id.org/pith2rdf/id/arxiv/1802.04799")


@pytest.fixture(scope="module", params=["data", "endpoint"])
def database(request):
    source = {"data": RECORDS}
    if request.param == "endpoint":
        server = request.getfixturevalue("servers")(Oxigraph)
        pith2rdf.load(RECORDS, endpoint=server.endpoint, graph_store=server.graph_store)
        source = {"endpoint": server.endpoint}
    with pith2rdf.connect(**source) as opened:
        yield opened


def test_it_answers_as_the_single_calls_do_and_does_not_link_again(database, monkeypatch):
    expected = pith2rdf.ask("who-cites", "1802.04799", data=RECORDS)
    monkeypatch.delattr(links_graph, "find_links")
    assert database.ask("who-cites", "1802.04799") == expected
    assert database.query(database.sparql_for("who-cites", "1802.04799")).rows == expected.rows


@pytest.mark.parametrize(
    ("text", "size"),
    [
        ("SELECT DISTINCT ?p { ?p p2r:citesWork ?w }", 3),
        ("SELECT DISTINCT ?p ?w { ?p p2r:citesWork $w }", 3),
        ("SELECT DISTINCT ?p { ?p p2r:citesWork ?cited { ?cited p2r:year [] FILTER (?cited = ?w) } }", 3),
        ("SELECT ?n { { SELECT (COUNT(DISTINCT ?p) AS ?n) { ?p p2r:citesWork ?w } } FILTER (?n = 3) }", 1),
        ("SELECT DISTINCT ?p { ?p p2r:citesWork ?w FILTER (STR(?p) != '{ ?w') } # { ?w", 3),
        ("CONSTRUCT { ?p p2r:citesWork ?w } WHERE { ?p p2r:citesWork ?w }", 3),
        ("CONSTRUCT WHERE { ?p p2r:citesWork ?w }", 3),
    ],
)
def test_a_binding_holds_wherever_its_variable_stands(database, text, size):
    assert len(database.query(text, bindings={"w": TVM})) == size


def test_a_binding_is_a_term_and_never_pasted_text(database):
    text = '" } } DROP ALL # \\u0022 \n'
    assert database.query("SELECT ?x {}", bindings={"x": rdflib.Literal(text)}).rows == [(text,)]
    for bindings, cause in (
        ({"w": str(TVM)}, "must be an rdflib.URIRef"),
        ({"w": rdflib.URIRef("urn:a> } <urn:b")}, "no valid term"),
        ({"work": TVM}, r"no variable \?work"),
    ):
        with pytest.raises(pith2rdf.UsageError, match=cause):
            database.query("ASK { ?p p2r:citesWork ?w }", bindings=bindings)


def test_without_a_block_it_frees_the_store_when_it_is_closed_or_dropped(tmp_path, impatient):
    pith2rdf.load(RECORDS, store=tmp_path)
    database = pith2rdf.connect(store=tmp_path)
    assert len(database.ask("who-cites", "1802.04799")) == 3
    with pytest.raises(pith2rdf.StoreError, match="in use"):
        pith2rdf.load([], store=tmp_path)
    database.close()
    with pytest.raises(pith2rdf.UsageError, match="closed"):
        database.ask("most-cited")
    pith2rdf.connect(store=tmp_path).ask("most-cited")
    gc.collect()
    assert not pith2rdf.load([], store=tmp_path).relinked


@pytest.mark.parametrize(
    "text",
    [
        "SELECT ?w { ?p p2r:citesWork ?w } GROUP BY ?w HAVING (COUNT(DISTINCT ?p) >= ?least)",
        "SELECT ?w (SUM(IF(?n >= ?least, 1, 0)) AS ?often) { ?w p2r:citerCount ?n } GROUP BY ?w",
        "SELECT ?w { { SELECT ?w { ?w p2r:citerCount ?n } GROUP BY ?w HAVING (MAX(?n) >= ?least) } }",
    ],
)
def test_a_binding_holds_in_aggregates_and_having(database, text):
    expected = set(database.query(text.replace("?least", "3")).rows)
    assert expected and set(database.query(text, bindings={"least": rdflib.Literal(3)}).rows) == expected


def test_several_variables_that_no_group_names_are_bound(database):
    bindings = {"a": rdflib.Literal(1), "b": TVM}
    assert database.query("SELECT ?a ?b {}", bindings=bindings).rows == [(1, str(TVM))]


def test_a_store_may_be_given_as_data(tmp_path):
    pith2rdf.load(citing(), store=tmp_path)
    assert pith2rdf.ask("most-cited", data=tmp_path) == pith2rdf.ask("most-cited", store=tmp_path)


def test_a_copy_without_links_follows_its_server(servers):
    server = servers(Oxigraph)
    with pith2rdf.connect(endpoint=server.endpoint, links=False) as database:
        for hour, title in enumerate((MOONS, SLEEP)):
            record = citing(cited(title), as_of=f"2026-08-01T0{hour}:00:00Z")
            pith2rdf.load(record, endpoint=server.endpoint, graph_store=server.graph_store)
            assert title in database.ask("most-cited").rows[0]
