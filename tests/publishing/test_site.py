"""`publish`, week by week, on a host that only serves files."""

import json
import resource
import shutil
import signal
import subprocess
import sys
from copy import deepcopy
from urllib.parse import urldefrag, urljoin

import httpx
import pytest
from lxml import html
from rdflib import DCAT, DCTERMS, RDF, Graph, URIRef

import pith2rdf
from examples.builder import seal
from pith2rdf import OutputError, UsageError
from tests import factory
from tests.conftest import run
from tests.downloads.test_diff import a_week_later
from tests.factory import LICENSE, write
from tests.publishing.dumps import snapshot
from tests.publishing.lists import watch
from tests.publishing.test_notices import BOTH, CHEESE, MOON, RETRACTED
from tests.publishing.test_readers import releases_in
from tests.publishing.test_series import TITLES, TWO, week
from tests.site.test_pages import hosted

URL = "https://example.org/citations/"
SECOND = week(8, (TITLES[0], {"doi": CHEESE}), ("A Work That Has No Identifier At All", {}), about=TWO)
BUNDLE = factory.bundle(title="Citing paper 1")
TRUSTING = {"trust_keys": [factory.TEST_KEY]}
pytestmark = pytest.mark.slow


def stamps(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.stat().st_mtime_ns for path in files}


def crawl(url):
    """Every address under `url` that links lead to, each of which must answer."""
    found, waiting = {url}, [url]
    with httpx.Client(follow_redirects=True) as client:
        for address in waiting:
            answer = client.get(address).raise_for_status()
            if "html" in answer.headers["content-type"]:
                for link in html.fromstring(answer.content).xpath("//@href | //@src"):
                    target = urldefrag(urljoin(str(answer.url), link)).url
                    if target.startswith(url.removesuffix("citations/")) and target not in found:
                        found.add(target)
                        waiting.append(target)
    return found


def rdf_at(iri):
    """What a page says inline, which the Turtle beside it must say too."""
    answer = httpx.get(iri, follow_redirects=True).raise_for_status()
    (inline,) = html.fromstring(answer.content).xpath("//script[@type='application/ld+json']/text()")
    graph = Graph().parse(data=inline, format="json-ld")
    assert graph.isomorphic(Graph().parse(data=httpx.get(f"{answer.url}index.ttl").content, format="turtle"))
    return graph


def test_three_weeks_and_a_reader(tmp_path, keys):
    site, downloads, store = tmp_path / "citations", tmp_path / "downloads.jsonl", tmp_path / "mine.db"
    notices = watch(tmp_path / "watch.csv")
    weekly = "publish", downloads, "-o", site, "--sign", keys.secret, "--notices", notices
    with hosted(tmp_path) as url:
        write(downloads, BOTH)
        run(
            *weekly,
            "--url",
            url,
            "--title",
            "Moons",
            "--license",
            LICENSE,
            "--publisher",
            "Lab",
            "-f",
            "turtle",
        )
        (site / "CNAME").write_text("example.org")
        first, before = snapshot(site / "releases"), stamps(site)
        run("load", url, "--public-key", keys.public, "--store", store)

        write(downloads, a_week_later(BOTH))
        watch(notices, ("10.5555/other", "Retraction", 8))
        assert "no release is made" in run(*weekly).stderr and stamps(site) == before

        write(downloads, seal(BOTH | {"as_of": "2026-08-08T00:00:00Z"}), SECOND)
        assert "warning" not in run(*weekly).stderr
        untouched = {name for name, _ in stamps(site).items() & before.items()}
        assert f"id/doi/{MOON}/index.html" in untouched and f"id/doi/{CHEESE}/index.html" not in untouched

        watch(notices, RETRACTED)
        run(*weekly)
        versions = (site / "releases/VERSIONS").read_text().split()
        assert len(versions) == 3 and (site / "CNAME").exists() and not [*site.glob(".pith2rdf*")]
        assert {name for name, _ in first.items() - snapshot(site / "releases").items()} == {"VERSIONS"}
        assert (site / "releases" / versions[-1] / "turtle").exists()
        assert "Notice added: 2" in httpx.get(url).text

        run("load", url, "--public-key", keys.public, "--store", store)
        assert releases_in(store=store) == versions[-1:]
        assert len(pith2rdf.ask("flagged", store=store).rows) == 2
        assert pith2rdf.validate(url).conforms

        reached = crawl(url)
        works = [iri for (iri,) in pith2rdf.query("SELECT ?work { ?work a p2r:Work }", store=store).rows]
        releases = [f"{url}id/dataset/{version}" for version in versions]
        assert len(works) == 5 and {f"{work}/" for work in works} < reached
        for iri in (*works, *releases):
            assert (URIRef(iri), RDF.type, None) in rdf_at(iri)
        newest = rdf_at(releases[-1]).resource(URIRef(releases[-1]))
        assert (str(newest.value(DCTERMS.title)), newest.value(DCTERMS.license).identifier[:]) == (
            "Moons",
            LICENSE,
        )
        series = rdf_at(f"{url}id/dataset").resource(URIRef(f"{url}id/dataset"))
        assert series.value(RDF.type).identifier == URIRef(f"{DCAT}DatasetSeries")
        assert series.value(URIRef(f"{DCAT}last")).identifier == newest.identifier


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    folder = tmp_path_factory.mktemp("published") / "site"
    pith2rdf.publish([BOTH, BUNDLE], folder, url=URL, license=LICENSE, version="1", **TRUSTING)
    return folder


@pytest.fixture
def site(published, tmp_path):
    return shutil.copytree(published, tmp_path / "site")


def changed(document, old, new):
    text = json.dumps(document)
    assert old in text
    return seal(json.loads(text.replace(old, new)))


def test_what_diff_passes_over_is_news_but_a_clock_or_a_version_is_not(site, keys):
    def is_news(record=BOTH, bundle=BUNDLE, **options):
        return bool(pith2rdf.publish([record, bundle], site, **TRUSTING, **options).release)

    later = factory.seal_bundle(deepcopy(BUNDLE), signed_at="2026-09-01T00:00:00Z")
    assert not is_news(a_week_later(BOTH), later, version="1", issued="2026-09-01")
    assert is_news(title="Another") and is_news(sign=keys.secret) and not is_news(sign=keys.secret)
    assert is_news(changed(BOTH, '"year": null', '"year": 1999'))


def test_real_files_a_week_later_are_no_news(shared, tmp_path):
    documents = [json.loads(path.read_text()) for path in shared.glob("pith/*.citation-record.json")]
    pith2rdf.publish(documents, tmp_path, url=URL)
    assert pith2rdf.publish(map(a_week_later, documents), tmp_path).release is None


def test_only_our_own_pages_are_replaced_or_deleted(site, caplog):
    theirs = ["index.html", "CNAME", f"id/doi/{MOON}/notes.txt", "id/mine/index.html", "sitemap-2.xml"]
    for name in theirs:
        (site / name).parent.mkdir(exist_ok=True)
        (site / name).write_text("Our own words")
    (site / f"id/doi/{CHEESE}/index.html").write_text("<!")
    pith2rdf.publish(SECOND, site)
    assert {(site / name).read_text() for name in theirs} == {
        "Our own words"
    } and "left as it is" in caplog.text
    assert [path.name for path in (site / f"id/doi/{MOON}").iterdir()] == ["notes.txt"]
    assert not (site / "id/arxiv/2401.00001").exists()
    assert TITLES[0] in (site / f"id/doi/{CHEESE}/index.html").read_text()


def test_a_release_that_was_deleted_is_no_longer_linked(site):
    pith2rdf.publish(SECOND, site, version="2")
    shutil.rmtree(site / "releases/1")
    pith2rdf.publish(SECOND, site)
    assert "releases/1/" not in (site / "index.html").read_text() and not (site / "id/dataset/1").exists()


def test_what_would_spoil_a_site_is_refused(site, tmp_path, keys):
    before = snapshot(site)
    for options, cause in (
        ({"version": "1"}, "never altered"),
        ({"version": "../x"}, "names a folder"),
        ({"version": "versions"}, "names a folder"),
        ({"url": "example.org"}, "--url must be"),
        ({"sign": shutil.copy(keys.secret, site / "lab.key")}, "would be published"),
    ):
        with pytest.raises(UsageError, match=cause):
            pith2rdf.publish(SECOND, site, **options)
    (site / "lab.key").unlink()
    assert snapshot(site) == before
    (site / "releases/VERSIONS").write_text("<<<<<<< HEAD\n1\n")
    assert "VERSIONS: is damaged" in run("publish", "any", "-o", site, "--url", URL, expect=1).stderr
    assert "give --url" in run("publish", "any", "-o", tmp_path / "new", expect=2).stderr
    assert not (tmp_path / "new").exists()
    (tmp_path / "index.html").write_text("A home page")
    for folder, cause in ((tmp_path, "has index.html, which a site would"), (site / "releases/1", "a dump")):
        with pytest.raises(OutputError, match=cause):
            pith2rdf.publish(SECOND, folder, url=URL)


_KILLED_BEFORE_MOVING = """
import os, pathlib, sys
from pith2rdf.cli import main
def move(path, target):
    if str(target).endswith(sys.argv[1]):
        os.kill(os.getpid(), 9)
    os.replace(path, target)
pathlib.Path.rename = pathlib.Path.replace = move
main(sys.argv[2:])
"""


@pytest.fixture(scope="module")
def second_week(published, tmp_path_factory):
    """The words of a command, less the site, and the site as that leaves it."""
    folder = tmp_path_factory.mktemp("second")
    words = "publish", write(folder / "all.jsonl", BOTH, SECOND), "--version", "2", "-o"
    run(*words, shutil.copytree(published, folder / "site"))
    return words, snapshot(folder / "site")


@pytest.mark.parametrize(
    ("target", "newest"), [("cheese/index.html", "1"), ("VERSIONS", "1"), ("latest/index.html", "2")]
)
def test_after_a_kill_a_whole_release_is_the_newest_and_the_next_run_completes(
    site, second_week, target, newest
):
    (words, expected), front = second_week, (site / "index.html").read_bytes()
    killed = subprocess.run([sys.executable, "-c", _KILLED_BEFORE_MOVING, target, *words, site])
    assert killed.returncode == -signal.SIGKILL and (site / "index.html").read_bytes() == front
    assert [(one.ok, one.file) for one in pith2rdf.verify(site)] == [(True, f"{site}/releases/{newest}")]
    run(*words, site)
    assert snapshot(site) == expected


def test_a_full_disk_leaves_the_site_as_it_was(site, second_week):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    before = snapshot(site)
    assert "make room" in run(*second_week[0], site, expect=1, preexec_fn=limit).stderr.lower()
    assert snapshot(site) == before
