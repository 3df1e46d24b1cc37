import json
from itertools import combinations

import pytest

from benchmarks.linking_quality import (
    IRIS,
    Score,
    real_evidence,
    score_bibliographies,
    score_dblp_scholar,
    score_generated,
    score_much_cited,
    score_real_records,
)
from pith2rdf.facts.deriving import find_links
from pith2rdf.linking.evidence import KnownPaper
from tests.linking.corpora import Cited, works_of


def test_dblp_scholar_precision_and_recall(shared):
    score = score_dblp_scholar(shared)["all"]
    assert score.precision >= 0.97
    assert score.recall >= 0.77


def test_bibliographies_precision_and_recall(shared):
    score = score_bibliographies(shared)["all"]
    assert score.precision >= 0.993
    assert score.recall >= 0.95


def test_much_cited_works_are_whole_and_no_venue_is_joined(shared):
    assert list(score_much_cited(shared).values()) == ["30 of 30", "0 of 205"]


@pytest.mark.parametrize("papers", [300, pytest.param(3000, marks=pytest.mark.slow)])
def test_the_most_cited_works_keep_their_references(shared, papers):
    score = score_generated(papers, shared)
    assert score["kept"] >= 0.97
    assert score["drawn in from others"] < 0.002


def test_the_real_records_have_body_text_and_nothing_that_is_outvoted(shared):
    evidence = real_evidence(shared)
    with find_links(evidence, IRIS) as links:
        problems = {node["id"]: node.get("problem", ()) for batch in links.derived_nodes() for node in batch}
    references = [(one, problems.get(one.observation, ())) for each in evidence for one in each.references]
    prose = {(one.citing[-10:], one.index) for one, found in references if "not a reference" in found}
    indexes = [index for paper, index in prose if paper == "2608.00029"]
    assert len(indexes) >= 10 and max(indexes) <= 15
    assert [one.title for one, found in references if any("unusual" in problem for problem in found)] == []


def test_every_labelled_group_is_found_and_nothing_else(shared):
    assert score_real_records(shared)["all"] == Score(right=18, wrong=0, missed=0)


def test_every_trap_is_right(shared):
    lines = (shared / "linking/traps.jsonl").read_text("utf-8").splitlines()
    cases = [json.loads(line)["references"] for line in lines]
    labels = [[reference.pop("work") for reference in case] for case in cases]
    works = iter(works_of([Cited(**reference) for case in cases for reference in case]))
    wrong = []
    for line, names in zip(lines, labels, strict=True):
        found = [(name, work) for name, work in zip(names, works, strict=False) if name]
        if any((one[0] == other[0]) != (one[1] == other[1]) for one, other in combinations(found, 2)):
            wrong.append(line)
    assert lines and wrong == []


def test_evidence_of_real_documents(shared):
    by_paper = {each.paper: each for each in real_evidence(shared)}
    record, bundle = by_paper[IRIS.paper("2505.21661")], by_paper[IRIS.paper("2607.22432")]
    assert record.lists_every_reference and not bundle.lists_every_reference
    assert [sum(each.inbound is way for each in record.references) for way in (False, True)] == [54, 1]
    title = "Nova: An End-to-End MLIR Compiler for Deep Learning"
    assert KnownPaper(IRIS.paper("2608.00029"), title, 2026) in by_paper[IRIS.paper("2608.00029")].papers
    assert {(each.paper, each.year) for each in bundle.papers} == {(bundle.paper, 2026)}
