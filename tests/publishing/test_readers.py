"""A dump at an address or in an archive, and what a store keeps of a dump."""

import gzip
import io
import shutil
import tarfile
from urllib.parse import unquote

import pytest

import pith2rdf
from pith2rdf import HttpError, InputError
from tests.conftest import run
from tests.factory import citing
from tests.publishing.dumps import BASE, edit, renew_checksums, snapshot
from tests.servers import Oxigraph
from tests.stub_server import Reply, serving

TITLE = "Lunar Cheese as a Substrate for Compilers"
RELEASES = "SELECT ?version WHERE { ?dataset <http://www.w3.org/ns/dcat#version> ?version } ORDER BY ?version"
REPLACED = "SELECT ?old ?new WHERE { ?old dcterms:isReplacedBy ?new }"


@pytest.fixture(scope="module")
def site(tmp_path_factory, keys):
    """In its second release, the cited work has gained a DOI."""
    releases = tmp_path_factory.mktemp("host") / "site/releases"
    releases.mkdir(parents=True)
    options = {"base": BASE, "sign": keys.secret}
    pith2rdf.dump(citing(TITLE, work_id="cheese"), releases / "1", version="1", **options)
    later = citing(TITLE, doi="10.5555/cheese", as_of="2026-08-26T00:00:00Z")
    pith2rdf.dump(later, releases / "2", version="2", previous=releases / "1", **options)
    (releases / "VERSIONS").write_bytes(b"1\r\n2\r\n")
    return releases.parent


def files_of(site, absent=Reply(status=404), **special):  # noqa: B008
    """What a static host answers. `special` has the replies for some files, by the end of their names."""

    def answer(seen):
        path = site.parent / unquote(seen.path).partition("?")[0][1:]
        replies = (reply for end, reply in special.items() if path.name.endswith(end))
        return next(replies, Reply(path.read_bytes()) if path.is_file() else absent)

    return serving(answer)


def releases_in(**source):
    return [version for (version,) in pith2rdf.query(RELEASES, **source).rows]


@pytest.mark.parametrize("absent", [Reply(status=404), Reply(status=403), Reply(b"<html>Front page")])
def test_each_address_of_a_site_leads_to_its_release(site, keys, absent):
    versions = {
        "": 2,
        "/index.html": 2,
        "/latest/": 2,
        "/id/dataset": 2,
        "/releases/1": 1,
        "/id/dataset/1": 1,
    }
    with files_of(site, absent) as host:
        for path, version in versions.items():
            (verdict,) = pith2rdf.verify(f"{host.url}/site{path}", public_key=keys.public)
            assert (verdict.outcome, verdict.file) == ("signed", f"{host.url}/site/releases/{version}")
        assert "is no dump or site" in str(pith2rdf.verify(f"{host.url}/other/")[0].failures)


def test_a_load_from_an_address_fetches_what_is_listed_and_answers_as_the_folder(site, keys, tmp_path):
    with files_of(site) as host:
        run("load", f"{host.url}/site/releases/2/", "--public-key", keys.public, "--store", tmp_path / "db")
        fetched = {seen.path.removeprefix("/site/releases/2/") for seen in host.seen}
        asked = run("ask", "most-cited", "-d", f"{host.url}/site", "--public-key", keys.public).stdout
    assert fetched == snapshot(site / "releases/2").keys() - {".gitattributes"}
    assert asked == run("ask", "most-cited", "--store", tmp_path / "db").stdout and "cheese" in asked
    assert asked == run("ask", "most-cited", "-d", site).stdout


def test_another_key_stops_a_load_before_any_data_is_fetched(site, tmp_path):
    other = pith2rdf.keygen(tmp_path / "other").public
    with (
        files_of(site) as host,
        pytest.raises(InputError, match=f"^{host.url}/site/releases/2/.*not with key"),
    ):
        pith2rdf.load(f"{host.url}/site/", store=tmp_path / "db", public_key=other)
    assert host.seen[-1].path.endswith(".minisig") and not (tmp_path / "db").exists()
    assert "not with key" in run("export", "-d", site, "--public-key", other, expect=1).stderr
    done = run("ask", "most-cited", "-d", site / "releases/2/data", "--public-key", other, expect=2)
    assert "no input is one" in done.stderr


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply(b"other"), "links.nq.gz: is missing, or its SHA-256"),
        (Reply(status=404), "links.nq.gz: is missing"),
        (Reply(b"x" * 100, cut=10), "the connection failed"),
        (Reply(b"x" * 10**6), "over the limit"),
        (Reply(status=302, headers={"Location": "http://localhost:1/links.nq.gz"}), "it points to"),
    ],
)
def test_a_broken_download_changes_nothing(site, tmp_path, monkeypatch, reply, cause):
    monkeypatch.setattr("pith2rdf.network.FIRST_WAIT", 0)
    pith2rdf.load(site / "releases/1", store=tmp_path)
    before = snapshot(tmp_path)
    with (
        files_of(site, **{"links.nq.gz": reply}) as host,
        pytest.raises((InputError, HttpError), match=cause),
    ):
        pith2rdf.load(f"{host.url}/site/", store=tmp_path)
    assert snapshot(tmp_path) == before


def test_a_host_may_call_a_files_own_gzip_a_coding_or_add_one(site):
    coded, folder = {"Content-Encoding": "gzip"}, site / "releases/2"
    special = {
        "links.nq.gz": Reply((folder / "data/links.nq.gz").read_bytes(), headers=coded),
        "sources.csv": Reply(gzip.compress((folder / "sources.csv").read_bytes()), headers=coded),
    }
    with files_of(site, **special) as host:
        assert pith2rdf.verify(f"{host.url}/site/")[0].ok


@pytest.mark.parametrize("name", ["../outside", "/outside", "data/../../outside"])
def test_a_listed_path_cannot_leave_the_folder(site, tmp_path, name):
    sums = (site / "releases/2/SHA256SUMS").read_bytes() + f"{'0' * 64}  {name}\n".encode()
    with files_of(site, SHA256SUMS=Reply(sums)) as host:
        assert "leads out of the dump" in str(pith2rdf.verify(f"{host.url}/site/releases/2")[0].failures)
    assert not any("outside" in seen.path for seen in host.seen)
    with tarfile.open(tmp_path / "r.tar", "w") as archive:
        archive.addfile(tarfile.TarInfo(name), io.BytesIO())
    assert "leads out of the archive" in str(pith2rdf.verify(tmp_path / "r.tar")[0].failures)


@pytest.mark.parametrize(
    ("name", "packed", "inner"),
    [("r.tar", "releases/2", "."), ("r.tar.gz", "releases/2", "home/me/release"), ("r.tar.xz", "", "site")],
)
def test_an_archive_is_read_as_its_folder_here_or_at_an_address(site, keys, tmp_path, name, packed, inner):
    with tarfile.open(tmp_path / name, f"w:{name[6:]}") as archive:
        archive.add(site / packed, inner)
    assert releases_in(data=tmp_path / name, public_key=keys.public) == ["2"]
    with files_of(tmp_path / "any") as host:
        assert pith2rdf.verify(f"{host.url}/{name}?download=1", public_key=keys.public)[0].ok
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:3000])
    assert f"{name}: cannot be unpacked" in run("convert", tmp_path / name, expect=1).stderr


def test_a_damaged_archive_is_told_by_its_own_name(site, tmp_path):
    edit(shutil.copytree(site / "releases/1", tmp_path / "r") / "sources.csv", b"record", b"bundle")
    shutil.make_archive(tmp_path / "r", "tar", tmp_path, "r")
    assert (
        f"{tmp_path}/r.tar/r/sources.csv: has changed" in run("convert", tmp_path / "r.tar", expect=1).stderr
    )


@pytest.fixture(params=["embedded", "server"])
def target(request, tmp_path):
    """The keywords that name a store for loading, and those for asking."""
    if request.param == "embedded":
        return [{"store": tmp_path / "db"}] * 2
    server = request.getfixturevalue("servers")(Oxigraph)
    return {"endpoint": server.endpoint, "graph_store": server.graph_store}, {"endpoint": server.endpoint}


def test_a_store_says_which_release_it_rests_on(site, target, tmp_path):
    loading, source = target
    other = citing(arxiv_id_of_paper="2401.00002")
    pith2rdf.load(pith2rdf.dump(other, tmp_path / "other", base=BASE, version="other").folder, **loading)
    for version, held in (("1", "1"), ("2", "2"), ("2", "2"), ("1", "2")):
        pith2rdf.load(site / "releases" / version, **loading)
        assert releases_in(**source) == [held, "other"]
    assert pith2rdf.query(REPLACED, **source).rows == [(f"{BASE}work/cheese", f"{BASE}doi/10.5555/cheese")]
    assert not pith2rdf.query('ASK { ?s ?p ?o FILTER STRSTARTS(STR(?o), "file:") }', **source)
    pith2rdf.load(site / "releases/1", prune=True, force=True, **loading)
    assert releases_in(**source) == ["1"] and not pith2rdf.query(REPLACED, **source).rows


def test_a_description_cannot_change_a_stock_answer(site, tmp_path):
    copy = shutil.copytree(site / "releases/2", tmp_path / "r")
    with (copy / "dataset.ttl").open("a") as file:
        file.write(f'<{BASE}doi/10.5555/cheese> skos:prefLabel "Other" .')
        file.write(f'<{BASE}dataset/2> a p2r:Work ; p2r:citerCount 9 ; skos:prefLabel "Other" .')
    renew_checksums(copy)
    pith2rdf.load(copy, store=tmp_path / "db")
    assert pith2rdf.ask("most-cited", store=tmp_path / "db") == pith2rdf.ask("most-cited", data=site)
    assert not pith2rdf.query('ASK { ?s ?p "Other" }', store=tmp_path / "db")
