"""Notices reaching works, and what stays unchecked."""

import pytest

from pith2rdf import load, query
from tests.outside.files import MOONS, QUEUES, SLEEP, catalog, cells, cited, citing, notice, watch

CORALS = "Bleaching of corals in warm and shallow lagoons"
# What is cited, the list's rows, and what must come of it: events with their basis, standing, and reason.
CASES = {
    "by DOI": (
        cited("Any words", doi="10.5555/A1"),
        [notice(SLEEP, "10.5555/a1", reason="Plagiarism;Error;") | {"RetractionDOI": "10.5555/N1"}],
        [("retraction on 2023-07-03: Plagiarism; Error (doi:10.5555/n1)", "doi")],
        ("has a notice", None),
    ),
    "a correction after a retraction": (
        cited(doi="10.5555/a2"),
        [notice("", "10.5555/a2", "Correction", "1/1/2024", reason=""), notice("", "10.5555/a2", reason="")],
        [("correction on 2024-01-01", "doi"), ("retraction on 2023-07-03", "doi")],
        ("has a notice", None),
    ),
    "a reinstatement": (
        cited(doi="10.5555/a3"),
        [notice("", "10.5555/a3", "Reinstatement", "1/1/2024", reason=""), notice("", "10.5555/a3")],
        [("reinstatement on 2024-01-01", "doi")],
        ("has a notice", None),
    ),
    "a retraction after a reinstatement": (
        cited(doi="10.5555/a4"),
        [
            notice("", "10.5555/a4", "Reinstatement", "1/1/2022", reason=""),
            notice("", "10.5555/a4", reason=""),
        ],
        [("reinstatement on 2022-01-01", "doi"), ("retraction on 2023-07-03", "doi")],
        ("has a notice", None),
    ),
    "one of two with a title": (
        cited(MOONS, doi="10.5555/a5"),
        [notice(MOONS, "10.5555/a5", "Expression of concern", reason="")],
        [("expression of concern on 2023-07-03", "doi")],
        ("has a notice", None),
    ),
    "the other of the two": (cited(MOONS, doi="10.5555/a6"), [], [], ("checked", None)),
    "either of the two": (
        cited(MOONS),
        [],
        [("possible expression of concern on 2023-07-03", "title")],
        ("possible notice", "title_only"),
    ),
    "the title in another year": (cited(MOONS, 2012), [], [], ("not checked", "title_only")),
    "a row without a DOI": (
        cited(QUEUES, doi="10.5555/a7"),
        [notice(f"RETRACTED: {QUEUES.upper()}", None, reason="")],
        [("possible retraction on 2023-07-03", "title")],
        ("possible notice", None),
    ),
    "a DOI from a catalogue": (
        cited("Gradual types for tensor shapes in notebooks"),
        [notice("", "10.5555/a8", reason="")],
        [("retraction on 2023-07-03", "title")],
        ("has a notice", None),
    ),
    "an abstract of a supplement": (
        cited("Corrosion of welded joints in brackish water", doi="10.5555/s1"),
        [
            notice("Corrosion of welded joints in brackish water", "10.5555/s1", "Correction", reason=""),
            notice("A diary study of shared calendars", "10.5555/s1"),
        ],
        [("correction on 2023-07-03", "doi")],
        ("has a notice", None),
    ),
    "an unknown abstract of a supplement": (
        cited(doi="10.5555/s2"),
        [
            notice(title, "10.5555/s2", reason="")
            for title in ("Gene editing in wheat", "Limits on dark fermions")
        ],
        [("possible retraction on 2023-07-03", "doi")],
        ("possible notice", "shared_doi"),
    ),
    "a preprint": (cited(arxiv_id="2001.00001"), [], [], ("not checked", "preprint")),
    "a preprint with a DOI": (cited(doi="10.1101/2020.01.02.123456"), [], [], ("not checked", "preprint")),
    "a published preprint": (cited(arxiv_id="2001.00002", doi="10.5555/a9"), [], [], ("checked", None)),
    "a broken row": (
        cited(doi="10.5555/a10"),
        [notice("", "10.5555/a10", "Retracton")],
        [],
        ("not checked", "unread_row"),
    ),
    "a DOI that Pith doubts": (
        cited(doi="10.5555/a11", status="metadata_mismatch"),
        [],
        [],
        ("not checked", "doubtful_doi"),
    ),
    "a DOI that Pith doubts in this reference only": (
        cited(doi="10.5555/a6", status="metadata_mismatch"),
        [],
        [],
        ("not checked", "doubtful_doi"),
    ),
    "the second DOI of a cell, with a space in it": (
        cited(doi="10.5555/a13"),
        [notice("", "10.5555/a12,10.5555/ a13", reason="")],
        [("retraction on 2023-07-03", "doi")],
        ("has a notice", None),
    ),
    "the title with its notice's DOI": (
        cited("Dust storms on a tidally locked planet", doi="10.5555/n14"),
        [notice("Dust storms on a tidally locked planet", "10.5555/a14") | {"RetractionDOI": "10.5555/n14"}],
        [("possible retraction on 2023-07-03: Invented (doi:10.5555/n14)", "title")],
        ("possible notice", None),
    ),
    "a mark behind the authors": (
        cited("A. Vega and B. Roy, “RETRACTED: Herbs shorten recovery from surgery,”"),
        [],
        [("retraction: the title is marked RETRACTED", "stated")],
        ("has a notice", "title_only"),
    ),
    "another version": (
        cited(doi="10.7554/eLife.10001.3"),
        [notice("", "10.7554/eLife.10001.1", reason="")],
        [("possible retraction on 2023-07-03, of the version doi:10.7554/elife.10001.1", "doi")],
        ("possible notice", "other_version"),
    ),
    "a repository's DOI": (cited(doi="10.5281/zenodo.12345"), [], [], ("not checked", "repository")),
    "a qualifier": (
        cited(doi="10.5555/a15"),
        [notice("", "10.5555/a15", "Partial retraction", reason="")],
        [("partial retraction on 2023-07-03", "doi")],
        ("has a notice", None),
    ),
    "an addendum": (cited(doi="10.5555/a16"), [notice("", "10.5555/a16", "Addendum")], [], ("checked", None)),
    "a DOI that clears its title": (cited(CORALS, doi="10.5555/a17"), [], [], ("checked", None)),
    "that title alone": (cited(CORALS), [], [], ("checked through another reference", "title_only")),
    "a plain title in the row's year": (
        cited("Cavity optomechanics"),
        [notice("Cavity optomechanics", "10.5555/a18", reason="")],
        [("possible retraction on 2023-07-03", "title")],
        ("possible notice", "title_only"),
    ),
    "a plain title in no year": (cited("Cavity optomechanics", None), [], [], ("not checked", "title_only")),
    "nothing to look up": (cited(), [], [], ("not checked", "unavailable")),
}


def _answers(store):
    return (
        cells("flagged", "reference_index", "event", "basis", store=store),
        dict(cells("references", "reference_index", "standing", arguments=["2601.00001"], store=store)),
        dict(cells("unchecked", "reference_index", "reason", store=store)),
    )


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notices")
    load(
        citing(*(case[0] for case in CASES.values())),
        store=folder / "store",
        catalogs=catalog(
            folder / "a.jsonl", ("Gradual types for tensor shapes in notebooks", 2020, "10.5555/a8")
        ),
        notices=watch(folder / "watch.csv", *(row for case in CASES.values() for row in case[1])),
    )
    return folder / "store"


@pytest.fixture(scope="module")
def answers(store):
    return _answers(store)


@pytest.mark.parametrize("index, name", list(enumerate(CASES, 1)))
def test_each_case(answers, index, name):
    flagged, standings, reasons = answers
    assert [row[1:] for row in flagged if row[0] == index] == CASES[name][2]
    assert (standings[index], reasons.get(index)) == CASES[name][3]


def test_the_graph_keeps_the_kinds_the_lifted_notice_and_the_lists_date(store):
    found = query(
        """SELECT ?kind (STR(?date) AS ?day) ?reason ?lifted ?row (STR(?newest) AS ?as_of) {
           ?work p2r:knownDoi "10.5555/a3" ; p2r:notice ?notice .
           ?notice p2r:noticeKind/skos:notation ?kind ; p2r:noticeDate ?date ;
                   p2r:listedEntry/p2r:entryKey ?row ;
                   p2r:noticeList [ p2r:fileName "watch.csv" ; p2r:newestNotice ?newest ] .
           OPTIONAL { ?notice p2r:noticeReason ?reason } OPTIONAL { ?notice p2r:lifted ?lifted }
        } ORDER BY ?date""",
        store=store,
    )
    assert found.rows == [
        ("retraction", "2023-07-03", "Invented", True, "5", "2024-01-01"),
        ("reinstatement", "2024-01-01", None, None, "4", "2024-01-01"),
    ]


def test_without_links_nothing_of_the_list_shows(store):
    assert cells("flagged", "event", store=store, links=False) == []
    assert len(cells("unchecked", "reason", store=store, links=False)) == len(CASES)
    assert not query('ASK { ?list ?has "watch.csv" }', store=store, links=False)


def test_linking_again_without_the_files_gives_the_same_answers(store, answers):
    assert load(citing(number=2), store=store).relinked
    assert _answers(store) == answers


def test_a_broken_row_in_one_list_keeps_another_from_clearing_its_doi(tmp_path):
    rows = notice("", "10.5555/a1", "Retracton"), notice("", "10.5555/b1")
    lists = [watch(tmp_path / "a.csv", *rows), watch(tmp_path / "b.csv", rows[1])]
    source = {"data": citing(cited(doi="10.5555/a1", checked=True)), "notices": lists}
    assert cells("unchecked", "reason", **source) == [("unread_row",)]
    assert cells("most-cited", "standing", **source) == [("not checked",)]


def test_a_doi_that_only_a_catalogue_gives_does_not_dismiss_a_notice_for_the_title(tmp_path):
    source = {
        "data": citing(cited(MOONS)),
        "catalogs": catalog(tmp_path / "a.jsonl", (MOONS, 2020, "10.5167/uzh-12345")),
        "notices": watch(tmp_path / "a.csv", notice(MOONS, "10.5555/a1", reason="")),
    }
    assert cells("flagged", "event", **source) == [("possible retraction on 2023-07-03",)]
    assert cells("unchecked", "reason", **source) == [("doubtful_doi",)]


def test_a_person_can_dismiss_a_possible_notice(tmp_path):
    source = {"data": citing(cited(MOONS)), "notices": watch(tmp_path / "a.csv", notice(MOONS, "10.5555/a1"))}
    (sheet := tmp_path / "review.csv").write_text(
        f"decision,paper,reference_index,title,other_work\ndifferent,arXiv:2601.00001,1,{MOONS},10.5555/a1\n"
    )
    assert cells("flagged", "basis", **source) == [("title",)]
    assert cells("flagged", "basis", overrides=sheet, **source) == []
