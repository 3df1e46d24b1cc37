"""The one definition of standing, for a work and for a reference, and the notices behind it."""

from collections.abc import Iterable, Iterator
from itertools import chain

import msgspec

from pith2rdf.facts.notices import Notice, notice_in_event, notice_in_mark, with_lifted
from pith2rdf.facts.vocabulary import BASES
from pith2rdf.linking.workspace import Row, Workspace
from pith2rdf.mapping.iris import Iris
from pith2rdf.mapping.vocabulary import Node

_BY_TITLE = BASES.index("by_title")

# Where a reference's identifier and its description disagree, the title may be another work's.
_STATED = """
SELECT target, greatest(doubt, 1), citing, position, events,
       if(is_trusted OR identifier IS NULL, mark, NULL) AS said
FROM mentions JOIN members USING (work)
LEFT JOIN (SELECT title, mark FROM titles WHERE mark IS NOT NULL) USING (title)
WHERE entry IS NULL AND coalesce(events, said) IS NOT NULL
"""
_BY_WORK = """
SELECT target, iri, notice, min(doubt) FROM found JOIN works ON work = target GROUP BY ALL ORDER BY ALL
"""

# A notice that references carry flags their papers. Any other flags every paper that cites the work.
_FLAGS = """
CREATE TABLE carriers AS
SELECT named.iri, citing, min(found.position) AS carried_at FROM found JOIN named USING (target, notice)
SEMI JOIN refs USING (target, citing) GROUP BY ALL;

INSERT INTO notices
SELECT target, iri, settled, if(iri IN (SELECT iri FROM carriers), 0, doubt), is_possible FROM named;

INSERT INTO flags
SELECT iri, citing, observation FROM named JOIN carriers USING (iri) JOIN refs USING (target, citing)
WHERE NOT is_lifted
QUALIFY row_number() OVER (PARTITION BY iri, citing ORDER BY position != carried_at, position) = 1
UNION ALL SELECT iri, citing, observation FROM named ANTI JOIN carriers USING (iri) JOIN refs USING (target)
WHERE is_chosen AND NOT is_lifted;
"""

# A possible notice that came by an identifier, such as a withdrawal, leaves a work unchecked. So does a
# broken row for it in any list.
_STANDINGS = f"""
INSERT INTO standings
SELECT target, CASE WHEN bool_or(is_certain) THEN 'has_notice'
                    WHEN bool_or(is_checked) AND bool_or(bars_check) IS NOT TRUE THEN 'checked'
                    ELSE 'not_checked' END, bool_or(NOT is_certain) IS TRUE
FROM (
    SELECT target, NOT is_possible AS is_certain, NOT is_lifted AND doubt < {_BY_TITLE} AS bars_check
    FROM named
    UNION ALL BY NAME SELECT target, true AS is_checked FROM lookups WHERE reason IS NULL
    UNION ALL BY NAME SELECT target, true AS bars_check FROM lookups WHERE reason = 'unread_row'
    UNION ALL BY NAME SELECT target, true AS is_checked FROM mentions JOIN members USING (work)
    WHERE source = 'reference' AND is_trusted AND unchecked IS NULL
) GROUP BY target;
"""

# A list clears a reference itself unless it has its DOI only from another reference with the same title.
_REASON = f"""
CASE WHEN is_doubted AND (unchecked IS NULL OR is_cleared) THEN 'doubtful_doi'
     WHEN reason = 'unread_row' THEN reason
     WHEN unchecked IS NULL THEN NULL
     WHEN is_cleared IS NOT TRUE THEN coalesce(reason, unchecked)
     WHEN has_doi OR doubt_of_doi IS NULL OR greatest(doubt, doubt_of_doi) < {_BY_TITLE} THEN NULL
     WHEN has_identifier THEN 'preprint' ELSE 'title_only' END
"""
_STANDING = """
CASE WHEN standing = 'has_notice' THEN standing
     WHEN has_possible_notice THEN 'possible_notice'
     WHEN why IS NULL THEN 'checked'
     WHEN standing = 'checked' AND NOT is_doubted THEN 'checked_indirectly' ELSE 'not_checked' END
"""
_BEST_LOOKUPS = """
SELECT target, reason, reason IS NULL AS is_cleared, doubt AS doubt_of_doi FROM lookups
QUALIFY row_number() OVER (
    PARTITION BY target ORDER BY reason IS DISTINCT FROM 'unread_row', reason NULLS FIRST, doubt NULLS FIRST
) = 1
"""
_NOTICES = "SELECT iri, notice, doubt FROM notices ORDER BY iri"
_FLAGGED = "FROM flags WHERE observation IS NOT NULL ORDER BY iri, citing"

_decode = msgspec.json.Decoder(Notice).decode


def settle_standing(space: Workspace, iris: Iris, brought: Iterable[tuple[int, int, Notice]]) -> None:
    """Fill `notices`, `flags` and `standings`. `brought` has the notices of lists and catalogues."""
    listed = ((target, doubt, None, None, notice) for target, doubt, notice in brought)
    found = ((*place, _packed(notice)) for *place, notice in chain(_stated(space), listed))
    numbers = dict.fromkeys(("target", "doubt", "citing"), "INTEGER")
    space.fill("found", found, **numbers, position="HUGEINT", notice="VARCHAR")
    texts = dict.fromkeys(("iri", "notice", "settled"), "VARCHAR")
    flags = dict.fromkeys(("is_possible", "is_lifted"), "BOOLEAN")
    space.fill("named", _named(space, iris), target="INTEGER", doubt="INTEGER", **texts, **flags)
    space.run(_FLAGS + _STANDINGS)


def _packed(notice: Notice) -> str:
    return msgspec.json.encode(notice).decode()


def _stated(space: Workspace) -> Iterator[Row]:
    for *place, events, mark in space.rows(_STATED):
        yield from ((*place, notice_in_event(event)) for event in (events.split("\n") if events else ()))
        if mark:
            yield *place, notice_in_mark(mark)


def _named(space: Workspace, iris: Iris) -> Iterator[Row]:
    for target, rows in space.groups(_BY_WORK):
        settled = with_lifted([_decode(packed) for _, packed, _ in rows])
        for (work, packed, doubt), notice in zip(rows, settled, strict=True):
            iri = iris.by_content("notice", work, _packed(notice))
            yield target, doubt, iri, packed, _packed(notice), notice.only_possible, notice.lifted


def reference_rows(space: Workspace) -> Iterator[Row]:
    references = space.joined(
        "judged_references",
        "FROM refs WHERE observation IS NOT NULL",
        ("standing, has_possible_notice", "standings USING (target)"),
        ("reason, is_cleared, doubt_of_doi", f"({_BEST_LOOKUPS}) USING (target)"),
        ("iri", "works ON work = target"),
    )
    return space.rows(f"""
        SELECT observation, iri, doubt, if(decides, why, NULL), if(decides, {_STANDING}, NULL)
        FROM (SELECT *, {_REASON} AS why FROM {references}) ORDER BY citing, position, target
    """)


def reference_nodes(rows: Iterable[Row]) -> Iterator[Node]:
    for observation, work, doubt, reason, standing in rows:
        yield {
            "id": observation,
            "refersTo": work,
            "citationBasis": BASES[doubt],
            "referenceStanding": standing,
            "uncheckedReason": reason,
        }


def notice_nodes(space: Workspace) -> Iterator[Node]:
    flagged_by = space.beside(_FLAGGED)
    for iri, packed, doubt in space.rows(_NOTICES):
        notice, flagged = _decode(packed), [observation for _, observation in flagged_by(iri)]
        yield {
            "id": iri,
            "type": ("Notice",),
            "noticeKind": notice.kind,
            "noticeQualifier": notice.qualifier,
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
            "flags": flagged or None,
            "firstFlagged": flagged[0] if flagged and not doubt else None,
        }
