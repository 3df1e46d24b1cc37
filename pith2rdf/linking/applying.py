"""Finding the works that a person's decisions are about, and tying them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product

from pith2rdf.brought.decisions import Decision, WorkKey, comparable_title, refuse_contradictions
from pith2rdf.linking.components import Tie
from pith2rdf.linking.reading import clean_identifier, naming
from pith2rdf.linking.rows import Mention
from pith2rdf.linking.workspace import Workspace
from pith2rdf.mapping.iris import Iris
from pith2rdf.reporting import log

# A DOI is in the data also where it is only given beside an arXiv id.
_WORKS = """
SELECT number, work, NULL,
       source < 'named'::source OR identifier IN (SELECT doi FROM mentions WHERE source = 'reference') IS TRUE
FROM wanted JOIN works USING (identifier)
UNION SELECT number, mentions.work, text, true
FROM wanted JOIN works ON works.identifier = wanted.paper
JOIN mentions ON citing = works.work AND mentions.position = wanted.position LEFT JOIN titles USING (title)
"""

Works = dict[WorkKey, set[int]]


def decided_works(decisions: Sequence[Decision], iris: Iris) -> Iterator[Mention]:
    """A decision may name a work from outside the data, but not by a placeholder or with debris."""
    for identifier in {key.identifier for each in decisions for key in (each.work, each.other)}:
        if identifier and clean_identifier(identifier) == identifier:
            yield naming("named", identifier, iris)


def apply_decisions(space: Workspace, decisions: Sequence[Decision]) -> None:
    works, in_data = _find_works(space, {key for each in decisions for key in (each.work, each.other)})
    _part_ends(decisions, works)
    reached, applicable = _reached(decisions, works, in_data), []
    for decision in decisions:
        if reason := _why_stale(decision, works, in_data, reached):
            log.warning("%s", decision.problem(f"this decision no longer applies: {reason}"))
            continue
        applicable.append(decision)
        for key in (decision.work, decision.other):
            if decision.line and in_data.isdisjoint(works[key]):
                log.info("%s", decision.problem(f"{key} is from outside the data"))
    refuse_contradictions(applicable, works.__getitem__)
    pairs = {
        (Tie.SAME if decision.verdict == "same" else Tie.DIFFERENT, min(pair), max(pair))
        for decision in applicable
        for pair in product(works[decision.work], works[decision.other])
        if pair[0] != pair[1]
    }
    space.fill(
        "ties", ((kind, tie, work) for tie, (kind, *pair) in enumerate(sorted(pairs)) for work in pair)
    )


def _find_works(space: Workspace, wanted: set[WorkKey]) -> tuple[Works, set[int]]:
    """The works that each key names, and those of them that are in the data.

    A reference may name several works, as each snapshot of it can have a work_id of its own.
    """
    keys = list(wanted)
    rows = ((number, key.identifier, key.paper, key.index) for number, key in enumerate(keys))
    space.fill("wanted", rows, number="INTEGER", identifier="VARCHAR", paper="VARCHAR", position="HUGEINT")
    works: Works = defaultdict(set)
    in_data = set()
    for number, work, title, is_in_data in space.rows(_WORKS):
        key = keys[number]
        if key.identifier or comparable_title(title) == comparable_title(key.title):
            works[key].add(work)
            in_data.update([work] * is_in_data)
    return works, in_data


def _part_ends(decisions: Sequence[Decision], works: Works) -> None:
    """A reference that is seen from both ends names the cited paper too. `different` means its other end."""
    apart = [(each.work, each.other) for each in decisions if each.verdict == "different"]
    for reference, paper in sorted(apart + [pair[::-1] for pair in apart], key=str):
        if paper.identifier and not reference.identifier and works[reference] > works[paper]:
            works[reference] -= works[paper]


def _reached(decisions: Sequence[Decision], works: Works, in_data: set[int]) -> set[int]:
    """The works of the data, and those from outside it that a chain of `same` ties to one."""
    same: defaultdict[int, set[int]] = defaultdict(set)
    for decision in decisions:
        if decision.verdict == "same":
            both = works[decision.work] | works[decision.other]
            for work in both:
                same[work] |= both
    reached, waiting = set(in_data), list(in_data)
    for work in waiting:
        waiting += same[work] - reached
        reached |= same[work]
    return reached


def _why_stale(decision: Decision, works: Works, in_data: set[int], reached: set[int]) -> str | None:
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
