"""The sets of works that share an identifier, a title, or nearly a title."""

from collections.abc import Callable, Iterator
from itertools import chain, groupby
from operator import itemgetter

from pith2rdf.linking.groups import MOST_ANCHORS, Groups, Member
from pith2rdf.linking.near import Candidate, completed_stumps, near_pairs
from pith2rdf.linking.workspace import Workspace

Matches = Callable[[], Iterator[list[Member]]]

_SHARED_IDENTIFIERS = """
SELECT match, work, NULL AS title, NULL AS similarity FROM (
    SELECT 'doi ' || doi AS match, work FROM dois
    UNION SELECT 'work_id ' || work_id, work FROM mentions WHERE trusted AND work_id IS NOT NULL
) QUALIFY count(*) OVER (PARTITION BY match) > 1
"""

_SHARED_KEYS = """
SELECT key AS match, work, title, 100 AS similarity FROM bearers
QUALIFY count(*) OVER (PARTITION BY key) > 1
"""

# A slip leaves a title's start or its end intact, so one of the two orders puts it beside the original.
_ORDERS = ("numbers, outline", "numbers, reverse(outline)")
_KEYS_IN_ORDER = """
SELECT key, numbers, outline, words, names, ends_in_subtitle, trimmed, letters
FROM keys JOIN readings USING (title, letters)
ORDER BY {order}, key, trimmed
"""

# One work speaks for each group that bears a key, or a much-cited work would be repeated for every typo.
_NEAR_KEYS = f"""
WITH pairs AS (
    SELECT row_number() OVER (ORDER BY similarity DESC, key, other) AS match, *
    FROM (SELECT DISTINCT * FROM near_pairs)
), sides AS (
    SELECT match, unnest([key, other]) AS key, similarity FROM pairs
), speakers AS (
    SELECT key, min(work) AS work, arg_min(title, work) AS title
    FROM bearers SEMI JOIN sides USING (key) LEFT JOIN memberships USING (work)
    WHERE torn IS NOT TRUE GROUP BY key, coalesce(representative, work)
    QUALIFY count(*) OVER (PARTITION BY key) <= {MOST_ANCHORS}
)
SELECT match, work, title, similarity FROM sides JOIN speakers USING (key)
"""


def record_memberships(space: Workspace, groups: Groups) -> None:
    space.fill("memberships", groups.memberships(), work="INTEGER", representative="INTEGER", torn="BOOLEAN")


def identifier_matches(space: Workspace) -> Matches:
    return _matches(space, _SHARED_IDENTIFIERS)


def title_matches(space: Workspace) -> Matches:
    return _matches(space, _SHARED_KEYS)


def near_title_matches(space: Workspace, groups: Groups) -> Matches:
    def in_order(order: str) -> Iterator[Candidate]:
        return map(Candidate._make, space.rows(_KEYS_IN_ORDER.format(order=order)))

    pairs = chain(*(near_pairs(in_order(order)) for order in _ORDERS), completed_stumps(in_order("words")))
    space.fill("near_pairs", pairs, key="INTEGER", other="INTEGER", similarity="INTEGER")
    record_memberships(space, groups)
    return _matches(space, _NEAR_KEYS)


def _matches(space: Workspace, query: str) -> Matches:
    space.run(f"CREATE OR REPLACE TABLE matches AS {query}")

    def read() -> Iterator[list[Member]]:
        for _, rows in groupby(space.rows("FROM matches ORDER BY match, work, title"), itemgetter(0)):
            yield [Member._make(row[1:]) for row in rows]

    return read
