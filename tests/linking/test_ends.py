"""One reference, seen in the citing paper's record and in the cited paper's."""

import pytest

from pith2rdf.linking import Decision, KnownPaper
from pith2rdf.linking.decisions import WorkKey
from tests.linking.corpora import CITER, IRIS, TITLE, cite, graph, groups, record

PAPER, RIVAL = "arxiv/2006.06762", "arxiv/2007.00002"


def outbound(title=None, work="unidentified/a", **fields):
    return cite(work, title, **{"index": 7, "citing_version": "v1", **fields})


def cited_record(work=PAPER, title=None, **fields):
    known = [KnownPaper(IRIS.base + work, TITLE, 2020)]
    return record(outbound(title, work, inbound=True, **fields), paper=IRIS.base + work, known=known)


@pytest.mark.parametrize(
    "documents",
    [
        [record(outbound()), cited_record()],
        [record(outbound("Ansor", year=2021)), cited_record()],
        [record(outbound("Generating high-performance tensor")), cited_record()],
        [record(outbound("CoRR , volume =")), cited_record()],
        [record(outbound("Zheng and others", year=2024)), cited_record(title="Zheng and others", year=2024)],
        [record(outbound("Ansor")), cited_record(title="Ansor", citing_version="v2")],
    ],
)
def test_it_counts_once(documents):
    assert [node for node in graph(*documents) if "citesWork" in node] == [
        {"id": CITER, "citesWork": [IRIS.base + PAPER]}
    ]


@pytest.mark.parametrize(
    "documents",
    [
        pytest.param([record(outbound()), cited_record(citing_version="v2")], id="another version"),
        pytest.param([record(outbound(index=8)), cited_record()], id="another index"),
        pytest.param([record(outbound("Deep learning for cats")), cited_record()], id="another title"),
        pytest.param([record(outbound(year=2011)), cited_record()], id="another year"),
        pytest.param([record(outbound()), cited_record(), cited_record(RIVAL)], id="two papers"),
        pytest.param([record(outbound(work=RIVAL)), cited_record()], id="another paper"),
        pytest.param([record(outbound(), outbound(work=PAPER, index=8)), cited_record()], id="moved"),
        pytest.param([record(outbound()), cited_record(state="metadata_mismatch")], id="doubtful"),
    ],
)
def test_a_contradiction_keeps_the_ends_apart(documents):
    assert groups(*documents) == {}


def test_a_person_can_keep_the_ends_apart():
    decision = Decision(
        "different", WorkKey(paper="arXiv:2601.00001", index=7, title="Ansor"), WorkKey("arXiv:2006.06762")
    )
    assert groups(record(outbound("Ansor")), cited_record(), decisions=[decision]) == {}
