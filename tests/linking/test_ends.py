"""One reference, seen in the citing paper's record and in the cited paper's."""

from pith2rdf.brought.decisions import Decision, WorkKey
from pith2rdf.linking.evidence import KnownPaper
from tests.linking.corpora import CITER, IRIS, TITLE, cite, graph, groups, groups_by_case, record

PAPER, RIVAL = "arxiv/2006.06762", "arxiv/2007.00002"


def outbound(title=None, work="unidentified/a", **fields):
    return cite(work, title, **{"index": 7, "citing_version": "v1", **fields})


def cited_record(work=PAPER, title=None, **fields):
    known = [KnownPaper(IRIS.base + work, TITLE, 2020)]
    return record(outbound(title, work, inbound=True, **fields), paper=IRIS.base + work, known=known)


def test_it_counts_once():
    assert [node for node in graph(record(outbound()), cited_record()) if "citesWork" in node] == [
        {"id": CITER, "citesWork": [IRIS.base + PAPER]}
    ]


def test_the_ends_join_unless_something_contradicts_it():
    agreeing = {
        "no title": [record(outbound()), cited_record()],
        "a name": [record(outbound("Ansor", year=2021)), cited_record()],
        "part of the title": [record(outbound("Generating high-performance tensor")), cited_record()],
        "debris": [record(outbound("CoRR , volume =")), cited_record()],
        "the same wrong words": [
            record(outbound("Zheng and others", year=2024)),
            cited_record(title="Zheng and others", year=2024),
        ],
        "one title in two versions": [
            record(outbound("Ansor")),
            cited_record(title="Ansor", citing_version="v2"),
        ],
    }
    contradicted = {
        "another version": [record(outbound()), cited_record(citing_version="v2")],
        "another index": [record(outbound(index=8)), cited_record()],
        "another title": [record(outbound("Deep learning for cats")), cited_record()],
        "another year": [record(outbound(year=2011)), cited_record()],
        "two papers": [record(outbound()), cited_record(), cited_record(RIVAL)],
        "another paper": [record(outbound(work=RIVAL)), cited_record()],
        "moved": [record(outbound(), outbound(work=PAPER, index=8)), cited_record()],
        "doubtful": [record(outbound()), cited_record(state="metadata_mismatch")],
    }
    assert groups_by_case(agreeing | contradicted) == {
        **{name: {PAPER: {"unidentified/a"}} for name in agreeing},
        **{name: {} for name in contradicted},
    }


def test_a_person_can_keep_the_ends_apart():
    decision = Decision(
        "different", WorkKey(paper="arXiv:2601.00001", index=7, title="Ansor"), WorkKey("arXiv:2006.06762")
    )
    assert groups(record(outbound("Ansor")), cited_record(), decisions=[decision]) == {}
