"""References that look wrong."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from pith2rdf.linking.evidence import Reference
from pith2rdf.mapping.vocabulary import Node

if TYPE_CHECKING:
    from pith2rdf.linking.workspace import Workspace

# A work is cited twice within one record, because an index may move between two downloads.
_PROBLEMS = """
WITH standing AS (FROM seen WHERE stands AND observation IS NOT NULL), found AS (
    SELECT observation, problem FROM (SELECT observation, iri, unnest(problems) AS problem FROM standing)
    WHERE problem != 'no title' OR iri NOT IN (SELECT iri FROM own WHERE text IS NOT NULL)
    UNION SELECT observation, 'wrong year' FROM standing
        JOIN (SELECT iri, min(year) AS first FROM own GROUP BY iri) USING (iri) WHERE year < first - 1
    UNION SELECT observation, 'self-citation' FROM standing JOIN works ON works.work = target
        WHERE citing IN (standing.iri, works.iri)
    UNION SELECT observation, 'cited twice' FROM standing SEMI JOIN (
        SELECT document, citing, target FROM standing GROUP BY ALL HAVING min(position) < max(position)
    ) USING (document, citing, target)
    UNION SELECT observation, 'DOI on different titles' FROM mentions
        SEMI JOIN shared_dois USING (doi) SEMI JOIN standing USING (observation)
)
SELECT observation, list(problem ORDER BY problem) FROM found GROUP BY observation ORDER BY observation
"""


def problems_of(reference: Reference) -> list[str] | None:
    """Those that it shows by itself. The rest take the corpus, which may also know a missing title."""
    year, latest, problems = reference.year, reference.latest_year, []
    if year is not None and (year < 1000 or (latest is not None and year > latest + 1)):
        problems.append("wrong year")
    if not reference.title:
        problems.append("no title")
    if reference.identifiers_disagree:
        problems.append("identifiers disagree")
    return problems or None


def problem_nodes(space: "Workspace") -> Iterator[Node]:
    return ({"id": observation, "problem": problems} for observation, problems in space.rows(_PROBLEMS))
