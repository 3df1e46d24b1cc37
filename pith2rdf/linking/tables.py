"""What the workers read, as numbered tables."""

from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from pith2rdf.linking.evidence import Evidence, pack_evidence, tables_in
from pith2rdf.linking.reading import title_line
from pith2rdf.linking.rows import DocumentRow, Mention, TitleRow, columns_of, encode_lines
from pith2rdf.linking.workspace import Workspace

SCHEMA = Path(__file__).with_name("schema.sql").read_text("utf-8")

_ROWS: dict[str, type[Struct]] = {"documents": DocumentRow, "mentions": Mention, "titles": TitleRow}

# The order of works is the order of preference for a representative. Without an identifier that is the
# reference in the earliest paper, so that a new paper renames nothing.
_NUMBER = """
INSERT INTO documents FROM {documents};

CREATE TABLE texts AS SELECT DISTINCT * FROM {titles};

-- A line break after a word's first letter reads as a charge. Where the word is cited whole too, it is none.
UPDATE texts SET letters = whole.letters, words = whole.words, strength = whole.strength,
                 details = whole.details, sort_keys = whole.sort_keys
FROM (
    SELECT lower(text) AS folded, * FROM texts
    WHERE folded IN (SELECT replace(lower(text), '- ', '') FROM texts WHERE contains(text, '- '))
    QUALIFY row_number() OVER (PARTITION BY folded ORDER BY text) = 1
) AS whole
WHERE contains(texts.text, '- ') AND replace(lower(texts.text), '- ', '') = folded
  AND texts.letters != whole.letters;

INSERT INTO titles BY NAME
SELECT row_number() OVER (ORDER BY letters, -length(words), text) AS title,
       if(letters IS NULL, NULL, rank() OVER (ORDER BY letters)) AS key,
       strlen(words) - strlen(replace(words, ' ', '')) + 1 AS size, * REPLACE (coalesce(label, text) AS label)
FROM texts;

DROP TABLE texts;

-- DuckDB takes a file for small, and would hash the wide side of this join.
SET disabled_optimizers = 'build_side_probe_side';
CREATE TABLE unnumbered AS
SELECT given.* EXCLUDE (text), title, key FROM {mentions} AS given
LEFT JOIN (SELECT text, title, key FROM titles) USING (text);
RESET disabled_optimizers;

INSERT INTO works BY NAME
SELECT row_number() OVER (
           ORDER BY NOT is_clean, is_clean AND identifier LIKE 'doi:%', source > 'entry'::source,
                    if(is_clean, NULL, seniority), if(is_clean, NULL, position), iri
       ) AS work, * EXCLUDE (seniority, position)
FROM (
    SELECT iri, identifier, bool_or(is_clean) IS TRUE AS is_clean, min(source::source) AS source,
           count(*) AS mentions, min(seniority) AS seniority, min(position) AS position
    FROM unnumbered GROUP BY iri, identifier
);

INSERT INTO mentions BY NAME
SELECT unnumbered.* EXCLUDE (iri, citing, seniority), works.work, citer.work AS citing,
       works.mentions = 1 AS is_alone
FROM unnumbered JOIN works USING (iri)
LEFT JOIN (FROM works WHERE identifier LIKE 'arXiv:%') AS citer ON citer.iri = unnumbered.citing;
"""


def spool_evidence(space: Workspace, documents: Iterable[Evidence | bytes]) -> None:
    space.run(SCHEMA)
    with (
        space.spooling("documents") as add_document,
        space.spooling("mentions") as add_mentions,
        space.spooling("titles") as add_titles,
    ):
        for packed in documents:
            document, mentions, titles = tables_in(
                pack_evidence(packed) if isinstance(packed, Evidence) else packed
            )
            add_document(document)
            add_mentions(mentions)
            add_titles(titles)


def spool_mentions(space: Workspace, mentions: Iterable[Mention]) -> None:
    with space.spooling("mentions") as add_mention, space.spooling("titles") as add_title:
        for mention in mentions:
            add_mention(encode_lines([mention]))
            add_title(title_line(mention.text) if mention.text else b"")


def waiting(space: Workspace, table: str) -> str:
    """The documents, mentions or titles that were spooled so far, for a FROM clause."""
    return space.spooled(table, columns_of(_ROWS[table]))


def number_tables(space: Workspace) -> None:
    # Every title has been read, and what follows can use the room.
    title_line.cache_clear()
    space.run(_NUMBER.format_map({table: waiting(space, table) for table in _ROWS}))
    for table in _ROWS:
        (space.folder / table).unlink()
