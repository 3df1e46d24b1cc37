"""Notices and standings on the pages, in Chromium."""

import csv
import io
from collections import Counter

from lxml import html

from tests.web.browsing import KPERFIR, PHONE, follow, texts, visit
from tests.web.sites import FIRST, HTML, SECOND

INVENTED = "2699.00001"


KINDS = ("has_notice", "possible_notice", "checked", "checked_indirectly", "not_checked")


def tally_of(site, paper):
    page = html.fromstring(site.get(f"/id/arxiv/{paper}", headers=HTML).text)
    return +Counter(
        {one.get("data-standing"): int(one.text.split()[0]) for one in page.xpath("//*[@data-standing]")}
    )


def rows_of(site, question):
    return list(
        csv.DictReader(io.StringIO(site.get(f"/query?question={question}&argument=&format=csv").text))
    )


def test_a_papers_page_gives_the_numbers_of_standing(noticed, awkward):
    seen = Counter()
    for site in (noticed, awkward):
        for row in rows_of(site, "standing"):
            seen += (asked := +Counter({kind: int(row[kind]) for kind in (*KINDS, "cut_off")}))
            assert tally_of(site, row["paper"]) == asked, row["paper"]
    assert len(seen) == 6


def test_the_home_page_counts_what_the_papers_pages_count(tab, noticed):
    papers = noticed.values("SELECT DISTINCT ?id { ?paper p2r:citesWork ?work ; fabio:hasArXivId ?id }")
    total = sum((tally_of(noticed, paper) for paper in papers), Counter())
    tab.goto(noticed.address)
    assert list(map(int, texts(tab, "#standing .count"))) == [total[kind] for kind in KINDS]


def test_a_page_shows_authors_and_venue_from_a_catalogue(tab, noticed):
    tab.goto(f"{noticed.address}id/doi/10.5555/craters")
    assert texts(tab, "#venue, .authors") == ["Icarus & Co", "Anna van Berg, The Crater Team"]


def test_a_work_is_marked_wherever_it_appears(tab, noticed):
    for path, place in (
        ("", "#most-cited li"),
        ("search?q=tidal+heating", "#matches li"),
        (f"id/arxiv/{SECOND}", "#references li"),
        ("id/doi/10.5555/craters", "#co-cited li"),
        (f"query?question=shared-references&argument={FIRST}&argument={SECOND}", "td"),
        ("query?query=SELECT ?work { ?paper p2r:citesWork ?work }", "td"),
    ):
        tab.goto(noticed.address + path)
        row = tab.locator(place, has_text="Tidal heating").first
        assert texts(row, ".has_notice, .kinds") == ["has a notice", "retraction"], path
    follow(tab, row.get_by_role("link", name="has a notice"))
    notice = tab.inner_text("#notices")
    assert "Retraction on 2026-02-03, according to Pith" in notice and "source: crossref" in notice
    assert FIRST in notice and "{" not in notice


def test_kinds_stay_apart_and_a_match_by_title_is_only_possible(tab, noticed):
    tab.set_viewport_size(PHONE)
    visit(tab, noticed, INVENTED)
    assert texts(tab, "#references .kinds") == [
        "retraction, correction",
        "retraction (lifted), reinstatement",
    ]
    colours = "nodes => nodes.map(node => getComputedStyle(node).backgroundColor)"
    assert len(set(tab.eval_on_selector_all("#references .has_notice", colours))) == 2
    row = tab.locator("#references li", has_text="coffee")
    assert texts(row, ".verdict .badge") == ["possible expression of concern"]
    follow(tab, row.locator(".possible"))
    notice = tab.inner_text("#notices")
    assert "Possible expression of concern on 2024-05-30, according to notices.csv, line 6" in notice
    assert "may be about another work" in notice and "Doubts about the tasting" in notice
    assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_a_check_says_by_whom_and_when(tab, noticed):
    tab.goto(f"{noticed.address}id/doi/10.5555/example.3")
    assert "checked, no notice by notices.csv, as of 2026-07-03" in tab.inner_text("#standing")
    visit(tab, noticed, KPERFIR)
    assert set(texts(tab, "#references .checked + .lookups")) == {
        "by Pith, as of 2026-08-01",
        "by notices.csv, as of 2026-07-03",
    }


def test_a_notice_that_came_by_a_link_says_so(tab, noticed):
    tab.goto(f"{noticed.address}id/doi/10.5555/geysers")
    assert texts(tab, "#standing .kinds") == ["correction (inferred)"]
    follow(tab, tab.locator("#notices .inferred"))
    assert "A person decided" in tab.inner_text("#rule")


def test_flagged_words_its_events(tab, noticed):
    tab.goto(f"{noticed.address}query?question=flagged")
    kinds = {"Retraction", "Correction", "Reinstatement", "Possible expression of concern"}
    assert set(texts(tab, "td[data-column=event] strong")) == kinds and "{" not in tab.inner_text("table")
    assert not tab.locator("td span.inferred").count()
