"""Rows in workbooks, pages, data frames and notebooks."""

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
    return list(openpyxl.load_workbook(io.BytesIO(content)).worksheets[0].iter_rows())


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
    run("query", query, "-d", RECORDS, "--no-links", "-o", tmp_path / "again.xlsx")
    assert (tmp_path / "ids.xlsx").read_bytes() == (tmp_path / "again.xlsx").read_bytes()
    assert openpyxl.load_workbook(tmp_path / "ids.xlsx").properties.modified.year == 1980


def test_what_a_workbook_cannot_hold_is_not_lost_in_silence(monkeypatch, caplog):
    assert len(cells_in(workbook_of(["a"], [["x" * 40_000]]))[1][0].value) == 32_767
    assert "cut 1 text" in caplog.text
    monkeypatch.setattr(workbooks, "MOST_ROWS", 2)
    for columns, rows in ((["a"], [[1]] * 3), (["a"], iter([[1]] * 3)), (["a"] * 20_000, [])):
        with pytest.raises(pith2rdf.OutputError, match="at most 2 rows and 16,384 columns"):
            workbook_of(columns, rows)


WARNED = Table(("paper",), [], ["as of <today>", "7 unchecked"], ["7 unchecked"], "=flagged")


def test_a_workbook_opens_at_its_warnings_and_programs_find_the_rows_first(tmp_path):
    WARNED.save(tmp_path / "a.xlsx")
    workbook = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert [cell.value for cell in workbook.active["A"]][:3] == [
        "=flagged",
        "Warning: 7 unchecked",
        "as of <today>",
    ]
    assert workbook.active["A1"].data_type == "s"
    assert list(workbook.worksheets[0].values) == [("paper",)]


def page_of(table):
    table.save(stream := io.BytesIO(), "html")
    return html.fromstring(stream.getvalue())


def test_a_page_opens_with_its_warnings():
    lines = page_of(WARNED).body.text_content().split("\n")
    assert list(filter(None, lines)) == [
        "=flagged",
        "Warning: 7 unchecked",
        "as of <today>",
        "paper",
        "0 rows",
    ]


def test_text_stays_text_in_a_page():
    texts = ["<script>alert(1)</script>", "javascript:alert(1)", '10.5555/"><b>1', "a &amp; b", "é 😀"]
    page = page_of(Table(("<i>", "n", "b", "none"), [(text, 1, False, None) for text in texts]))
    assert [[cell.text_content() for cell in row] for row in page.xpath("//tr")] == [
        ["<i>", "n", "b", "none"],
        *([text, "1", "false", ""] for text in texts),
    ]
    assert not page.xpath("//script | //b | //i | //link | //@src")
    assert page.xpath("//@href") == ["https://doi.org/10.5555/%22%3E%3Cb%3E1"]


@pytest.mark.parametrize(
    "text, address",
    [
        ("1802.04730", "https://arxiv.org/abs/1802.04730"),
        ("hep-th/0205002", "https://arxiv.org/abs/hep-th/0205002"),
        ("withdrawn: arXiv:1802.04730v2.", "https://arxiv.org/abs/1802.04730"),
        ("https://example.org/id/arxiv/1802.04730", "https://arxiv.org/abs/1802.04730"),
        ("retraction: Fraud (doi:10.5555/N(1)2)", "https://doi.org/10.5555/n%281%292"),
        ("https://example.org/id/doi/10.5555/a%3Cb%3E1", "https://doi.org/10.5555/a%3Cb%3E1"),
        ("A gain of 1802.0473 in the mean", None),
        ("10.1145/nnnnnnn.nnnnnnn", None),
    ],
)
def test_identifiers_are_links_in_a_page(text, address):
    (cell,) = page_of(Table(("a",), [(text,)])).xpath("//td")
    assert (cell.text_content(), cell.xpath("a/@href")) == (text, [address] if address else [])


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
