"""Entries as evidence for the linker."""

import hashlib
import io
import json
from random import Random

import pytest

from examples.build import RECORDS
from examples.invented import FOLDER
from pith2rdf import link, query
from pith2rdf.brought.decisions import Decision, WorkKey
from pith2rdf.brought.findings import Outside
from pith2rdf.facts.deriving import find_links
from pith2rdf.outside.catalogs import Catalog
from pith2rdf.outside.notices import NoticeList
from tests.conftest import run
from tests.linking.corpora import IRIS, cite, citers, graph, links_by_work, record, short
from tests.outside.files import MOONS, QUEUES, SLEEP, catalog, cells, cited, citing, notice, watch

A, B, PREPRINT = "10.5555/a1", "10.5555/b1", "2001.00001"
UNMATCHED = [
    *(cite(f"work/{name}", MOONS, 2020) for name in "xy"),
    cite("work/z", "Physical Chemistry Chemical Physics", 2020),
]


@pytest.fixture
def linked(tmp_path):
    def nodes(references, *entries, decisions=()):
        outside = Outside([Catalog(catalog(tmp_path / "library.jsonl", *entries))] if entries else ())
        with find_links([record(*references)], IRIS, decisions, outside) as links:
            return [node for batch in links.derived_nodes() for node in batch]

    return nodes


def _joins(nodes):
    return {work: (short(one["representative"]), one["basis"]) for work, one in links_by_work(nodes).items()}


def _facts(nodes, work):
    return next(node for node in nodes if node["id"] == IRIS.base + work and "standing" in node)


def test_who_cites_a_doi_finds_the_papers_that_cite_its_title():
    done = run(
        *("ask", "who-cites", "10.1109/CGO51591.2021.9370308", "-d", RECORDS, "-f", "csv"),
        *("--catalog", FOLDER / "library.bib"),
    )
    rows = [line.split(",") for line in done.stdout.splitlines()[1:]]
    assert [(row[0], row[-1]) for row in rows] == [("2505.21661", "title"), ("2608.00029", "title")]
    assert "read 6 entries of library.bib: 3 matched, and 3 works gained an identifier" in done.stderr


@pytest.mark.parametrize("arxiv_id, basis", [(PREPRINT, "identifier"), (None, "title")])
def test_citing_a_preprint_does_not_state_the_doi_that_a_catalogue_gives_it(tmp_path, arxiv_id, basis):
    library = catalog(tmp_path / "a.jsonl", (MOONS, 2020, A, arxiv_id))
    data = citing(cited(MOONS, arxiv_id=PREPRINT))
    assert cells("who-cites", "basis", arguments=[A], data=data, catalogs=library) == [(basis,)]


def test_the_link_names_the_file_and_the_entry():
    library = FOLDER / "library.bib"
    table = query(
        """SELECT DISTINCT ?key ?line ?name ?digest { ?link p2r:representative/p2r:knownArxivId "2006.06762" ;
           p2r:listedEntry [ p2r:entryKey ?key ; p2r:entryLine ?line ;
                             p2r:listedIn [ p2r:fileName ?name ; p2r:fileDigest ?digest ] ] }""",
        data=RECORDS,
        catalogs=library,
    )
    assert table.rows == [("ansor", 15, "library.bib", hashlib.sha256(library.read_bytes()).hexdigest())]
    link(RECORDS, sheet := io.BytesIO(), format="csv", catalogs=[library])
    assert b",arXiv:2006.06762,library.bib:15 ansor" in sheet.getvalue()


def test_a_work_gains_the_identifiers_title_and_year(linked):
    nodes = linked(
        [
            cite("work/x", MOONS.lower() + ", 2021"),
            cite("work/y", MOONS.replace("porous", "porrous")),
            cite(f"doi/{B}", None),
        ],
        (MOONS.replace("icy", "{Icy}"), 2020, A, PREPRINT),
        (QUEUES, 2015, B),
    )
    paper = f"arxiv/{PREPRINT}"
    assert _joins(nodes) == {
        "work/x": (paper, "by_title"),
        "work/y": (paper, "by_near_title"),
        f"doi/{A}": (paper, "by_identifier"),
    }
    facts = _facts(nodes, paper)
    assert (facts["prefLabel"], facts["year"]) == (MOONS.replace("icy", "Icy"), 2020) and A in facts[
        "knownDoi"
    ]
    assert (_facts(nodes, f"doi/{B}")["prefLabel"], _facts(nodes, f"doi/{B}")["year"]) == (QUEUES, 2015)


def test_an_entry_with_both_identifiers_joins_the_preprint_and_the_article(linked):
    references = [
        cite(f"arxiv/{PREPRINT}", MOONS),
        cite(f"doi/{A}", QUEUES, 2023),
        cite("work/x", QUEUES, 2023),
    ]
    assert _joins(linked(references, (MOONS, 2020, A, PREPRINT))) == {
        f"doi/{A}": (f"arxiv/{PREPRINT}", "by_identifier"),
        "work/x": (f"arxiv/{PREPRINT}", "by_title"),
    }


@pytest.fixture(scope="module")
def without_entries():
    return graph(record(*UNMATCHED))


@pytest.mark.parametrize(
    "entries",
    [
        [(QUEUES, 2020, A)],
        [(MOONS, 2017, A)],
        [(MOONS, 2020, A), (MOONS, 2020, B)],
        [(f"{MOONS}: Part II", 2020, A), (MOONS.replace("with", "without"), 2020, B)],
        [("Physical Chemistry Chemical Physics", 2020, A)],
    ],
    ids=["unrelated", "distant year", "rivals", "sequels", "a journal"],
)
def test_entries_that_match_nothing_change_nothing(linked, without_entries, entries):
    assert [node for node in linked(UNMATCHED, *entries) if "fileName" not in node] == without_entries


def test_a_title_does_not_give_a_work_a_second_doi(linked):
    nodes = linked([cite(f"doi/{A}", MOONS, 2020)], (MOONS, 2020, B))
    assert B not in repr(nodes)


def test_an_entry_does_not_give_a_preprint_a_second_doi(linked):
    nodes = linked(
        [cite(f"arxiv/{PREPRINT}", MOONS, doi=A), cite(f"doi/{A}", None)], (MOONS, 2020, B, PREPRINT)
    )
    assert B not in repr(nodes) and _joins(nodes) == {f"doi/{A}": (f"arxiv/{PREPRINT}", "by_identifier")}


def test_a_volumes_doi_does_not_join_its_chapters(linked):
    assert not _joins(
        linked([cite("work/x", MOONS), cite("work/y", QUEUES)], (MOONS, 2020, A), (QUEUES, 2020, A))
    )


def test_a_title_that_two_entries_have_labels_the_cited_one_and_joins_nothing(linked):
    nodes = linked([cite(f"doi/{A}", None), cite("work/x", MOONS, 2020)], (MOONS, 2020, A), (MOONS, 2020, B))
    assert not _joins(nodes) and B not in repr(nodes) and _facts(nodes, f"doi/{A}")["prefLabel"] == MOONS


def test_a_person_can_refuse_an_entry(linked, caplog):
    reference = WorkKey(paper="arXiv:2601.00001", index=1, title=MOONS)
    decisions = [Decision("different", reference, WorkKey(identifier=f"doi:{A}"))]
    assert not _joins(linked([cite("work/x", MOONS)], (MOONS, 2020, A, PREPRINT), decisions=decisions))
    assert "no longer applies" not in caplog.text


@pytest.mark.parametrize("identifier", [f"doi:{A}", f"arXiv:{PREPRINT}"])
def test_an_override_may_name_a_work_from_outside_the_data(tmp_path, caplog, identifier):
    (sheet := tmp_path / "review.csv").write_text(
        "decision,work,paper,reference_index,title,other_work\n"
        f"same,,arXiv:2601.00001,1,Short,{identifier}\nsame,doi:{B},,,,arXiv:2001.00009\n"
    )
    found = cells(
        "who-cites", "paper", "basis", arguments=[identifier], data=citing(cited("Short")), overrides=sheet
    )
    assert found == [("2601.00001", "override")]
    assert "review.csv:3: this decision no longer applies" in caplog.text
    assert "review.csv:2: this" not in caplog.text


def _with_bibtex(tmp_path, text, *references):
    (tmp_path / "library.bib").write_text(text, "utf-8")
    with find_links(citers(*references), IRIS, (), Outside([Catalog(tmp_path / "library.bib")])) as links:
        return [node for batch in links.derived_nodes() for node in batch]


@pytest.mark.parametrize("doi, work", [(A, f"doi/{A}"), ("", "work/x")])
def test_an_entry_describes_its_work_with_or_without_an_identifier(tmp_path, doi, work):
    entry = rf"""@article{{roy20, title={{{MOONS}}}, year=2020, doi={{{doi}}}, journal={{Ice \& Rock}},
        volume=7, pages={{1--9}}, author={{Zola, {{\'E}}mile and Roy, B. and others}}}}"""
    references = (
        cite("work/x", MOONS.replace("porous", "porrous"), venue="Ice"),
        cite("work/y", QUEUES, venue="PLDI"),
    )
    nodes = _with_bibtex(tmp_path, entry, *references)
    facts = _facts(nodes, work)
    assert [name.get("family") for name in json.loads(facts["authorList"])] == ["Zola", "Roy", None]
    assert [facts[name] for name in ("creator", "venue", "workType", "volume", "citationKey", "year")] == [
        *(["Roy, B.", "Zola, Émile"], "Ice & Rock", "article-journal", "7", "roy20", 2020)
    ]
    assert _facts(nodes, "work/y")["venue"] == "PLDI"


def test_an_entry_without_an_identifier_describes_neither_of_two_works(tmp_path):
    entry = f"@article{{a, title={{{MOONS}}}, author={{Roy, B.}}}}"
    nodes = _with_bibtex(tmp_path, entry, cite(f"doi/{A}", MOONS), cite(f"doi/{B}", MOONS))
    assert not any(node.get("creator") for node in nodes)


def test_an_entry_gives_no_title_a_doi_that_most_papers_give_another(linked):
    references = [cite(f"doi/{A}", QUEUES, citing=IRIS.paper(f"2601.0000{number}")) for number in (1, 2, 3)]
    assert not _joins(linked([*references, cite("work/x", MOONS)], (MOONS, 2020, A)))


@pytest.mark.parametrize("seed", range(4))
def test_the_findings_link_as_the_files_do_even_when_documents_are_gone(tmp_path, seed):
    chance = Random(seed)
    titles = [f"{title} {number}" for title in (MOONS, QUEUES, SLEEP) for number in range(8)]
    dois = [f"10.5555/a{number}" for number in range(30)]
    arxiv_ids = [f"2001.{number:05}" for number in range(1, 12)]

    def some(values):
        return chance.choice([None, chance.choice(values)])

    def title():
        return chance.choice(titles).replace("heating", chance.choice(["heating", "heatting"]))

    works = [*(f"doi/{doi}" for doi in dois), *(f"arxiv/{one}" for one in arxiv_ids)]
    documents = citers(*(cite(some(works) or f"work/{n}", title(), some([2020, 2015])) for n in range(60)))
    entries = [(title(), 2020, some(dois), some(arxiv_ids)) for _ in range(30)]
    kinds = ["Retraction", "Correction", "Reinstatement"]
    rows = [notice(title(), some(dois), chance.choice(kinds), f"1/13/{2021 + n % 4}") for n in range(20)]

    def outside():
        return Outside(
            [Catalog(catalog(tmp_path / "a.jsonl", *entries))], [NoticeList(watch(tmp_path / "a.csv", *rows))]
        )

    def link_with(some_documents, brought):
        with find_links(some_documents, IRIS, (), brought) as links:
            return list(map(list, links.derived_nodes())), links.findings, links.unsearched

    nodes, findings, _ = link_with(documents, outside())
    assert link_with(documents, Outside(*findings)) == (nodes, findings, [])
    fewer = chance.sample(documents, 25)
    assert link_with(fewer, Outside(*findings)) == (link_with(fewer, outside())[0], findings, [])
