"""What became of the notices and standings of the works that each paper cites, between two links graphs."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from pith2rdf.changes.records import Change
from pith2rdf.dumps.tables import sql_text, statements_in, triples_in
from pith2rdf.linking.workspace import Workspace

_READ = (
    *("citesWork", "sameWorkAs", "standing", "prefLabel", "knownArxivId", "knownDoi", "notice"),
    *("noticeKind", "noticeDate", "noticeSource", "noticeText", "onlyPossible", "lifted"),
)
_OF_NOTICES = ", ".join(f"any_value(value) FILTER (name = '{name}') AS {name}" for name in _READ[-6:])

# A notice is known by its kind and day, which outlast the name of its list and the wording of its reasons.
# The day of one of Pith's events may be a clock.
_SIDE = f"""
CREATE TABLE {{side}}_standings AS
SELECT subject AS work, split_part(value, '#', -1) AS standing FROM {{side}} WHERE name = 'standing';

CREATE VIEW {{side}}_members AS
SELECT subject AS member, value AS work FROM {{side}} WHERE name = 'sameWorkAs'
UNION ALL SELECT work, work FROM {{side}}_standings
ANTI JOIN {{side}} ON subject = work AND name = 'sameWorkAs';

CREATE VIEW {{side}}_citations AS
SELECT subject AS paper, value AS work FROM {{side}} WHERE name = 'citesWork';

CREATE TABLE {{side}}_notices AS
SELECT works.subject AS work, noticeText || if(is_lifted, ' (since lifted)', '') AS text,
       noticeKind || if(noticeSource = 'Pith', 'Pith', coalesce(noticeDate, '')) AS key,
       is_lifted, is_certain
FROM {{side}} AS works JOIN (
    SELECT subject AS value, {_OF_NOTICES},
           lifted IS NOT NULL AS is_lifted, onlyPossible IS NULL AS is_certain
    FROM {{side}} WHERE name IN {_READ[-6:]} GROUP BY subject
) USING (value) WHERE name = 'notice'
QUALIFY row_number() OVER (PARTITION BY work, key ORDER BY is_lifted, NOT is_certain, text) = 1;
"""

# A citation stays the same one while its work keeps any member, or while its reference is known to have
# moved, whichever member represents the work. An arXiv paper is told of its own notices too.
_CHANGES = """
CREATE TABLE kin AS
SELECT DISTINCT old_members.work AS old, new_members.work AS new
FROM old_members JOIN new_members USING (member);

CREATE TABLE lasting AS
SELECT paper, old, new FROM old_citations JOIN kin ON work = old
SEMI JOIN (SELECT paper, work AS new FROM new_citations) USING (paper, new)
UNION SELECT paper, old_members.work, new_members.work
FROM (SELECT 'arxiv/' || paper AS paper, old_name(old) AS was, new_name(new) AS now FROM moved)
JOIN old_members ON old_members.member = was JOIN new_members ON new_members.member = now;

CREATE TABLE compared AS
WITH own AS (SELECT member AS paper, work FROM new_members WHERE member ^@ 'arxiv/'),
own_lasting AS (
    SELECT paper, old, new FROM own JOIN (FROM kin UNION SELECT old, new FROM lasting) ON work = new
), before AS (
    SELECT paper, new AS work, key, text, is_lifted, is_certain
    FROM (FROM lasting UNION FROM own_lasting) JOIN old_notices ON work = old
    QUALIFY row_number() OVER (PARTITION BY paper, new, key ORDER BY is_lifted, NOT is_certain, text) = 1
), after AS (
    SELECT paper, new_notices.* FROM (FROM new_citations UNION FROM own) JOIN new_notices USING (work)
)
SELECT paper, work, before.text AS old, after.text AS new,
       coalesce(after.is_certain, before.is_certain) OR before.is_certain IS TRUE AS certain,
       CASE WHEN before.text IS NULL THEN 'notice_added'
            WHEN after.text IS NULL THEN 'notice_removed'
            WHEN after.is_lifted THEN if(before.is_lifted, NULL, 'notice_lifted')
            WHEN before.is_lifted OR after.is_certain > before.is_certain THEN 'notice_added'
            WHEN before.is_certain > after.is_certain THEN 'notice_removed' END AS change
FROM before FULL JOIN after USING (paper, work, key)
UNION SELECT paper, new, was.standing, now.standing, true, 'standing_changed'
FROM lasting JOIN old_standings AS was ON was.work = old JOIN new_standings AS now ON now.work = new
WHERE was.standing != now.standing;
"""
_ROWS = """
WITH said AS (
    SELECT subject AS work, name, value FROM new SEMI JOIN compared ON work = subject
    WHERE name IN ('prefLabel', 'knownArxivId', 'knownDoi')
)
SELECT paper[length('arxiv/') + 1:], change, identifier, title, old, new, certain FROM compared
LEFT JOIN (SELECT work, value AS title FROM said WHERE name = 'prefLabel') USING (work)
LEFT JOIN (
    SELECT work, value AS identifier FROM said WHERE name != 'prefLabel'
    QUALIFY row_number() OVER (PARTITION BY work ORDER BY name, value) = 1
) USING (work)
WHERE change IS NOT NULL ORDER BY ALL
"""


class LinksFile(NamedTuple):
    """A links graph as N-Quads."""

    path: Path
    base: str


def standing_changes(space: Workspace, sides: Sequence[LinksFile]) -> Iterator[tuple[str, Change]]:
    """In the order of the papers. It needs the table `moved`. The two sides may have different bases."""
    with space.step():
        for side, (path, base) in zip(("old", "new"), sides, strict=True):
            space.run(f"""
                CREATE MACRO {side}_name(iri) AS if(iri ^@ {sql_text(base)}, iri[{len(base) + 1}:], iri);
                CREATE TABLE {side} AS
                SELECT {side}_name(subject) AS subject, name,
                       if(name IN ('citesWork', 'sameWorkAs', 'notice'), {side}_name(value), value) AS value
                FROM {statements_in(triples_in([path]), _READ)};
                {_SIDE.format(side=side)}""")
        space.run(_CHANGES)
        space.run("; ".join(f"DROP VIEW {s}_{v}" for s in ("old", "new") for v in ("citations", "members")))
        yield from ((paper, Change(*change)) for paper, *change in space.rows(_ROWS))
