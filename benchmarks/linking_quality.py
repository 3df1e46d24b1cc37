"""Precision and recall of linking on labelled titles and on real records.

    PITH2RDF_SHARED=FOLDER python -m benchmarks.linking_quality

FOLDER holds linking/dblp-scholar.csv (Köpcke, Thor and Rahm, Leipzig University), linking/same-work.json
(model-labelled) and the records in pith/.
"""

import csv
import json
import os
import sys
from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from pith2rdf.documents.keys import trusted_keys
from pith2rdf.documents.reading import check
from pith2rdf.facts.deriving import find_links
from pith2rdf.linking.evidence import Evidence, Reference, evidence_of
from pith2rdf.mapping import describe
from pith2rdf.mapping.iris import Iris

IRIS = Iris()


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


def representatives(evidence: Iterable[Evidence]) -> dict[str, str]:
    with find_links(evidence, IRIS) as links:
        return {
            node["id"]: node["sameWorkAs"]
            for batch in links.nodes()
            for node in batch
            if "sameWorkAs" in node
        }


def judge_pairs(rows: list[dict[str, str]]) -> list[bool]:
    """Whether each pair is linked, when each distinct title and year of each side is one reference."""
    sides = [[(side, row[f"title_{side}"], row[f"year_{side}"]) for side in "ab"] for row in rows]
    distinct = sorted({side for pair in sides for side in pair})
    works = {side: IRIS.unidentified(str(index)) for index, side in enumerate(distinct)}
    paper = IRIS.paper("2601.00001")
    references = [
        Reference(paper, work, index, False, "unresolved", title=title, year=int(year) if year else None)
        for index, ((_, title, year), work) in enumerate(works.items())
    ]
    chosen = representatives([Evidence(paper, paper, datetime.now(UTC), True, [], references)])
    return [len({chosen.get(works[side], works[side]) for side in pair}) == 1 for pair in sides]


def score_dblp_scholar(shared: Path) -> Score:
    with (shared / "linking/dblp-scholar.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    outcomes = list(zip(judge_pairs(rows), (row["same"] == "1" for row in rows), strict=True))
    return Score(outcomes.count((True, True)), outcomes.count((True, False)), outcomes.count((False, True)))


def evidence_in(document: bytes, iris: Iris = IRIS) -> Evidence:
    return evidence_of(describe(check(document, trusted_keys(())), iris))


def real_evidence(shared: Path) -> list[Evidence]:
    return [evidence_in(file.read_bytes()) for file in sorted(shared.glob("pith/*.json"))]


def score_real_records(shared: Path) -> Score:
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
    return Score(len(found & same), len(found - same), len(same - found))


def main() -> None:
    if not (shared := os.environ.get("PITH2RDF_SHARED")):
        sys.exit(__doc__)
    print("DBLP-Scholar:", score_dblp_scholar(Path(shared)))
    print("Pith records:", score_real_records(Path(shared)))


if __name__ == "__main__":
    main()
