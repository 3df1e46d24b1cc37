"""The sets of works that share an identifier, a title, or nearly a title."""

from collections.abc import Callable, Iterator
from itertools import chain, groupby
from operator import itemgetter

from pith2rdf.linking.ends import both_ends
from pith2rdf.linking.groups import MOST_ANCHORS, Groups, Member
from pith2rdf.linking.workspace import Workspace
from pith2rdf.titles.near import WINDOW, Candidate, completed_stumps, near_pairs, reordered_pairs
from pith2rdf.titles.rules import Cited, rule

Matches = Callable[[], Iterator[list[Member]]]

_SHARED_IDENTIFIERS = """
SELECT match, work, NULL AS title, NULL AS similarity FROM (
    SELECT 'doi ' || doi AS match, work FROM dois
    UNION SELECT 'work_id ' || work_id, work FROM mentions WHERE trusted AND work_id IS NOT NULL
    UNION SELECT 'stated ' || meant, unnest([work, meant]) FROM spellings WHERE trusted AND NOT certain
) QUALIFY count(*) OVER (PARTITION BY match) > 1
"""

_SHARED_KEYS = """
SELECT key AS match, work, title, 100 AS similarity FROM bearers
QUALIFY count(*) OVER (PARTITION BY key) > 1
"""

_ENDS = """
SELECT (work, paper) AS match, unnest([work, paper]) AS work, NULL AS title, NULL AS similarity FROM ends
"""

# A slip leaves a title's start or its end intact, so one of the two orders puts it beside the original.
_ORDERS = ("numbers, outline", "numbers, reverse(outline)")
_CANDIDATES = f"""
CREATE TABLE candidates AS SELECT {", ".join(Candidate._fields)}
FROM keys JOIN readings USING (title, letters)
"""
_IN_ORDER = "FROM candidates ORDER BY {order}, key, trimmed, words"
# Only a title that the next continues can have been cut short. It comes with the next two.
_STUMPS = """
WITH openings AS (
    SELECT words, starts_with(lead(words) OVER (ORDER BY words), words || ' ') AS opens
    FROM (SELECT DISTINCT words FROM candidates)
), wanted AS (
    SELECT words FROM openings QUALIFY bool_or(opens) OVER (ORDER BY words ROWS 2 PRECEDING)
)
FROM candidates SEMI JOIN wanted USING (words) ORDER BY words, key, trimmed
"""
_SAME_WORDS = f"""
WITH bags AS (SELECT key, hash(list_sort(string_split(words, ' '))) AS bag FROM candidates WHERE NOT trimmed)
SELECT bag, candidates.* FROM candidates JOIN bags USING (key)
WHERE NOT trimmed AND bag IN (SELECT bag FROM bags GROUP BY bag HAVING count(*) BETWEEN 2 AND {WINDOW})
ORDER BY bag, key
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


def certain_spellings(space: Workspace) -> Iterator[tuple[int, int]]:
    return space.rows("SELECT work, meant FROM spellings WHERE certain ORDER BY ALL")


def both_ends_matches(space: Workspace, groups: Groups) -> Matches:
    record_memberships(space, groups)
    space.fill("ends", both_ends(space), work="INTEGER", paper="INTEGER")
    return _matches(space, _ENDS)


@rule(
    "Shared identifier",
    "Works that share an arXiv id, a DOI or a `work_id` are one. Differing `work_id`s block nothing.",
    same=[(Cited(doi="10.5555/1"), Cited(doi="10.5555/1", arxiv_id="2001.00001"))],
)
def identifier_matches(space: Workspace) -> Matches:
    return _matches(space, _SHARED_IDENTIFIERS)


def title_matches(space: Workspace) -> Matches:
    return _matches(space, _SHARED_KEYS)


def near_title_matches(space: Workspace, groups: Groups) -> Matches:
    def in_order(order: str) -> Iterator[Candidate]:
        return map(Candidate._make, space.rows(_IN_ORDER.format(order=order)))

    space.run(_CANDIDATES)
    bags = groupby(space.rows(_SAME_WORDS), itemgetter(0))
    pairs = chain(
        *(near_pairs(in_order(order)) for order in _ORDERS),
        completed_stumps(map(Candidate._make, space.rows(_STUMPS))),
        reordered_pairs([Candidate._make(row[1:]) for row in rows] for _, rows in bags),
    )
    space.fill("near_pairs", pairs, key="INTEGER", other="INTEGER", similarity="INTEGER")
    record_memberships(space, groups)
    return _matches(space, _NEAR_KEYS)


def _matches(space: Workspace, query: str) -> Matches:
    space.run(f"CREATE OR REPLACE TABLE matches AS {query}")

    def read() -> Iterator[list[Member]]:
        for _, rows in groupby(space.rows("FROM matches ORDER BY match, work, title"), itemgetter(0)):
            yield [Member._make(row[1:]) for row in rows]

    return read
