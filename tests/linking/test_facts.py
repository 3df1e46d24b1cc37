"""What the links graph says of each work and each citation."""

from collections import Counter
from random import Random

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pith2rdf
from examples import builder
from pith2rdf.facts.deriving import facts_without_linking
from pith2rdf.facts.notices import Notice, notice_in_event
from pith2rdf.linking.evidence import KnownPaper
from pith2rdf.linking.reading import title_line
from pith2rdf.linking.rows import TitleRow
from pith2rdf.mapping.vocabulary import FACT_PROPERTIES
from pith2rdf.titles.labels import tidy
from tests.linking.corpora import CITER, IRIS, OTHER, TITLE, cite, citers, facts, graph, merged, record, short

ARXIV, DOI = "arxiv/2006.06762", "doi/10.1000/a"
PIECES = [
    *("Tidal", "heating", "of", "A", "Vega", "et al", "In", "Proceedings", "Proc", "arXiv:1", "2020", "vol"),
    *("pp", "12-30", "Nature", "Journal", "RETRACTED:", "withdrawn", "moons:", "-", "'", "http://a", ","),
]
EVENT = '{"date":"2026-07-03","type":"retraction"}'


def test_the_label_is_the_cleanest_title_and_the_year_the_commonest():
    dirty = "Ansor: Generating {high-performance} tensor programs for deep learn- ing, 2020"
    found = facts(
        *(cite("work/a", dirty, 2020), cite("work/b", dirty, 2020), cite("work/c", TITLE.lower(), 2021)),
        *(
            cite("work/d"),
            cite("work/e", "Op- timizing for {GPUs},"),
            cite("work/f", OTHER),
            cite("work/g", None),
        ),
    )
    assert [found["work/a"][name] for name in ("prefLabel", "year", "citerCount")] == [TITLE, 2020, 4]
    assert found["work/e"]["prefLabel"] == "Optimizing for GPUs"
    assert found["work/g"].keys() == {"id", "citerCount", "standing", "chosenObservation"}
    assert not found["work/b"].keys() & FACT_PROPERTIES
    assert [found[short(CITER)][name] for name in ("year", "citerCount")] == [2026, 0]


def test_a_papers_newest_own_title_and_its_year_win():
    paper = IRIS.base + ARXIV
    own = [
        record(paper=IRIS.paper(f"2602.0000{day}"), known=[KnownPaper(paper, title, 2020)], day=day)
        for day, title in ((1, "A first title"), (2, "The {second} title"))
    ]
    found = facts(cite(ARXIV, year=2021), also=own)[ARXIV]
    assert (found["prefLabel"], found["year"]) == ("The {second} title", 2020)


def test_a_work_has_every_identifier_of_its_group_in_each_spelling():
    nodes = graph(
        *citers(cite(ARXIV, doi="10.1000/Ä(b)"), cite(ARXIV, doi="10.1000/x", state="metadata_mismatch"))
    )
    found = merged(nodes)[ARXIV]
    assert found["knownArxivId"] == ["2006.06762"]
    assert found["knownDoi"] == ["10.1000/ä(b)", "10.48550/arxiv.2006.06762"]
    assert found["knownDoiUpperCase"] == ["10.1000/ä(B)", "10.48550/ARXIV.2006.06762"]
    assert found["knownDoiIri"][0] == "https://doi.org/10.1000/%C3%A4(B)"
    assert not any(node.get("sameAs") or node.get("doi") for node in nodes)


@pytest.mark.parametrize(
    ("references", "standing", "sources"),
    [
        ([cite(DOI), cite("work/a", standing_state="measured")], "not_checked", []),
        ([cite(DOI, standing_state="pending")], "not_checked", []),
        ([cite(DOI, standing_state="measured"), cite("work/a")], "checked", []),
        ([cite(DOI, standing_state="measured"), cite("work/a", events=(EVENT,))], "has_notice", ["Pith"]),
        (
            [cite(DOI, standing_state="measured"), cite("work/a", f"RETRACTED: {TITLE}")],
            "has_notice",
            ["title"],
        ),
        ([cite(DOI), cite(DOI, f"RETRACTED: {OTHER}", state="metadata_mismatch")], "not_checked", []),
    ],
)
def test_the_standing_is_that_of_the_whole_group(references, standing, sources):
    found = facts(*references)
    assert (found[DOI]["standing"], found[DOI]["prefLabel"]) == (standing, TITLE)
    notices = [found[short(iri)] for iri in found[DOI].get("notice", ())]
    assert [notice["noticeSource"] for notice in notices] == sources
    assert all((one["noticeKind"], one["flags"]) == ("retraction", [f"{IRIS.base}1"]) for one in notices)


@pytest.mark.parametrize(
    ("event", "kind", "date"),
    [
        (EVENT, "retraction", "2026-07-03"),
        (
            '{"a":[{"b":"Expression of Concern"}],"c":"2026-07-03T10:00:00Z"}',
            "expression_of_concern",
            "2026-07-03",
        ),
        ('["retraction","correction","2026-01-01","2026-01-02"]', "other_notice", None),
        ('{"note":"no retraction","day":"2026-13-01"}', "other_notice", None),
        ("7", "other_notice", None),
    ],
)
def test_an_events_kind_and_date_are_read_only_where_they_are_plain(event, kind, date):
    assert notice_in_event(event) == Notice(kind, "Pith", event, date)


def test_the_facts_do_not_depend_on_the_order_of_the_evidence():
    spellings = [TITLE, TITLE.lower(), TITLE + ",", TITLE.title(), f"WITHDRAWN: {TITLE}", OTHER]
    documents = citers(
        *(cite(f"work/{n}", spellings[n % 6], 2019 + n % 2, events=(EVENT,)) for n in range(12))
    )
    assert graph(*documents) == graph(*Random(1).sample(documents, len(documents)))


def test_without_linking_no_works_are_joined():
    batches = facts_without_linking(citers(cite(DOI), cite("work/a"), cite("work/b")), IRIS)
    found = merged(node for nodes in batches for node in nodes)
    assert [found[work]["citerCount"] for work in (DOI, "work/a", "work/b")] == [1, 1, 1]


def test_a_mark_that_is_not_read_stays_in_sight():
    batches = facts_without_linking(citers(cite(DOI, f"RETRACTED: {TITLE}")), IRIS)
    found = merged(node for nodes in batches for node in nodes)[DOI]
    assert (found["standing"], found["prefLabel"]) == ("not_checked", f"RETRACTED: {TITLE}")


def test_no_triple_is_both_stated_and_inferred_even_after_a_round_trip(tmp_path):
    paper = builder.paper("2401.00001", "A citing paper")
    seen = builder.observation(paper, 1, TITLE, doi="10.1000/a).", events=[{"on": "2026-07-03"}], year=202)
    every = "SELECT ?s ?p ?o { ?s ?p ?o }"
    rows = Counter(pith2rdf.query(every, data=builder.record(paper, [seen])).rows)
    assert set(rows.values()) == {1}
    for name in ("all.ttl", "all.jsonld"):
        pith2rdf.convert(builder.record(paper, [seen]), tmp_path / name, links=True)
        assert pith2rdf.validate(tmp_path / name).conforms
        assert Counter(pith2rdf.query(every, data=tmp_path / name).rows) == rows
    stated = Counter(pith2rdf.query(every, data=builder.record(paper, [seen]), links=False).rows)
    assert Counter(pith2rdf.query(every, data=tmp_path / "all.ttl", links=False).rows) == stated


def test_each_reference_has_one_standing_and_a_doubted_one_is_never_checked():
    doubted = cite(DOI, standing_state="measured", state="metadata_mismatch")
    found = facts(cite(DOI, standing_state="measured"), cite("work/a"), doubted, cite("work/b", OTHER))
    assert [(found[place]["referenceStanding"], found[place].get("uncheckedReason")) for place in "0123"] == [
        ("checked", None),
        ("checked_indirectly", "unavailable"),
        ("not_checked", "doubtful_doi"),
        ("not_checked", "unavailable"),
    ]
    assert facts(doubted)[DOI]["standing"] == "not_checked"


def test_papers_that_carry_one_event_make_one_notice_that_flags_each_once():
    twice = [cite(DOI, events=(EVENT,), observation=f"{IRIS.base}again{n}", index=n) for n in (2, 3)]
    found = facts(*[cite(DOI, events=(EVENT,))] * 60, cite(DOI), also=[record(*twice)])
    (notice,) = (found[short(iri)] for iri in found[DOI]["notice"])
    assert list(map(short, notice["flags"])) == list(map(str, range(60)))
    assert short(notice["firstFlagged"]) == "0"


def test_a_paper_that_nobody_cites_has_its_own_notice():
    paper = IRIS.base + ARXIV
    found = facts(
        also=[record(paper=paper, known=[KnownPaper(paper, f"WITHDRAWN: {TITLE}", 2020)], whole=None)]
    )
    assert (found[ARXIV]["standing"], found[ARXIV]["citerCount"]) == ("has_notice", 0)


def test_a_reference_that_a_newer_list_has_moved_stands_at_its_new_place_only():
    older = record(cite(ARXIV, inbound=True, index=4, observation="old"), paper=IRIS.base + ARXIV, day=1)
    found = merged(graph(older, record(cite(ARXIV, index=5, observation="new"), day=2)))
    assert [name for name, node in found.items() if "refersTo" in node] == ["new"]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=9).map(" ".join))
def test_a_title_that_is_not_tidied_was_tidy(text):
    row = msgspec.json.decode(title_line(text), type=TitleRow)
    assert (row.label or text) == tidy(text)
