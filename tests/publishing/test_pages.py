"""The pages of a dump, in a real browser."""

import json
from urllib.parse import urlparse
from urllib.request import url2pathname

import pytest
from rdflib import SKOS, Graph, Namespace, URIRef

from pith2rdf.resources import ONTOLOGY
from tests.publishing.dumps import OPTIONS, snapshot

SCHEMA = Namespace("https://schema.org/")


@pytest.fixture(scope="module")
def phone(browser):
    return browser.new_page(viewport={"width": 360, "height": 700}, offline=True)


def _open(page, path):
    """The addresses that the page links to. It must fit the screen and need no other file."""
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    assert len(requests) == 1 and page.evaluate("document.documentElement.scrollWidth") == 360
    return page.eval_on_selector_all("a", "links => links.map(link => link.href)")


def test_the_landing_page_keeps_text_as_text_and_links_to_every_file(phone, release):
    links = [urlparse(link) for link in _open(phone, release.folder / "index.html")]
    assert phone.text_content("h1") == OPTIONS["title"] and phone.locator("script, b").count() == 1
    assert {link.scheme for link in links} == {"file", "https"}
    files = snapshot(release.folder).keys() - {"index.html", "SHA256SUMS.minisig", ".gitattributes"}
    assert {url2pathname(link.path) for link in links if link.scheme == "file"} == {
        str(release.folder / name) for name in files
    }
    text = phone.inner_text("main")
    for words in (f"{release.triples:,}", OPTIONS["license"], "publisher's, not Pith's", "are inferred"):
        assert words in text


def test_the_markup_is_a_schema_org_dataset(phone, release):
    _open(phone, release.folder / "index.html")
    markup = phone.text_content("script[type='application/ld+json']")
    dataset = Graph().parse(data=markup, format="json-ld").resource(URIRef(release.iri))
    assert json.loads(markup)["@type"] == "Dataset" and str(dataset.value(SCHEMA.name)) == OPTIONS["title"]
    assert str(dataset.value(SCHEMA.license)) == OPTIONS["license"]
    sums = (release.folder / "SHA256SUMS").read_text().splitlines()
    listed = [
        f"{file.value(SCHEMA.sha256)}  {file.value(SCHEMA.contentUrl)}"
        for file in dataset[SCHEMA.distribution]
    ]
    assert len(listed) == 3 * (release.shards + 1) + 3 and set(listed) < set(sums)


def test_the_ontology_page_has_an_anchor_and_a_definition_for_every_term(phone, release):
    links = _open(phone, release.folder / "ontology/index.html")
    shown = dict(
        phone.eval_on_selector_all(
            "article", "terms => terms.map(t => [t.id, t.querySelector('p').textContent])"
        )
    )
    definitions = Graph().parse(ONTOLOGY).subject_objects(SKOS.definition)
    assert shown == {term.fragment: str(text) for term, text in definitions}
    anchors = phone.eval_on_selector_all("[id]", "nodes => nodes.map(node => node.id)")
    assert len(anchors) == len(set(anchors))
    assert {urlparse(link).fragment for link in links if link.startswith("file:")} == set(anchors)
