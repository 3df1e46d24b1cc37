"""The matches that titles suggest. How much the corpus must add to a title depends on its strength."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from pith2rdf.linking.groups import Candidates, Spelling
from pith2rdf.linking.votes import MAJORITY, outweighs, prevails
from pith2rdf.titles.near import near_similarity
from pith2rdf.titles.reading import Strength

LONGEST_COLUMN = 9
"""In words."""
PEAK = 10
"""A year that this many papers give a plain title, and few the years beside it, is that of an edition."""


def reach_of(spelling: Spelling) -> int:
    """How many years apart two references with the title may be, as a preprint and its article are."""
    return 2 if spelling.strength >= Strength.DISTINCTIVE else 1


def is_plain(spellings: Sequence[Spelling]) -> bool:
    """Whether a title could be a journal's or a column's: by its shape, or as it recurs year after year."""
    first = spellings[0]
    if first.strength < Strength.ORDINARY:
        return True
    if len(spellings) < 4 or first.size > LONGEST_COLUMN or any(one.source == "paper" for one in spellings):
        return False
    # A book is cited under many years too, but mostly under the few of its editions.
    papers = sorted(_papers_by_year(spellings).values(), reverse=True)
    return len(papers) > 3 and 2 * papers[0] <= sum(papers) and sum(papers[:3]) <= 0.85 * sum(papers)


def title_matches(spellings: Sequence[Spelling]) -> Iterator[Candidates]:
    """Give it those of one key, the most cited first."""
    if not is_plain(spellings):
        yield Candidates(titles_of(spellings), reach_of(spellings[0]), 100)
        return
    years = _papers_by_year(spellings)
    for place, year in enumerate(_agreed_years(spellings, years)):
        members = [one for one in spellings if one.year == year]
        papers = sum(one.papers for one in members)
        # The best-attested year takes in the references that give none, and the few that are one off.
        others = [count for other, count in years.items() if other != year]
        if place == 0 and (prevails(papers, others) or papers >= max(PEAK, 2 * sum(others))):
            members += [
                one
                for one in spellings
                if one.year != year
                and (outweighs(papers, 1) or one.identifier)
                and (not (one.year and year) or abs(one.year - year) == 1)
            ]
        yield Candidates(titles_of(members), 1, 100, is_plain=True)


def near_among(pairs: Sequence[tuple[int, int, str, str]]) -> list[tuple[int, int, int]]:
    """Of pairs of keys with their texts, those that are near, with their similarity."""
    compared = ((key, other, near_similarity(*texts)) for key, other, *texts in pairs)
    return [(key, other, similarity) for key, other, similarity in compared if similarity is not None]


def titles_of(spellings: Sequence[Spelling]) -> dict[int, int | None]:
    return {one.work: one.title for one in reversed(spellings)}


def _papers_by_year(spellings: Sequence[Spelling]) -> Counter[int]:
    years = Counter[int]()
    for one in spellings:
        if one.year:
            years[one.year] += one.papers
    return years


def _agreed_years(spellings: Sequence[Spelling], years: Counter[int]) -> list[int | None]:
    """Those in which the corpus shows a plain title to be a work's. A journal is cited from every year."""
    by_year = defaultdict(list)
    for one in spellings:
        by_year[one.year].append(one)
    agreed = {}
    for year, some in by_year.items():
        papers, identified = sum(one.papers for one in some), Counter[str]()
        for one in some:
            if one.identifier:
                # A paper's own title, or a catalogue's for an arXiv id, is no extractor's mistake.
                identified[one.identifier] += one.papers + bool(one.source != "reference" and one.arxiv)
        if max(identified.values(), default=0) > 1:
            agreed[year] = papers
        elif year and papers > 1:
            has_venue = 2 * sum(one.with_venue for one in some) >= papers
            is_usual = papers >= MAJORITY and papers >= 2 * (years.total() - papers)
            is_peak = papers >= PEAK and outweighs(papers, max(years[year - 1], years[year + 1]))
            if has_venue or is_usual or is_peak:
                agreed[year] = papers
    return sorted(agreed, key=lambda year: (not year, -agreed[year], year))
