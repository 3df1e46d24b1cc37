"""The pages, in Chromium."""

import csv
import io
from collections import Counter
from itertools import combinations

import pytest

import pith2rdf
from examples.build import RECORDS
from pith2rdf.questions.catalogue import QUESTIONS
from tests.conftest import run
from tests.web import sites
from tests.web.sites import HOSTILE, HOSTILE_TITLES, HUB

KPERFIR, NOVA, TVM = "2505.21661", "2608.00029", "1802.04799"
PHONE = {"width": 375, "height": 700}
BOXES = "nodes => nodes.map(node => node.getBoundingClientRect().toJSON())"


def visit(tab, site, paper):
    assert tab.goto(f"{site.address}id/arxiv/{paper}").ok


def texts(tab, selector):
    return tab.locator(selector).all_text_contents()


def downloaded(tab, control):
    with tab.expect_download() as download:
        control.click()
    return download.value.path().read_bytes().decode()


def test_home_agrees_with_the_questions(tab, site):
    tab.goto(site.address)
    most_cited = pith2rdf.ask("most-cited", data=RECORDS, limit=10)
    assert texts(tab, "#most-cited .title") == [row["title"] for row in most_cited]
    assert [int(text.split()[0]) for text in texts(tab, "#most-cited .count")] == [
        row["citers"] for row in most_cited
    ]
    resolution = pith2rdf.ask("resolution", data=RECORDS)
    totals = [sum(row[word.replace(" ", "_")] for row in resolution) for word in texts(tab, "#resolution th")]
    assert list(map(int, texts(tab, "#resolution .count"))) == totals
    widths = [box["width"] for box in tab.eval_on_selector_all("#resolution rect", BOXES)]
    assert [width / sum(widths) for width in widths] == pytest.approx(
        [n / sum(totals) for n in totals], abs=0.01
    )


def test_from_a_search_through_the_picture(tab, site):
    def search(text):
        tab.get_by_role("searchbox").fill(text)
        with tab.expect_navigation():
            tab.keyboard.press("Enter")

    tab.goto(site.address)
    search("no such words")
    assert texts(tab, "h1") == ["No work found"]
    search("flashattention")
    assert texts(tab, "h1") == ["2 works found"]
    search(f"https://arxiv.org/abs/{TVM}v2")
    assert tab.url.endswith(f"/id/arxiv/{TVM}")
    assert texts(tab, "#citers .badge:first-child") == ["inferred by title", "inferred by title", "stated"]
    assert "partial" in tab.inner_text("#references h2")
    assert any(title.startswith("Triton") for title in texts(tab, "#co-cited .title")[:2])
    tab.locator(".wide .citers a", has_text="Nova").locator("text").click()
    tab.wait_for_url(f"**/id/arxiv/{NOVA}")
    coupling = pith2rdf.ask("coupling", NOVA, data=RECORDS)
    assert texts(tab, "#coupled .identifier") == [f"arXiv:{row['other']}" for row in coupling]


def test_references_show_each_state_and_no_two_look_alike(tab, site):
    visit(tab, site, KPERFIR)
    asked = pith2rdf.ask("references", KPERFIR, data=RECORDS)
    assert texts(tab, "#references .resolution") == [row["status"].replace("_", " ") for row in asked]
    words = {"unavailable": "never checked", "no_identifier": "no identifier to check"}
    unchecked = pith2rdf.ask("unchecked", data=RECORDS)
    reasons = {row["reference_index"]: words[row["reason"]] for row in unchecked if row["paper"] == KPERFIR}
    expected = [reasons.get(row["reference_index"], "checked, no notice") for row in asked]
    assert texts(tab, "#references .standing") == expected and len(set(expected)) == 3

    def style(selector, name):
        return tab.eval_on_selector(selector, f"node => getComputedStyle(node).{name}")

    for sure, unsure in (("checked", "unchecked"), ("checked", "no_identifier"), ("stated", "inferred")):
        assert style(f".badge.{sure}", "borderTopStyle") != style(f".badge.{unsure}", "borderTopStyle")
    assert style(".mark.checked", "fill") != style(".mark.unchecked", "fill")
    assert style(".edge.stated", "strokeDasharray") != style(".edge.inferred", "strokeDasharray")


def test_a_linked_reference_says_that_it_is_inferred(tab, site):
    visit(tab, site, TVM)
    tab.click("#members summary")
    tab.locator("#members a").first.click()
    assert "inferred by title" in tab.inner_text("#same") and TVM in tab.inner_text("#same")
    assert Counter(texts(tab, "#citers .badge:first-child")) == {"stated": 1, "inferred by title": 2}


@pytest.mark.parametrize("size", [{"width": 1200, "height": 800}, PHONE])
def test_the_picture_at_100_references_and_100_citers(tab, awkward, size):
    tab.set_viewport_size(size)
    visit(tab, awkward, HUB)
    (frame,) = tab.eval_on_selector_all(".picture:visible", BOXES)
    targets = tab.eval_on_selector_all(".picture:visible .target", BOXES)
    labels = tab.eval_on_selector_all(".picture:visible text", BOXES)
    assert len(targets) == 200 and min(box["width"] for box in targets) >= 23.5
    assert min(box["height"] for box in labels) >= 12 and frame["height"] < 1200
    for box in targets + labels:
        assert (
            frame["left"] <= box["left"]
            and box["right"] <= frame["right"]
            and box["bottom"] <= frame["bottom"]
        )
    for one, other in combinations(targets + labels, 2):
        across = min(one["right"], other["right"]) - max(one["left"], other["left"])
        down = min(one["bottom"], other["bottom"]) - max(one["top"], other["top"])
        assert min(across, down) < 1
    assert texts(tab, ".picture:visible .caveat") == ["· capped"] * 2
    assert "A Withdrawn Result" in texts(tab, ".picture:visible .references text")
    assert "capped at 100 of 130" in tab.inner_text("#references h2") and "capped" in tab.inner_text(
        "#citers h2"
    )
    tab.locator(".picture:visible .references .neighbour").last.click()
    tab.wait_for_url("**/id/doi/10.1000/99")


@pytest.mark.parametrize("size", [{"width": 1200, "height": 800}, PHONE])
def test_the_pictures_lines_stay_inside_it_in_any_font(tab, awkward, size):
    tab.set_viewport_size(size)
    for work in (HUB, sites.HOSTILE, "hep-th/0205002"):
        visit(tab, awkward, work)
        for font in ("sans-serif", "serif", "monospace"):
            tab.evaluate("font => document.body.style.fontFamily = font", font)
            (frame,) = tab.eval_on_selector_all(".picture:visible", BOXES)
            lines = tab.eval_on_selector_all(".picture:visible text", BOXES)
            assert frame["left"] <= min(box["left"] for box in lines), (work, font)
            assert max(box["right"] for box in lines) <= frame["right"], (work, font)


def test_a_notice_in_one_record_shows_wherever_the_work_is_cited(tab, awkward):
    visit(tab, awkward, sites.FLAGGED)
    assert texts(tab, "#references .standing") == ["has a notice"]
    tab.click("#references .title")
    assert "<b>retraction" in tab.inner_text("#notices") and HUB in tab.inner_text("#notices")


def test_integrity_and_verification(tab, awkward):
    for paper, verdict in (
        (sites.UNEXAMINED, "not examined"),
        (sites.EXAMINED, "no findings"),
        (sites.FAULTED, "1 finding"),
    ):
        visit(tab, awkward, paper)
        assert texts(tab, "#integrity .standing") == [verdict]
        assert texts(tab, "#sources .badge") == ["signed by a trusted key"]
        assert "1 document here failed verification" in tab.inner_text(".warning")
        assert texts(tab, ".danger") == []
    visit(tab, awkward, sites.UNEXAMINED)
    tab.get_by_role("link", name="Details").click()
    assert "No detector was run" in texts(tab, ".warning")[-1]
    tab.goto(awkward.address)
    tab.click(".danger a")
    assert sites.ALTERED in tab.url and "failed verification" in tab.inner_text(".danger")


def test_titles_stay_text_and_their_links_lead_somewhere(tab, awkward):
    visit(tab, awkward, HOSTILE)
    assert tab.title().startswith(HOSTILE_TITLES[0]) and texts(tab, "h1") == HOSTILE_TITLES[:1]
    assert texts(tab, "#references .title")[: len(HOSTILE_TITLES)] == HOSTILE_TITLES
    assert texts(tab, ".wide .neighbour title")[0].startswith(HOSTILE_TITLES[0])
    assert tab.locator("script, main img, main i").count() == 0
    addresses = tab.eval_on_selector_all("#references .title", "links => links.map(link => link.href)")
    assert [awkward.get(address).status_code for address in addresses] == [200] * 14


def test_only_web_addresses_become_links(tab, site):
    values = (
        "<javascript:alert(1)> <data:text/html,x> '//example.org' '</textarea><i>' <https://example.org/>"
    )
    query = f"SELECT ?x {{ VALUES ?x {{ {values} }} }}"
    tab.goto(f"{site.address}query")
    tab.fill("textarea", query)
    tab.get_by_role("button", name="Run query").click()
    tab.wait_for_selector("#answer")
    assert len(texts(tab, "td")) == 5 and texts(tab, "td a") == ["https://example.org/"]
    assert tab.input_value("textarea") == query


def test_a_question_its_csv_and_its_sparql(tab, site):
    tab.goto(f"{site.address}query")
    tab.get_by_role("link", name="Who cites").click()
    tab.get_by_label("Work").fill("tvm automated")
    tab.get_by_role("button", name="Ask").click()
    expected = run("ask", "who-cites", TVM, "-d", RECORDS, "-f", "csv").stdout
    assert downloaded(tab, tab.get_by_role("link", name="Download CSV")) == expected
    assert texts(tab, "td:first-child a") == [KPERFIR, "2603.23566", NOVA]
    tab.click("summary")
    assert downloaded(tab, tab.get_by_role("button", name="Download CSV")) == expected


@pytest.mark.parametrize("question", QUESTIONS.values(), ids=QUESTIONS)
def test_every_question_runs(site, question):
    arguments = [{"PAPER": KPERFIR, "OTHER": NOVA, "WORK": TVM}[name] for name in question.parameters]
    assert "<textarea" in site.get("/query", params={"question": question.name}).raise_for_status().text
    assert 'id="answer"' in site.get("/query", params={"question": question.name, "argument": arguments}).text


def test_an_optional_argument_may_be_sent_blank(site):
    assert 'id="answer"' not in site.get("/query?question=coupling").text
    rows = len(pith2rdf.ask("coupling", data=RECORDS))
    assert f"{rows} rows" in site.get("/query?question=coupling&argument=").text


def test_an_ambiguous_argument_lists_the_candidates(site):
    reply = site.get("/query", params={"question": "who-cites", "argument": "flashattention"})
    assert reply.status_code == 400 and "2407.08608" in reply.text


def test_a_download_holds_no_formula(awkward):
    reply = awkward.get("/query", params={"question": "references", "argument": HOSTILE, "format": "csv"})
    assert f"'{HOSTILE_TITLES[1]}" in [row["title"] for row in csv.DictReader(io.StringIO(reply.text))]


def test_every_page_fits_a_phone_under_the_policy(tab, awkward):
    tab.set_viewport_size(PHONE)
    for path in (
        "",
        f"id/arxiv/{HOSTILE}",
        f"id/arxiv/{sites.FAULTED}",
        f"id/graph/record/{HOSTILE}",
        "id/nothing" + "g" * 200,
        "search?q=" + "w" * 400,
        "query",
        f"query?question=references&argument={HOSTILE}",
        "ontology",
    ):
        policy = tab.goto(awkward.address + path).headers["content-security-policy"]
        assert "default-src 'none'" in policy and "unsafe" not in policy
        assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], path
