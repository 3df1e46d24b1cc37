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
