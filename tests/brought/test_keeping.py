"""What stores, dumps and files keep of catalogues and lists, and how it is replaced."""

import gzip
import hashlib

import pyoxigraph
import pytest

from examples import invented
from pith2rdf import InputError, StoreError, UsageError, convert, dump, load, query, validate
from tests.conftest import run
from tests.factory import write
from tests.outside.files import MOONS, QUEUES, SLEEP, catalog, cells, cited, citing, notice, watch

FIRST = citing(cited(MOONS), cited(QUEUES, doi="10.5555/b1"))
FLAGGED = [("2601.00001", "retraction on 2023-07-03: Invented")]


@pytest.fixture
def files(tmp_path):
    return {
        "catalogs": [
            catalog(tmp_path / "a&b.jsonl", (MOONS, 2020, "10.5555/a1"), (SLEEP, 2020, "10.5555/c1"))
        ],
        "notices": [watch(tmp_path / "old.csv", notice(MOONS, "10.5555/a1"), notice(SLEEP, "10.5555/c1"))],
    }


@pytest.fixture
def store(tmp_path, files):
    load(FIRST, store=tmp_path / "store", **files)
    return tmp_path / "store"


def _flagged(**source):
    return cells("flagged", "paper", "event", **source)


def test_a_later_load_keeps_what_matched_and_says_what_is_not_checked(tmp_path, store, files):
    assert not load(FIRST, store=store).relinked
    later = citing(cited(MOONS), cited(SLEEP, doi="10.5555/c1"), cited(doi="10.5555/d1"), number=2)
    done = run("load", write(tmp_path / "later.json", later), "--store", store)
    assert "2 works are not checked against old.csv" in done.stderr
    assert [paper for paper, _ in _flagged(store=store)] == ["2601.00001", "2601.00002"]
    assert cells("unchecked", "paper", "reference_index", store=store) == [
        ("2601.00002", 2),
        ("2601.00002", 3),
    ]

    done = run("load", "--store", store, "--notices", *files["notices"])
    assert "loses" not in done.stderr
    assert "read 2 entries of old.csv: 1 work gained a notice, 0 a possible one, and 2 more" in done.stderr
    assert "0 works gained a notice" in run("load", "--store", store, "--notices", *files["notices"]).stderr
    assert len(_flagged(store=store)) == 3 and cells("unchecked", "paper", store=store) == []


def test_a_newer_list_replaces_the_older_and_each_kind_can_be_cleared(tmp_path, store, files, caplog):
    load(
        [],
        store=store,
        notices=watch(tmp_path / "new.csv", notice("", "10.5555/b1", "Correction", "1/1/2025")),
    )
    assert _flagged(store=store) == [("2601.00001", "correction on 2025-01-01: Invented")]
    names = "SELECT ?name { ?file p2r:fileName ?name } ORDER BY ?name"
    assert query(names, store=store).rows == [("a&b.jsonl",), ("new.csv",)] and "replaced" not in caplog.text
    assert "the store loses 1 notice from old.csv" in caplog.text

    load([], store=store, notices=files["notices"], dry_run=True)
    assert "new.csv, as of 2025-01-01, is replaced by an older list" in caplog.text

    run("load", "--store", store, "--clear-notices")
    assert query(names, store=store).rows == [("a&b.jsonl",)] and _flagged(store=store) == []
    assert len(cells("unchecked", "paper", store=store)) == 2
    run("load", "--store", store, "--clear-catalogs")
    assert not query('ASK { ?s ?p ?o FILTER CONTAINS(STR(?o), "10.5555/a1") }', store=store)


def test_findings_that_cannot_be_read_are_cured_by_giving_the_files_again(store, files):
    pyoxigraph.Store(store).update("""PREFIX p2r: <https://w3id.org/pith2rdf/ontology#>
        INSERT { GRAPH ?links { ?entry p2r:entryText "{" } }
        WHERE { GRAPH ?links { ?entry p2r:entryText ?text } } ;
        DELETE { GRAPH ?links { ?entry p2r:entryText ?text } }
        WHERE { GRAPH ?links { ?entry p2r:entryText ?text FILTER (?text != "{") } }""")
    with pytest.raises(InputError, match="Give both"):
        load(FIRST, store=store)
    load(FIRST, store=store, force=True, **files)
    assert not load(FIRST, store=store).relinked and _flagged(store=store) == FLAGGED


def test_a_wrong_file_changes_nothing(tmp_path, store, files):
    with pytest.raises(InputError, match="the columns found are: Record ID, Title"):
        load(citing(number=2), store=store, catalogs=files["notices"])
    assert _flagged(store=store) == FLAGGED and not query("ASK { arxiv:2601.00002 ?p ?o }", store=store)
    with pytest.raises(StoreError, match="no store here"):
        load([], store=tmp_path / "none", notices=files["notices"])
    assert not (tmp_path / "none").exists()


def test_the_options_need_links_and_are_never_overwritten(tmp_path, files):
    with pytest.raises(UsageError, match="add --links"):
        convert(FIRST, tmp_path / "a.ttl", **files)
    with pytest.raises(UsageError, match="--notices changes the links"):
        _flagged(store=tmp_path, notices=files["notices"])
    before = files["notices"][0].read_bytes()
    with pytest.raises(UsageError):
        convert(FIRST, files["notices"][0], links=True, **files)
    assert files["notices"][0].read_bytes() == before


def test_a_dump_credits_the_files_holds_only_what_matched_and_passes_it_on(tmp_path, files, caplog):
    folder = dump(FIRST, tmp_path / "dump", **files).folder
    digest = hashlib.sha256(files["notices"][0].read_bytes()).hexdigest()
    for name, catalogue in (("dataset.ttl", "a&b.jsonl"), ("index.html", "a&amp;b.jsonl")):
        assert all(credit in (folder / name).read_text() for credit in ("old.csv", digest, catalogue))
    links = gzip.decompress((folder / "data/brought.nq.gz").read_bytes()).decode()
    assert "10.5555/a1" in links and "10.5555/c1" not in links and str(tmp_path) not in links
    load(folder, store=tmp_path / "store")
    assert _flagged(store=tmp_path / "store") == FLAGGED
    assert cells("unchecked", "paper", store=tmp_path / "store") == []
    dump(FIRST, tmp_path / "next", previous=folder, version="2", catalogs=files["catalogs"])
    assert _flagged(data=tmp_path / "next") == FLAGGED and "loses" not in caplog.text


@pytest.mark.parametrize("name", ["all.ttl", "all.jsonld"])
def test_a_file_with_links_conforms_and_keeps_its_findings(tmp_path, files, name):
    convert(FIRST, tmp_path / name, links=True, **files)
    assert validate(tmp_path / name).conforms
    assert _flagged(data=tmp_path / name) == FLAGGED
    assert not query(
        'ASK { ?s ?p ?o FILTER CONTAINS(STR(?o), "10.5555/a1") }', data=tmp_path / name, links=False
    )


def test_the_invented_record_is_what_its_builder_writes():
    assert invented.RECORD.read_bytes() == invented.content(), "run python -m examples.invented"


def test_what_was_not_looked_up_is_said_once(tmp_path, files):
    convert(FIRST, tmp_path / "all.ttl", links=True, **files)
    later = write(tmp_path / "later.json", citing(cited(SLEEP), number=2))
    done = run("ask", "flagged", "-d", tmp_path / "all.ttl", "-d", later)
    assert done.stderr.count("give that catalogue again") == 1
