"""Addresses, graphs and files that a load must not be misled by."""

from urllib.parse import urlsplit

import pytest
from pyoxigraph import RdfFormat

import pith2rdf
from pith2rdf.mapping.vocabulary import PREFIXES, PROPERTIES, expand
from pith2rdf.pipeline.loading import Delivery
from pith2rdf.pipeline.own_graph import READ_BY_US
from pith2rdf.questions.proofreading import iris_in
from tests.conftest import ROOT, run
from tests.outside.files import cited, citing, notice, watch
from tests.servers import Oxigraph
from tests.stores.qlever import TOKEN, QLever
from tests.stores.test_loading import BASE, OLD, SECOND, source
from tests.stub_server import Reply, serving

MINE = "http://example.org/graph/mine"
TURTLE = {"Content-Type": "text/turtle"}


def _writes(server):
    return [seen for seen in server.seen if seen.method != "GET" and not seen.body.startswith(b"query=")]


@pytest.mark.parametrize("theirs", [b"", b"<urn:a> <urn:b> <urn:c> ."], ids=["empty", "filled"])
@pytest.mark.parametrize("like", ["Blazegraph", "RDF4J"])
def test_an_address_that_ignores_the_graph_gets_no_write(like, theirs):
    (engine := QLever()).store.load(theirs, RdfFormat.TURTLE, to_graph=None)

    def answer(seen):
        if seen.method != "GET":
            return engine(seen)
        described = b"[] a <http://www.w3.org/ns/sparql-service-description#Service> ."
        return Reply(described if like == "Blazegraph" else b"@prefix a: <urn:a:> .\n" + theirs, 200, TURTLE)

    with serving(answer) as server, pytest.raises(pith2rdf.StoreError, match=r"ignores \?graph="):
        pith2rdf.load(OLD, endpoint=server.url, graph_store=f"{server.url}/statements")
    assert not _writes(server)


@pytest.mark.parametrize("refusal", [Reply(b"Query evaluation took too long", 503), Reply(status=504)])
@pytest.mark.parametrize("is_write", [False, True])
def test_a_request_that_timed_out_is_sent_once(monkeypatch, refusal, is_write):
    monkeypatch.setenv("PITH2RDF_TOKEN", TOKEN)
    engine, refused = QLever(), []

    def answer(seen):
        if seen.method == "GET" or bool(urlsplit(seen.path).query) != is_write:
            return engine(seen)
        refused.append(seen)
        return refusal

    with serving(answer) as server, pytest.raises(pith2rdf.HttpError, match=str(refusal.status)):
        pith2rdf.load(OLD, endpoint=server.url, graph_store=server.url)
    assert len(refused) == 1


def test_a_load_follows_the_one_base_that_a_server_holds(servers):
    server = servers(Oxigraph)
    target = {"endpoint": server.endpoint, "graph_store": server.graph_store}
    pith2rdf.load(OLD, base="https://example.org/a/", **target)
    assert pith2rdf.load(SECOND, **target).added == ["https://example.org/a/graph/record/2401.00002"]
    pith2rdf.load(OLD, base="https://example.org/b/", **target)
    with pytest.raises(pith2rdf.StoreError, match="choose with --base"):
        pith2rdf.load(SECOND, **target)


def test_a_load_does_not_write_over_what_another_has_just_brought(servers, tmp_path, monkeypatch):
    server, send = servers(Oxigraph), Delivery.send
    target = {"endpoint": server.endpoint, "graph_store": server.graph_store}

    def overtaken(delivery, store):
        monkeypatch.undo()
        pith2rdf.load(OLD, notices=watch(tmp_path / "list.csv", notice("", "10.5555/a1")), **target)
        send(delivery, store)

    monkeypatch.setattr(Delivery, "send", overtaken)
    with pytest.raises(pith2rdf.StoreError, match="another load"):
        pith2rdf.load(SECOND, **target)
    assert pith2rdf.query("ASK { ?list p2r:fileName 'list.csv' }", endpoint=server.endpoint)


def test_blank_nodes_of_a_first_load_go_with_their_graph(either_target, tmp_path):
    (mine := tmp_path / "mine.ttl").write_text("<urn:a> <urn:note> [ <urn:by> 'me' ] .")
    pith2rdf.load([OLD, mine], graph=MINE, **either_target)
    pith2rdf.load(SECOND, prune=True, **either_target)
    assert len(pith2rdf.query("SELECT * { ?note <urn:by> 'me' }", **source(either_target))) == 1
    mine.write_text("")
    pith2rdf.load(mine, graph=MINE, **either_target)
    assert not pith2rdf.query("ASK { ?s <urn:note>|<urn:by> ?o }", **source(either_target))


def test_a_users_graph_may_not_change_an_answer(tmp_path):
    def load(turtle, expect):
        prologue = "".join(f"PREFIX {prefix}: <{iri}>\n" for prefix, iri in PREFIXES.items())
        (tmp_path / "mine.ttl").write_text(prologue + turtle)
        words = "load", tmp_path / "mine.ttl", "--graph", MINE, "--store", tmp_path / "store"
        return run(*words, expect=expect).stderr

    pith2rdf.link([OLD, SECOND], tmp_path / "links.nt")
    assert "would change the answers" in load((tmp_path / "links.nt").read_text(), 1)
    assert "uses skos:prefLabel" in load(f"<{BASE}arxiv/2301.00009> skos:prefLabel 'Mine' .", 1)
    assert "uses skos:notation" in load("p2r:checked skos:notation 'fine' .", 1)
    assert "uses p2r:Work" in load("<urn:a> a p2r:Work .", 1)
    load(f"<{BASE}arxiv/2301.00009> dcterms:subject <urn:topic> . <urn:topic> skos:prefLabel 'Tiles' .", 0)


def test_every_property_that_a_question_reads_is_guarded():
    texts = (path.read_text("utf-8") for path in (ROOT / "pith2rdf").rglob("*.rq"))
    read = {iri for text in texts for iri in iris_in(text)} & {
        expand(term.curie) for term in PROPERTIES.values()
    }
    assert read and {iri for iri in read if not iri.startswith(PREFIXES["p2r"])} <= READ_BY_US


@pytest.mark.parametrize("command", [["validate"], ["query", "ASK {}", "-d"]], ids=lambda words: words[0])
def test_deeply_nested_triple_terms_are_refused(tmp_path, command):
    # The comments and strings hold what would close a term, were they not text.
    opening = "<<( <urn:s> <urn:p> # )>> \n" * 100_000
    (deep := tmp_path / "deep.ttl").write_text(f"<urn:s> <urn:p> ')>>', {opening} 1 {')>> ' * 100_000} .")
    assert "deep.ttl: nests triple terms over 100 deep" in run(*command, deep, expect=1, apart=True).stderr


def test_text_and_flat_triple_terms_are_not_taken_for_nesting(tmp_path):
    flat = "".join(f"<urn:s> <urn:p> <<( <urn:s> <urn:p> <urn:{n}>)>>, '<<(' ." for n in range(200))
    (tmp_path / "flat.ttl").write_text(flat)
    assert len(pith2rdf.query("SELECT ?o { <urn:s> <urn:p> ?o }", data=tmp_path / "flat.ttl")) == 201


def test_a_file_of_ones_own_changes_no_answer_either(tmp_path, caplog):
    record, mine = citing(cited(doi="10.5555/b1")), tmp_path / "mine.ttl"
    mine.write_text(f'<{BASE}doi/10.5555/b1> <http://www.w3.org/2004/02/skos/core#prefLabel> "Mine" .')
    assert (
        pith2rdf.ask("most-cited", data=[record, mine]).rows == pith2rdf.ask("most-cited", data=record).rows
    )
    assert "left out what the files say of works with skos:prefLabel" in caplog.text
