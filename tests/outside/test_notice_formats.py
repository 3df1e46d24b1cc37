"""Lists of notices, as Retraction Watch writes them and as people make their own."""

from datetime import date

import pytest

from pith2rdf import InputError
from pith2rdf.outside.notices import NoticeList, NoticeRow
from tests.outside.files import MOONS, WATCH, notice, watch


def _read(tmp_path, text):
    (path := tmp_path / "list.csv").write_text(text)
    return NoticeList(path)


@pytest.mark.parametrize("header", [WATCH, WATCH.rstrip(",")])
def test_retraction_watchs_columns(tmp_path, caplog, header):
    row = "7,{},,,,,,,,Research Article;,7/3/2026 0:00,{},0,1/2/2020 0:00,{},0,{},{},No,,"
    rows = [
        row.format(MOONS, "10.5555/N1", "10.5555/A1", "Expression of concern", "+Doubt;+Error in Data;"),
        "," * 20,
        row.format(MOONS, "unavailable", "Unavailable", "Correction", ""),
    ]
    found = _read(tmp_path, "\n".join([header, *rows]))
    day, reasons = date(2026, 7, 3), ("Doubt", "Error in Data")
    assert found.rows == [
        NoticeRow(
            2, "expression_of_concern", "7", "10.5555/a1", None, MOONS, 2020, day, "10.5555/n1", reasons
        ),
        NoticeRow(4, "correction", "7", None, None, MOONS, 2020, day),
    ]
    assert (found.as_of, found.file.entries, caplog.text) == (day, 2, "")


@pytest.mark.parametrize(
    "text",
    [
        "doi,kind,date\n10.5555/a1,retraction,2026-07-13",
        "Notice date;Type;DOI;Notice\n13.07.2026;article;https://doi.org/10.5555/A1;RETRACTED",
        "DOI\tWhat happened\tDate\n10.5555/a1\tRetraction notice\t13/07/2026",
        'doi,status,date\n10.5555/a1,withdrawn,"July 13, 2026"',
    ],
)
def test_any_sheet_with_a_doi_and_a_kind(tmp_path, text):
    assert _read(tmp_path, text).rows == [
        NoticeRow(2, "retraction", doi="10.5555/a1", date=date(2026, 7, 13))
    ]


def test_a_doubtful_date_is_named_and_loses_no_notice(tmp_path, caplog):
    found = _read(tmp_path, "doi,kind,date\n10.5555/a1,retraction,1/2/2026\n10.5555/a2,retraction,soon")
    assert [row.date for row in found.rows] == [date(2026, 1, 2), None]
    assert "ambiguous" in caplog.text and "list.csv:3: 'soon' is no day" in caplog.text


def test_a_date_in_the_future_is_not_the_lists_date(tmp_path, caplog):
    found = _read(
        tmp_path, "doi,kind,date\n10.5555/a1,retraction,2023-01-02\n10.5555/a2,retraction,2923-01-02"
    )
    assert (found.as_of, len(found.rows)) == (date(2023, 1, 2), 2)
    assert "list.csv:3: '2923-01-02' is in the future" in caplog.text


@pytest.mark.parametrize(
    "cell, meanings",
    [
        ("Expression of concern;Retraction", [("expression_of_concern", None), ("retraction", None)]),
        ("Erratum and retraction", [("correction", None), ("retraction", None)]),
        ("partial_retraction", [("retraction", "partial retraction")]),
        ("Retraction and replacement", [("retraction", "retracted and replaced")]),
        ("Retracted by the publisher", [("retraction", None)]),
        ("Addendum", []),
    ],
)
def test_the_kinds_in_a_cell(tmp_path, caplog, cell, meanings):
    found = _read(tmp_path, f"doi,kind\n10.5555/a1,{cell}\n10.5555/a2,retraction")
    assert [(row.kind, row.qualifier) for row in found.rows[:-1]] == meanings
    assert found.speaks_for("10.5555/a1") and "WARNING" not in caplog.text


@pytest.mark.parametrize(
    "header",
    [
        "DOI,update-to.DOI,update-to.type",
        "DOI,Original article DOI,Type",
        "DOI of the notice,DOI,Type",
        "DOI,Retracted article,Type",
        "updated-by.DOI,DOI,updated-by.type",
    ],
)
def test_the_works_doi_is_told_from_the_notices(tmp_path, caplog, header):
    (row,) = _read(tmp_path, f"{header}\n10.5555/n1,10.5555/a1,retraction").rows
    assert (row.doi, row.notice_doi, caplog.text) == ("10.5555/a1", "10.5555/n1", "")


@pytest.mark.parametrize(
    "text, cause",
    [
        ("DOI,Target,kind\n10.5555/n1,10.5555/work7,retraction\n", "in a second column of DOIs"),
        ("doi,doi,kind\n10.5555/n1,10.5555/work7,retraction\n", "in a second column of DOIs"),
        ("DOI,Retraction target DOI,kind\n10.5555/n1,10.5555/work7,retraction\n", "in a second column"),
        ("title,doi,kind\nA,10.5555/a1,retraction\n10.5555/work7,,retraction\n", "in a second column"),
        pytest.param(
            "doi,paper,kind\n" + "10.5555/a1,,retraction\n" * 300 + "10.5555/n1,10.5555/work7,retraction\n",
            "in a second column",
            id="a column that is empty at first",
        ),
        ("doi,kind\n10.5555/a1,retraction\n10,5555/work7,retraction\n", "this row 3"),
        ("doi,kind\n10.5555/work7,Correction; Retracton\n", "unknown"),
        ('doi,kind,reason\n10.5555/work7,retraction,"Copied\n10.5555/a1,retraction,Gels"\n', "swallows"),
        *(
            (f"title,doi,kind\nA,{cell},retraction\nB,10.5555/a1,retraction\n", "damaged DOI")
            for cell in (
                "0.5555/work7",
                "10.5555 work7",
                "work7",
                "10.5555/wor…",
                "10.5555/work 7",
                "10.5555",
            )
        ),
    ],
)
def test_a_doubt_is_named_and_withholds_only_the_dois_that_it_touches(tmp_path, caplog, text, cause):
    found = _read(tmp_path, text)
    assert (found.speaks_for("10.5555/work7"), found.speaks_for("10.7777/other8")) == (False, True)
    assert cause in caplog.text


@pytest.mark.parametrize("last, cause", [("#REF!,retraction\n", "damaged DOI"), ("10.55", "cut off")])
def test_a_list_that_lost_a_part_without_a_trace_clears_nothing(tmp_path, caplog, last, cause):
    found = _read(tmp_path, f"doi,kind\n10.5555/a1,retraction\n{last}")
    assert [row.doi for row in found.rows] == ["10.5555/a1"] and not found.speaks_for("10.7777/other8")
    assert cause in caplog.text and "clears no work" in caplog.text


def test_a_folder_is_one_list_if_all_of_it_can_be_read(tmp_path):
    (tmp_path / "a.csv").write_text('doi,kind\n"=""10.5555/a1""",retraction\n')
    (tmp_path / "b.tsv").write_text('kind\tdoi\ncorrection\t=HYPERLINK("https://doi.org/10.5555//a2";"Go")\n')
    found = NoticeList(tmp_path)
    assert [(row.part, row.doi) for row in found.rows] == [("a.csv", "10.5555/a1"), ("b.tsv", "10.5555/a2")]
    assert found.speaks_for("10.5555/a3")
    (tmp_path / "c.xlsx").write_bytes(b"PK")
    assert not NoticeList(tmp_path).speaks_for("10.5555/a3")


def test_a_doi_in_retraction_watchs_notes_casts_no_doubt(tmp_path, caplog):
    row = notice(MOONS, "10.5555/a1") | {"Notes": "https://doi.org/10.5555/original2"}
    assert NoticeList(watch(tmp_path / "list.csv", row)).speaks_for("10.5555/original2") and not caplog.text


def test_a_list_does_not_speak_for_the_doi_of_a_broken_row(tmp_path, caplog):
    rows = notice(MOONS, "10.5555/a1"), notice(MOONS, "10.5555/a2", "Rumour")
    path = watch(tmp_path / "list.csv", *rows)
    path.write_text(path.read_text() + '3,"Open,,,,,,,,,,,,,10.5555/A3,,Retraction,,,,\n')
    found = NoticeList(path)
    assert [found.speaks_for(f"10.5555/a{number}") for number in (2, 3, 4)] == [False, False, True]
    assert "list.csv:3: skipped: 'Rumour' is no retraction" in caplog.text and "list.csv:4: " in caplog.text


@pytest.mark.parametrize("text", ["doi,kind\n", "title,kind\nA title,retraction\n"])
def test_a_list_without_dois_speaks_for_none(tmp_path, text):
    assert not _read(tmp_path, text).speaks_for("10.5555/a1")


@pytest.mark.parametrize(
    "text, columns",
    [
        ("Title,DOI,Type\nA,10.5555/a1,article\n", "Title, DOI, Type"),
        ("author,kind\nA,retraction\n", "author, kind"),
        ("@article{a,\n title = {A}}", "@article{a"),
    ],
)
def test_another_kind_of_file_is_refused_with_its_columns(tmp_path, text, columns):
    with pytest.raises(InputError, match=r"list\.csv: a list of notices is") as refusal:
        _read(tmp_path, text)
    assert f"the columns found are: {columns}" in str(refusal.value)
