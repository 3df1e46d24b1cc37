"""Every question, from every kind of store, against the independent count."""

from collections import Counter
from contextlib import ExitStack

import networkx
import pyoxigraph
import pytest
from rdflib.plugins.sparql import prepareQuery

import pith2rdf
from examples.build import RECORDS
from pith2rdf.mapping.iris import Iris
from pith2rdf.pipeline.temporary import with_facts
from pith2rdf.questions.answering import answer
from pith2rdf.questions.catalogue import QUESTIONS
from tests.conftest import opened
from tests.questions import world
from tests.servers import Fuseki, Oxigraph, Virtuoso

DOCUMENTS = world.documents()
ORACLES = {links: world.Oracle(DOCUMENTS, links) for links in (True, False)}
IDS = [world.paper(number)["arxiv_id"] for number in range(world.PAPERS)]
DOI = next(row[0] for row in ORACLES[False].most_cited() if "/doi/" in row[0])
MEMBER = min(work for work, representative in ORACLES[True].same.items() if work != representative == IDS[3])
ARGUMENTS = {
    "who-cites": [[IDS[3]], [IDS[9]], [IDS[2]], [DOI], [MEMBER]],
    "references": [[IDS[0]], [IDS[4]], [IDS[5]], [IDS[8]], [IDS[18]]],
    "shared-references": [[IDS[0], IDS[other]] for other in range(1, 7)],
    "coupling": [[], [IDS[5]]],
    "co-citation": [[], [IDS[3]], [DOI]],
    "path": [[IDS[start], end] for start in (0, 4, 16) for end in (*IDS[5:11], DOI)],
    **{name: [[], [IDS[4]], [IDS[5]]] for name in ("standing", "unchecked", "flagged", "suspect")},
    "by-year": [[IDS[3]], [DOI]],
}


SERVERS = [pytest.param(name, marks=pytest.mark.slow) for name in ("oxigraph", "virtuoso", "fuseki")]


@pytest.fixture(scope="module", params=["files", "rdf", "embedded", *SERVERS])
def source(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    with ExitStack() as stack:
        if request.param == "files":
            source = {"data": DOCUMENTS}
        elif request.param == "rdf":
            pith2rdf.convert(DOCUMENTS, folder / "all.ttl")
            source = {"data": folder / "all.ttl"}
        elif request.param == "embedded":
            source = {"store": folder}
            pith2rdf.load(DOCUMENTS, **source)
        else:
            if request.param == "virtuoso":
                # The low row limit makes the larger answers come in pages.
                server = stack.enter_context(Virtuoso(folder, max_rows=100))
            else:
                server = request.getfixturevalue("servers")(Fuseki if request.param == "fuseki" else Oxigraph)
            source = {"endpoint": server.endpoint}
            with server.logged_in():
                # In two loads, so that the links rest on what is read back from the server.
                for some in (DOCUMENTS[:9], DOCUMENTS[9:]):
                    pith2rdf.load(some, graph_store=server.graph_store, **source)
        yield source


@pytest.fixture(scope="module")
def stores(source):
    """With the facts of the links, and of what Pith states."""
    with opened(**source) as linked, with_facts(linked, links=False) as stated:
        yield {True: linked, False: stated}


@pytest.fixture
def store(stores):
    return stores[True]


@pytest.mark.parametrize("links", [True, False], ids=["links", "stated"])
@pytest.mark.parametrize("name", QUESTIONS)
def test_answer_equals_an_independent_count(stores, name, links):
    store = stores[links]
    count = getattr(ORACLES[links], "references_of" if name == "references" else name.replace("-", "_"))
    rows = 0
    for arguments in ARGUMENTS.get(name, [[]]):
        expected = count(*arguments)
        assert answer(store, QUESTIONS[name], arguments, links).rows == expected, arguments
        rows += len(expected)
    assert rows


@pytest.mark.parametrize("links", [True, False], ids=["links", "stated"])
@pytest.mark.parametrize("name", ["coupling", "co-citation"])
def test_the_file_for_all_pairs_gives_the_rows_that_are_counted_without_it(stores, name, links):
    store = stores[links]
    rows = store.select(QUESTIONS[name].text(store.iris, links=links, min=2))
    assert rows and rows == answer(store, QUESTIONS[name], [], links, min=2).rows


@pytest.mark.parametrize("name", QUESTIONS)
def test_files_give_each_question_all_that_a_full_store_would(name):
    count = getattr(ORACLES[True], "references_of" if name == "references" else name.replace("-", "_"))
    arguments = ARGUMENTS.get(name, [[]])[0]
    assert pith2rdf.ask(name, *arguments, data=DOCUMENTS).rows == count(*arguments)


def test_questions_and_exports_agree_on_what_no_links_means(tmp_path):
    pith2rdf.export(RECORDS, tmp_path / "works.graphml", links=False)
    exported = sorted(label for _, label in networkx.read_graphml(tmp_path / "works.graphml").nodes("label"))
    asked = pith2rdf.ask("most-cited", data=RECORDS, links=False)
    assert len(asked) > 30 and not Counter(row["title"] for row in asked if row["title"]) - Counter(exported)


@pytest.mark.parametrize("name", [name for name, question in QUESTIONS.items() if question.takes_min])
def test_min_keeps_the_rows_with_that_count(store, name):
    for arguments in ARGUMENTS.get(name, [[]])[:2]:
        table = answer(store, QUESTIONS[name], arguments, min=3)
        count = table.columns.index("shared" if name == "coupling" else "citers")
        every = getattr(ORACLES[True], name.replace("-", "_"))(*arguments)
        assert table.rows == [row for row in every if row[count] >= 3] != every


def test_limit_keeps_the_first_rows(store):
    for name, every in (("co-citation", ORACLES[True].co_citation()), ("coupling", ORACLES[True].coupling())):
        for limit in (0, 1, 7, 130):
            assert answer(store, QUESTIONS[name], [], limit=limit).rows == every[:limit]


@pytest.mark.parametrize(
    "text",
    [
        "https://arxiv.org/pdf/hep-th/0205002v2.pdf",
        "10.48550/arXiv.hep-th/0205002",
        f"<{world.BASE}arxiv/hep-th/0205002>",
        world.paper(3)["title"].upper(),
        " ".join(reversed(world.paper(3)["title"].split()[1:3])),
    ],
)
def test_a_work_is_found_however_it_is_named(store, text):
    assert answer(store, QUESTIONS["who-cites"], [text]).rows == ORACLES[True].who_cites(IDS[3])


def test_notes_name_the_corpus_the_mode_and_what_may_be_missing(store):
    def notes(name, *arguments, links=True):
        return "\n".join(answer(store, QUESTIONS[name], arguments, links).notes)

    assert "14 records and 0 bundles, as of 2026-08-01 to 2026-08-19" in notes("most-cited")
    assert "inferred links" in notes("most-cited")
    assert "no links" in notes("most-cited", links=False)
    assert f"2 capped reference lists may have cut this answer: {IDS[4]}, {IDS[9]}" in notes("most-cited")
    assert f"list of citers of {IDS[1]} is capped" in notes("who-cites", IDS[1])
    assert "capped at 4 of 8" in notes("references", IDS[4])
    assert "partial" in notes("references", IDS[18])
    assert "capped" not in notes("references", IDS[0])
    never = sum(row[3] == "unavailable" for row in ORACLES[True].unchecked())
    assert f"{never} references were never checked" in notes("flagged")


def test_the_corpus_holds_what_the_questions_must_handle():
    linked, stated = ORACLES[True], ORACLES[False]
    assert {row[2] for row in linked.suspect()} == {
        "wrong year",
        "cited twice",
        "no title",
        "self-citation",
        "identifiers disagree",
    }
    assert {row[1] for row in linked.flagged()} == {
        "own notice",
        "flagged",
        "cites the work",
        "cites the paper",
    }
    assert {found[0][0] for pair in ARGUMENTS["path"] if (found := stated.path(*pair))} == {1, 2, 3, 4}
    assert IDS[8] in stated.citers[IDS[9]] - linked.citers[IDS[9]]


@pytest.mark.parametrize("links", [True, False])
@pytest.mark.parametrize("question", QUESTIONS.values(), ids=QUESTIONS)
def test_each_file_is_standard_sparql_that_needs_no_prefixes_from_us(question, links):
    text = question.text(Iris("https://example.org/id/"), links=links)
    assert "w3id.org/pith2rdf/id/" not in text
    assert prepareQuery(text).algebra.name == "SelectQuery"
    assert list(pyoxigraph.Store().query(text)) == []
