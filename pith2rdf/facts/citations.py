"""Which observation stands for each reference and for each citation, and which references look wrong."""

from collections.abc import Iterator

from pith2rdf.linking.votes import MAJORITY
from pith2rdf.linking.workspace import Workspace
from pith2rdf.mapping.vocabulary import Node

# A newer, complete list from the citing paper itself outranks an inbound observation, which then stands only
# if that list has the same work at the same place.
_SEEN = """
CREATE TABLE seen AS
SELECT target, citing, position, observation, doubt, work, is_inbound, as_of, state, unchecked, problems,
       cited_year, is_body_text, doi, doi IS NOT NULL AS has_doi, identifier IS NOT NULL AS has_identifier,
       NOT is_trusted AND coalesce(identifier, meant) IS NOT NULL AS is_doubted,
       (is_inbound AND listed > as_of) IS TRUE AS is_outranked
FROM mentions JOIN members USING (work) LEFT JOIN (
    SELECT work AS citing, max(as_of) AS listed FROM documents JOIN works ON works.iri = paper
    WHERE lists_every_reference GROUP BY work
) USING (citing)
WHERE mentions.source = 'reference';

DELETE FROM seen WHERE is_outranked AND NOT EXISTS (
    FROM seen AS own
    WHERE NOT own.is_outranked AND own.citing = seen.citing AND own.position = seen.position
      AND own.target = seen.target
);
"""

# Whether a reference was looked up is decided by the citing paper's own record, and then by a check that was
# made.
_REFS = """
CREATE TABLE repeated AS SELECT citing, position FROM seen GROUP BY ALL HAVING count(*) > 1;

CREATE TABLE chosen AS
SELECT target, citing, position, observation, doubt, has_identifier, has_doi, unchecked, is_doubted,
       true AS decides
FROM seen ANTI JOIN repeated USING (citing, position);

INSERT INTO chosen
SELECT * EXCLUDE (is_inbound),
       row_number() OVER (
           PARTITION BY citing, position ORDER BY is_inbound, unchecked NULLS FIRST, target
       ) = 1
FROM (
    SELECT target, citing, position, observation, doubt, has_identifier, has_doi,
           first(unchecked) OVER own AS unchecked, first(is_doubted) OVER own AS is_doubted,
           first(is_inbound) OVER own AS is_inbound
    FROM seen SEMI JOIN repeated USING (citing, position)
    WINDOW own AS (
        PARTITION BY citing, position, target ORDER BY is_inbound, is_doubted, unchecked NULLS FIRST
    )
    QUALIFY row_number() OVER (
        PARTITION BY citing, position, target ORDER BY doubt > 0, is_inbound, state, doubt, observation
    ) = 1
);

INSERT INTO refs BY NAME
SELECT *, row_number() OVER (PARTITION BY citing, target ORDER BY doubt > 0, position) = 1 AS is_chosen
FROM chosen;
"""

# A work is cited twice within one record, because an index may move between two downloads.
_PROBLEMS = f"""
DELETE FROM problems WHERE observation IS NULL OR observation NOT IN (
    SELECT observation FROM seen SEMI JOIN problems USING (observation)
);

INSERT INTO problems
WITH own AS (
    SELECT work, min(year) AS own_year, count(title) > 0 AS has_title FROM mentions
    WHERE source = 'paper' GROUP BY work
), years AS (
    SELECT target, cited_year, count(*) AS papers FROM seen WHERE cited_year IS NOT NULL GROUP BY ALL
), stray_years AS (
    FROM years QUALIFY papers = 1 AND max(papers) OVER (PARTITION BY target) >= {MAJORITY}
    AND abs(cited_year - first(cited_year) OVER (PARTITION BY target ORDER BY papers DESC, cited_year)) > 5
)
SELECT observation, problem
FROM (SELECT observation, work, unnest(string_split(problems, chr(10))) AS problem FROM seen)
LEFT JOIN own USING (work) WHERE problem != 'no title' OR has_title IS NOT TRUE
UNION ALL SELECT observation, 'wrong year' FROM seen JOIN own USING (work) WHERE cited_year < own_year - 1
UNION ALL SELECT observation, 'wrong year' FROM seen SEMI JOIN stray_years USING (target, cited_year)
UNION ALL SELECT observation, 'self-citation' FROM seen WHERE citing IN (work, target)
UNION ALL SELECT observation, 'not a reference' FROM seen WHERE is_body_text
UNION ALL SELECT observation, 'DOI on different titles' FROM seen SEMI JOIN shared_dois USING (doi)
UNION ALL SELECT observation, 'cited twice' FROM seen SEMI JOIN (
    SELECT citing, target, is_inbound, as_of FROM seen GROUP BY ALL HAVING min(position) < max(position)
) USING (citing, target, is_inbound, as_of);
"""

_PROBLEM_ROWS = "SELECT DISTINCT * FROM problems WHERE observation IS NOT NULL ORDER BY ALL"


def choose_references(space: Workspace) -> None:
    """Fill `refs`, and complete `problems`."""
    space.run(_SEEN + _REFS + _PROBLEMS)


def citations(space: Workspace) -> str:
    """The `paper`, the `cited` work and the `doubt` of each, for a FROM clause."""
    return space.joined(
        "named_citations",
        "SELECT citing, target, doubt FROM refs WHERE is_chosen",
        ("iri AS cited", "works ON work = target"),
        ("iri AS paper", "works ON work = citing"),
    )


def citation_nodes(space: Workspace) -> Iterator[Node]:
    for paper, cited in space.groups(f"SELECT paper, cited FROM {citations(space)} ORDER BY citing, target"):
        yield {"id": paper, "citesWork": sorted(work for (work,) in cited)}


def problem_nodes(space: Workspace) -> Iterator[Node]:
    for observation, problems in space.groups(_PROBLEM_ROWS):
        yield {"id": observation, "problem": [problem for (problem,) in problems]}
