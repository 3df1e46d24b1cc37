"""Stores, servers and dumps of format 1 answer as new ones do, before and after a load migrates them."""

import json
import tarfile
from functools import cache

import httpx
import pyoxigraph
import pytest

import pith2rdf
from examples import invented
from pith2rdf.questions.catalogue import QUESTIONS
from pith2rdf.stores.embedded import MARKER
from tests.brought.failing import load_failing_at
from tests.released.make import BASE, LINKED, RELEASED, STORED
from tests.servers import Oxigraph

ARGUMENTS = {"PAPER": "2505.21661", "OTHER": "2608.00029", "WORK": LINKED}
OLD_STORES = [("0.1.0", "store"), ("0.2.0", "store"), ("0.2.0", "checked")]


def unpacked(release, name, folder):
    with tarfile.open(RELEASED / release / f"{name}.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder / name


def answers(name, **source):
    """To every question that the fixture of this name has the arguments for."""
    asked = [one for one in QUESTIONS.values() if name != "checked" or one.is_optional or not one.parameters]
    with pith2rdf.connect(**source) as database:
        return {
            one.name: database.ask(
                one.name, *() if one.is_optional else map(ARGUMENTS.get, one.parameters)
            ).rows
            for one in asked
        }


@cache
def as_new(release, name):
    if name != "checked":
        return answers(name, data=STORED, base=BASE, overrides=RELEASED / release / "overrides.csv")
    files = {"catalogs": invented.FOLDER / "library.bib", "notices": invented.FOLDER / "notices.csv"}
    return answers(name, data=invented.RECORD, **files)


def quads(folder):
    return set(pyoxigraph.Store.read_only(str(folder)))


@pytest.mark.parametrize(("release", "name"), OLD_STORES)
def test_a_reader_changes_nothing_and_a_load_migrates_in_place(release, name, tmp_path, caplog):
    store, expected = unpacked(release, name, tmp_path), as_new(release, name)
    before = quads(store), (store / MARKER).read_bytes()
    assert answers(name, store=store) == expected and "from an earlier release" in caplog.text
    assert (
        pith2rdf.query(pith2rdf.sparql_for("most-cited", store=store), store=store).rows
        == expected["most-cited"]
    )
    assert (quads(store), (store / MARKER).read_bytes()) == before

    assert pith2rdf.load([], store=store).relinked
    caplog.clear()
    assert answers(name, store=store) == expected and "earlier release" not in caplog.text
    assert json.loads((store / MARKER).read_text())["format_version"] == 2
    assert {quad for quad in before[0] if not str(quad.graph_name).endswith("links>")} <= quads(store)


def test_a_migration_that_fails_loses_nothing(tmp_path):
    expected = as_new("0.2.0", "checked")["flagged"]
    for write in range(5):
        store = unpacked("0.2.0", "checked", tmp_path / str(write))
        assert load_failing_at(write, [], store=store) and expected
        pith2rdf.load([], store=store)
        assert pith2rdf.ask("flagged", store=store).rows == expected


@pytest.mark.parametrize(("release", "name"), OLD_STORES)
def test_a_server_is_migrated_likewise(release, name, tmp_path, servers):
    server, expected = servers(Oxigraph), as_new(release, name)
    named = (quad for quad in quads(unpacked(release, name, tmp_path)) if str(quad.graph_name) != "DEFAULT")
    text = pyoxigraph.serialize(named, format=pyoxigraph.RdfFormat.N_QUADS)
    httpx.post(
        server.graph_store, content=text, headers={"Content-Type": "application/n-quads"}
    ).raise_for_status()
    assert answers(name, endpoint=server.endpoint) == expected
    assert not server.select("SELECT * { GRAPH ?g { ?s ?p ?o } FILTER STRENDS(STR(?g), 'brought') }")
    pith2rdf.load([], endpoint=server.endpoint, graph_store=server.graph_store)
    assert answers(name, endpoint=server.endpoint) == expected
    assert server.select("SELECT * { GRAPH ?g { ?s ?p ?o } FILTER STRENDS(STR(?g), 'brought') }")


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_a_dump_answers_as_a_new_one(release, tmp_path):
    assert answers("dump", data=unpacked(release, "dump", tmp_path)) == as_new(release, "dump")
