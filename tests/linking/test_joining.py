import random
import subprocess
import sys
from collections import defaultdict

import pytest
from msgspec import structs

from pith2rdf.facts.batching import BATCH
from pith2rdf.facts.deriving import find_links
from pith2rdf.linking.evidence import KnownPaper
from pith2rdf.mapping.vocabulary import PROPERTIES
from tests.linking.corpora import (
    CITER,
    IRIS,
    TITLE,
    TYPO,
    cite,
    graph,
    groups,
    groups_by_case,
    links_by_work,
    record,
    short,
)

A, B = "arxiv/2006.06762", "arxiv/2007.00002"
D, E = "doi/10.1000/d", "doi/10.1000/e"
OTHER = "Triton: an intermediate language and compiler for tiled computations"


def test_identifiers_join_whatever_the_years_and_the_arxiv_paper_represents():
    document = record(
        cite("work/w", None, 1999, work_id="w"),
        cite(D, None, 2015, work_id="w"),
        cite(A, None, 2020, doi="https://doi.org/10.1000/D"),
    )
    assert groups(document) == {A: {D, "work/w"}}


def test_a_doi_represents_where_there_is_no_arxiv_paper():
    assert groups(record(cite("work/a", work_id="a"), cite(D, work_id="b"))) == {D: {"work/a"}}


def test_a_papers_own_title_and_date_beat_the_cited_ones():
    known = [KnownPaper(IRIS.base + A, TITLE, 2020)]
    document = record(cite(A, None, 2010), cite("work/a", year=2021), cite("work/b", year=2010), known=known)
    assert groups(document) == {A: {"work/a"}}


def test_a_year_read_from_the_arxiv_id_is_ignored():
    assert groups(record(cite(A, year=2006), cite("work/a", year=2020))) == {A: {"work/a"}}


def test_nothing_is_joined():
    cases = {
        "two arXiv ids": [cite(A), cite(B)],
        "one work_id on two ids": [cite(A, None, work_id="id-w"), cite(B, None, work_id="id-w")],
        "two DOIs": [cite(D), cite(E, TYPO)],
        "a paper's cited DOI and another": [cite(A, doi="10.1000/d"), cite(E)],
        "distant years": [cite("work/a", year=2017), cite("work/b", year=2020)],
        "annuals": [cite("work/a", f"{TITLE}, 2019"), cite("work/b", f"{TITLE}, 2020")],
        "disagreeing": [cite(A, doi="10.1000/d", identifiers_disagree=True), cite(D)],
        "mismatch": [cite(A, doi="10.1000/d", state="metadata_mismatch"), cite(D)],
        "malformed": [cite("work/a", state="malformed_identifier"), cite(D)],
        "a title that fits two papers": [cite(A), cite(B), cite("work/a")],
        "a near title that fits two DOIs": [cite(D), cite(E), cite("work/a", TYPO)],
        "a paper that fits two DOIs": [cite(A), cite(D), cite(E)],
        "two titles of two papers": [cite(A), cite(B, OTHER), cite(D), cite(D, OTHER)],
        "yearless between two years": [
            cite("work/a", year=2010),
            cite("work/b", year=2020),
            cite("work/c"),
            cite("work/d", TYPO),
        ],
        "a DOI claimed by two papers": [
            cite(A, None, doi="10.1000/d"),
            cite(B, None, doi="10.1000/d"),
            cite(D, None),
        ],
        "control": [cite(A, None, work_id="id-w"), cite(D, work_id="id-w"), cite("work/a", TYPO)],
    }
    found = groups_by_case({name: [record(*references)] for name, references in cases.items()})
    assert found == {name: {} for name in cases} | {"control": {A: {D, "work/a"}}}


def test_a_stray_year_does_not_take_the_paper_from_the_many():
    many = {f"work/m{number}" for number in range(3)}
    document = record(
        cite(A, year=2020), cite("work/a", year=2017), *(cite(work, year=2021) for work in many)
    )
    assert groups(document) == {A: many}


def test_a_link_has_the_weakest_basis_of_its_chain():
    document = record(cite(A), cite(D, TYPO, work_id="w"), cite("work/w", None, work_id="w"), cite("work/x"))
    found = links_by_work(graph(document))
    assert {
        work: (link["basis"], short(link["matchedWork"]), link["similarity"]) for work, link in found.items()
    } == {
        "work/x": ("by_title", A, 100),
        D: ("by_near_title", A, 99),
        "work/w": ("by_near_title", D, 99),
    }
    assert (found[D]["linkedTitle"], found[D]["matchedTitle"]) == (TYPO, TITLE)


@pytest.mark.parametrize(("day", "whole", "is_kept"), [(3, True, False), (3, False, True), (2, True, True)])
def test_only_a_newer_whole_record_withdraws_an_inbound_citation(day, whole, is_kept):
    inbound = record(cite(A, inbound=True), paper=IRIS.base + A, day=2)
    nodes = graph(inbound, record(cite(B, OTHER), day=day, whole=whole))
    assert [node for node in nodes if "citesWork" in node] == [
        {"id": CITER, "citesWork": [IRIS.base + work for work in ([A, B] if is_kept else [B])]}
    ]


def test_the_graph_comes_in_bounded_batches():
    references = [cite(f"work/{number}") for number in range(BATCH + 1)]
    with find_links([record(*references)], IRIS) as found:
        batches = list(map(list, found.derived_nodes()))
        assert found.counts == {"by_identifier": 0, "by_override": 0, "by_title": BATCH, "by_near_title": 0}
    assert max(map(len, batches)) == BATCH
    assert {name for batch in batches for node in batch for name in node} <= {"id", "type", *PROPERTIES}


def test_an_empty_corpus_has_no_facts():
    assert graph() == []


def test_a_tangled_corpus_obeys_the_vetoes_in_any_order():
    chance = random.Random(7)
    references = []
    for number in range(900):
        topic = chance.randrange(200)
        work = chance.choice([f"arxiv/2001.{number:05}", f"doi/10.1000/{number}", *[f"work/{number}"] * 6])
        title = f"{chance.choice([TITLE, TITLE, TYPO])} {topic}"
        year = chance.choice([2010, 2019, 2020, 2021] + [None] * (not work.startswith("arxiv")))
        references.append(cite(work, title, year, index=number + 1))
    documents = [record(*references[day::9], day=day + 1) for day in range(9)]
    nodes = graph(*documents)

    found = links_by_work(nodes)
    members = defaultdict(list)
    for reference in references:
        link = found.get(short(reference.cited))
        members[link["representative"] if link else reference.cited].append(reference)
    assert len(found) > 200
    for group in members.values():
        years = [each.year for each in group if each.year] or [0]
        assert max(years) - min(years) <= 2 or any("/arxiv/" in each.cited for each in group)
        assert all(sum(kind in each.cited for each in group) <= 1 for kind in ("/arxiv/", "/doi/"))

    shuffled = [
        structs.replace(each, references=each.references[::-1]) for each in chance.sample(documents, 9)
    ]
    assert graph(*shuffled) == nodes


def test_gathering_evidence_imports_no_engine():
    code = "import sys, pith2rdf.pipeline.links_graph; print({'duckdb', 'rapidfuzz'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
