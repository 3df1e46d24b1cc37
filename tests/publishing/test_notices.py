"""Notices and standings from one release to the next, and what a series remembers."""

import csv
import tarfile

import pytest
from lxml import html

import pith2rdf
from examples.build import RECORDS
from tests.conftest import run
from tests.factory import citing, write
from tests.publishing.dumps import BASE
from tests.publishing.lists import watch
from tests.publishing.test_series import TITLES, TWO, week
from tests.released.make import RELEASED

CHEESE, MOON = "10.5555/cheese", "10.5555/moon"
BOTH = week(1, (TITLES[0], {"doi": CHEESE}), (TITLES[1], {"doi": MOON}))
RETRACTED = CHEESE, "Retraction", 3


def news(rows):
    kinds = ("notice", "standing_changed")
    return [
        (row["paper"][-1], row["change"], row["work"], *[row["new"]] * (row["change"] == kinds[1]))
        for row in rows
        if row["change"].startswith(kinds)
    ]


def listed(release):
    with (release.folder / "changes.csv").open(encoding="utf-8", newline="") as file:
        return news(csv.DictReader(file))


def flagged(release):
    return len(pith2rdf.ask("flagged", data=release.folder).rows)


@pytest.fixture(scope="module")
def july(slow, tmp_path_factory):
    folder = tmp_path_factory.mktemp("july")
    notices = watch(folder / "july.csv", RETRACTED)
    return pith2rdf.dump(BOTH, folder / "dump", base=BASE, notices=notices, license="urn:x").folder


def test_notices_that_come_go_or_are_lifted_are_listed_alike_everywhere(july, tmp_path, caplog):
    august = watch(tmp_path / "august.csv", (MOON, "Retraction", 8))
    second = pith2rdf.dump(BOTH, tmp_path / "2", previous=july, notices=august)
    assert "the new release loses 1 notice from july.csv" in caplog.text
    assert listed(second) == [
        ("1", "notice_added", MOON),
        ("1", "notice_removed", CHEESE),
        ("1", "standing_changed", CHEESE, "checked"),
        ("1", "standing_changed", MOON, "has_notice"),
    ]
    assert listed(second) == news(pith2rdf.diff(july, second.folder))
    assert listed(second) == news(pith2rdf.diff(july, BOTH, notices=august))
    page = html.parse(second.folder / "index.html")
    summary = {row[0].text: row[1].text for row in page.xpath("//h2[@id='changes']/following::table[1]/tr")}
    assert summary == {"Notice added": "1", "Notice removed": "1", "Standing changed": "2"}

    lifted = watch(tmp_path / "lifted.csv", RETRACTED, (CHEESE, "Reinstatement", 9))
    rows = pith2rdf.diff(july, july, notices=lifted)
    assert news(rows)[:2] == [("1", "notice_added", CHEESE), ("1", "notice_lifted", CHEESE)]
    assert [row["new"].split()[0] for row in rows][:2] == ["reinstatement", "retraction"]


def test_a_list_with_another_name_and_the_same_notices_is_no_change(july, tmp_path):
    again = watch(tmp_path / "august.csv", ("10.5555/other", "Retraction", 8), RETRACTED)
    assert pith2rdf.diff(july, BOTH, notices=again).rows == []
    words = "dump", write(tmp_path / "a.json", BOTH), "-o", tmp_path / "2", "--previous", july
    assert "0 works gained a notice" in run(*words, "--notices", again).stderr


def test_between_downloads_a_list_shows_the_notices_of_what_is_newly_cited(tmp_path):
    notices = watch(tmp_path / "list.csv", RETRACTED)
    new = write(tmp_path / "new.jsonl", BOTH, week(2, (TITLES[0], {"doi": CHEESE}), about=TWO))
    done = run("diff", write(tmp_path / "old.json", BOTH), new, "--notices", notices, "-f", "csv")
    assert news(csv.DictReader(done.stdout.splitlines())) == [("2", "notice_added", CHEESE)]
    assert "would be lost" in run("diff", new, new, "--notices", notices, "-o", notices, expect=2).stderr


def test_a_work_with_a_new_representative_or_base_keeps_its_standing(july, tmp_path):
    later = week(8, (TITLES[0], {"doi": CHEESE, "arxiv_id": "2301.00001"}), (TITLES[1], {"doi": MOON}))
    second = pith2rdf.dump(later, tmp_path / "2", previous=july, base="https://new.example/id/")
    assert listed(second) == [] and flagged(second)


def test_a_paper_is_told_of_its_own_notice(tmp_path):
    notices = watch(tmp_path / "list.csv", ("10.48550/arXiv.2401.00002", "Retraction", 3))
    new = [BOTH, week(2, (TITLES[1], {"doi": MOON}), about=TWO)]
    assert news(pith2rdf.diff(BOTH, new, notices=notices)) == [("2", "notice_added", "2401.00002")]


def test_a_reference_that_gains_a_doi_changes_its_standing(tmp_path):
    notices = watch(tmp_path / "list.csv", RETRACTED)
    old, new = citing("Short", work_id="cheese"), citing("Short", doi=CHEESE)
    assert news(pith2rdf.diff(old, new, notices=notices)) == [
        ("1", "notice_added", CHEESE),
        ("1", "standing_changed", CHEESE, "has_notice"),
    ]


def test_findings_carry_over_until_they_are_cleared(july, tmp_path, caplog):
    second = pith2rdf.dump(BOTH, tmp_path / "2", previous=july)
    assert flagged(second) == 1 and listed(second) == [] and not caplog.text
    assert flagged(pith2rdf.dump(BOTH, tmp_path / "3", previous=second.folder, clear_notices=True)) == 0
    assert "loses notices: changes.csv has 1 row of notice_removed" in caplog.text
    empty = watch(tmp_path / "empty.csv")
    assert flagged(pith2rdf.dump(july, tmp_path / "4", previous=july, notices=empty)) == 0


def test_decisions_carry_over_and_a_sheet_reverses_them(tmp_path):
    def works(name, verdict=None, **options):
        if verdict:
            (sheet := tmp_path / "sheet.csv").write_text(
                f"decision,work,other_work\n{verdict},doi:{CHEESE},doi:{MOON}\n"
            )
            options["overrides"] = sheet
        return len(
            pith2rdf.ask("most-cited", data=pith2rdf.dump(BOTH, tmp_path / name, **options).folder).rows
        )

    assert works("1", "same") == works("2", previous=tmp_path / "1") == 1
    assert works("3", "different", previous=tmp_path / "2") == 2
    assert works("4", previous=tmp_path / "2", clear_overrides=True) == 2


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
@pytest.mark.slow
def test_a_dump_of_an_earlier_release_can_be_the_previous_one(release, tmp_path):
    with tarfile.open(RELEASED / release / "dump.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    old = tmp_path / "dump"
    assert pith2rdf.diff(old, pith2rdf.dump(old, tmp_path / "same", previous=old).folder).rows == []
    assert b"decisions" in run("query", "SELECT ?p { ?s ?p ?o }", "-d", tmp_path / "same").stdout.encode()
    assert pith2rdf.dump(RECORDS, old, previous=old, force=True).records == 3
