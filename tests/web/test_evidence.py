"""A link's page, in Chromium."""

import shlex

import pytest

import pith2rdf
from examples.build import RECORDS
from tests.conftest import run
from tests.web.browsing import PHONE, TVM, follow, texts, visit
from tests.web.sites import BASE, FIRST, SECOND, THIRD, served_here


def test_both_titles_as_cited_with_their_difference(tab, noticed):
    tab.set_viewport_size(PHONE)
    (link,) = noticed.values(
        'SELECT ?link { ?link p2r:basis p2r:by_near_title ; ?p ?text FILTER CONTAINS(?text, "inducton") }'
    )
    tab.goto(f"{noticed.address}id/{link.removeprefix(BASE)}")
    assert set(texts(tab, ".quoted")) == {
        f"Magnetic {word} inside Ganymède" for word in ("induction", "inducton")
    }
    assert set(texts(tab, "mark")) == {"induction", "inducton"}
    assert "By near title" in texts(tab, "#rule dt") and "reference 2 of" in tab.inner_text("#ends")
    assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


@pytest.mark.parametrize(
    ("paper", "title", "evidence"),
    [
        (SECOND, "1802.04750", f"doi:10.5555/rings, given for the first in reference 5 of arXiv:{SECOND}"),
        (SECOND, "craters", "Shared identifier\ndoi:10.5555/craters"),
        ("2699.00001", "Lunar Cheese", "library.bib, entry cheese at line 23"),
    ],
)
def test_a_badge_opens_the_evidence(tab, noticed, paper, title, evidence):
    visit(tab, noticed, paper)
    follow(tab, tab.locator("#references li", has_text=title).locator(".inferred"))
    assert "/id/link/" in tab.url and evidence in tab.inner_text("#rule")


def test_a_reference_that_two_records_saw(tab, noticed):
    visit(tab, noticed, THIRD)
    tab.click("#members summary")
    follow(tab, tab.locator("#members .inferred"))
    assert f"Both stand for reference 7 of arXiv:{SECOND}" in tab.inner_text("#rule")


def test_a_badge_in_an_answer_opens_it_too(tab, noticed):
    tab.goto(f"{noticed.address}query?question=who-cites&argument=1802.04750")
    follow(tab, tab.locator("td .inferred", has_text="identifier"))
    assert tab.url.endswith("/id/link/doi/10.5555/rings")
    assert f"for the second in reference 5 of arXiv:{FIRST}" in tab.inner_text("#rule")


def test_each_row_undoes_its_link_when_pasted_into_a_sheet(noticed, tmp_path, caplog):
    query = "SELECT ?work ?chosen { ?work p2r:sameWorkAs ?chosen }"
    found = noticed.query(query).json()["results"]["bindings"]
    links = {(link["work"]["value"], link["chosen"]["value"]) for link in found}
    sheets = [noticed.get(f"{work.replace(BASE, '/id/link/')}?export=correction").text for work, _ in links]
    headers, rows = zip(*(text.splitlines() for text in sheets), strict=True)
    (sheet := tmp_path / "sheet.csv").write_text("\n".join([*set(headers), *rows]), "utf-8")
    assert len(rows) > 20
    assert links.isdisjoint(pith2rdf.query(query, **noticed.source | {"overrides": sheet}).rows)
    assert "no longer applies" not in caplog.text


def test_a_correction_from_the_download_to_the_decision(tab, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pith2rdf.load(RECORDS, store="my store")
    with served_here(store="my store") as site:
        visit(tab, site, TVM)
        follow(tab, tab.locator("#citers .inferred").first)
        address, lines = tab.url, tab.locator("#row")
        with tab.expect_download() as download:
            tab.get_by_role("link", name="Download the correction").click()
        download.value.save_as(sheet := tmp_path / download.value.suggested_filename)
        lines.scroll_into_view_if_needed()
        box = lines.bounding_box()
        corners = {"x": 4, "y": 14}, {"x": box["width"] - 4, "y": box["height"] - 14}
        lines.drag_to(lines, source_position=corners[0], target_position=corners[1])
        assert tab.evaluate("getSelection().toString()").splitlines() == sheet.read_text("utf-8").splitlines()

        run(*shlex.split(tab.inner_text("#command"))[1:])
        assert tab.goto(address).ok and texts(tab, "#decisions strong") == ["not the same work as"]
        follow(tab, tab.locator("#decisions .title"))
        assert tab.url.endswith(TVM) and texts(tab, "#decisions strong") == ["not the same work as"]
        assert tab.locator("#citers .citations li").count() == 2
