"""The pages, in Chromium."""

import json
from collections import Counter
from itertools import combinations, product

import networkx
import pytest

import pith2rdf
from tests.web import sites
from tests.web.browsing import BOXES, DESKTOP, KPERFIR, NOVA, PHONE, TVM, downloaded, follow, texts, visit
from tests.web.sites import HOSTILE, HOSTILE_TITLES, HUB


def test_home_agrees_with_the_questions(tab, site, examples):
    tab.goto(site.address)
    most_cited = pith2rdf.ask("most-cited", store=examples, limit=10)
    assert texts(tab, "#most-cited .title") == [row["title"] for row in most_cited]
    assert [int(text.split()[0]) for text in texts(tab, "#most-cited .count")] == [
        row["citers"] for row in most_cited
    ]
    resolution = pith2rdf.ask("resolution", store=examples)
    totals = [sum(row[word.replace(" ", "_")] for row in resolution) for word in texts(tab, "#resolution th")]
    assert list(map(int, texts(tab, "#resolution .count"))) == totals
    widths = [box["width"] for box in tab.eval_on_selector_all("#resolution rect", BOXES)]
    assert [width / sum(widths) for width in widths] == pytest.approx(
        [n / sum(totals) for n in totals], abs=0.01
    )


def test_from_a_search_through_the_picture(tab, site, examples):
    def search(text):
        tab.get_by_role("searchbox").fill(text)
        with tab.expect_navigation():
            tab.keyboard.press("Enter")

    tab.goto(site.address)
    search("no such words")
    assert texts(tab, "h1") == ["No work found"]
    search("???")
    assert texts(tab, "h1") == ["No work found"]
    search("flashattention")
    assert texts(tab, "h1") == ["2 works found"]
    search(f"https://arxiv.org/abs/{TVM}v2")
    assert tab.url.endswith(f"/id/arxiv/{TVM}")
    assert texts(tab, "#citers .badge:first-child") == ["inferred by title", "inferred by title", "stated"]
    assert "partial" in tab.inner_text("#references h2")
    assert any(title.startswith("Triton") for title in texts(tab, "#co-cited .title")[:2])
    tab.locator(".wide .citers a", has_text="Nova").locator(".line").click()
    tab.wait_for_url(f"**/id/arxiv/{NOVA}")
    coupling = pith2rdf.ask("coupling", NOVA, store=examples)
    assert texts(tab, "#coupled .identifier") == [f"arXiv:{row['other']}" for row in coupling]


def test_references_show_each_state_and_no_two_look_alike(tab, site, examples):
    visit(tab, site, KPERFIR)
    asked = pith2rdf.ask("references", KPERFIR, store=examples)
    assert texts(tab, "#references .resolution") == [row["status"].replace("_", " ") for row in asked]
    words = {"checked": "checked, no notice", "checked through another reference": "checked indirectly"}
    assert texts(tab, "#references .standing") == [
        words.get(row["standing"], row["standing"]) for row in asked
    ]
    remarks = {"Pith did not look", "no DOI or arXiv id", "Pith did not identify it"}
    assert set(texts(tab, "#references .remark:not(.lookups)")) == remarks
    for row in texts(tab, "#references .citations li:has(bdi.identifier)"):
        assert "no DOI" not in row and "no identifier" not in row
    assert set(texts(tab, ".citations .badge")) == set(texts(tab, "#key dt"))
    assert all(texts(tab, "#key dd:visible")) and not tab.locator(".badge[title]").count()

    def style(selector, name):
        return tab.eval_on_selector(selector, f"node => getComputedStyle(node).{name}")

    for sure, unsure in (("checked", "not_checked"), ("stated", "inferred")):
        assert style(f".badge.{sure}", "borderTopStyle") != style(f".badge.{unsure}", "borderTopStyle")
    assert style(".mark.checked", "fill") != style(".mark.not_checked", "fill")
    assert style(".edge.stated", "strokeDasharray") != style(".edge.inferred", "strokeDasharray")


def test_a_linked_reference_says_that_it_is_inferred(tab, site):
    visit(tab, site, TVM)
    tab.click("#members summary")
    tab.locator("#members a").first.click()
    assert "inferred by title" in tab.inner_text("#same") and TVM in tab.inner_text("#same")
    assert Counter(texts(tab, "#citers .badge:first-child")) == {"stated": 1, "inferred by title": 2}


@pytest.mark.parametrize("size", [DESKTOP, PHONE])
def test_the_picture_at_100_references_and_100_citers(tab, awkward, size):
    tab.set_viewport_size(size)
    visit(tab, awkward, HUB)
    (frame,) = tab.eval_on_selector_all(".picture:visible", BOXES)
    targets = tab.eval_on_selector_all(".picture:visible .target", BOXES)
    labels = tab.eval_on_selector_all(".picture:visible .line > span", BOXES)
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
    assert "A Withdrawn Result" in texts(tab, ".picture:visible .references .name")
    assert "capped at 100 of 130" in tab.inner_text("#references h2") and "capped" in tab.inner_text(
        "#citers h2"
    )
    stops = "links => links.filter(link => link.tabIndex >= 0).length"
    assert tab.eval_on_selector_all(".picture a", stops) == 0
    tab.locator(".picture:visible .references .neighbour").last.click()
    tab.wait_for_url("**/id/doi/10.1000/99")


def test_the_pictures_lines_stay_inside_it_in_any_font(tab, awkward):
    for work in (HUB, sites.HOSTILE, "hep-th/0205002"):
        visit(tab, awkward, work)
        for size, font in product((PHONE, DESKTOP), ("sans-serif", "serif", "monospace")):
            tab.set_viewport_size(size)
            tab.evaluate("font => document.body.style.fontFamily = font", font)
            frame, *lines = tab.eval_on_selector_all(".picture:visible, .picture:visible .line > span", BOXES)
            assert frame["left"] <= min(box["left"] for box in lines), (work, size, font)
            assert max(box["right"] for box in lines) <= frame["right"], (work, size, font)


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


def test_a_search_gives_all_that_match_with_whole_titles_first(tab, noticed):
    tab.goto(f"{noticed.address}search?q=deep+learning")
    titles, counts = texts(tab, "#matches .title"), [int(text.split()[0]) for text in texts(tab, ".count")]
    assert texts(tab, "h1") == [f"{len(titles)} works found"] and len(titles) > 4
    assert (titles[0], counts[0]) == ("Deep learning", 1) and counts[1:] == sorted(counts[1:], reverse=True)


def test_a_search_says_that_an_identifier_is_not_in_the_data(site):
    for text, is_identifier in (("2505.99999", True), ("doi:10.5555/none", True), ("no such words", False)):
        page = site.get("/search", params={"q": text}).text
        assert ("no work in this data has it" in page, "fewer words" in page) == (
            is_identifier,
            not is_identifier,
        )


def test_a_search_finds_words_inside_a_chinese_title(tab, noticed):
    for text, found in (("文本分类", 1), ("bert 分类", 1), ("分本", 0)):
        tab.goto(f"{noticed.address}search?q={text}")
        assert texts(tab, "#matches .title") == [sites.CHINESE] * found


def test_a_row_shows_the_title_as_cited_only_where_it_differs(tab, noticed):
    visit(tab, noticed, sites.SECOND)
    row = tab.locator("#references li", has_text="Ocean Currents")
    assert texts(row, ".title, .cited-as") == [
        "Ocean Currents Beneath the Ice of Europa",
        "cited as “Ocean Currents”",
    ]
    assert texts(tab.locator("#references li", has_text="Tidal heating"), ".cited-as") == []


def test_the_picture_names_the_most_cited_first_in_their_own_width(tab, site, examples):
    visit(tab, site, KPERFIR)
    citers = {row["title"]: row["citers"] for row in pith2rdf.ask("most-cited", store=examples)}
    cited = {row["title"] for row in pith2rdf.ask("references", KPERFIR, store=examples)}
    named = [citers[title] for title in texts(tab, ".wide .references .name")]
    assert (
        named == sorted((citers[title] for title in cited), reverse=True)[: len(named)]
        and named[0] > named[-1]
    )
    assert not tab.locator("[textLength]").count()


def test_the_picture_never_names_body_text(tab, noticed):
    visit(tab, noticed, sites.THIRD)
    assert tab.locator(".wide .references .neighbour").count() == 4
    assert "previous section" not in tab.locator("figure").text_content()
    follow(tab, tab.locator("#references .title", has_text="previous section"))
    assert "taken for a reference" in tab.inner_text("header.work")


def test_the_references_are_one_jump_away_by_keyboard(tab, awkward):
    visit(tab, awkward, HUB)
    for _ in range(10):
        tab.keyboard.press("Tab")
        if texts(tab, ":focus") == ["100 references"]:
            break
    tab.keyboard.press("Enter")
    tab.keyboard.press("Tab")
    assert tab.locator("#references :focus").count() == 1


def test_a_long_search_goes_on_to_a_next_page(tab, awkward):
    tab.goto(f"{awkward.address}search?q=study")
    first = texts(tab, "#matches .identifier")
    follow(tab, tab.get_by_role("link", name="Next"))
    assert texts(tab, "h1") == ["206 works found"]
    assert len({*first, *texts(tab, "#matches .identifier")}) == 200
    follow(tab, tab.get_by_role("link", name="Previous"))
    assert texts(tab, "#matches .identifier") == first and "Previous" not in texts(tab, "#matches a")
    assert "These are 1 to 100" in awkward.get("/search?q=study&start=900").text


@pytest.mark.parametrize("pasted", [f"arXiv:{TVM}v3 [cs.LG]", f"https://doi.org/10.48550/arXiv.{TVM}."])
def test_a_pasted_identifier_leads_to_its_work(site, pasted):
    assert site.get("/search", params={"q": pasted}).headers["Location"] == f"/id/arxiv/{TVM}"


def test_a_work_that_is_cited_twice_is_accounted_for(tab, noticed):
    visit(tab, noticed, sites.SECOND)
    assert "Cites 7 works in 8 references" in texts(tab, ".wide .heading")
    assert "The 8 references name 7 works, as 1 work is cited more than once" in tab.inner_text(".tally")
    assert {"also reference 1", "also reference 8"} < set(texts(tab, "#references .identifier"))


def test_a_mismatch_is_not_shown_as_checked(tab, noticed):
    visit(tab, noticed, sites.FIRST)
    row = tab.locator("#references li", has_text="metadata mismatch")
    assert texts(row, ".standing") == ["not checked"] and not row.locator(".checked").count()
    assert not tab.locator(".wide .neighbour", has_text="Another Work").locator(".checked").count()


def test_a_work_offers_its_neighbourhood_and_references(tab, site):
    visit(tab, site, KPERFIR)
    graph = networkx.parse_graphml(downloaded(tab, tab.get_by_role("link", name="GraphML")))
    neighbours = tab.locator(".wide .neighbour").count()
    assert len(graph) == neighbours + 1 and max(degree for _, degree in graph.degree) == neighbours
    entries = json.loads(downloaded(tab, tab.get_by_role("link", name="CSL-JSON")))
    assert {entry["title"] for entry in entries if "title" in entry} >= set(
        texts(tab, "#references .title:not(.untitled)")
    )
    assert len(entries) == tab.locator(".wide .references .neighbour").count()
    offers = tab.eval_on_selector_all("a[href*=export]", "links => links.map(link => link.href)")
    assert [site.get(address).status_code for address in offers] == [200] * 7


def test_a_linked_reference_has_the_neighbourhood_of_its_work(site):
    (member,) = site.values(f"SELECT ?member {{ ?member p2r:sameWorkAs arxiv:{TVM} }} LIMIT 1")
    own, whole = (
        site.get(f"/id/{name}?export=neighbourhood&format=csv").text
        for name in (member.removeprefix(sites.BASE), f"arxiv/{TVM}")
    )
    assert own == whole and len(own.splitlines()) == 1 + 3


@pytest.mark.parametrize(
    ("path", "status"),
    [
        (f"arxiv/{TVM}?export=references&format=doc", 406),
        (f"arxiv/{TVM}?export=all", 400),
        ("links?export=neighbourhood", 404),
    ],
)
def test_an_export_that_there_is_not(site, path, status):
    assert site.get(f"/id/{path}").status_code == status


def test_headings_are_words(tab, noticed):
    for pattern, heading in (
        ("?iri a p2r:Observation", "Observation"),
        ("?iri a p2r:CitationRecord", "Citation record"),
        ("?record p2r:verification ?iri", "Verification"),
        ("GRAPH ?iri { ?record p2r:paper ?paper }", "Graph of a record"),
        ("?iri a p2r:Notice", "Notice"),
    ):
        (iri,) = noticed.values(f"SELECT ?iri {{ {pattern} }} LIMIT 1")
        tab.goto(f"{noticed.address}id/{iri.removeprefix(sites.BASE)}")
        assert texts(tab, "h1") == [heading] and tab.title().startswith(f"{heading}: ")
        assert tab.locator("h1 + p .title").is_visible()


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
        "query?question=flagged",
        "ontology",
    ):
        policy = tab.goto(awkward.address + path).headers["content-security-policy"]
        assert "default-src 'none'" in policy and "unsafe" not in policy
        assert tab.get_by_role("link", name="Query", exact=True).is_visible(), path
        assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], path
