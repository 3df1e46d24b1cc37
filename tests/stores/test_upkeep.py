"""Running a store for years: removing, pruning, a user's own graph, and refreshes that stay cheap."""

import io
import json
from pathlib import Path
from random import Random

import pyoxigraph
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pith2rdf
from pith2rdf.batches import batched
from pith2rdf.linking import evidence
from pith2rdf.stores import rebuilding
from pith2rdf.stores.differences import differences
from pith2rdf.stores.embedded import MARKER
from pith2rdf.stores.local import LocalStore
from pith2rdf.stores.remote import RemoteStore
from tests import factory
from tests.conftest import run
from tests.stores.test_loading import (
    BASE,
    NEW,
    OLD,
    SECOND,
    THIRD,
    content,
    fresh,
    random_record,
    record,
    source,
)

MINE = "http://example.org/graph/mine"
RATING = f"SELECT ?rating {{ <{BASE}arxiv/2401.00001> <urn:rating> ?rating }}"


def graph(number):
    return f"{BASE}graph/record/2401.0000{number}"


@pytest.fixture(params=[0, 99], ids=["anew", "in place"])
def either_way(request, monkeypatch):
    monkeypatch.setattr("pith2rdf.stores.embedded._MOST_REPLACED", request.param)


def test_loads_removals_and_prunings_equal_a_fresh_load(tmp_path, either_way):
    chance, held = Random(5), {}
    for day in range(1, 13):
        offered = {one["paper"]["arxiv_id"]: one for one in (random_record(chance, day) for _ in range(2))}
        removed = chance.sample(sorted(held.keys() - offered.keys()) * 2 + [None] * 3, 1)
        prune = day % 5 == 0
        pith2rdf.load(list(offered.values()), store=tmp_path, remove=filter(None, removed), prune=prune)
        held = {paper: one for paper, one in held.items() if paper not in removed and not prune} | offered
        assert content(store=tmp_path) == fresh(*held.values())


def test_a_paper_is_removed_with_its_bundles(target):
    bundle, keys = factory.bundle(), {"trust_keys": [factory.TEST_KEY]}
    pith2rdf.load([OLD, SECOND, bundle], **keys, **target)
    done = pith2rdf.load([], remove=["arXiv:2401.00001v1", bundle["source"]["id"]], **target)
    assert len(done.removed) == 2 and graph(1) in done.removed and done.relinked
    assert content(**source(target)) == fresh(SECOND)
    pith2rdf.load([NEW, THIRD], prune=True, **target)
    assert content(**source(target)) == fresh(NEW, THIRD)


def test_a_removal_outranks_the_input_and_names_what_it_does_not_find(tmp_path):
    factory.write(tmp_path / "in.jsonl", OLD, SECOND)
    load = "load", tmp_path / "in.jsonl", "--store", tmp_path / "store"
    assert "2401.00007" in run(*load, "--remove", "2401.00001", "--remove", "2401.00007", "-q").stderr
    assert content(store=tmp_path / "store") == fresh(SECOND)
    assert "no arXiv id" in run(*load, "--remove", "TVM", expect=2).stderr


def test_pruning_obeys_a_dry_run_and_never_follows_from_bad_input(tmp_path):
    pith2rdf.load([OLD, SECOND], store=(store := tmp_path / "store"))
    before, folder = content(store=store), tmp_path / "in"
    folder.mkdir()
    prune = "load", folder, "--store", store, "--prune"
    assert "holds no documents" in run(*prune, "--skip-bad", expect=1).stderr
    factory.write(folder / "old.json", OLD)
    assert f"would remove {graph(2)}" in run(*prune, "--dry-run").stdout
    assert "would leave the store empty" in run(*prune, "--remove", "2401.00001", expect=1).stderr
    (folder / "second.json").write_text(json.dumps(SECOND)[:500])
    assert "could not be read" in run(*prune, "--skip-bad", expect=1).stderr
    assert "no input" in run("load", "--store", store, "--prune", expect=2).stderr
    assert content(store=store) == before


def test_what_a_dump_no_longer_has_is_noted(tmp_path):
    pith2rdf.load([OLD, SECOND], store=tmp_path / "store")
    pith2rdf.dump(NEW, tmp_path / "dump")
    said = run("load", tmp_path / "dump", "--store", tmp_path / "store").stderr
    assert "1 document that the dump lacks (record/2401.00002); --prune" in said


@pytest.fixture
def mine(tmp_path):
    path = tmp_path / "mine.ttl"
    path.write_text(f"<{BASE}arxiv/2401.00001> <urn:rating> 5 ; <urn:note> [ <urn:by> 'me' ] .")
    return path


def test_queries_see_a_users_graph_and_refreshes_leave_it(target, mine):
    pith2rdf.load([OLD, SECOND], **target)
    assert pith2rdf.load(mine, graph=MINE, **target) == pith2rdf.Loading([MINE], [], [], [], False)
    pith2rdf.load(NEW, prune=True, **target)
    assert pith2rdf.query(RATING, **source(target)).rows == [(5,)]
    assert pith2rdf.query("ASK { ?paper <urn:note>/<urn:by> 'me' }", **source(target))
    mine.write_text(mine.read_text().replace(" 5 ", " 4 "))
    assert pith2rdf.load(mine, graph=MINE, **target).replaced == [MINE]
    assert pith2rdf.query(RATING, **source(target)).rows == [(4,)]


def test_a_users_graph_is_not_one_of_ours_and_holds_no_document(tmp_path, mine):
    def refusal(*arguments, expect):
        return run("load", *arguments, "--store", tmp_path / "store", expect=expect).stderr

    pith2rdf.convert(OLD, tmp_path / "old.ttl")
    assert "--graph" in refusal(mine, expect=1)
    assert "that pith2rdf writes" in refusal(mine, "--graph", f"{BASE}graph/links", expect=2)
    assert "absolute IRI" in refusal(mine, "--graph", "a> b", expect=2)
    assert "old.ttl: holds Pith's documents" in refusal(tmp_path / "old.ttl", "--graph", MINE, expect=1)
    assert "RDF file" in refusal(factory.write(tmp_path / "a.json", OLD), "--graph", MINE, expect=2)
    assert not (tmp_path / "store").exists()


def test_what_another_program_put_in_the_default_graph_stays(tmp_path, either_way):
    pith2rdf.load(OLD, store=tmp_path)
    pyoxigraph.Store(tmp_path).load(f"<{BASE}arxiv/2401.00001> <urn:rating> 3 .", pyoxigraph.RdfFormat.TURTLE)
    for day in (2, 3):
        pith2rdf.load(record(1, day, "other"), store=tmp_path)
        assert pith2rdf.query(RATING, store=tmp_path).rows == [(3,)]


@given(*[st.lists(st.sampled_from([b"a\n", b"b\n", b"c\n", b"d\n"]), unique=True)] * 2, st.integers(1, 3))
def test_the_differences_turn_the_old_lines_into_the_new(old, new, size):
    going, coming = differences(map(b"".join, batched(old, size)), map(b"".join, batched(new, 2)))
    assert (going, coming) == ({*old} - {*new}, {*new} - {*old})


def test_a_refresh_sends_only_what_changed_in_the_links(tmp_path, monkeypatch):
    pith2rdf.load([record(number, 1, "by title", "other") for number in range(1, 10)], store=tmp_path)
    sent, add_links = io.BytesIO(), LocalStore.add_links
    monkeypatch.setattr(
        LocalStore, "add_links", lambda store, chunks: add_links(store, (sent.write(c) and c for c in chunks))
    )
    pith2rdf.load(record(9, 2, "by title", "other"), store=tmp_path)
    assert sent.getvalue().count(b"\n") == 2


def test_a_refresh_reads_only_new_titles(tmp_path, monkeypatch):
    pith2rdf.load([record(1, 1, "by title"), SECOND], store=tmp_path)
    read, title_line = [], evidence.title_line
    monkeypatch.setattr(evidence, "title_line", lambda text: read.append(text) or title_line(text))
    pith2rdf.load([newer := record(1, 2, "by title", "other"), SECOND], store=tmp_path)
    assert [text.split()[0] for text in read] == ["Other"]
    assert content(store=tmp_path) == fresh(newer, SECOND)


def test_a_server_that_takes_updates_is_sent_only_what_changed(server, monkeypatch):
    named = {name: getattr(server, name) for name in ("endpoint", "graph_store", "update_endpoint")}
    pith2rdf.load([OLD, SECOND, THIRD], **named)
    sent, upload = [], RemoteStore._upload
    monkeypatch.setattr(RemoteStore, "_upload", lambda *given: sent.append(given[2:]) or upload(*given))
    pith2rdf.load(later := record(2, 2, "by title"), **named)
    assert sum(text.count(b"\n") for name, text in sent if name.endswith("links")) == 2
    pith2rdf.load(NEW, **named)
    assert content(endpoint=server.endpoint) == fresh(NEW, later, THIRD)


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(b"half"), flip_a_bit])
def test_the_cache_can_be_lost(tmp_path, damage):
    pith2rdf.load([OLD, SECOND], store=tmp_path)
    damage(tmp_path / "pith2rdf-evidence.zst")
    pith2rdf.load(THIRD, store=tmp_path)
    assert content(store=tmp_path) == fresh(OLD, SECOND, THIRD)


@pytest.mark.parametrize("steps", range(0, 12, 3))
def test_a_kill_while_new_files_take_the_place_of_the_old_loses_nothing(tmp_path, monkeypatch, steps):
    pith2rdf.load([OLD, SECOND], store=tmp_path)
    link, left = rebuilding._link_or_copy, iter(range(steps))

    def link_or_die(*paths):
        if next(left, None) is None:
            raise KeyboardInterrupt
        link(*paths)

    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(rebuilding, "_link_or_copy", link_or_die)
        pith2rdf.load(NEW, store=tmp_path)
    assert content(store=tmp_path) == fresh(NEW, SECOND)
    pith2rdf.load(THIRD, store=tmp_path)
    assert content(store=tmp_path) == fresh(NEW, SECOND, THIRD)
    assert not list(tmp_path.glob(".*"))


@pytest.mark.parametrize(
    "reader",
    [["query", "ASK {}"], ["ask", "most-cited"], ["ask", "most-cited", "--no-links"]],
    ids=" ".join,
)
def test_every_reader_warns_after_an_interrupted_load(tmp_path, reader):
    pith2rdf.load(OLD, store=tmp_path)
    assert not run(*reader, "--store", tmp_path, "-q").stderr
    (tmp_path / MARKER).write_text(
        json.dumps(json.loads((tmp_path / MARKER).read_text()) | {"summary": None})
    )
    assert "may answer from part of the data" in run(*reader, "--store", tmp_path, "-q").stderr
    pith2rdf.load(OLD, store=tmp_path)
    assert not run(*reader, "--store", tmp_path, "-q").stderr


def test_a_correction_to_the_mapping_reaches_a_graph_when_its_document_comes_again(tmp_path):
    def made_by(**source):
        query = f"SELECT ?links ?graphs {{ <{BASE}links> p2r:softwareVersion ?links"
        return pith2rdf.query(f"{query} OPTIONAL {{ ?set p2r:graphsVersion ?graphs }} }}", **source).rows

    store, wrong = tmp_path / "store", f"<{BASE}arxiv/2401.00001> <urn:rating> 1"
    pith2rdf.load([OLD, SECOND], store=store)
    pyoxigraph.Store(store).update(f"""PREFIX p2r: <https://w3id.org/pith2rdf/ontology#>
        INSERT DATA {{ {wrong} GRAPH <{graph(1)}> {{ {wrong} }} }} ;
        DELETE WHERE {{ GRAPH ?links {{ <{BASE}links> p2r:softwareVersion ?version }} }}""")
    (store / "pith2rdf-links.zst").unlink()
    assert pith2rdf.load(SECOND, store=store).relinked
    assert made_by(store=store) == [(pith2rdf.__version__, "0.1.0")]
    assert len(pith2rdf.load([OLD, SECOND], store=store).unchanged) == 2
    assert content(store=store) == fresh(OLD, SECOND)
    assert not pith2rdf.load([OLD, SECOND], store=store).relinked


def test_a_store_may_hold_no_document(tmp_path, mine):
    pith2rdf.load(mine, graph=MINE, store=(store := tmp_path / "store"))
    pith2rdf.load(OLD, store=store)
    assert pith2rdf.load([], remove="2401.00001", store=store).removed == [graph(1)]
    assert pith2rdf.query("SELECT DISTINCT ?g { GRAPH ?g { ?s a [] } }", store=store).rows == [
        (f"{BASE}graph/links",)
    ]
    assert pith2rdf.query(RATING, store=store).rows == [(5,)]
