"""One title for each work: its own, else the cleanest that is cited, with the debris taken off."""

from collections.abc import Iterator

from pith2rdf.linking.workspace import Row, Workspace
from pith2rdf.titles.labels import mend

# Of a paper's own titles, the newest. For another group, an own title of a member, such as a catalogue's.
# Else the wording that most papers cite, in its least damaged spelling.
_CHOOSE = r"""
INSERT INTO labels
SELECT work, text FROM mentions JOIN titles USING (title) WHERE source = 'paper' AND has_ink(text)
QUALIFY row_number() OVER (PARTITION BY work ORDER BY as_of DESC, text) = 1;

CREATE TABLE cited AS
SELECT target, title, count(DISTINCT citing) AS citers, bool_or(citing IS NULL) AS is_own,
       bool_or(is_trusted) AS is_trusted, min(doubt) AS doubt
FROM mentions JOIN members USING (work)
WHERE title IS NOT NULL AND source <= 'entry'::source AND target NOT IN (SELECT work FROM labels)
GROUP BY ALL;

CREATE TABLE best AS
SELECT target, label, is_own FROM (
    SELECT cited.*, label, label != text AS was_tidied, key IS NULL OR strength = 0 AS may_be_no_title,
           sum(citers) OVER (PARTITION BY target, coalesce(key, title)) AS votes
    FROM cited JOIN titles USING (title) WHERE has_ink(label)
)
QUALIFY row_number() OVER (
    PARTITION BY target
    ORDER BY NOT is_own, NOT is_trusted, may_be_no_title AND votes = 1, votes DESC,
             length(label) - length(replace(label, '- ', '')), regexp_matches(label, '[\\$<\x{FFFD}]'),
             label IN (lower(label), upper(label)), NOT regexp_matches(label, '[²³¹⁰-₎]'), was_tidied,
             citers DESC, doubt, label
) = 1;

CREATE TABLE broken AS SELECT target, label FROM best WHERE contains(label, '- ') AND NOT is_own;
INSERT INTO labels SELECT target, label FROM best ANTI JOIN broken USING (target);
"""
_WHOLE_WORDS = r"""
SELECT DISTINCT word FROM (
    SELECT unnest(regexp_extract_all(lower(piece), '\pL+')) AS word
    FROM (SELECT DISTINCT unnest(string_split(text, ' ')) AS piece FROM titles)
)
SEMI JOIN (
    SELECT replace(unnest(regexp_extract_all(lower(label), '\pL+- \pL+')), '- ', '') AS word FROM broken
) USING (word)
"""
_BROKEN = """
SELECT target, broken.label, lower(text) FROM broken JOIN cited USING (target) JOIN titles USING (title)
ORDER BY target
"""


def choose_labels(space: Workspace) -> None:
    space.run(_CHOOSE)
    if any(space.rows("FROM broken LIMIT 1")):
        space.fill("labels", _mended(space))


def _mended(space: Workspace) -> Iterator[Row]:
    in_corpus = {word for (word,) in space.rows(_WHOLE_WORDS)}
    for target, rows in space.groups(_BROKEN):
        yield target, mend(rows[0][0], "\n".join(text for _, text in rows), in_corpus)
