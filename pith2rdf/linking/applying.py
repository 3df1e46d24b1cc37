"""Finding the works that a person's decisions are about, and imposing the decisions."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from logging import INFO, WARNING

from pith2rdf.brought.decisions import Decision, WorkKey, comparable_title, refuse_contradictions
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
_IN_DATA = "SELECT DISTINCT work FROM mentions WHERE entry IS NULL"
_BY_REFERENCE = """
SELECT DISTINCT number, work, text FROM wanted JOIN mentions USING (citing, position)
LEFT JOIN titles USING (title)
"""


def apply_decisions(
    space: Workspace, groups: Groups, decisions: Sequence[Decision], iris: Iris
) -> list[Step]:
    """Call this before any other join. It leaves the tables `kept_apart` and `remarks`."""
    works = _find_works(space, {key for each in decisions for key in (each.work, each.other)}, iris)
    _part_ends(decisions, works)
    in_data = {work for (work,) in space.rows(_IN_DATA)} if decisions else set()
    reached = _reached(decisions, works, in_data)
    applicable = []
    with space.filling("remarks", level="INTEGER", text="VARCHAR") as remark:
        for decision in decisions:
            if reason := _why_stale(decision, works, in_data, reached):
                remark((WARNING, str(decision.problem(f"this decision no longer applies: {reason}"))))
                continue
            applicable.append(decision)
            for key in (decision.work, decision.other):
                if decision.line and in_data.isdisjoint(works[key]):
                    remark((INFO, str(decision.problem(f"{key} is from outside the data"))))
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
    apart = (both for pair in pairs("different") for both in (pair, pair[::-1]))
    space.fill("kept_apart", apart, work="INTEGER", other="INTEGER")
    return steps


def report_decisions(space: Workspace) -> None:
    """Apart from applying them, which is done in every pass."""
    for level, text in space.rows("FROM remarks ORDER BY rowid"):
        log.log(level, "%s", text)


def _part_ends(decisions: Sequence[Decision], works: dict[WorkKey, set[int]]) -> None:
    """A reference that is seen from both ends names the cited paper too. `different` means its other end."""
    apart = [(each.work, each.other) for each in decisions if each.verdict == "different"]
    for reference, paper in sorted(apart + [pair[::-1] for pair in apart], key=str):
        if paper.identifier and not reference.identifier and works[reference] > works[paper]:
            works[reference] -= works[paper]


def _reached(decisions: Sequence[Decision], works: dict[WorkKey, set[int]], in_data: set[int]) -> set[int]:
    """The works of the data, and those from outside it that a chain of `same` ties to one."""
    reached, size = set(in_data), None
    while size != (size := len(reached)):
        for decision in decisions:
            both = works[decision.work] | works[decision.other]
            if decision.verdict == "same" and not reached.isdisjoint(both):
                reached |= both
    return reached


def _why_stale(
    decision: Decision, works: dict[WorkKey, set[int]], in_data: set[int], reached: set[int]
) -> str | None:
    keys = decision.work, decision.other
    # A work with an arXiv id needs no second one from outside: that paper has left the data.
    are_papers = all((key.identifier or "").startswith("arXiv:") for key in keys)
    for key in keys:
        if not works[key] or (are_papers and in_data.isdisjoint(works[key])):
            return f"{key} is not in the data"
    if reached.isdisjoint(works[decision.work] | works[decision.other]):
        return f"{decision.work} is not in the data, nor is {decision.other}"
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
