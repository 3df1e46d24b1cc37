import csv
import io

import pytest

from pith2rdf.brought.decisions import Decision, WorkKey, decisions_from_json, decisions_to_json
from pith2rdf.brought.overrides import SHEET_COLUMNS, read_overrides
from pith2rdf.errors import InputError
from pith2rdf.facts.deriving import find_links
from tests.linking.corpora import IRIS, TITLE, TYPO, cite, graph, groups, links_by_work, record

A, B, D = "arxiv/2006.06760", "arxiv/2007.00002", "doi/10.1000/d"
HEADER = "decision,work,paper,reference_index,title,other_work"
ROW = 'different,,arXiv:2601.00001,13,"=Sums; and, more",arXiv:2006.06760'
EXPECTED = Decision(
    "different",
    WorkKey(paper="arXiv:2601.00001", index=13, title="=Sums; and, more"),
    WorkKey("arXiv:2006.06760"),
)


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "sheet.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_overrides(path)

    return read


def key(work, title=TITLE):
    if isinstance(work, int):
        return WorkKey(paper="arXiv:2601.00001", index=work, title=title)
    return WorkKey(work.replace("arxiv/", "arXiv:").replace("doi/", "doi:"))


def rewritten(delimiter, order=1, **options):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, **options).writerows(
        row[::order] for row in csv.reader([HEADER, ROW])
    )
    return text.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        f"{HEADER}\n{ROW}",
        f"\ufeff{HEADER}\r\n{ROW}\r\n",
        f"{HEADER}\r{ROW}\r",
        "sep=;\n" + rewritten(";"),
        rewritten("\t"),
        rewritten(",", order=-1, quoting=csv.QUOTE_ALL),
        f"Links: my decision, May\n\n{HEADER}\n,,,,,\n\n{ROW}\n{HEADER}\nChecked by Ann\n",
        f" Decision ,Work,Paper,Reference Index,TITLE,Other work,Notes\n{ROW},sure",
        f"{HEADER}\n{ROW.replace('13', '13.0').replace('different', ' Different')}",
        f"{HEADER}\n" + ROW.replace("=", "'="),
        f"{HEADER}\n" + ROW.replace("arXiv:2006.06760", "https://arxiv.org/abs/2006.06760v2"),
        f"{HEADER}\n{ROW}\n,undecided rows are not read,,,,",
    ],
)
def test_a_sheet_is_read_as_spreadsheets_save_it(read, text):
    assert decisions_to_json(read(text)) == decisions_to_json([EXPECTED])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "sheet.csv: is empty"),
        (f"{HEADER}\n{ROW}".encode("utf-16"), "sheet.csv:1: not UTF-8"),
        (f"{HEADER}\n{ROW}é".encode("cp1252"), "sheet.csv:2: not UTF-8"),
        (f"{HEADER.replace('title', 'name')}\n{ROW}", ":2: the column title is missing"),
        (f"{HEADER},Decision\n{ROW}", ":1: the column decision appears twice"),
        (f"{HEADER}\n{ROW.replace('different', 'yes')}", ":2: the decision 'yes' is neither"),
        (f"{HEADER}\n{ROW.replace('arXiv:2006.06760', '2006.0676')}", ":2: .* turned into a number"),
        (f"{HEADER}\n{ROW.replace('arXiv:2006.06760', 'Ansor')}", ":2: .* neither an arXiv id nor a DOI"),
        (f"{HEADER}\n{ROW.replace('13', '1.000')}", ":2: reference_index '1.000'"),
        (f"{HEADER}\n{ROW.replace('13', '')}", ":2: give either work, or paper and reference_index"),
        (f"{HEADER}\n" + ROW.replace('"', ""), ":2: .*the header has 6 cells, and this row 7"),
        (f"{HEADER}\n" + ROW.replace('more"', "more"), ":2: .*a quote is out of place"),
        (
            "decision,work,other_work\nsame,10.1000/a,10.1000/b\nsame,10.1000/c,10.1000/b\n"
            "different,10.1000/a,10.1000/c",
            ":4: .* 'same' on line 2, 3 joins them",
        ),
    ],
)
def test_a_faulty_sheet_is_refused_by_line(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_a_missing_sheet_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv"):
        read_overrides(tmp_path / "absent.csv")


def test_a_reviewed_sheet_applies_to_a_new_download(read):
    with find_links([record(cite(A, year=2020), cite("work/a", TYPO), cite("work/b"))], IRIS) as links:
        rows = [dict(zip(SHEET_COLUMNS, row, strict=True)) for row in links.sheet_rows()]
    assert [(row["decision"], row["basis"], row["reference_index"], row["other_work"]) for row in rows] == [
        (None, "by_near_title", 2, "arXiv:2006.06760"),
        (None, "by_title", 3, "arXiv:2006.06760"),
    ]
    rows[0]["decision"] = "different"
    text = io.StringIO()
    csv.writer(text).writerows([SHEET_COLUMNS, *(row.values() for row in rows)])
    renamed = record(cite(A), cite("work/x", TYPO), cite("work/y"))
    assert groups(renamed, decisions=read(text.getvalue())) == {A: {"work/y"}}


def test_same_beats_the_vetoes_and_keeps_each_sides_own_links():
    other = "Triton: an intermediate language and compiler"
    document = record(
        cite(A, year=2020), cite(B, other, 2025), cite("work/a", year=2020), cite("work/b", other, 2025)
    )
    found = links_by_work(graph(document, decisions=[Decision("same", key(B), key(A))]))
    assert {work: (link["representative"], link["basis"]) for work, link in found.items()} == {
        B: (IRIS.base + A, "by_override"),
        "work/a": (IRIS.base + A, "by_title"),
        "work/b": (IRIS.base + A, "by_title"),
    }


def test_confirming_a_shared_identifier_leaves_it_the_basis():
    nodes = graph(record(cite(A, doi="10.1000/d"), cite(D)), decisions=[Decision("same", key(D), key(A))])
    assert links_by_work(nodes)[D]["basis"] == "by_identifier"


def test_different_holds_through_chains_and_against_identifiers():
    document = record(cite(A, doi="10.1000/d"), cite(D), cite("work/a"), cite("work/b", TYPO))
    assert groups(document, decisions=[Decision("different", key(D), key(A))]) == {A: {"work/a", "work/b"}}


def test_a_contradiction_that_only_the_data_shows_is_refused():
    decisions = [
        Decision("same", key(A), key(D), "f.csv", 2),
        Decision("different", key(1), key(D), "f.csv", 3),
    ]
    with pytest.raises(InputError, match=r"f\.csv:3: .* 'same' on line 2"):
        graph(record(cite(A), cite(D)), decisions=decisions)


def test_a_doi_still_applies_once_its_work_has_an_arxiv_id():
    document = record(cite(A, None, doi="10.1000/d"), cite("work/a"))
    assert groups(document, decisions=[Decision("same", key(D), key(2))]) == {A: {D, "work/a"}}


def test_decisions_that_no_longer_apply_are_warned_of(caplog):
    stale = [
        Decision("different", key(2, "What was cited here before"), key(A), "f.csv", 2),
        Decision("same", key(B), key(A), "f.csv", 3),
        Decision("different", key(1), key(A), "f.csv", 4),
    ]
    assert groups(record(cite(A), cite("work/a")), decisions=stale) == {A: {"work/a"}}
    assert [message.split(": ")[:2] for message in caplog.messages] == [
        [f"f.csv:{line}", "this decision no longer applies"] for line in (2, 3, 4)
    ]


def test_decisions_are_kept_without_their_order_or_file():
    one, two = Decision("same", key(A), key(B)), Decision("different", key(A), key(3))
    text = decisions_to_json([one, two])
    assert text == decisions_to_json([two, Decision("same", key(B), key(A), "f.csv", 2), one])
    assert one in decisions_from_json(text)
    with pytest.raises(InputError, match="stored link decisions"):
        decisions_from_json("[1]")
