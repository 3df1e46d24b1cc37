"""One reference seen from both ends: outbound in the citing paper's record, inbound in the cited paper's."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from pith2rdf.linking.workspace import Row, Workspace
from pith2rdf.titles.differences import clearly_different
from pith2rdf.titles.reading import subject_words
from pith2rdf.titles.rules import Cited, rule

_ENDS = """
WITH seen AS (
    SELECT *, coalesce(representative, work) AS body, inbound_as_of IS NOT NULL AS inbound
    FROM mentions LEFT JOIN memberships USING (work) WHERE citing IS NOT NULL
), inbound AS (
    FROM seen WHERE inbound AND trusted
), outbound AS (
    FROM seen WHERE NOT inbound
), moved AS (
    -- The citing paper's own list has the paper at an index of which the paper's list knows nothing.
    SELECT citing, body FROM outbound ANTI JOIN inbound USING (citing, position, body)
), own AS (
    SELECT work, list(DISTINCT text) AS texts, min(year) AS year
    FROM mentions LEFT JOIN titles USING (title) WHERE citing IS NULL GROUP BY work
)
SELECT DISTINCT outbound.work, inbound.work, outbound.version IS NOT DISTINCT FROM inbound.version,
       cited.text, list_sort(list_append(own.texts, claimed.text))
FROM (FROM inbound ANTI JOIN moved USING (citing, body)) AS inbound
JOIN outbound USING (citing, position)
LEFT JOIN own ON own.work = inbound.work
LEFT JOIN titles AS cited ON cited.title = outbound.title
LEFT JOIN titles AS claimed ON claimed.title = inbound.title
WHERE outbound.body != inbound.body AND outbound.trusted
  AND coalesce(outbound.doi NOT IN (FROM shared_dois), true)
  AND (abs(outbound.year - coalesce(inbound.year, own.year)) > 1
       AND coalesce(abs(outbound.year - own.year) > 1, true)) IS NOT TRUE
ORDER BY ALL
"""

_INBOUND = Cited("Tidal heating of icy moons", arxiv_id="2001.00001", seen_from=("cited", 1))


@rule(
    "Both ends",
    "A citing paper and an index identify one reference, so a work is the paper whose record lists it as "
    "inbound. Indexes shift, so the versions or the titles must be equal, and no title, year or other index "
    "may contradict it.",
    same=[
        (Cited(seen_from=("citing", 1)), _INBOUND),
        (Cited("Tidal heat", seen_from=("citing", 1)), _INBOUND),
    ],
    different=[
        (Cited(seen_from=("citing", 2)), _INBOUND),
        (Cited("Sleep and recall", seen_from=("citing", 1)), _INBOUND),
    ],
)
def both_ends(space: Workspace) -> Iterator[tuple[int, int]]:
    """Pairs of a work and the paper that it is. Reads `memberships`."""
    for pair, rows in groupby(space.rows(_ENDS), itemgetter(0, 1)):
        if any(map(_agrees, rows)):
            yield pair


def _agrees(row: Row) -> bool:
    *_, same_version, text, texts = row
    cited = subject_words(text) if text else []
    known = [words for each in texts if each and (words := subject_words(each))]
    if not same_version:
        return "".join(cited) in map("".join, known)
    return not (cited and known and all(clearly_different(cited, words) for words in known))
