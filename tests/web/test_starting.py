"""What can be served, and what stops the server from starting."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tarfile

import pytest
from lxml import html
from rdflib import DCTERMS, Graph, URIRef

import pith2rdf
from examples.build import RECORDS
from pith2rdf.api.serving import serve
from pith2rdf.stores.embedded import open_embedded
from tests.conftest import COMMAND, run
from tests.processes import command_of, has_handlers, has_interrupt_in, until, workers_of
from tests.released.make import RELEASED
from tests.web.browsing import follow, texts
from tests.web.sites import BASE, HTML, served_here

TVM = "/id/arxiv/1802.04799"


def test_it_listens_on_loopback_unless_told_otherwise(site):
    assert site.base_url.host == "127.0.0.1"


@pytest.mark.parametrize(
    ("damage", "state"),
    [
        (f"DROP GRAPH <{BASE}graph/links>", "missing"),
        (f"DELETE WHERE {{ GRAPH ?graph {{ <{BASE}links> p2r:count ?count }} }}", "out of date"),
    ],
)
@pytest.mark.slow
def test_links_that_cannot_be_trusted_are_announced_and_made_anew(examples, tmp_path, damage, state):
    shutil.copytree(examples, tmp_path, dirs_exist_ok=True)
    with open_embedded(tmp_path, write=True) as store:
        store.engine.update(damage, prefixes=store.prefixes)
    with served_here(store=tmp_path) as site:
        for path in ("/", "/query", TVM):
            assert f"the links are {state}" in site.get(path, headers=HTML).text
        assert "Cited by 3 papers" in site.get(TVM, headers=HTML).text
        assert pith2rdf.load(RECORDS, store=tmp_path).relinked
        until(lambda: "the links are" not in site.get("/").text)


@pytest.mark.slow
def test_another_base_without_links(tmp_path):
    pith2rdf.load(RECORDS, store=tmp_path, base="https://example.org/cites#")
    with served_here(store=tmp_path, links=False) as site:
        assert "https://example.org/cites#arxiv/" in site.get(TVM).text
        page = site.get(TVM, headers=HTML).text
        assert 'href="/id/arxiv/2608.00029"' in page and "inferred by" not in page and "callout" not in page
        assert site.values("SELECT * { ?paper p2r:citesWork ?work }") == []
        assert (
            "Cited by 1 paper" in page
            and "checked, no notice" in site.get("/id/arxiv/2603.23566", headers=HTML).text
        )
        assert site.get(f"{TVM}?export=neighbourhood&format=csv").text.count("stated") == 1
        first = html.fromstring(site.get("/query").text).find(".//textarea").text.replace("\n", "\r\n")
        assert len(site.values(first)) == 3 * 20
        for term in ("citesWork", "standing"):
            assert "left out here" in site.get("/query", params={"query": f"ASK {{ ?a p2r:{term} ?b }}"}).text


def test_the_command_passes_its_options_on(monkeypatch):
    given = {}
    monkeypatch.setattr("pith2rdf.api.serving.serve", given.update)
    run("serve", "--no-links", "--keep-unverified", "--overrides=a", "--catalog=b", "--notices=c")
    expected = {
        "links": False,
        "keep_unverified": True,
        "overrides": ("a",),
        "catalogs": ("b",),
        "notices": ("c",),
    }
    assert {name: given[name] for name in expected} == expected


@pytest.mark.slow
def test_a_store_of_the_first_release_that_cannot_be_written(tmp_path):
    with tarfile.open(RELEASED / "0.1.0" / "store.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    files = {path: path.read_bytes() for path in (tmp_path / "store").iterdir()}
    for path in (*files, tmp_path / "store"):
        path.chmod(0o555)
    with served_here(store=tmp_path / "store") as site:
        page = site.get(TVM, headers=HTML).text
        assert (
            f"Cited by {len(pith2rdf.ask('who-cites', '1802.04799', store=tmp_path / 'store'))} papers"
            in page
        )
        assert (
            "different,by_title" in site.get(re.search('href="(/id/link/.*?)"', page)[1], headers=HTML).text
        )
        assert "were not checked" in site.get("/id/arxiv/2505.21661", headers=HTML).text
    assert files == {path: path.read_bytes() for path in (tmp_path / "store").iterdir()}


def test_a_dump_is_served_with_its_description(tab, tmp_path):
    details = {"title": "Moons & <Rings>", "publisher": "The Lab", "license": "https://example.org/terms"}
    release = pith2rdf.dump(RECORDS, tmp_path / "dump", version="1.0", **details)
    with served_here(data=release.folder) as site:
        tab.goto(site.address)
        assert texts(tab, "h1") == [details["title"]]
        follow(tab, tab.locator("#dataset a"))
        assert tab.url.endswith("/id/dataset/1.0") and texts(tab, "h1") == [details["title"]]
        assert "The Lab" in tab.inner_text("footer") and texts(tab, "[rel=license]") == [details["license"]]
        described = Graph().parse(data=site.get("/id/dataset/1.0").text)
        assert str(described.value(URIRef(release.iri), DCTERMS.title)) == details["title"]


@pytest.mark.slow
def test_rdf_without_documents(tmp_path):
    data = tmp_path / "other.nt"
    data.write_text(f"<{BASE}é> <urn:x:p> <javascript:alert(1)> .\n<{BASE}é> <urn:x:p> _:blank .\n", "utf-8")
    with served_here(data=data) as site:
        assert "no Pith documents" in site.get("/").text
        page = site.get("/id/é", headers=HTML).text
        assert "<bdi>javascript:alert(1)</bdi>" in page and 'href="javascript' not in page


@pytest.mark.slow
def test_the_real_files(shared):
    with served_here(data=shared / "pith") as site:
        for paper in site.values("SELECT ?id { ?document p2r:paper/fabio:hasArXivId ?id }"):
            assert "<figure>" in site.get(f"/id/arxiv/{paper}", headers=HTML).text
        assert "not examined" in site.get("/id/arxiv/2607.22432", headers=HTML).text
        assert "The 54 references name 52 works" in site.get("/id/arxiv/2505.21661", headers=HTML).text
        assert "9 works found" in site.get("/search?q=deep+learning").text


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"data": None}, "-d PATH or --store DIR"),
        ({"port": 65536}, "port"),
        ({"workers": 0}, "workers"),
        ({"time_limit": float("nan")}, "time limit"),
        ({"size_limit": 0}, "size limit"),
        ({"memory_limit": 10}, "memory limit"),
    ],
)
def test_wrong_usage(options, words):
    with pytest.raises(pith2rdf.UsageError, match=words):
        serve(**{"data": RECORDS, "port": 0} | options)


def test_an_endpoint_is_refused(site):
    assert "use -d or --store" in run("serve", "--endpoint", f"{site.address}sparql", expect=2).stderr


def test_a_port_that_is_taken():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run("serve", "-d", RECORDS, "--port", taken.getsockname()[1], expect=1)
    assert "in use" in done.stderr and "--port" in done.stderr and not done.stdout


def test_a_missing_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    with pytest.raises(pith2rdf.Pith2RdfError, match=r'uvicorn.*pip install "\.\[serve\]"'):
        serve(data=RECORDS, port=0)


@pytest.mark.slow
def test_a_script_without_a_main_guard(examples, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(f"from pith2rdf.api.serving import serve\nserve(store={str(examples)!r}, port=0)\n")
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=120)
    assert done.returncode == 1 and "call serve under" in done.stderr.splitlines()[-1]


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
@pytest.mark.slow
def test_ctrl_c_while_the_workers_start(examples):
    command = [*COMMAND, "serve", "--port", "0", "-q", "--store", examples]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as process:
        first = until(lambda: workers_of(process))[0]
        until(lambda: has_handlers(first))
        is_shielded = has_interrupt_in(first, "SigBlk", "SigIgn")
        os.killpg(process.pid, signal.SIGINT)
        assert (process.communicate()[1], process.returncode) == ("interrupted\n", 130)
    assert is_shielded
    until(lambda: not command_of(first))
