import pytest

from benchmarks.corpus import Corpus
from benchmarks.peers import rdflib_convert
from benchmarks.triples import fingerprint, lines_of
from benchmarks.workspace import write_share
from tests.conftest import run

SIZE = 8


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    Corpus(SIZE).write(folder)
    return folder


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_corpus_verifies(corpus):
    assert len(contents(corpus)) == SIZE
    assert run("verify", corpus).returncode == 0


def test_the_corpus_depends_on_its_seed_and_not_on_how_it_is_shared_out(corpus, tmp_path):
    for share in range(3):
        write_share(SIZE, tmp_path, 3, share)
    assert contents(tmp_path) == contents(corpus)
    assert Corpus(SIZE, seed=1).record(0) != Corpus(SIZE).record(0)


def test_the_rdflib_peer_writes_exactly_our_triples(corpus, tmp_path):
    ours, theirs = tmp_path / "ours.nt", tmp_path / "theirs.nt"
    run("convert", corpus, "-o", ours)
    rdflib_convert.convert(corpus, theirs)
    assert sorted(lines_of(theirs)) == sorted(lines_of(ours)) != []


def test_a_fingerprint_ignores_order_and_nothing_else():
    assert fingerprint([b"a", b"b"]) == fingerprint([b"b", b"a"]) != fingerprint([b"a", b"c"])
    assert fingerprint([b"a", b"a", b"b"]) != fingerprint([b"a", b"b", b"b"])
