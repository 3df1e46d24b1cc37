"""Precision and recall of linking, on labelled titles, on real records and on a generated corpus.

    PITH2RDF_SHARED=FOLDER python -m benchmarks.linking_quality [SET]...

The sets are dblp-scholar, bibliographies, much-cited, records, generated-300 and generated-3000, and the
default is all. FOLDER holds their data in linking/, and the records in pith/.
"""

import csv
import gzip
import json
import os
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import partial
from itertools import accumulate, combinations
from pathlib import Path
from random import Random
from typing import NamedTuple
from zlib import crc32

from benchmarks.corpus import arxiv_id, noisy
from pith2rdf.documents.keys import trusted_keys
from pith2rdf.documents.reading import check
from pith2rdf.facts.deriving import find_links
from pith2rdf.linking.evidence import Evidence, Reference, evidence_of
from pith2rdf.mapping import describe
from pith2rdf.mapping.iris import Iris

IRIS = Iris()
MOST_CITED = 100
STOCK_PHRASES = ("Private communication", "In preparation", "Technical report", "Introduction", "PhD thesis")


class Score(NamedTuple):
    right: int
    wrong: int
    missed: int

    @property
    def precision(self) -> float:
        return self.right / (self.right + self.wrong)

    @property
    def recall(self) -> float:
        return self.right / (self.right + self.missed)

    def __str__(self) -> str:
        counts = f"{self.right} right, {self.wrong} wrong, {self.missed} missed"
        return f"precision {self.precision:.3f}, recall {self.recall:.3f} ({counts})"


class Cited(NamedTuple):
    paper: int
    title: str | None
    year: int | None = None
    venue: str | None = None
    iri: str | None = None


def representatives(evidence: Iterable[Evidence]) -> dict[str, str]:
    with find_links(evidence, IRIS) as links:
        return {work: chosen for work, chosen, _ in links.facts().links()}


def groups_of(references: list[Cited]) -> list[str]:
    """The representative of each reference."""
    works = [one.iri or IRIS.unidentified(str(index)) for index, one in enumerate(references)]
    lists = defaultdict(list)
    for index, (one, work) in enumerate(zip(references, works, strict=True)):
        paper = IRIS.paper(arxiv_id(one.paper))
        said = {"title": one.title, "year": one.year, "venue": one.venue}
        lists[paper].append(Reference(paper, work, index, False, "unresolved", **said))
    chosen = representatives(
        Evidence(paper, paper, datetime(2026, 1, 1, tzinfo=UTC), True, [], some)
        for paper, some in lists.items()
    )
    return [chosen.get(work, work) for work in works]


def is_held_out(name: str) -> bool:
    """Half of each labelled set was kept out of sight while the thresholds were chosen."""
    return crc32(name.encode()) % 2 == 1


def scores(outcomes: Iterable[tuple[str, bool, bool]]) -> dict[str, Score]:
    """Of pairs, each with a name for its half, whether it is linked, and whether it should be."""
    counts = {"all": Counter(), "held out": Counter()}
    for name, *outcome in outcomes:
        for part in ("all", "held out")[: 1 + is_held_out(name)]:
            counts[part][tuple(outcome)] += 1
    return {part: Score(n[True, True], n[True, False], n[False, True]) for part, n in counts.items()}


def score_dblp_scholar(shared: Path) -> dict[str, Score]:
    """Each distinct title and year of each side is one reference, and each side is one paper."""
    with (shared / "linking/dblp-scholar.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    pairs = [
        [(paper, row[f"title_{side}"], row[f"year_{side}"]) for paper, side in enumerate("ab")]
        for row in rows
    ]
    distinct = sorted({side for pair in pairs for side in pair})
    references = [Cited(paper, title, int(year) if year else None) for paper, title, year in distinct]
    group = dict(zip(distinct, groups_of(references), strict=True))
    return scores(
        (row["title_a"], group[one] == group[other], row["same"] == "1")
        for row, (one, other) in zip(rows, pairs, strict=True)
    )


def bibliography_entries(shared: Path) -> list[dict]:
    with gzip.open(shared / "linking/bibliographies.jsonl.gz") as file:
        return list(map(json.loads, file))


def score_bibliographies(shared: Path) -> dict[str, Score]:
    """Each source is one paper, with its identifiers hidden. An arXiv id against a DOI counts neither way."""
    entries = bibliography_entries(shared)
    papers = {source: number for number, source in enumerate(sorted({one["source"] for one in entries}))}
    groups = groups_of(
        [Cited(papers[one["source"]], one["title"], one["year"], one["venue"]) for one in entries]
    )
    alike = defaultdict(list)
    for number, (entry, group) in enumerate(zip(entries, groups, strict=True)):
        alike[entry["work"]].append(number)
        alike[group].append(number)

    def outcomes() -> Iterable[tuple[str, bool, bool]]:
        for one, other in {pair for numbers in alike.values() for pair in combinations(numbers, 2)}:
            works = entries[one]["work"], entries[other]["work"]
            schemes = [{name.partition(":")[0] for name in work.split()} for work in works]
            if schemes[0] & schemes[1]:
                yield min(works), groups[one] == groups[other], works[0] == works[1]

    return scores(outcomes())


def score_much_cited(shared: Path) -> dict[str, str]:
    """Twelve papers cite each work. They also give venues and stock phrases as titles, from ten years."""
    with (shared / "linking/much-cited.csv").open(encoding="utf-8", newline="") as file:
        works = [(row["title"], int(row["year"])) for row in csv.DictReader(file)]
    venues = Counter(entry["venue"] for entry in bibliography_entries(shared) if entry["venue"])
    others, chance = [*dict(venues.most_common(200)), *STOCK_PHRASES], Random(0)
    references = [Cited(paper, *work) for work in works for paper in range(12)]
    references += [Cited(paper, name, chance.randint(2015, 2024)) for name in others for paper in range(12)]
    groups = groups_of(references)
    sizes = [len(set(groups[start : start + 12])) for start in range(0, len(groups), 12)]
    joined = [name for name, size in zip(others, sizes[len(works) :], strict=True) if size < 12]
    return {
        "whole": f"{sizes[: len(works)].count(1)} of {len(works)}",
        "venues and stock phrases joined": f"{len(joined)} of {len(others)} {joined or ''}".strip(),
    }


def score_generated(papers: int, shared: Path, seed: int = 0) -> dict[str, float]:
    """Real titles, cited with the noise of the real records. One identifier in a hundred is wrong.

    The figures are shares of the references without an identifier to the hundred most cited works.
    """
    chance = Random(seed)
    by_work = {entry["work"]: entry for entry in bibliography_entries(shared) if entry["year"]}
    distinct = {"".join(filter(str.isalnum, one["title"].lower())): one for one in by_work.values()}
    works = chance.sample(
        [one for one in distinct.values() if len(one["title"]) > 12], k=len(distinct) * 9 // 10
    )
    weights = list(accumulate(1 / (rank + 5) for rank in range(len(works))))

    def identifier(number: int) -> str:
        year = works[number]["year"]
        is_preprint = number % 2 and 2008 <= year <= 2025
        return IRIS.paper(f"{year % 100:02}06.{number:0{4 + (year > 2014)}}") if is_preprint else doi(number)

    def doi(name: object) -> str:
        return IRIS.doi(f"10.5555/w.{name}")

    def mistyped(iri: str) -> str:
        return iri.replace("06.", "07.") if "/arxiv/" in iri else f"{iri}x{chance.randrange(10)}"

    references, truth = [], []
    for paper in range(papers):
        for number in set(chance.choices(range(len(works)), cum_weights=weights, k=50)):
            title, year, iri = works[number]["title"], works[number]["year"], None
            # A quarter of the works are never cited with an identifier.
            if number % 4 and chance.random() < 0.35:
                iri = identifier(number)
                if chance.random() < 0.01:
                    another = chance.choices(range(len(works)), cum_weights=weights)[0]
                    iri = chance.choice([identifier(another), mistyped(identifier(number))])
            slip = chance.choices([0, 1, 2, chance.randint(-90, 5)], [90, 8, 1.5, 0.5])[0]
            cited_year = year + slip if chance.random() < 0.82 else None
            references.append(Cited(paper, noisy(title, year, chance, typos=False), cited_year, None, iri))
            truth.append(number)
    most_cited = dict(Counter(truth).most_common(MOST_CITED))
    members, homes = defaultdict(Counter), defaultdict(Counter)
    for one, number, group in zip(references, truth, groups_of(references), strict=True):
        if one.title and not one.iri:
            members[group][number] += 1
            homes[number][group] += 1
    kept = drawn_in = 0
    for number in most_cited:
        ((group, size),) = homes[number].most_common(1)
        kept, drawn_in = kept + size, drawn_in + members[group].total() - size
    total = sum(homes[number].total() for number in most_cited)
    return {"kept": round(kept / total, 4), "drawn in from others": round(drawn_in / total, 4)}


def evidence_in(document: bytes, iris: Iris = IRIS) -> Evidence:
    return evidence_of(describe(check(document, trusted_keys(())), iris))


def real_evidence(shared: Path) -> list[Evidence]:
    return [evidence_in(file.read_bytes()) for file in sorted(shared.glob("pith/*.json"))]


def score_real_records(shared: Path) -> dict[str, Score]:
    """Pairs of references that name one work. Pairs labelled undecided count neither way."""
    labels = json.loads((shared / "linking/same-work.json").read_bytes())
    evidence = real_evidence(shared)
    chosen = representatives(evidence)
    groups = defaultdict(set)
    for document in evidence:
        for reference in document.references:
            name = f"{reference.citing.rpartition('/')[2]}#{reference.index}"
            groups[chosen.get(reference.cited, reference.cited)].add(name)

    def pairs(sets: Iterable[Iterable[str]]) -> set[tuple[str, str]]:
        return {pair for names in sets for pair in combinations(sorted(names), 2)}

    found, same = pairs(groups.values()) - pairs(labels["undecided"]), pairs(labels["same_work"])
    return {"all": Score(len(found & same), len(found - same), len(same - found))}


SETS = {
    "dblp-scholar": score_dblp_scholar,
    "bibliographies": score_bibliographies,
    "much-cited": score_much_cited,
    "records": score_real_records,
    "generated-300": partial(score_generated, 300),
    "generated-3000": partial(score_generated, 3000),
}


def main() -> None:
    if not (shared := os.environ.get("PITH2RDF_SHARED")) or not SETS.keys() >= set(sys.argv[1:]):
        sys.exit(__doc__)
    for name in sys.argv[1:] or SETS:
        for part, score in SETS[name](Path(shared)).items():
            print(f"{name}, {part}: {score}", flush=True)


if __name__ == "__main__":
    main()
