"""Finding the works that a person's decisions are about, and imposing the decisions."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product

from pith2rdf.linking.decisions import Decision, WorkKey, comparable_title, refuse_contradictions
from pith2rdf.linking.groups import Groups, Step
from pith2rdf.linking.workspace import Workspace
from pith2rdf.mapping.iris import Iris
from pith2rdf.reporting import log

# The second part follows a work that was named by its DOI and has since gained an arXiv id.
_BY_IDENTIFIER = """
SELECT number, work FROM wanted JOIN works USING (identifier)
UNION
SELECT wanted.number, min(work) FROM wanted ANTI JOIN works USING (identifier)
JOIN dois ON identifier = 'doi:' || doi GROUP BY wanted.number HAVING count(*) = 1
"""
_BY_REFERENCE = """
SELECT DISTINCT number, work, text FROM wanted JOIN mentions USING (citing, position)
LEFT JOIN titles USING (title)
"""


def apply_decisions(
    space: Workspace, groups: Groups, decisions: Sequence[Decision], iris: Iris
) -> list[Step]:
    """Call this before any other join. Decisions that no longer apply are warned of."""
    if not decisions:
        return []
    works = _find_works(space, {key for each in decisions for key in (each.work, each.other)}, iris)
    applicable = []
    for decision in decisions:
        if reason := _why_stale(decision, works):
            log.warning("%s", decision.problem(f"this decision no longer applies: {reason}"))
        else:
            applicable.append(decision)
    refuse_contradictions(applicable, works.__getitem__)

    def pairs(verdict: str) -> list[tuple[int, int]]:
        return sorted(
            {
                (min(pair), max(pair))
                for decision in applicable
                if decision.verdict == verdict
                for pair in product(works[decision.work], works[decision.other])
            }
        )

    steps = [groups.declare_same(*pair) for pair in pairs("same")]
    for pair in pairs("different"):
        groups.declare_different(*pair)
    return steps


def _why_stale(decision: Decision, works: dict[WorkKey, set[int]]) -> str | None:
    for key in (decision.work, decision.other):
        if not works[key]:
            return f"{key} is not in the data"
    if decision.verdict == "different" and works[decision.work] & works[decision.other]:
        return f"Pith itself names {decision.work} and {decision.other} as one work"
    return None


def _find_works(space: Workspace, wanted: set[WorkKey], iris: Iris) -> dict[WorkKey, set[int]]:
    """A reference may name several works: each snapshot of it can have a work_id of its own."""
    keys = list(wanted)
    space.fill(
        "wanted",
        (
            (number, key.identifier, key.paper and iris.paper(key.paper.removeprefix("arXiv:")), key.index)
            for number, key in enumerate(keys)
        ),
        number="INTEGER",
        identifier="VARCHAR",
        citing="VARCHAR",
        position="HUGEINT",
    )
    works: defaultdict[WorkKey, set[int]] = defaultdict(set)
    for number, work in space.rows(_BY_IDENTIFIER):
        works[keys[number]].add(work)
    for number, work, title in space.rows(_BY_REFERENCE):
        if comparable_title(title) == comparable_title(keys[number].title):
            works[keys[number]].add(work)
    return works
