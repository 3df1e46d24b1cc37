"""The query page, in Chromium."""

import csv
import io
import re

import openpyxl
import pytest
from lxml import html

import pith2rdf
from pith2rdf.questions.catalogue import QUESTIONS, WITHOUT_LINKS
from tests.conftest import run
from tests.web import sites
from tests.web.browsing import BOXES, KPERFIR, NOVA, PHONE, TVM, downloaded, follow, is_in_view, texts
from tests.web.sites import HOSTILE, HOSTILE_TITLES, HTML


def run_query(tab, site, query):
    tab.goto(f"{site.address}query")
    tab.fill("textarea", query)
    follow(tab, tab.get_by_role("button", name="Run query"))


def rows_in(workbook):
    return list(openpyxl.load_workbook(io.BytesIO(workbook))["Sheet1"].values)


def test_only_web_addresses_become_links(tab, site):
    values = (
        "<javascript:alert(1)> <data:text/html,x> '//example.org' '</textarea><i>' <https://example.org/>"
    )
    query = f"SELECT ?x {{ VALUES ?x {{ {values} }} }}"
    run_query(tab, site, query)
    assert len(texts(tab, "td")) == 5 and texts(tab, "td a") == ["https://example.org/"]
    assert tab.input_value("textarea") == query


def test_a_question_its_csv_and_its_sparql(tab, site, examples):
    tab.goto(f"{site.address}query")
    tab.get_by_role("link", name="Who cites").click()
    tab.get_by_label("Work").fill("tvm automated")
    tab.get_by_role("button", name="Ask").click()
    expected = run("ask", "who-cites", TVM, "--store", examples, "-f", "csv").stdout.encode()
    assert downloaded(tab, tab.get_by_role("link", name="Download CSV")) == expected
    assert texts(tab, "td:first-child .identifier") == [
        f"arXiv:{one}" for one in (KPERFIR, "2603.23566", NOVA)
    ]
    tab.click("summary")
    assert downloaded(tab, tab.get_by_role("button", name="Download CSV")) == expected


@pytest.mark.parametrize("question", QUESTIONS.values(), ids=QUESTIONS)
def test_every_question_runs(site, question):
    arguments = [{"PAPER": KPERFIR, "OTHER": NOVA, "WORK": TVM}[name] for name in question.parameters]
    assert "<textarea" in site.get("/query", params={"question": question.name}).raise_for_status().text
    assert 'id="answer"' in site.get("/query", params={"question": question.name, "argument": arguments}).text


def test_an_optional_argument_may_be_sent_blank(site, examples):
    assert 'id="answer"' not in site.get("/query?question=coupling").text
    rows = len(pith2rdf.ask("coupling", store=examples))
    assert f"{rows} rows" in site.get("/query?question=coupling&argument=").text


def test_a_download_holds_no_formula(awkward):
    reply = awkward.get("/query", params={"question": "references", "argument": HOSTILE, "format": "csv"})
    assert f"'{HOSTILE_TITLES[1]}" in [row["title"] for row in csv.DictReader(io.StringIO(reply.text))]


def test_a_result_is_in_view_has_labels_and_can_be_shared(tab, site, examples):
    tab.set_viewport_size(PHONE)
    query = f"SELECT ?work {{{chr(10) * 20} arxiv:{KPERFIR} p2r:citesWork ?work }} ORDER BY ?work"
    run_query(tab, site, query)
    assert is_in_view(tab, "#answer td")
    titles, references = texts(tab, "td a.title"), pith2rdf.ask("references", KPERFIR, store=examples)
    assert set(titles) == {row["title"] or "Untitled reference" for row in references}
    tab.goto(tab.url)
    assert texts(tab, "td a.title") == titles and tab.input_value("textarea") == query
    assert tab.get_by_role("link", name="Link to this result").evaluate("link => link.href") == tab.url


def test_a_query_too_long_for_an_address_is_answered_all_the_same(site):
    page = site.post("/query", data={"query": "ASK {}".ljust(70_000), "run": ""}).raise_for_status().text
    assert "1 row" in page and "Link to this result" not in page


def test_a_cut_result_gives_its_total(site, awkward):
    (total,) = site.values("SELECT (COUNT(*) AS ?n) { ?s ?p ?o }")
    page = site.get("/query", params={"query": "SELECT ?p { ?s ?p ?o }"}).text
    assert f"The first 500 of {int(total):,} rows" in page
    assert "The first 500 of 5,041 rows" in awkward.get("/query?question=co-citation&argument=").text


def test_the_editor_takes_the_arguments_that_were_only_typed(tab, site):
    tab.goto(f"{site.address}query?question=co-citation")
    tab.get_by_label("Work").fill("nova end-to-end")
    tab.get_by_label("Most rows").fill("7")
    follow(tab, tab.get_by_role("button", name="Edit it as SPARQL"))
    query = tab.input_value("textarea:visible")
    assert NOVA in query and TVM not in query and query.endswith("LIMIT 7\n")
    assert tab.get_by_label("Work").input_value() == "nova end-to-end"


def test_a_syntax_error_shows_its_line(tab, site):
    tab.set_viewport_size(PHONE)
    line = "  ?paper foaf:name ?service ."
    run_query(tab, site, "SELECT * {" + "\n" * 20 + f"{line}\n}}")
    assert is_in_view(tab, ".fault") and texts(tab, ".fault") == [f"21 {line}"]
    assert "line 21, column 10" in tab.inner_text(".message") and "SERVICE" not in tab.inner_text(".message")
    reply = site.query("SELECT * { ?service }")
    assert reply.status_code == 400 and "line 1" in reply.text and "refused" not in reply.text


def test_a_term_that_the_ontology_lacks_is_pointed_out(site):
    assert (
        "the nearest is p2r:citesWork"
        in site.get("/query", params={"query": "ASK { ?a p2r:citeWork ?b }"}).text
    )


def test_flagged_never_comes_without_its_warning(tab, site):
    tab.goto(f"{site.address}query?question=flagged")
    (warning,) = texts(tab, "#answer .warning")
    assert "never checked" in warning and "`" not in warning
    size = "node => parseFloat(getComputedStyle(node).fontSize)"
    assert tab.eval_on_selector("#answer .warning", size) >= tab.eval_on_selector("body", size)
    follow(tab, tab.get_by_role("button", name="Edit it as SPARQL"))
    follow(tab, tab.get_by_role("button", name="Run query"))
    assert "0 rows" in tab.inner_text("#answer h2") and texts(tab, "#answer .warning") == [warning]
    follow(tab, tab.locator("#answer .warning a"))
    assert texts(tab, "h1") == ["Unchecked"]


def test_several_matches_are_links_to_choose_from(tab, site):
    assert (
        tab.goto(f"{site.address}query?question=path&argument={KPERFIR}&argument=flashattention").status
        == 400
    )
    assert len(texts(tab, "#choices li")) == 2 and not tab.locator("textarea").count()
    follow(tab, tab.locator("#choices li", has_text="2407.08608").get_by_role("link"))
    assert texts(tab, "td[data-column=path] .identifier") == [f"arXiv:{KPERFIR}", "arXiv:2407.08608"]


def test_no_column_is_hidden_or_filled_with_a_uuid(tab, noticed):
    wide = "SELECT * { ?seen cito:hasCitedEntity ?a, ?b, ?c, ?d, ?e, ?f, ?g, ?h } LIMIT 3"
    for asked in ("question=flagged", "question=resolution", "question=unchecked", f"query={wide}"):
        tab.goto(f"{noticed.address}query?{asked}")
        for width in (PHONE["width"], 900, 1200):
            tab.set_viewport_size({"width": width, "height": 800})
            cells, works = (tab.eval_on_selector_all(some, BOXES) for some in ("td:visible", "td.works"))
            assert cells and all(box["right"] <= width for box in cells), (asked, width)
            assert min(box["width"] for box in works) >= 130, (asked, width)
        assert not re.search("[0-9a-f-]{32}", tab.inner_text("table")), asked


def test_an_answer_names_and_marks_the_work_that_it_is_for(tab, noticed):
    tab.goto(f"{noticed.address}query?question=who-cites&argument=tidal+heating")
    assert texts(tab, "#subjects a") == ["Tidal heating of icy moons", "has a notice"]
    assert "part of a title" in tab.inner_text("#subjects") and sites.BASE not in tab.inner_text("#answer")


def test_no_reason_denies_the_identifier_beside_it(site):
    table = html.fromstring(site.get("/query?question=unchecked").text)
    reasons = "//tr[td[@data-column='work']//bdi]/td[@data-column='reason']//text()"
    assert set(table.xpath(reasons)) == {"Pith did not look", "Pith did not identify it"}


def test_a_workbook_keeps_accents_and_ids(tab, noticed):
    tab.goto(f"{noticed.address}query?question=references&argument={sites.FIRST}")
    sheet = rows_in(downloaded(tab, tab.get_by_role("link", name="xlsx")))
    assert {"1802.04750", "Magnetic induction inside Ganymède"} < {cell for row in sheet for cell in row}
    tab.click("summary")
    assert rows_in(downloaded(tab, tab.get_by_role("button", name="xlsx"))) == sheet


def test_the_endpoint_shows_a_browser_a_page_and_a_program_results(tab, site):
    query = "SELECT ?paper { ?record p2r:paper ?paper }"
    tab.goto(f"{site.address}sparql?query={query}&default-graph-uri={sites.BASE}graph/record/{NOVA}")
    assert texts(tab, "td .identifier") == [f"arXiv:{NOVA}"]
    follow(tab, tab.get_by_role("button", name="Run query"))
    assert texts(tab, "td .identifier") == [f"arXiv:{NOVA}"]
    assert 'id="answer"' in site.query(query, HTML["Accept"]).text
    assert site.query(query, "text/html, image/gif, image/jpeg, *; q=.2, */*; q=.2").json()["results"]


def test_the_least_count_and_the_most_rows(site):
    asked = {"question": "most-cited", "min": 3, "format": "csv"}
    assert [row["citers"] for row in csv.DictReader(io.StringIO(site.get("/query", params=asked).text))] == [
        "3"
    ] * 3
    assert len(site.get("/query", params=asked | {"limit": 2}).text.splitlines()) == 1 + 2


@pytest.mark.parametrize("count", ["limit=x", "min=0"])
def test_a_bad_count_returns_the_form(site, count):
    reply = site.get(f"/query?question=coupling&argument=nova&{count}")
    assert reply.status_code == 400 and "whole number" in reply.text
    assert html.fromstring(reply.text).xpath("//input[@name='argument']/@value") == ["nova"]


def test_the_first_query_sees_every_citer_and_one_on_stated_citations_says_that_it_does_not(tab, site):
    tab.goto(f"{site.address}query")
    assert texts(tab, "#terms dt")[:2] == ["p2r:citesWork", "skos:prefLabel"]
    first = tab.input_value("textarea")
    for query, citers in ((first, "3"), (first.replace("p2r:citesWork", "cito:cites"), "1")):
        run_query(tab, site, query.replace("LIMIT 20", ""))
        assert texts(tab.locator("tr", has_text=TVM), ".number") == [citers]
        assert ("that Pith states" in tab.inner_text("#answer")) == (query != first)


@pytest.mark.parametrize(
    ("query", "warning"),
    [
        ("SELECT ?papr { ?paper p2r:citesWork ?work }", "?papr is selected"),
        ("SELECT * { ?work skos:preflabel ?title }", "the nearest is skos:prefLabel"),
        ("SELECT * { ?work p2r:standing ?standing }", "never checked"),
        (f"{WITHOUT_LINKS}ASK {{}}", "this server answers it with them"),
    ],
)
def test_a_query_gets_its_warning_on_the_page_and_in_its_workbook(site, query, warning):
    assert (
        warning
        in html.fromstring(site.get("/query", params={"query": query}).text)
        .find_class("caution")[0]
        .text_content()
    )
    workbook = openpyxl.load_workbook(
        io.BytesIO(site.get("/query", params={"query": query, "format": "xlsx"}).content)
    )
    assert warning in str([list(sheet.values) for sheet in workbook])
