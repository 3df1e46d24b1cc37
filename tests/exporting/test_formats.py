"""Text, notices and identifiers in each format, and the lean graph."""

import io
import json
import re

import openpyxl
import pybtex.database
import pytest
from lxml import etree, html

import pith2rdf
from examples import builder, invented
from examples.build import RECORDS
from examples.draw_map import picture
from pith2rdf.mapping.vocabulary import PREFIXES
from pith2rdf.outside.catalogs import Catalog
from pith2rdf.titles.reading import read_title
from tests.conftest import ROOT, run
from tests.exporting.readers import BASE, RDF, edges_of, exported, lean_store, network_in, rows_in, short
from tests.pages import block
from tests.publishing.dumps import BRACKETED_DOI

TITLES = [
    "<script>alert(1)</script> & &amp; ]]> {label} \"quoted\" 'once'",
    r"Unbalanced } then { and \input{/etc/passwd}, 100% $\alpha_1^2$ ~ #1 @misc{x,",
    "Dashes -- and --- and ``quotes'' by Erdős 数据 😀 ending in \\",
    "=1+1\tover\r\ntwo lines",
]
PAPERS = [builder.paper(f"2401.0000{number}", title) for number, title in enumerate(TITLES, 1)]
DOIS = [BRACKETED_DOI, "10.5555/a_b", "10.5555/a/b", "10.5555/a^b"]
AWKWARD = [
    builder.record(paper, [builder.observation(paper, 1, doi=doi, year=year)])
    for paper, doi, year in zip(PAPERS, DOIS, (999, -4, 10**12, 2020), strict=True)
]
FILES = {"catalogs": invented.FOLDER / "library.bib", "notices": invented.FOLDER / "notices.csv"}
EVERYTHING = [RECORDS, *AWKWARD, invented.RECORD]


def _loaded(tmp_path_factory, inputs, **options):
    pith2rdf.load(inputs, store=(folder := tmp_path_factory.mktemp("store")), **options)
    return folder


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return _loaded(tmp_path_factory, EVERYTHING, **FILES)


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    return _loaded(tmp_path_factory, AWKWARD)


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    return _loaded(tmp_path_factory, RECORDS)


def entries_in(content):
    return pybtex.database.parse_bytes(content, "bibtex").entries


@pytest.mark.parametrize("format", ["turtle", "jsonld", "graphml", "gexf", "vosviewer"])
def test_titles_stay_text(format, awkward):
    works, _ = network_in(format, store=awkward)
    assert [works[f"{BASE}arxiv/{paper['arxiv_id']}"]["label"] for paper in PAPERS] == TITLES


def test_vosviewers_description_is_text_and_every_item_has_every_key(awkward):
    works, _ = network_in("vosviewer", store=awkward)
    for item in works.values():
        shown = html.fragment_fromstring(item["description"], create_parent=True)
        assert {element.tag for element in shown} == {"br"} and "{" not in item["description"]
        assert shown.text.split() == item["label"].split()
        assert (list(item["weights"]), list(item["scores"])) == (["Citers"], ["Year"])


@pytest.mark.parametrize("format", ["graphml", "gexf"])
def test_a_node_has_its_facts(format, examples):
    work = network_in(format, store=examples)[0][f"{BASE}arxiv/1802.04799"]
    assert work.pop("label").startswith("TVM: ") and work.pop("standing") in ("checked", "not checked")
    assert work.pop("work") == "1802.04799"
    assert work == {"year": 2018, "arxiv_id": "1802.04799", "doi": "10.48550/arxiv.1802.04799", "citers": 3}


def test_the_bibliographies_hold_the_same_works_under_unique_keys(awkward):
    entries, items = (
        entries_in(exported("bibtex", store=awkward)),
        json.loads(exported("csl-json", store=awkward)),
    )
    assert list(entries) == [item["id"] for item in items] and len(entries) == 8
    assert all(re.fullmatch(r"[a-z]+:[a-z0-9]+([._-][a-z0-9]+)*", key) for key in entries)
    assert [item["title"] for item in items[:4]] == TITLES
    assert sorted(item["DOI"] for item in items[4:]) == sorted(DOIS)
    fields = {"title", "year", "doi", "eprint", "archiveprefix", "eprinttype", "url", "key", "work"}
    assert all(set(entry.fields) <= fields for entry in entries.values())
    commands = {
        name for entry in entries.values() for name in re.findall(r"\\(\w+)", entry.fields.get("title", ""))
    }
    assert all(name.startswith(("text", "_")) for name in commands)


def test_graphmls_ids_are_the_bibliographys_keys_and_tokens_as_its_schema_wants(store):
    graph = etree.fromstring(exported("graphml", store=store))
    ids, ends = (graph.xpath(path) for path in ("//*[local-name()='node']/@id", "//@source | //@target"))
    schema = (
        """<schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="id" type="NMTOKEN"/></schema>"""
    )
    is_token = etree.XMLSchema(etree.fromstring(schema))
    assert all(is_token(etree.fromstring(f"<id>{one}</id>")) for one in ids)
    assert len(set(ids)) == len(ids) and set(ends) == set(ids) >= set(
        entries_in(exported("bibtex", store=store))
    )


def test_the_id_that_ask_prints_is_in_every_export(examples):
    asked = {row["work"] for row in pith2rdf.ask("most-cited", store=examples, min=2)}
    found = [
        *(
            {work["work"] for work in network_in(format, store=examples)[0].values()}
            for format in ("graphml", "gexf", "vosviewer", "csv")
        ),
        {
            row[end]
            for row in rows_in(exported("csv", store=examples))
            for end in ("source_work", "target_work")
        },
        {entry.fields["work"] for entry in entries_in(exported("bibtex", store=examples)).values()},
        {item["custom"]["work"] for item in json.loads(exported("csl-json", store=examples))},
    ]
    assert "1802.04799" in asked and all(ids >= asked for ids in found)


def test_a_workbook_opens_at_what_was_not_checked_and_what_it_rests_on(tmp_path):
    pith2rdf.export(invented.RECORD, tmp_path / "a.xlsx", nodes=True, **FILES)
    _, warning, *notes = (cell.value for cell in openpyxl.load_workbook(tmp_path / "a.xlsx").active["A"])
    assert re.match(r"Warning: \d works here were not checked", warning)
    assert "1 record" in notes[0] and "notices.csv, as of 2026-07-03" in notes[1]


def test_a_work_whose_identifier_pith_doubts_is_not_checked():
    (paper,) = PAPERS[:1]
    cited = [
        builder.observation(paper, index, doi=f"10.5555/{index}", status=status, checked=True)
        for index, status in enumerate(("verified_exact", "metadata_mismatch", "malformed_identifier"), 1)
    ]
    for links in (True, False):
        rows = rows_in(exported("csv", data=builder.record(paper, cited), nodes=True, links=links))
        assert [row["doi"] for row in rows if row["standing"] == "checked"] == ["10.5555/1"]


def test_more_data_and_another_base_leave_a_key_as_it_is(examples, awkward):
    keys = [set(entries_in(exported("bibtex", store=store))) for store in (examples, awkward)]
    together = exported("bibtex", data=[RECORDS, *AWKWARD], base="https://example.org/")
    assert all(keys) and set(entries_in(together)) == keys[0] | keys[1]


def test_our_bibliographies_are_catalogues(store, tmp_path, caplog):
    # Alone, this record cites TVM by its title only.
    record, edge = RECORDS / "2505.21661.citation-record.json", ("2505.21661", "1802.04799")
    assert edge not in edges_of(data=record)
    for path in (tmp_path / "works.bib", tmp_path / "works.csl.json"):
        pith2rdf.export(store, path)
        titles = [read_title(entry.title or "") for entry in Catalog(path).entries()]
        assert {read_title(title).key for title in TITLES[:3]} <= {title.key for title in titles if title}
        assert edge in edges_of(data=record, catalogs=path)
    assert "skipped" not in caplog.text


def test_a_work_with_a_notice_has_a_note(store):
    items = json.loads(exported("csl-json", store=store))
    notes = {item["title"].split()[0]: item["note"] for item in items if "note" in item}
    assert re.fullmatch(
        r"Retraction, 2023-03-14 \(Invented data; .*\)\. Correction, 2023-09-02 .*", notes["RETRACTED:"]
    )
    assert "since lifted" in notes["Scheduling"] and notes["Loop"].startswith(
        "Possible expression of concern"
    )
    entries = entries_in(bibtex := exported("bibtex", store=store))
    assert [entry.fields.get("note") for entry in entries.values()] == [item.get("note") for item in items]
    assert exported("bibtex", data=EVERYTHING, **FILES) == bibtex


@pytest.mark.parametrize("suffix", RDF.values())
def test_the_lean_graph_conforms(suffix, store, tmp_path):
    pith2rdf.export(store, path := tmp_path / f"lean.{suffix}")
    assert pith2rdf.validate(path, engine="pyshacl" if suffix == "ttl" else None).conforms


@pytest.fixture(scope="module")
def lean(examples):
    return exported("ntriples", store=examples)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("#gYear", "#integer"),
        ("#standing>", "#rank>"),
        ("#by_title>", "#stated>"),
        ("/cites> <", "/cites> <x"),
    ],
)
def test_the_shapes_notice_a_faulty_lean_graph(old, new, lean, tmp_path):
    (tmp_path / "lean.nt").write_text(lean.decode().replace(old, new, 1), "utf-8")
    run("validate", tmp_path / "lean.nt", expect=1)


def test_the_guides_filter_removes_the_guesses(lean, examples):
    rows = lean_store(lean).query(block("docs/exporting.md", "sparql", "NOT EXISTS"))
    kept, edges = {(short(paper.value), short(work.value)) for paper, work in rows}, edges_of(store=examples)
    assert kept == edges.keys() & edges_of(store=examples, links=False).keys() < edges.keys()


def test_the_real_files_give_a_third_of_the_triples_and_all_of_tvms_citers(shared):
    lean = lean_store(exported("ntriples", data=shared / "pith"))
    pith2rdf.convert(shared / "pith", whole := io.BytesIO(), format="ntriples")
    assert 3 * len(lean) <= len(lean_store(whole.getvalue()))
    citers = 'SELECT ?paper { ?paper cito:cites/fabio:hasArXivId "1802.04799" }'
    assert len(list(lean.query(citers, prefixes=PREFIXES))) == 3


def test_the_guides_picture_is_of_the_examples(examples, tmp_path):
    pith2rdf.export(examples, tmp_path / "map.gexf", network="co-citation", min=2)
    drawn, shown = (
        re.sub(r' c?[xy]\d?="\d+"', "", text)
        for text in (picture(tmp_path / "map.gexf"), (ROOT / "docs/co-citation.svg").read_text("utf-8"))
    )
    assert drawn == shown and "TVM" in shown
