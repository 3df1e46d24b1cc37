"""Stores and servers whose links have no facts, as 0.1.0 wrote them."""

import gzip
import tarfile

import httpx
import pytest

import pith2rdf
from pith2rdf.api.sources import open_source
from pith2rdf.questions.catalogue import QUESTIONS
from tests.released.make import BASE, LINKED, RELEASED, STORED
from tests.servers import Oxigraph

ARGUMENTS = {"PAPER": "2505.21661", "OTHER": "2608.00029", "WORK": LINKED}


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    """The release's store and dump, and a new store of the same documents and overrides."""
    folder = tmp_path_factory.mktemp("old")
    for name in ("store", "dump"):
        with tarfile.open(RELEASED / "0.1.0" / f"{name}.tar.xz") as archive:
            archive.extractall(folder, filter="data")
    pith2rdf.load(STORED, store=folder / "new", base=BASE, overrides=RELEASED / "0.1.0" / "overrides.csv")
    return folder


def _assert_answers_as_a_new_store(old, names, **source):
    for name in names:
        arguments = () if QUESTIONS[name].is_optional else map(ARGUMENTS.get, QUESTIONS[name].parameters)
        question = name, *arguments
        found, new = pith2rdf.ask(*question, **source), pith2rdf.ask(*question, store=old / "new")
        assert found.rows == new.rows, name
        (note,) = set(found.notes) - set(new.notes)
        assert "to upgrade, run `pith2rdf load`" in note


def test_a_store_answers_and_keeps_its_data(old):
    def quads():
        with open_source(store=old / "store") as store:
            return set(store.engine)

    before = quads()
    names = "who-cites", "most-cited", "coupling", "unchecked", "by-year"
    _assert_answers_as_a_new_store(old, names, store=old / "store")
    shown = pith2rdf.sparql_for("most-cited", store=old / "store")
    assert (
        pith2rdf.query(shown, store=old / "store").rows == pith2rdf.ask("most-cited", store=old / "new").rows
    )
    assert quads() == before


@pytest.mark.slow
def test_a_server_answers(old, tmp_path):
    with Oxigraph(tmp_path) as server:
        for path in (old / "dump").rglob("*.nq.gz"):
            quads, headers = gzip.decompress(path.read_bytes()), {"Content-Type": "application/n-quads"}
            httpx.post(server.graph_store, content=quads, headers=headers).raise_for_status()
        names = "references", "co-citation", "suspect", "frontier"
        _assert_answers_as_a_new_store(old, names, endpoint=server.endpoint)
