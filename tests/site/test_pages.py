"""The pages of a published site, on a host that only serves files, under a subpath."""

import json
import re
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from types import SimpleNamespace
from unicodedata import normalize
from urllib.parse import quote, urldefrag, urljoin

import httpx
import pytest
from lxml import etree, html
from pyoxigraph import RdfFormat, parse
from rdflib import Graph, URIRef

import pith2rdf
from benchmarks.corpus import Corpus
from examples.builder import observation, paper, record
from pith2rdf.dumps.layout import open_dump
from pith2rdf.mapping.iris import Iris
from pith2rdf.mapping.vocabulary import expand
from pith2rdf.stores.embedded import open_embedded
from pith2rdf.web.model.decisions import Decisions
from pith2rdf.web.model.labels import Labels
from pith2rdf.web.model.work import page_of
from pith2rdf.web.published import sitemaps
from pith2rdf.web.published.addresses import PublishedSite
from pith2rdf.web.published.nodes import NodesInMemory
from pith2rdf.web.published.pages import ListedRelease, ListedSeries, site_pages
from pith2rdf.web.rendering import render
from pith2rdf.web.stored import StoredNodes
from tests import factory
from tests.conftest import chromium
from tests.web import sites
from tests.web.browsing import PHONE, TVM

URL = "https://example.org/citations/"
BASE = f"{URL}id/"
CITING = "2407.00001"
PLAIN_DOIS = ["10.1000/p1", "10.1000/p1/2", *(doi for doi in sites.AWKWARD_DOIS if ".." not in doi)]
UNSAFE_DOIS = [
    "10.1000/../../../../up1",
    "10.1000/p1/index.html",
    "10.1000/p1/index.ttl/3",
    "10.1000/p1//2",
    "10.1000/p1/",
    "10.1000/.git/1",
    "10.1000/a\\..\\b1",
    "10.1000/" + "é1" * 200,
    normalize("NFD", "10.1000/é"),
]


def pages_of(*folders):
    """The files of a site whose releases are in these folders, the newest first."""
    dumps = list(map(open_dump, folders))
    releases = [
        ListedRelease(
            dump.iri, f"releases/{dump.folder.name}", list(dump.description.quads()), ["1 <change>"]
        )
        for dump in dumps
    ]
    description = parse(f"<{BASE}dataset> a <http://www.w3.org/ns/dcat#DatasetSeries> .", RdfFormat.TURTLE)
    files = list(site_pages(dumps[0], URL, ListedSeries(f"{BASE}dataset", list(description), releases)))
    assert len({normalize("NFC", path.casefold()) for path, _ in files}) == len(files)
    return dict(files)


def dump(folder, inputs, **options):
    folder.parent.mkdir(parents=True, exist_ok=True)
    details = {"base": BASE, "url": f"{URL}releases/{folder.name}/", "version": folder.name}
    return pith2rdf.dump(inputs, folder, license="https://example.org/terms", **details, **options).folder


@contextmanager
def hosted(folder):
    class Files(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Files, directory=folder)) as server:
        Thread(target=server.serve_forever, args=[0.05]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/citations/"
        finally:
            server.shutdown()


@pytest.fixture(scope="module")
def site(slow, tmp_path_factory):
    """Two releases. In the second, Pith has found the DOI of the first reference of CITING."""
    folder, citing = tmp_path_factory.mktemp("site"), paper(CITING, sites.HOSTILE_TITLES[0])
    source = sites.write_noticed(folder)
    cited = [
        *({"doi": doi} for doi in PLAIN_DOIS + UNSAFE_DOIS),
        *({"title": title} for title in [*sites.HOSTILE_TITLES, 'a="/b\u2028c\\']),
        *({"work_id": name} for name in ("Case", "case", "a/b\nc")),
    ]
    bundle = factory.bundle(
        CITING, "A Title", detectors=[factory.detector_run()], findings=[factory.finding()]
    )

    def documents(name, **first):
        references = [{"title": "Sputtering of ice by heavy ions", **first}, *cited]
        listed = [observation(citing, index, **fields) for index, fields in enumerate(references, 1)]
        return factory.write(folder / name, record(citing, listed, total=99), bundle)

    root, trust = folder / "host" / "citations", {"trust_keys": [factory.TEST_KEY]}
    first = dump(root / "releases" / "1", documents("1.jsonl", work_id="old"), **trust)
    inputs = [*source.pop("data"), documents("2.jsonl", work_id="old", doi="10.1000/new1")]
    second = dump(root / "releases" / "V2", inputs, previous=first, publisher="A <Lab>", **source, **trust)
    files = pages_of(second, first)
    for path, content in files.items():
        assert (root / path).resolve().is_relative_to(root.resolve())
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(content)
    with hosted(root.parent) as address, httpx.Client(follow_redirects=True, trust_env=False) as client:
        yield SimpleNamespace(address=address, get=client.get, files=files, newest=open_dump(second))


def works_in(site):
    nodes = NodesInMemory(site.newest)
    return [iri for iri in nodes.with_pages() if "type" in nodes.node(iri)]


def rdf_at(site, iri):
    """The statements in the page at an IRI, which must be those of the Turtle beside it."""
    reply = site.get(iri.replace(URL, site.address)).raise_for_status()
    page = html.fromstring(reply.text)
    (script,) = page.xpath("//script")
    inline = set(parse(script.text, RdfFormat.JSON_LD))
    (turtle,) = page.xpath("//link[@type='text/turtle']/@href")
    assert inline == set(parse(site.get(urljoin(str(reply.url), turtle)).content, RdfFormat.TURTLE))
    return {quad.triple for quad in inline}


def test_every_works_iri_gives_the_dumps_statements_about_it(site):
    dump, iris = site.newest, Iris(BASE)
    files = *dump.shards, dump.links, *dump.triple_files("replaced.nt")
    triples = {quad.triple for file in files for quad in file.quads()}
    works = {one.subject.value for one in triples if one.object.value == expand("p2r:Work")}
    unresolved = {*map(iris.doi, UNSAFE_DOIS), iris.work("Case"), iris.work("a/b\nc")}
    assert unresolved < works and {*map(iris.doi, PLAIN_DOIS), iris.work("case")} < works
    cites, citations = expand("p2r:citesWork"), set()
    for work in works:
        path = PublishedSite(iris, None).path(work)
        assert path.startswith("/id/page/") == (work in unresolved)
        found = rdf_at(site, URL + path[1:] if work in unresolved else work)
        assert found <= triples and any(triple.subject.value == work for triple in found), work
        citations |= {one for one in found if (one.predicate.value, one.object.value) == (cites, work)}
    assert citations == {triple for triple in triples if triple.predicate.value == cites}


def test_rdflib_reads_a_pages_json_ld(site):
    (script,) = html.fromstring(site.files[f"id/arxiv/{TVM}/index.html"]).xpath("//script/text()")
    assert (
        len(set(Graph().parse(data=script, format="json-ld").subjects(URIRef(expand("p2r:citesWork"))))) == 3
    )
    assert len(json.loads(script)["@context"]) < 30


def test_the_series_and_each_release_resolve(site):
    for iri in (f"{BASE}dataset", f"{BASE}dataset/1", f"{BASE}dataset/V2"):
        assert iri in {triple.subject.value for triple in rdf_at(site, iri)}
    assert rdf_at(site, URL) == rdf_at(site, f"{BASE}dataset")


def test_no_link_is_dead(site):
    targets = set()
    for path, content in site.files.items():
        if path.endswith(".html"):
            links = html.fromstring(content).xpath("//@href | //@src | //@action")
            targets |= {urljoin(site.address + quote(path), link) for link in links}
    elsewhere = {target for target in targets if not target.startswith(site.address)}
    assert {httpx.URL(target).host for target in elsewhere} <= {
        "arxiv.org",
        "doi.org",
        "pith.science",
        "example.org",
    }
    assert not any(target.startswith(URL) for target in elsewhere)
    for address, fragment in map(urldefrag, targets - elsewhere):
        text = site.get(address).raise_for_status().text
        assert "Directory listing" not in text and (not fragment or f'id="{fragment}"' in text), address


def test_the_sitemap_lists_every_work_and_is_split_when_it_must_be(site, monkeypatch):
    def addresses(content):
        return [element.text for element in etree.fromstring(content).iter("{*}loc")]

    listed = addresses(site.files["sitemap.xml"])
    assert {URL, f"{URL}releases/1/"} < set(listed) and len(listed) == 3 + len(works_in(site))
    assert all(site.get(address.replace(URL, site.address)).is_success for address in listed)
    monkeypatch.setattr(sitemaps, "MOST_ADDRESSES", 2)
    assert list(dict(sitemaps.sitemaps(URL, "ab"))) == ["sitemap.xml"]
    split = dict(sitemaps.sitemaps(URL, "ab&de"))
    parts = [addresses(split[address.removeprefix(URL)]) for address in addresses(split["sitemap.xml"])]
    assert parts == [[URL + name for name in names] for names in ("ab", "&d", "e")]


def test_a_page_says_what_it_would_from_a_store_but_for_the_dates(site, tmp_path):
    pith2rdf.load(site.newest.folder, store=tmp_path)
    host, dumped = PublishedSite(Iris(BASE), None), NodesInMemory(site.newest)

    def pages(nodes):
        labels = Labels(nodes)
        for iri in works_in(site):
            page = render("work.html", host, work=page_of(labels, Decisions(labels), iri)).decode()
            yield re.sub(r", as of <time>.*?</time>|, line \d+", "", page).replace(
                "a list of notices", "notices.csv"
            )

    with open_embedded(tmp_path) as store:
        for stored, published in zip(pages(StoredNodes(store)), pages(dumped), strict=True):
            assert stored == published


def test_a_release_too_large_for_memory_gives_the_same_files(site, monkeypatch):
    monkeypatch.setattr("pith2rdf.web.published.nodes._BYTES_A_TRIPLE", 10**12)
    monkeypatch.setattr("pith2rdf.web.published.nodes._STATEMENTS_AT_ONCE", 7)
    monkeypatch.delattr("pith2rdf.web.published.nodes.NodesInMemory")
    assert pages_of(site.newest.folder, site.newest.folder.with_name("1")) == site.files


def test_a_page_changes_only_with_its_work(slow, tmp_path):
    """In the second week Pith's clocks and digests differ, the list has a new name, and a paper is new."""
    new, weeks = paper("2612.00001", "A Newcomer"), []
    for week in (0, 1):
        corpus = Corpus(4, week=week)
        records, cited = [corpus.record(number) for number in range(4)], corpus.work(0)[2]
        records += [record(new, [observation(new, 1, cited["title"], cited_paper=cited)])] * week
        (notices := tmp_path / f"list-{week}.csv").write_text(
            f"doi,type,date\n10.5555/x1,retraction,202{week}-01-01\n"
        )
        inputs = factory.write(tmp_path / f"{week}.jsonl", *records)
        weeks.append(pages_of(dump(tmp_path / str(week), inputs, notices=notices)))
    changed = {path for path, content in weeks[1].items() if content != weeks[0].get(path)}
    works = {path.rpartition("/")[0] for path in changed if re.match("id/(?!dataset)", path)}
    assert works == {"id/arxiv/2612.00001", f"id/arxiv/{cited['arxiv_id']}"} and len(weeks[1]) > 200


def test_in_a_browser(site):
    with chromium() as browser:
        tab, faults = browser.new_page(viewport=PHONE), []
        tab.on("console", lambda note: faults.append(note.text))
        tab.on("dialog", lambda dialog: faults.append(dialog.message))
        tab.goto(site.address)
        assert "notices.csv, as of 2026-07-03" in tab.inner_text("#dates") and "A <Lab>" in tab.inner_text(
            "footer"
        )
        assert tab.locator("#releases a").all_text_contents() == ["V2", "1"]
        tab.locator("#most-cited li", has_text=TVM).get_by_role("link").click()
        tab.locator("#citers .inferred").first.click()
        assert TVM in tab.inner_text("#same")
        tab.goto(f"{site.address}id/work/old")
        tab.wait_for_url("**/id/doi/10.1000/new1/")
        tab.goto(f"{site.address}id/arxiv/{CITING}")
        assert tab.locator("#references .title").all_text_contents()[-9:-4] == sites.HOSTILE_TITLES
        assert tab.locator("script").count() == 1 and tab.locator("main img").count() == 0
        assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"] and faults == []
        tab.goto(f"{site.address}latest")
        tab.wait_for_url("**/releases/V2/")
