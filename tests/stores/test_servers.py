"""The habits of particular servers."""

import io
from unittest.mock import patch

import httpx
import pytest

import pith2rdf
from examples.build import RECORDS
from pith2rdf.network import Http
from pith2rdf.stores.remote import open_remote
from tests.conftest import opened, run
from tests.factory import TEST_KEY, full_bundle
from tests.publishing.dumps import awkward_record
from tests.servers import Fuseki, Oxigraph, Virtuoso
from tests.stores.qlever import TOKEN, QLever
from tests.stores.test_loading import BASE, NEW, OLD, SECOND, THIRD, content, fresh, record
from tests.strategies import full_record
from tests.stub_server import Reply, in_turn, serving

TITLES = "SELECT DISTINCT ?title { ?work dcterms:title ?title } ORDER BY ?title"


def target(server):
    return {"endpoint": server.endpoint, "graph_store": server.graph_store}


@pytest.fixture
def qlever(monkeypatch):
    monkeypatch.setenv("PITH2RDF_TOKEN", TOKEN)
    with serving(QLever()) as server:
        pith2rdf.load(RECORDS, endpoint=server.url, graph_store=server.url)
        server.answer.queries.clear()
        yield server


def test_qlevers_results_are_read(qlever):
    for words in (["ask", "most-cited"], ["ask", "resolution"], ["query", TITLES], ["query", "ASK {}"]):
        assert run(*words, "--endpoint", qlever.url).stdout == run(*words, "-d", RECORDS).stdout
    assert len(pith2rdf.load(RECORDS, endpoint=qlever.url, graph_store=qlever.url).unchanged) == 3


@pytest.mark.parametrize("when", ["early", "late"])
@pytest.mark.parametrize(
    "words", [["ask", "most-cited"], ["query", TITLES], ["query", "CONSTRUCT WHERE { ?s dcterms:title ?o }"]]
)
def test_a_query_that_qlever_gives_up_on_is_sent_once_and_gives_no_rows(qlever, when, words):
    qlever.answer.out_of_time = when
    done = run(*words, "--endpoint", qlever.url, expect=1)
    assert "Operation timed out" in done.stderr and not done.stdout
    assert len(qlever.answer.queries) == 1


@pytest.mark.parametrize("columns", ["(COUNT(*) AS ?rows)", "*"])
def test_a_query_that_fuseki_gives_up_on_is_not_repeated(columns, servers):
    with (server := servers(Fuseki)).logged_in():
        pith2rdf.load(OLD, **target(server))
    query = f"SELECT {columns} {{ ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l . ?m ?n ?o }}"
    done = run("query", query, "--endpoint", server.hasty_endpoint, "--base", BASE, expect=1)
    assert "timed out" in done.stderr or "due to timeout" in done.stderr
    assert "trying again" not in done.stderr and not done.stdout


def test_a_query_to_a_server_that_is_only_busy_is_sent_again(monkeypatch):
    monkeypatch.setattr("pith2rdf.network.FIRST_WAIT", 0)
    yes = Reply(b'{"head": {}, "boolean": true}', headers={"Content-Type": "application/sparql-results+json"})
    busy = Reply(b"Slow down", 429, {"Retry-After": "0"}), Reply(b"Starting", 503)
    with serving(in_turn(*busy, yes)) as server, open_remote(server.url) as store:
        assert store.query("ASK {}")


def test_fuseki_refuses_a_wrong_password_and_keeps_its_data(servers, monkeypatch):
    server = servers(Fuseki)
    words = "load", RECORDS, "--endpoint", server.endpoint, "--graph-store", server.graph_store
    assert "set PITH2RDF_USER" in run(*words, expect=1).stderr
    monkeypatch.setenv("PITH2RDF_USER", "loader")
    monkeypatch.setenv("PITH2RDF_PASSWORD", "not-the-password")
    refused = run(*words, expect=1).stderr
    assert "check PITH2RDF_USER" in refused and "not-the-password" not in refused
    assert server.select("SELECT * { ?s ?p ?o } LIMIT 1") == []


def test_fuseki_gets_new_graphs_together_unless_one_has_been_begun(servers, monkeypatch):
    monkeypatch.setattr("pith2rdf.stores.remote._PARTS_AT_ONCE", 2)
    server, documents = servers(Fuseki), [OLD, SECOND, THIRD, record(4, 1, "other")]
    server.put(f"{BASE}graph/record/2401.00003", f"<{BASE}record/begun> <urn:p> 1 .")
    with server.logged_in(), patch.object(Http, "request", autospec=True, side_effect=Http.request) as sent:
        pith2rdf.load(documents, **target(server))
    assert [call.kwargs.get("headers", {}).get("Content-Type") for call in sent.call_args_list].count(
        "application/trig"
    ) == 1
    assert content(endpoint=server.endpoint) == content(data=documents)


def test_fuseki_replaces_graphs_together_where_it_takes_updates(servers):
    server, newer = servers(Fuseki), [NEW, record(2, 5, "by id", "other")]
    named = target(server) | {"update_endpoint": server.update_endpoint}
    with server.logged_in():
        pith2rdf.load([OLD, SECOND], **named)
        with patch.object(Http, "request", autospec=True, side_effect=Http.request) as sent:
            pith2rdf.load(newer, **named)
    assert "PUT" not in [call.args[1] for call in sent.call_args_list]
    assert content(endpoint=server.endpoint) == fresh(*newer)


@pytest.mark.parametrize("kind", [Oxigraph, Virtuoso, Fuseki])
def test_no_whole_graph_is_taken_for_half(kind, servers):
    documents, keys = [full_record(), full_bundle(), awkward_record()], {"trust_keys": [TEST_KEY]}
    with (server := servers(kind)).logged_in():
        added = pith2rdf.load(documents, **target(server), **keys).added
        assert pith2rdf.load(documents, **target(server), **keys).unchanged == added


@pytest.mark.parametrize("force", [False, True])
def test_the_half_graph_that_virtuoso_keeps_of_a_failed_put_is_sent_again(force, servers):
    server, graph = servers(Virtuoso), f"{BASE}graph/record/2401.00001"
    pith2rdf.convert(OLD, text := io.BytesIO(), format="ntriples")
    *most, _ = text.getvalue().splitlines(keepends=True)
    with server.logged_in():
        pith2rdf.load([OLD, SECOND], **target(server))
        with pytest.raises(httpx.HTTPStatusError):
            server.put(graph, b"".join(most) + b"<cut")
        assert 0 < len(server.select(f"SELECT * {{ GRAPH <{graph}> {{ ?s ?p ?o }} }}")) <= len(most)
        assert pith2rdf.load([OLD, SECOND], force=force, **target(server)).replaced == [graph]
    assert content(endpoint=server.endpoint) == fresh(OLD, SECOND)


def test_pages_are_ordered_and_sliced_by_the_outer_query(qlever, monkeypatch):
    monkeypatch.setattr("pith2rdf.stores.paging._SORTED_BY_VIRTUOSO", 3)
    monkeypatch.setattr("pith2rdf.stores.paging._PAGE_ROWS", 4)
    query = "SELECT DISTINCT ?index ?seen WHERE { ?seen p2r:referenceIndex ?index } ORDER BY DESC(?index)"
    with open_remote(qlever.url) as remote, opened(data=RECORDS) as local:
        assert remote.select(query) == local.select(f"{query} ?seen")
    assert len(qlever.answer.queries) > 3
    assert all("ORDER BY" not in text.rpartition("}")[0] for text in qlever.answer.queries)


def test_virtuoso_gives_more_rows_than_it_will_sort_and_slice(servers):
    server, numbers = servers(Virtuoso), range(21_000)
    server.put(f"{BASE}graph/numbers", "".join(f"<urn:n:{n}> <urn:is> {n} .\n" for n in numbers))
    with open_remote(server.endpoint) as store:
        rows = store.select("SELECT ?n WHERE { ?s <urn:is> ?n } ORDER BY DESC(?n)")
    assert rows == [(n,) for n in reversed(numbers)]
