import json
import logging
import resource
import shutil
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pyoxigraph
import pytest

import pith2rdf
from benchmarks.corpus import Corpus
from examples import builder
from pith2rdf.stores.embedded import MARKER, open_embedded
from tests import factory
from tests.conftest import COMMAND, ROOT, run
from tests.processes import until

EXAMPLES = ROOT / "examples" / "records"


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("loaded")
    pith2rdf.load(EXAMPLES, store=folder, base="https://example.org/id")
    return folder


@pytest.fixture
def store(loaded, tmp_path):
    return shutil.copytree(loaded, tmp_path / "store")


def test_the_store_keeps_its_base_and_refuses_another(store):
    assert len(pith2rdf.load(EXAMPLES, store=store).unchanged) == 3
    assert pith2rdf.query("ASK { <https://example.org/id/arxiv/2505.21661> a p2r:Paper }", store=store)
    refused = run("load", EXAMPLES, "--store", store, "--base", "https://example.com/", expect=1)
    assert "under the base https://example.org/id/" in refused.stderr


def test_a_later_format_or_a_damaged_marker_is_refused(store):
    marker = json.loads((store / MARKER).read_text())
    for text, cause in (
        (json.dumps(marker | {"format_version": 3}), "upgrade pith2rdf"),
        ("{", "is damaged"),
    ):
        (store / MARKER).write_text(text)
        with pytest.raises(pith2rdf.StoreError, match=cause):
            pith2rdf.ask("most-cited", store=store)


def test_loads_wait_for_a_reader_and_for_each_other(store, tmp_path, caplog):
    caplog.set_level(logging.INFO)
    papers = [factory.citing(arxiv_id_of_paper=f"2401.0000{n}") for n in (1, 2)]
    with ThreadPoolExecutor() as threads:
        with open_embedded(store):
            loads = [threads.submit(pith2rdf.load, paper, store=store) for paper in papers]
            until(lambda: caplog.text.count("waiting up to 30 s") == 2)
        assert [len(load.result().added) for load in loads] == [1, 1]
    pith2rdf.load([EXAMPLES, *papers], store=tmp_path / "fresh", base="https://example.org/id")
    assert pith2rdf.ask("most-cited", store=store) == pith2rdf.ask("most-cited", store=tmp_path / "fresh")


def test_a_store_in_use_is_refused(store, impatient):
    with open_embedded(store):
        assert "in use" in run("load", EXAMPLES, "--store", store, expect=1).stderr
        assert "1802.04799" in run("ask", "most-cited", "--store", store).stdout
    with open_embedded(store, write=True):
        assert "in use" in run("ask", "most-cited", "--store", store, expect=1).stderr
    foreign = pyoxigraph.Store(store)
    assert "in use" in run("load", EXAMPLES, "--store", store, expect=1).stderr
    assert len(foreign)


def test_a_folder_that_is_no_store_is_left_alone(tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    assert "not a pith2rdf store" in run("load", EXAMPLES, "--store", tmp_path, expect=1).stderr
    assert "no store here" in run("ask", "frontier", "--store", tmp_path / "new", expect=1).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.txt"]


def test_a_dry_run_or_bad_input_makes_no_store(tmp_path):
    planned = run("load", EXAMPLES, "--store", tmp_path / "store", "--dry-run")
    assert planned.stdout.count("would add") == 3
    run("load", EXAMPLES, "-", "--store", tmp_path / "store", stdin=b"{", expect=1)
    assert not list(tmp_path.iterdir())


def test_links_that_another_program_removed_are_reported(store):
    pyoxigraph.Store(store).remove_graph(pyoxigraph.NamedNode("https://example.org/id/graph/links"))
    assert "links are missing" in run("ask", "most-cited", "--store", store).stderr
    assert pith2rdf.load(EXAMPLES, store=store).relinked


def test_what_a_killed_bulk_load_left_is_removed_by_the_next_load(store):
    (leftover := store / "bulk-1.sst").write_bytes(b"half")
    pith2rdf.ask("resolution", store=store)
    assert leftover.exists()
    pith2rdf.load(EXAMPLES, store=store)
    assert not leftover.exists()


def test_a_store_inside_the_input_folder_is_not_read_as_input(tmp_path):
    factory.write(tmp_path / "a.json", factory.citing())
    pith2rdf.load(tmp_path, store=tmp_path / "store")
    assert pith2rdf.load(tmp_path, store=tmp_path / "store").unchanged


def sheet(path, *rows):
    path.write_text("\n".join(["decision,work,paper,reference_index,title,other_work", *rows]))
    return path


def test_overrides_that_the_data_contradicts_stop_a_load_before_it_begins(tmp_path):
    title = "TVM: An Automated End-to-End Optimizing Compiler for Deep Learning"
    rows = (
        "same,arXiv:1802.04799,,,,arXiv:2210.16691",
        f"different,,arXiv:2608.00029,23,{title},arXiv:2210.16691",
    )
    with pytest.raises(pith2rdf.InputError, match=r"sheet\.csv"):
        pith2rdf.load(EXAMPLES, store=tmp_path / "store", overrides=sheet(tmp_path / "sheet.csv", *rows))
    assert not (tmp_path / "store").exists()


def test_a_dump_adds_its_overrides_to_those_of_the_store(tmp_path):
    theirs = sheet(tmp_path / "theirs.csv", "same,arXiv:1802.04799,,,,arXiv:2210.16691")
    mine = sheet(tmp_path / "mine.csv", "same,arXiv:2005.14165,,,,arXiv:2407.08608")
    pith2rdf.dump(EXAMPLES, tmp_path / "release", overrides=theirs)
    pith2rdf.load(EXAMPLES, store=tmp_path / "store", overrides=mine)
    assert pith2rdf.load(tmp_path / "release", store=tmp_path / "store").relinked
    assert len(pith2rdf.query("SELECT * { ?link p2r:basis p2r:by_override }", store=tmp_path / "store")) == 2
    assert not pith2rdf.load(tmp_path / "release", store=tmp_path / "store").relinked


def graph_sizes(store):
    query = (
        "SELECT ?g (COUNT(*) AS ?n) { GRAPH ?g { ?s ?p ?o } FILTER (!STRENDS(STR(?g), 'links')) } GROUP BY ?g"
    )
    union = """ASK { { ?s ?p ?o FILTER NOT EXISTS { GRAPH ?g { ?s ?p ?o } } }
        UNION { GRAPH ?g { ?s ?p ?o } FILTER NOT EXISTS { ?s ?p ?o } } }"""
    assert not pith2rdf.query(union, store=store)
    return set(pith2rdf.query(query, store=store).rows)


@pytest.fixture(scope="module")
def weeks(slow, tmp_path_factory):
    """Two downloads, the second with shorter lists and more papers, and the graph sizes that each gives."""
    folder, corpus = tmp_path_factory.mktemp("weeks"), Corpus(18)
    old = [corpus.record(number) for number in range(6)]
    new = [corpus.record(number) for number in range(18)]
    for record in new:
        del record["outbound"][0]
        builder.seal(record)["as_of"] = "2026-09-01T00:00:00Z"
    (folder / "new.jsonl").write_text("\n".join(map(json.dumps, new)))
    (folder / "few.jsonl").write_text("\n".join(map(json.dumps, new[5:])))
    for name, documents in (("old", old), ("new", new)):
        pith2rdf.load(documents, store=folder / name)
    return folder, graph_sizes(folder / "old"), graph_sizes(folder / "new")


@pytest.mark.parametrize("name", ["new.jsonl", "few.jsonl"], ids=["made anew", "changed in place"])
@pytest.mark.parametrize("mishap", ["killed", "disk full"])
def test_an_interrupted_load_leaves_whole_graphs_and_a_second_run_completes(weeks, tmp_path, mishap, name):
    folder, old, new = weeks
    store = tmp_path / "store"
    shutil.copytree(folder / "old", store)
    arguments = ["load", folder / name, "--store", store, "--jobs", "1"]
    if mishap == "disk full":
        full = run(
            *arguments, expect=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2**20, 2**20))
        )
        assert "run again" in full.stderr
    else:
        process = subprocess.Popen([*COMMAND, *arguments])
        while json.loads((store / MARKER).read_text())["summary"]:
            assert process.poll() is None
            time.sleep(0.005)
        time.sleep(0.15)
        process.kill()
        assert process.wait() == -signal.SIGKILL
    held = graph_sizes(store)
    assert held <= old | new
    assert {graph for graph, _ in held} >= {graph for graph, _ in old}
    if held not in (old, new):
        assert "out of date" in " ".join(pith2rdf.ask("resolution", store=store).notes)
    assert "part of the data" in run("query", "ASK {}", "--store", store).stderr
    pith2rdf.load(folder / "new.jsonl", store=store)
    assert graph_sizes(store) == new
    assert pith2rdf.ask("coupling", store=store) == pith2rdf.ask("coupling", store=folder / "new")
