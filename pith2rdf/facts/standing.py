"""The one definition of a work's standing: it has a notice, was checked, or was not checked.

A source of notices other than Pith's documents fills two tables before the facts are worked out:
`listed_notices`, with LISTED_NOTICE_COLUMNS, and `lookups`, with LOOKUP_COLUMNS.
"""

from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING

import msgspec

from pith2rdf.facts.citations import BASES
from pith2rdf.facts.notices import NOTICE_KINDS, Notice, notice_in_event, notice_in_title
from pith2rdf.mapping.iris import Iris
from pith2rdf.mapping.vocabulary import Node, expand
from pith2rdf.titles.marks import CUES

if TYPE_CHECKING:
    from pith2rdf.linking.workspace import Row, Workspace

STANDINGS = {"has_notice": "has a notice", "checked": "checked", "not_checked": "not checked"}
"""The concepts, and their words."""

LISTED_NOTICE_COLUMNS = {"work": "INTEGER", "basis": "INTEGER", "notice": "VARCHAR"}
"""Any member of a group, the `Basis` on which the notice reaches it, and a `Notice` as JSON."""
LOOKUP_COLUMNS = {"work": "INTEGER", "list_iri": "VARCHAR", "reason": "VARCHAR"}
"""A work that a list was searched for. Without a reason why that was no check, its group is checked."""

_EVENTS = "SELECT work, citing, position, unnest(events) FROM seen"
# Where a reference's identifier and its description disagree, the title may be another work's.
_MARKED = f"""
SELECT work, citing, position, text FROM mentions JOIN works USING (work)
JOIN (FROM titles WHERE regexp_matches(text, '(?i){"|".join(CUES)}')) USING (title)
WHERE trusted OR identifier IS NULL
"""

# A notice that references carry flags those. Any other flags every reference to its work.
_NOTICES = """
CREATE TABLE gathered AS
SELECT target, notice, min(greatest(found.doubt, members.doubt)) AS doubt,
       list(DISTINCT observation ORDER BY observation) FILTER (observation IS NOT NULL) AS carriers
FROM (
    SELECT work, 1 AS doubt, notice, citing, position FROM stated_notices
    UNION ALL SELECT work, basis + 1, notice, NULL, NULL FROM listed_notices
) AS found
JOIN members USING (work) LEFT JOIN refs USING (target, citing, position) GROUP BY target, notice
"""
_GATHERED = """
SELECT target, iri, notice FROM gathered JOIN works ON work = target
WHERE target IN (SELECT target FROM refs) OR iri IN (SELECT citing FROM refs)
"""
_NOTICE_NODES = """
SELECT iri, notice, CASE WHEN carriers IS NULL THEN doubt ELSE 0 END, coalesce(carriers, everyone)
FROM notices JOIN gathered USING (target, notice) LEFT JOIN (
    SELECT target, list(observation ORDER BY observation) AS everyone
    FROM refs SEMI JOIN notices USING (target) WHERE observation IS NOT NULL GROUP BY target
) USING (target) ORDER BY iri
"""

# Of the observations of one reference, the citing paper's own record decides, and then a check that was made.
_STANDINGS = """
CREATE VIEW checks AS
SELECT *, CASE WHEN standing_state != 'measured' THEN standing_state
               WHEN identifier IS NULL THEN 'no_identifier' END AS reason
FROM seen;

CREATE TABLE looked_up AS
SELECT target, min(reason) AS reason,
       list(DISTINCT list_iri ORDER BY list_iri) FILTER (lookups.reason IS NULL) AS lists
FROM lookups JOIN members USING (work) GROUP BY target;

CREATE TABLE unchecked AS
SELECT citing, position, target,
       if(lists IS NULL, coalesce(looked_up.reason, decided.reason), 'doubtful_doi') AS reason
FROM (
    SELECT citing, position, target, reason, doubted.work IS NOT NULL AS is_doubted
    FROM checks LEFT JOIN doubted USING (work, citing, position) WHERE stands
    QUALIFY row_number() OVER (
        PARTITION BY citing, position ORDER BY inbound_as_of IS NOT NULL, reason NULLS FIRST, target
    ) = 1
) AS decided LEFT JOIN looked_up USING (target)
WHERE decided.reason IS NOT NULL AND (lists IS NULL OR is_doubted);

CREATE TABLE standings AS
SELECT target, notices, lists,
       CASE WHEN is_certain THEN 'has_notice'
            WHEN lists IS NOT NULL OR target IN (SELECT target FROM checks WHERE reason IS NULL)
            THEN 'checked' ELSE 'not_checked' END AS standing
FROM (SELECT DISTINCT target FROM members) LEFT JOIN looked_up USING (target) LEFT JOIN (
    SELECT target, list(iri ORDER BY iri) AS notices, bool_or(NOT only_possible) AS is_certain
    FROM notices GROUP BY target
) USING (target);
"""

_decode = msgspec.json.Decoder(Notice).decode


def pack_notice(notice: Notice) -> str:
    return msgspec.json.encode(notice).decode()


def settle_standing(space: "Workspace", iris: Iris, read_marks: bool) -> None:
    """Leave in `standings` each group's standing, and in `unchecked` the references that nobody looked up."""
    for table, columns in (("listed_notices", LISTED_NOTICE_COLUMNS), ("lookups", LOOKUP_COLUMNS)):
        space.run(f"CREATE TABLE IF NOT EXISTS {table} ({', '.join(map(' '.join, columns.items()))})")
    space.fill(
        "stated_notices",
        _stated(space, read_marks),
        work="INTEGER",
        citing="VARCHAR",
        position="HUGEINT",
        notice="VARCHAR",
    )
    space.run(_NOTICES)
    named = (
        (target, notice, iris.by_content("notice", work, notice), _decode(notice).only_possible)
        for target, work, notice in space.rows(_GATHERED)
    )
    space.fill("notices", named, target="INTEGER", notice="VARCHAR", iri="VARCHAR", only_possible="BOOLEAN")
    space.run(_STANDINGS)


def _stated(space: "Workspace", read_marks: bool) -> Iterator["Row"]:
    events = ((*where, notice_in_event(event)) for *where, event in space.rows(_EVENTS))
    marks = ((*where, notice_in_title(title)) for *where, title in space.rows(_MARKED))
    return (
        (*where, pack_notice(notice))
        for *where, notice in chain(events, marks if read_marks else ())
        if notice
    )


def standing_nodes() -> Iterator[Node]:
    for concept, word in (STANDINGS | NOTICE_KINDS).items():
        yield {"id": expand(f"p2r:{concept}"), "notation": word}


def notice_nodes(space: "Workspace") -> Iterator[Node]:
    for iri, packed, doubt, flagged in space.rows(_NOTICE_NODES):
        notice = _decode(packed)
        yield {
            "id": iri,
            "type": ("Notice",),
            "noticeKind": notice.kind,
            "noticeDate": notice.date,
            "noticeReason": list(notice.reasons) or None,
            "noticeDoi": notice.doi,
            "noticeSource": notice.source,
            "noticeList": notice.list_iri,
            "noticeText": notice.text,
            "noticeBasis": BASES[doubt],
            "onlyPossible": notice.only_possible or None,
            "listedEntry": notice.entry_iri and [notice.entry_iri],
            "lifted": notice.lifted or None,
            "flags": None if notice.lifted else flagged,
        }
