"""A veto needs evidence comparable to what it would overturn."""

from collections import Counter
from random import Random

import pytest
from msgspec import structs

from pith2rdf.linking.evidence import KnownPaper
from tests.linking.corpora import IRIS, OTHER, TITLE, TYPO, cite, citers, facts, graph, merged, record, short

A, D, E = "arxiv/2006.06762", "doi/10.1000/d", "doi/10.1000/e"
EVENT = '{"date":"2026-07-03","type":"retraction"}'


def unidentified(count, title=TITLE, year=None, name="u", **fields):
    return [cite(f"work/{name}{number}", title, year, **fields) for number in range(count)]


def counts(*references, also=()):
    """How many papers cite each work, from the most down."""
    found = facts(*references, also=also).values()
    return sorted(filter(None, (node.get("citerCount") for node in found)), reverse=True)


@pytest.mark.parametrize(
    ("work", "odd", "citer_count", "problem"),
    [
        (D, cite(D, OTHER, 2020), 21, "unusual title for its identifier"),
        (A, cite(A, OTHER, 2020), 21, "unusual title for its identifier"),
        (D, cite(E, TITLE, 2020), 20, "unusual identifier for its title"),
        (A, cite("arxiv/2006.06763", TITLE, 2020), 20, "unusual identifier for its title"),
        (D, cite("work/odd", OTHER, 2020, venue=TITLE), 20, "cited title as venue"),
        (D, cite("work/odd", TITLE, 1930), 20, "wrong year"),
        (D, cite(D, TITLE, 1930), 21, "wrong year"),
    ],
)
def test_one_odd_reference_leaves_a_work_its_twenty_citers_and_its_standing(work, odd, citer_count, problem):
    found = facts(*[cite(work, year=2020, events=(EVENT,))] * 10, *unidentified(10), odd)
    assert (found[work]["citerCount"], found[work]["standing"]) == (citer_count, "has_notice")
    assert {name: node["problem"] for name, node in found.items() if "problem" in node} == {"20": [problem]}


def test_the_odd_title_draws_in_none_of_its_own_references():
    assert counts(*[cite(D)] * 3, cite(D, OTHER), *unidentified(5, OTHER)) == [5, 4]


def test_without_a_majority_a_title_that_fits_two_works_joins_neither():
    assert counts(*[cite(D)] * 5, *[cite(E)] * 4, *unidentified(2)) == [5, 4, 1, 1]
    assert counts(*unidentified(5, year=2010), *unidentified(4, year=2020, name="v"), cite("work/x")) == [
        5,
        4,
        1,
    ]


def test_many_that_fit_two_rare_works_stay_together():
    assert counts(cite(D), cite(E), *unidentified(10)) == [10, 1, 1]


def test_papers_are_counted_and_not_references():
    repeats = record(
        *(cite(E, citing=IRIS.paper("2602.00001")) for _ in range(9)), paper=IRIS.paper("2602.00001")
    )
    assert counts(*[cite(D)] * 3, *unidentified(2), also=[repeats]) == [5, 1]


def test_a_distinctive_title_bridges_two_years_and_an_ordinary_one_does_not():
    ordinary = "Tidal heating of icy moons"
    assert counts(cite("work/a", TITLE, 2018), cite("work/b", TITLE, 2020)) == [2]
    assert counts(cite("work/a", ordinary, 2018), cite("work/b", ordinary, 2020)) == [1, 1]


PLAIN = "Classical Electrodynamics"


@pytest.mark.parametrize(
    ("references", "expected"),
    [
        (unidentified(2, PLAIN, 1999), [1, 1]),
        ([*unidentified(3, PLAIN, 1999), cite("work/x", PLAIN), cite("work/y", PLAIN, 1975)], [4, 1]),
        (unidentified(2, PLAIN, 1999, venue="Wiley"), [2]),
        ([cite(D, PLAIN, 1999), cite("work/x", PLAIN, 1999)], [1, 1]),
        ([cite(D, PLAIN), cite(D, PLAIN), cite("work/x", PLAIN)], [3]),
        (unidentified(12, PLAIN), [1] * 12),
        ([cite(f"work/{n}", PLAIN, 2020 + n % 3) for n in range(12)], [1] * 12),
        ([*unidentified(12, PLAIN, 1999), *unidentified(10, PLAIN, 1975, "v")], [12, 10]),
        ([cite(D, PLAIN, 1999), cite(E, PLAIN, 1999), *unidentified(4, PLAIN, 1999)], [1] * 6),
    ],
    ids=[
        *("two papers", "three papers", "a venue", "one identifier", "an identifier twice", "no year"),
        *("a journal's years", "two editions", "rival identifiers"),
    ],
)
def test_a_plain_title_joins_only_where_the_corpus_bears_it_out(references, expected):
    assert counts(*references) == expected


def test_a_papers_own_plain_title_joins_the_references_of_its_year():
    own = record(paper=IRIS.base + A, known=[KnownPaper(IRIS.base + A, "Layer Normalization", 2020)])
    found = facts(*(cite(f"work/{year}", "Layer normalization", year) for year in (2020, 2012)), also=[own])
    assert found[A]["citerCount"] == found["work/2012"]["citerCount"] == 1


@pytest.mark.parametrize(
    "others",
    [
        [cite("work/v", None, venue="Dispatches from the field station")],
        [cite("work/v", f"{OTHER}. Dispatches from the field station, 42(3):60-88")],
        [cite(f"work/{year}", "Dispatches from the field station", year) for year in range(2001, 2005)],
    ],
    ids=["as a venue", "as a glued venue", "year after year"],
)
def test_the_corpus_shows_a_title_to_be_a_periodicals(others):
    assert set(counts(*unidentified(2, "Dispatches from the field station", 2000), *others)) == {1}


def test_a_line_break_after_one_letter_is_no_charge():
    title = "Deep learning as a Parton shower of W bosons"
    broken, charged = title.replace("Parton", "P- arton"), title.replace("W bosons", "W- bosons")
    assert counts(cite("work/a", title), cite("work/b", broken), cite("work/c", charged)) == [2, 1]


def test_a_new_paper_renames_no_work():
    old, new = cite("work/z", citing_submitted="2026-01-02T00:00:00Z"), cite("work/a")
    for submitted, name in (("2026-01-03T00:00:00Z", "work/z"), ("2026-01-01T23:59:59Z", "work/a")):
        assert facts(structs.replace(new, citing_submitted=submitted), old)[name]["citerCount"] == 2


def test_body_text_stays_a_citation_and_joins_nothing():
    prose = "In this section, we show that the method is faster, as Figure 3 confirms"
    found = facts(*unidentified(2, prose))
    assert [(found[f"work/u{n}"]["isBodyText"], found[str(n)]["problem"]) for n in range(2)] == [
        (True, ["not a reference"])
    ] * 2
    assert counts(*unidentified(2, prose), cite("work/x", prose, 2020)) == [3]


def _agreed_works(chance, case):
    """Two works, each of which ten papers or more cite alike, and some others in part."""
    references = []
    for side, title in enumerate((f"{TITLE} {case}", f"{OTHER} {case}")):
        iri = chance.choice([f"arxiv/200{side + 1}.{case:05}", f"doi/10.1000/{side}-{case}", None])
        title = chance.choice([title, title, f"Mistral {side}{case}B"])
        for number in range(chance.randint(10, 15)):
            is_whole = number < 10
            work = iri if iri and (is_whole or chance.random() < 0.5) else f"work/{case}-{side}-{number}"
            year = 2020 if is_whole else chance.choice([2019, 2020, 2021, None])
            text = title if is_whole else chance.choice([title.lower(), title.replace(TITLE, TYPO)])
            references.append(cite(work, text, year))
    return references


def _any_reference(chance, case, references):
    titles = [None, *(one.title for one in references), f"Sleep length and recall in older adults {case}"]
    works = [one.cited.removeprefix(IRIS.base) for one in references if "/work/" not in one.cited]
    work = chance.choice(
        [*dict.fromkeys(works), f"arxiv/2003.{case:05}", f"doi/10.1000/x{case}", f"work/x{case}"]
    )
    dois = [None, f"10.1000/0-{case}", f"10.1000/1-{case}", f"10.1000/y{case}"]
    title = chance.choice(titles)
    return cite(
        work,
        title and title + chance.choice(["", "", ", 1999", ", March 2020"]),
        chance.choice([None, 1930, *range(2017, 2024)]),
        doi=chance.choice(dois) if work.startswith("arxiv") else None,
        venue=chance.choice([None, None, references[0].title]),
    )


def test_no_one_reference_takes_another_from_a_work_that_ten_papers_agree_on():
    chance, cases = Random(21), range(100, 400)
    agreed = {case: _agreed_works(chance, case) for case in cases}
    added = [_any_reference(chance, case, agreed[case]) for case in cases]
    references = [one for some in agreed.values() for one in some]

    def targets(some):
        found = merged(graph(*citers(*some)))
        return [short(found[str(place)]["refersTo"]) for place in range(len(references))]

    before, after = targets(references), targets(references + added)
    large = {work for work, size in Counter(before).items() if size >= 10}
    assert len(large) == 2 * len(cases)
    moves = {pair for pair in zip(before, after, strict=True) if pair[0] in large}
    assert [work for work, ways in Counter(old for old, _ in moves).items() if ways > 1] == []
    assert len({new for _, new in moves}) == len(large)
