"""`ask` as people use it, and its answers on the real files."""

import json
from collections import Counter

import pytest

import pith2rdf
from examples import builder
from pith2rdf.questions.works import search
from tests import factory
from tests.conftest import ROOT, opened, run

EXAMPLES = ROOT / "examples" / "records"


@pytest.fixture(scope="module")
def real(shared, tmp_path_factory):
    store = tmp_path_factory.mktemp("real")
    pith2rdf.load(shared / "pith", store=store)
    return lambda *question, **options: pith2rdf.ask(*question, store=store, **options)


def test_the_real_files(real):
    assert [row["paper"] for row in real("who-cites", "1802.04799")] == [
        "2505.21661",
        "2603.23566",
        "2608.00029",
    ]
    assert [row["paper"] for row in real("who-cites", "1802.04799", links=False)] == ["2608.00029"]
    assert real("coupling").rows == [
        ("2505.21661", "2608.00029", 5),
        ("2603.23566", "2608.00029", 5),
        ("2505.21661", "2603.23566", 4),
        ("2607.20145", "2607.20518", 1),
    ]
    assert Counter(row["reason"] for row in real("unchecked")) == {"unavailable": 58, "no_identifier": 60}
    assert real("path", "2607.22432", "1802.04799").rows == [(2, "2607.22432 > 2505.21661 > 1802.04799")]
    assert ("2505.21661", 11, "wrong year") in [row[:3] for row in real("suspect").rows]


@pytest.mark.parametrize(
    "name",
    ["pith:2026:YJSD7HINQ5IHXFIFS2U7G7NRNF", "pith:YJSD7HIN", "YJSD7HINQ5IHXFIFS2U7G7NRNF", "tilesight"],
)
def test_a_pith_number_names_its_paper(real, name):
    assert [row["work"] for row in real("references", name)] == ["2505.21661"]


def test_ask_alone_lists_the_questions():
    assert len(json.loads(run("ask", "-f", "json").stdout)) == 14


def test_rows_go_to_standard_output_and_notes_to_standard_error():
    done = run(
        "ask",
        "who-cites",
        "automated",
        "end-to-end",
        "optimizing",
        "-d",
        EXAMPLES,
        "-f",
        "json",
        "--limit",
        "2",
    )
    assert [(row["paper"], row["reference_index"], row["basis"]) for row in json.loads(done.stdout)] == [
        ("2505.21661", 13, "title"),
        ("2603.23566", 7, "title"),
    ]
    assert "3 records" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (["who-cites", "compiler"], 1, "  1802.04799  TVM"),
        (["who-cites", "1111.22222"], 1, "no work here"),
        (["who-cites", '"} ; DROP ALL # \\u0022'], 1, "no work here"),
        (["who-cites", "http://a/> } DROP ALL {"], 1, "no work here"),
        (["references", "ansor"], 1, "not an arXiv paper"),
        (["path", "2505.21661"], 2, "path PAPER WORK"),
        (["who-knows"], 2, "choose from who-cites"),
    ],
)
def test_a_question_that_cannot_be_answered_is_an_error(arguments, code, cause):
    assert cause in run("ask", *arguments, "-d", EXAMPLES, expect=code).stderr


@pytest.mark.parametrize(
    "question", [["who-cites", "arXiv:1802.04799v3"], ["coupling", "2505.21661"], ["suspect"]]
)
def test_the_shown_query_gives_the_same_rows_in_another_engine(question):
    rows = pith2rdf.to_graph(EXAMPLES, links=True).query(run("ask", *question, "--show-sparql").stdout)
    expected = pith2rdf.ask(*question, data=EXAMPLES).rows
    assert expected
    assert [
        tuple(None if cell is None or str(cell) == "" else cell.toPython() for cell in row) for row in rows
    ] == expected


def test_the_basis_is_judged_from_the_work_that_was_asked_for():
    title = "A Long And Rather Particular Title About Tiles"
    cited, citers = (
        builder.paper("2301.00009", title),
        [builder.paper(f"2401.0000{n}", "Citer") for n in (1, 2, 3)],
    )
    ways = [
        {"cited_paper": cited},
        {"doi": "10.1000/X", "title": title},
        {"cited_paper": cited, "doi": "10.1000/X"},
    ]
    records = [
        builder.record(by, [builder.observation(by, 1, **way)]) for by, way in zip(citers, ways, strict=True)
    ]

    def bases(work, data, **options):
        return [row["basis"] for row in pith2rdf.ask("who-cites", work, data=data, **options)]

    assert bases("2301.00009", records[:2]) == ["stated", "title"]
    assert bases("doi:10.1000/x", records[:2]) == ["title", "stated"]
    assert bases("2301.00009", records) == ["stated", "identifier", "stated"]
    assert bases("https://doi.org/10.1000/x", records[2:], links=False) == ["stated"]


@pytest.mark.parametrize("year", [0, 202, 2031])
def test_an_impossible_year_is_suspect(year):
    assert [row["problem"] for row in pith2rdf.ask("suspect", data=factory.citing(year=year))] == [
        "wrong year"
    ]


def test_an_unknown_standing_state_does_not_read_as_checked():
    record = factory.citing(arxiv_id="2301.00009", checked=True)
    assert not pith2rdf.ask("unchecked", data=record).rows
    record["outbound"][0]["standing_notice"]["state"] = "pending"
    assert [row["reason"] for row in pith2rdf.ask("unchecked", data=builder.seal(record))] == ["pending"]


@pytest.fixture(scope="module")
def retracted(tmp_path_factory):
    """A cites a work by a DOI with debris, B by its marked title, and C cites A."""
    title, store = "Cold fusion in a jar of β-carotene", tmp_path_factory.mktemp("retracted")
    a, b, c = (builder.paper(f"2401.0000{n}", f"Cold fusion {'again ' * n}") for n in (1, 2, 3))
    references = [
        builder.observation(a, 4, title, doi="10.1000/fusion).", checked=True),
        builder.observation(b, 5, f"RETRACTED: {title}", work_id=builder.uuid_for("work")),
        builder.observation(c, 6, cited_paper=b),
    ]
    records = [builder.record(paper, [seen]) for paper, seen in zip((a, b, c), references, strict=True)]
    pith2rdf.load(records, store=store)
    return store


def test_a_mark_on_one_title_reaches_every_citer(retracted):
    rows = pith2rdf.ask("flagged", store=retracted)
    assert [(*row[:4], *row[-2:]) for row in rows.rows] == [
        ("2401.00002", "flagged", None, 5, "stated", 5),
        ("2401.00001", "cites the work", "2401.00002", 5, "title", 4),
        ("2401.00003", "cites the paper", "2401.00002", 5, "stated", 6),
    ]
    assert {row["event"] for row in rows} == {"retraction: the title is marked RETRACTED"}
    assert [row["standing"] for row in pith2rdf.ask("references", "2401.00001", store=retracted)] == [
        "has a notice"
    ]


@pytest.mark.parametrize(
    "words",
    [
        *(
            ["DOI", "10.1000/Fusion."],
            ["doi:10.1000/fusion"],
            ["doi/10.1000/fusion"],
            ["/id/doi/10.1000/fusion"],
        ),
        *(
            [f"work:{builder.uuid_for('work')}"],
            [f"work/{builder.uuid_for('work')}"],
            [builder.uuid_for("work")],
        ),
        [r"Cold fusion in a jar of $\beta$-carotene."],
    ],
)
def test_a_work_is_found_as_it_is_pasted_or_printed(retracted, words):
    table = pith2rdf.ask("who-cites", *words, store=retracted)
    assert [row["paper"] for row in table] == ["2401.00001", "2401.00002"]
    assert not any("part of a title" in note for note in table.notes)


@pytest.mark.parametrize("text", ["2401.00002.", "arXiv preprint arXiv:2401.00002v2,", "arxiv:2401.00002"])
def test_a_paper_is_found_as_it_is_pasted_or_printed(retracted, text):
    assert [row["paper"] for row in pith2rdf.ask("who-cites", *text.split(), store=retracted)] == [
        "2401.00003"
    ]


def test_a_partial_match_is_named_in_a_warning(retracted):
    (warning,) = run("ask", "who-cites", "jar", "--store", retracted, "--quiet").stderr.splitlines()
    assert "doi/10.1000/fusion" in warning and "Cold fusion in a jar" in warning


def test_a_search_gives_every_match_with_the_best_first(retracted):
    with opened(store=retracted) as store:
        found = search(store, "cold fusion again"), search(store, "fusion")
        assert search(store, "???") == []
        assert [match.title[-8:] for match in search(store, "caro tene jar")] == ["carotene"]
    assert [(match.work[-1], match.is_partial) for match in found[0]] == [
        ("1", False),
        ("2", True),
        ("3", True),
    ]
    assert [match.citers for match in found[1]] == [2, 1, 0, 0]


def test_a_query_of_the_links_warns_where_they_are_left_out(retracted):
    asked = run("query", "ASK { ?paper p2r:citesWork ?work }", "--store", retracted, "--no-links")
    assert asked.stdout == "false\n" and "which is left out here" in asked.stderr


def test_min_is_refused_where_nothing_is_counted():
    assert "most-cited" in run("ask", "suspect", "--min", "2", "-d", EXAMPLES, expect=2).stderr
