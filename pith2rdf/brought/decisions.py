"""A person's word that two works are the same or different, keyed on what survives a new download."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import product
from typing import Literal

import msgspec
from msgspec import Struct, structs

from pith2rdf.errors import InputError, Problem
from pith2rdf.titles.words import LONGEST_TITLE, folded_words

_MOST_CONTRADICTIONS = 100
STORED = "the stored link decisions"


def spell_identifier(scheme: str, value: str) -> str:
    """With a prefix, so that no spreadsheet takes an arXiv id for a number."""
    return f"arXiv:{value}" if scheme == "arxiv" else f"doi:{value}"


def comparable_title(title: str | None) -> str:
    """What is left of a title whatever a spreadsheet does to its spaces and quotes."""
    return "".join(filter(str.isalnum, "".join(folded_words((title or "")[:LONGEST_TITLE]))))


class WorkKey(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A public identifier, or else one reference of a citing paper. Identifiers carry their prefix."""

    identifier: str | None = None
    paper: str | None = None
    index: int | None = None
    title: str | None = None

    def __str__(self) -> str:
        return self.identifier or f"reference {self.index} of {self.paper} ({self.title or 'no title'!r})"


class Decision(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    verdict: Literal["same", "different"]
    work: WorkKey
    other: WorkKey
    file: str = STORED
    line: int | None = None

    def problem(self, message: str) -> Problem:
        return Problem(self.file, message, self.line)


def _encode(value: object) -> bytes:
    return msgspec.json.encode(value, order="sorted")


def canonical(decision: Decision) -> Decision:
    """The same value whichever work comes first, and wherever the decision was read."""
    work, other = sorted((decision.work, decision.other), key=_encode)
    return Decision(decision.verdict, work, other)


def comparable(key: WorkKey) -> WorkKey:
    return structs.replace(key, title=comparable_title(key.title))


def pair_of(decision: Decision) -> frozenset[WorkKey]:
    """What a later decision must name to replace this one."""
    return frozenset((comparable(decision.work), comparable(decision.other)))


def decisions_to_json(decisions: Iterable[Decision]) -> str:
    return _encode(sorted(set(map(canonical, decisions)), key=_encode)).decode()


def decisions_from_json(text: str) -> list[Decision]:
    try:
        return msgspec.json.decode(text, type=list[Decision])
    except msgspec.DecodeError as error:
        raise InputError(
            [Problem(STORED, str(error))],
            "Give `load` --clear-overrides, and the decisions again with --overrides.",
        ) from error


def refuse_contradictions(
    decisions: Sequence[Decision], works: Callable[[WorkKey], Iterable[Hashable]]
) -> None:
    """Raise for each `different` that a chain of `same` denies. `works` gives the works that a key names."""
    same: dict[Hashable, list[tuple[Hashable, Decision]]] = {}
    for decision in decisions:
        if decision.verdict == "same":
            for work, other in product(works(decision.work), works(decision.other)):
                same.setdefault(work, []).append((other, decision))
                same.setdefault(other, []).append((work, decision))

    # Each work that `same` joins, with the first of its group and the step by which it was reached from
    # there.
    reached: dict[Hashable, tuple[Hashable, Hashable, Decision | None]] = {}
    for first in (work for work in same if work not in reached):
        reached[first], queue = (first, first, None), [first]
        for work in queue:
            for other, step in same[work]:
                if other not in reached:
                    reached[other] = first, work, step
                    queue.append(other)

    def steps_to_first(work: Hashable) -> set[Decision]:
        steps = set()
        while work in reached and (step := reached[work][2]):
            steps.add(step)
            work = reached[work][1]
        return steps

    problems: list[Problem] = []
    for decision in decisions:
        for pair in product(works(decision.work), works(decision.other)):
            firsts = {reached[work][0] if work in reached else work for work in pair}
            if decision.verdict == "different" and len(firsts) == 1 and len(problems) < _MOST_CONTRADICTIONS:
                cause = _cause(decision, steps_to_first(pair[0]) ^ steps_to_first(pair[1]))
                problems.append(
                    decision.problem(f"{decision.work} and {decision.other} are 'different', but {cause}")
                )
                break
    if problems:
        raise InputError(problems, "Change or clear one of the decisions that contradict each other.")


def _cause(different: Decision, steps: set[Decision]) -> str:
    """A step in the same sheet is named by its line, and any other by its works and where it is."""
    near = {step for step in steps if step.line and step.file == different.file}
    places = [f"on line {', '.join(map(str, sorted(step.line or 0 for step in near)))}"] if near else []
    places += sorted(f"for {step.work} and {step.other} in {step.file}" for step in steps - near)
    return f"'same' {' and '.join(places)} joins them" if places else "they are one work"
