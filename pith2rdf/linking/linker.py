"""The order in which works are joined: decisions, identifiers, exact titles, near titles, both ends."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter

from pith2rdf.brought.decisions import Decision
from pith2rdf.linking.applying import apply_decisions
from pith2rdf.linking.chains import best_chains
from pith2rdf.linking.corpus import load_corpus, profiles
from pith2rdf.linking.evidence import Evidence
from pith2rdf.linking.groups import Basis, Groups, Step
from pith2rdf.linking.matches import (
    both_ends_matches,
    certain_spellings,
    identifier_matches,
    near_title_matches,
    record_memberships,
    title_matches,
)
from pith2rdf.linking.workspace import Row, Workspace
from pith2rdf.mapping.iris import Iris
from pith2rdf.outside.entries import CatalogEntry
from pith2rdf.titles.reading import Title

_STEP_COLUMNS = dict.fromkeys(Step._fields, "INTEGER")
_STEPS_BY_GROUP = """
SELECT coalesce(representative, work), steps.* FROM steps LEFT JOIN memberships USING (work) ORDER BY ALL
"""


def link(
    space: Workspace,
    evidence: Iterable[Evidence],
    iris: Iris,
    decisions: Sequence[Decision],
    entries: Sequence[CatalogEntry],
    read: Callable[[str], Title | None],
) -> None:
    """Leave in the table `links` a row for each work that another represents."""
    load_corpus(space, evidence, iris, decisions, entries, read)
    space.fill("steps", _steps(space, iris, decisions), **_STEP_COLUMNS)
    space.fill("links", _links(space), representative="INTEGER", **_STEP_COLUMNS)


def _steps(space: Workspace, iris: Iris, decisions: Sequence[Decision]) -> Iterator[Step]:
    groups = Groups(profiles(space))
    yield from apply_decisions(space, groups, decisions, iris)
    yield from groups.join_spellings(certain_spellings(space))
    yield from groups.join(identifier_matches(space), Basis.by_identifier)
    yield from groups.join(title_matches(space), Basis.by_title)
    yield from groups.join(near_title_matches(space, groups), Basis.by_near_title)
    yield from groups.join(both_ends_matches(space, groups), Basis.by_identifier)
    record_memberships(space, groups)


def _links(space: Workspace) -> Iterator[Row]:
    for representative, rows in groupby(space.rows(_STEPS_BY_GROUP), itemgetter(0)):
        for step in best_chains(representative, (Step._make(row[1:]) for row in rows)):
            yield representative, *step
