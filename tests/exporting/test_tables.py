"""Rows in workbooks, data frames and notebooks."""

import io
import sys

import openpyxl
import pytest
from lxml import html
from openpyxl.utils.escape import unescape

import pith2rdf
from examples.build import RECORDS
from pith2rdf.writers import workbooks
from pith2rdf.writers.tables import Table, write_rows
from tests.conftest import run

TEXTS = [
    *("1802.04730", "0704.0001", "=1+1", "{=SUM(A1)}", "https://example.org/", " padded ", "a\nb", "é 😀"),
    *("<r><t>x</t></r>", "<r>&</r>", "</t></is></c>", "a\x1b[2J", "_x0041_", "1e5", "TRUE"),
]


def workbook_of(columns, rows):
    write_rows(columns, rows, stream := io.BytesIO(), "xlsx")
    return stream.getvalue()


def cells_in(content):
    return list(openpyxl.load_workbook(io.BytesIO(content)).active.iter_rows())


def test_text_stays_text_in_a_workbook():
    cells = [cell for (cell,) in cells_in(workbook_of(["text"], [[text] for text in TEXTS]))[1:]]
    assert [unescape(cell.value) for cell in cells] == TEXTS
    assert {(cell.data_type, cell.number_format, cell.hyperlink) for cell in cells} == {("s", "@", None)}


def test_numbers_and_truth_values_keep_their_types():
    rows = cells_in(workbook_of("abcde", [[3, 0.5, False, None, 10**20 + 1]]))
    assert [cell.value for cell in rows[1]] == [3, 0.5, False, None, str(10**20 + 1)]
    assert [cell.data_type for cell in rows[1][:3]] == ["n", "n", "b"]


def test_the_same_rows_give_the_same_workbook(tmp_path):
    query = "SELECT ?id { ?paper fabio:hasArXivId ?id } ORDER BY ?id"
    run("query", query, "-d", RECORDS, "--no-links", "-o", tmp_path / "ids.xlsx")
    table = pith2rdf.query(query, data=RECORDS, links=False)
    assert (tmp_path / "ids.xlsx").read_bytes() == workbook_of(table.columns, table.rows)
    assert openpyxl.load_workbook(tmp_path / "ids.xlsx").properties.modified.year == 1980


def test_what_a_workbook_cannot_hold_is_not_lost_in_silence(monkeypatch, caplog):
    assert len(cells_in(workbook_of(["a"], [["x" * 40_000]]))[1][0].value) == 32_767
    assert "cut 1 text" in caplog.text
    monkeypatch.setattr(workbooks, "MOST_ROWS", 2)
    with pytest.raises(pith2rdf.OutputError, match="at most 2 rows"):
        workbook_of(["a"], [[1]] * 3)


def test_a_data_frame_keeps_ids_and_whole_numbers():
    rows = [("1802.04730", 2018, True, None, 1), ("0704.0001", None, None, None, "x")]
    frame = Table(("paper", "year", "capped", "none", "mixed"), rows, ["a note"]).to_pandas()
    assert list(frame["paper"]) == ["1802.04730", "0704.0001"] and list(frame["mixed"]) == [1, "x"]
    assert list(map(str, frame.dtypes)) == ["string", "Int64", "boolean", "object", "object"]
    assert frame.attrs["notes"] == ["a note"]
    assert list(Table(("a", "b"), []).to_pandas().columns) == ["a", "b"]


def test_without_pandas_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(pith2rdf.Pith2RdfError, match="pip install pandas"):
        Table(("a",), []).to_pandas()


def test_a_notebook_shows_a_table_with_its_notes():
    title = "<script>alert(1)</script> & $x$"
    page = html.fromstring(Table(("<b>", "n"), [(title, n) for n in range(150)], ["<i>note"])._repr_html_())
    assert page.xpath("//th/text()") == ["<b>", "n"] and page.xpath("//td/text()")[:2] == [title, "0"]
    assert page.xpath("//p/text()") == ["the first 100 of 150 rows", "<i>note"]


def test_the_extension_chooses_a_workbook_for_ask_and_diff(tmp_path):
    run("ask", "-o", tmp_path / "questions.xlsx")
    run("diff", min(RECORDS.iterdir()), RECORDS, "-o", tmp_path / "changes.xlsx")
    for name, first in (("questions.xlsx", "who-cites WORK"), ("changes.xlsx", "2603.23566")):
        assert cells_in((tmp_path / name).read_bytes())[1][0].value == first
