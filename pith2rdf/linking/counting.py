"""Count: references to distinct spellings, each with the number of papers that use it.

Slips that the counts show up are set aside first, so that they neither join works nor keep them apart.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from pith2rdf.documents.identifiers import names_a_volume
from pith2rdf.linking.components import Tie
from pith2rdf.linking.votes import MAJORITY, outweighs, prevails
from pith2rdf.linking.workspace import Row, Workspace
from pith2rdf.titles.differences import clearly_different

MOST_COMPARED = 20
"""Of one identifier's titles, which are taken from the most cited down."""

# A claim is that an identifier has a title. A reference with two identifiers and no title makes for the DOI
# the claim that most papers make for the arXiv id.
_CLAIMS = f"""
CREATE TABLE stated AS
SELECT arxiv, doi, key, citing FROM mentions
WHERE is_trusted AND entry IS NULL AND coalesce(arxiv, doi) IS NOT NULL;

CREATE TABLE usual_keys AS
SELECT arxiv, key AS usual FROM stated
WHERE key IS NOT NULL AND arxiv IN (SELECT arxiv FROM stated WHERE key IS NULL AND doi IS NOT NULL)
GROUP BY arxiv, key QUALIFY row_number() OVER (PARTITION BY arxiv ORDER BY count(*) DESC, key) = 1;

CREATE TABLE claims AS
SELECT *, max(papers) OVER (PARTITION BY key, identifier LIKE 'doi:%') >= {MAJORITY} * papers
          AND NOT is_own AS is_outvoted
FROM (
    SELECT identifier, key, bool_or(citing IS NULL) AS is_own,
           count(DISTINCT citing) + {MAJORITY} * is_own::INTEGER AS papers
    FROM (
        SELECT arxiv AS identifier, key, citing FROM stated
        UNION ALL SELECT doi, coalesce(key, usual), citing FROM stated LEFT JOIN usual_keys USING (arxiv)
    ) WHERE identifier IS NOT NULL AND key IS NOT NULL GROUP BY identifier, key
);
"""
_RIVAL_CLAIMS = """
SELECT identifier, claims.key, words, papers, is_own, is_outvoted
FROM (FROM claims QUALIFY count(*) OVER (PARTITION BY identifier) > 1) AS claims
JOIN titles ON title = claims.key ORDER BY identifier, is_outvoted, papers DESC, claims.key
"""
_DOIS = "SELECT DISTINCT doi FROM mentions WHERE doi IS NOT NULL"

# A slip in the identifier that names the work spoils the reference. One in a second identifier spoils that.
_SET_ASIDE = """
CREATE TABLE slips AS
SELECT mentions.rowid AS mention, observation, identifier = coalesce(arxiv, doi) AS spoils_all
FROM (
    SELECT rowid, observation, key, arxiv, doi, unnest([arxiv, doi]) AS identifier FROM mentions
    WHERE source = 'reference' AND is_trusted
) AS mentions
LEFT JOIN usual_keys USING (arxiv) JOIN (FROM verdicts WHERE verdict = 'slip') AS slipped USING (identifier)
WHERE slipped.key = coalesce(mentions.key, usual);

UPDATE mentions SET is_trusted = false WHERE rowid IN (SELECT mention FROM slips WHERE spoils_all);
UPDATE mentions SET doi = NULL WHERE rowid IN (SELECT mention FROM slips WHERE NOT spoils_all);
INSERT INTO problems SELECT observation, 'unusual title for its identifier' FROM slips;

-- A text that only reads as prose is a title after all if another reference gives it with a year or the like.
UPDATE mentions SET is_body_text = NULL
WHERE is_body_text AND key IN (SELECT key FROM mentions WHERE is_body_text IS NULL AND entry IS NULL);
"""

# Text that papers give as a venue is no title, unless it is a paper's own or far more give it as a title.
_VENUES = f"""
CREATE TABLE venues AS
SELECT key, letters, is_own OR as_title >= {MAJORITY} * as_venue AS is_title
FROM (
    SELECT venue_letters AS letters, count(DISTINCT citing) AS as_venue FROM mentions
    WHERE venue_letters != '' AND source = 'reference' GROUP BY ALL
) JOIN (SELECT key, letters FROM titles WHERE title = key) USING (letters) JOIN (
    SELECT key, count(DISTINCT citing) AS as_title, bool_or(source = 'paper') AS is_own FROM mentions
    WHERE is_trusted GROUP BY key
) USING (key);

INSERT INTO problems SELECT observation, 'cited title as venue' FROM mentions
JOIN (FROM venues WHERE is_title) AS venues ON letters = venue_letters
WHERE mentions.key IS DISTINCT FROM venues.key;
"""

# An arXiv paper keeps a DOI that few give it, but is joined and kept apart by the one that most do.
_OUTVOTED_DOIS = f"""
CREATE TABLE outvoted_dois AS
SELECT arxiv, doi FROM (
    SELECT arxiv, doi, count(DISTINCT citing) AS papers, bool_and(coalesce(is_outvoted, false)) AS by_title
    FROM stated LEFT JOIN usual_keys USING (arxiv)
    LEFT JOIN claims ON claims.identifier = doi AND claims.key = coalesce(stated.key, usual)
    WHERE arxiv IS NOT NULL AND doi IS NOT NULL GROUP BY arxiv, doi
) QUALIFY by_title OR {MAJORITY} * papers
          <= greatest(max(papers) OVER (PARTITION BY arxiv), max(papers) OVER (PARTITION BY doi));

INSERT INTO problems SELECT observation, 'unusual identifier for its title'
FROM mentions SEMI JOIN outvoted_dois USING (arxiv, doi);
"""

# Without its debris a work would have been the one that is meant, so nothing but a person keeps them apart.
_TIES = f"""
CREATE TABLE meanings AS
SELECT named.work, meant.work AS meant, bool_or(is_trusted) AS is_trusted,
       bool_or(is_debris) IS TRUE
       OR (bool_and(named.identifier IS NULL) AND count(*) OVER (PARTITION BY named.work) = 1) AS is_certain
FROM mentions AS named JOIN works AS meant ON meant.identifier = named.meant GROUP BY named.work, meant.work;

INSERT INTO ties
SELECT if(is_certain, {Tie.DEBRIS}, {Tie.MEANT}), tie, unnest([work, meant])
FROM (SELECT *, row_number() OVER (ORDER BY meant, work) AS tie FROM meanings WHERE is_certain OR is_trusted);

INSERT INTO ties
SELECT {Tie.WORK_ID}, dense_rank() OVER (ORDER BY work_id), work FROM (
    FROM (SELECT DISTINCT work_id, work FROM mentions WHERE is_trusted AND work_id IS NOT NULL)
    QUALIFY count(*) OVER (PARTITION BY work_id) > 1
);
"""

_SPELLINGS = f"""
CREATE TABLE counted AS
SELECT work, mentions.source, entry, citing, title, strength, edition, details, size,
       if(is_clean, mentions.identifier, NULL) AS identifier,
       if(is_trusted, year, NULL) AS year,
       if(is_trusted, mentions.arxiv, NULL) AS arxiv,
       if(is_trusted AND shared_dois.doi IS NULL AND outvoted_dois.doi IS NULL, mentions.doi, NULL) AS doi,
       if(is_trusted AND is_body_text IS NULL AND venues.is_title IS NOT FALSE AND unsure.key IS NULL
          AND (shared_dois.doi IS NULL OR mentions.arxiv IS NOT NULL),
          mentions.key, NULL) AS key,
       coalesce(venue_letters != titles.letters, false) AS has_venue, is_trusted,
       mentions.identifier IS NULL AND source = 'reference' AND is_alone
       AND work NOT IN (SELECT work FROM ties) AS is_lone
FROM mentions LEFT JOIN titles USING (title)
LEFT JOIN shared_dois ON shared_dois.doi = mentions.doi LEFT JOIN venues ON venues.key = mentions.key
LEFT JOIN outvoted_dois ON outvoted_dois.arxiv = mentions.arxiv AND outvoted_dois.doi = mentions.doi
LEFT JOIN (FROM verdicts WHERE verdict = 'unsure') AS unsure
     ON unsure.identifier = mentions.arxiv AND unsure.key = mentions.key AND entry IS NULL;

INSERT INTO copies FROM (
    SELECT work, min(work) OVER (PARTITION BY key, year, edition, details) AS original, title
    FROM counted WHERE is_lone AND key IS NOT NULL
) WHERE work != original;

INSERT INTO spellings BY NAME
SELECT coalesce(original, work) AS work, identifier, source, entry, arxiv, doi, year, key, strength, edition,
       if(key IS NULL, NULL, details) AS details, min(size) AS size,
       arg_min(counted.title, counted.work::BIGINT << 32 | counted.title) AS title,
       CASE WHEN NOT is_trusted THEN 0 WHEN source = 'reference' THEN count(DISTINCT citing)
            ELSE (key IS NOT NULL OR year IS NOT NULL)::INTEGER END AS papers,
       count(*) FILTER (has_venue) AS with_venue, bool_or(original IS NOT NULL) AS has_copies
FROM counted LEFT JOIN copies USING (work) WHERE key IS NOT NULL OR NOT is_lone
GROUP BY 1, identifier, source, entry, arxiv, doi, year, key, strength, edition, 11, is_trusted;

INSERT INTO ties
SELECT {Tie.DOI}, dense_rank() OVER (ORDER BY doi), work FROM (
    FROM (
        SELECT work, doi FROM spellings WHERE doi IS NOT NULL AND entry IS NULL
        UNION SELECT work, identifier FROM works WHERE is_clean AND identifier LIKE 'doi:%'
    ) QUALIFY count(*) OVER (PARTITION BY doi) > 1
);
"""

# An outbound observation and an inbound one with the same citing paper and index are one reference. Indexes
# shift, though: the paper's own list may have the cited one elsewhere, by its identifier or its title.
_ENDS = """
WITH inbound AS (FROM mentions WHERE is_inbound AND is_trusted),
outbound AS (FROM mentions WHERE NOT is_inbound),
ends AS (
    SELECT outbound.work, inbound.work AS paper, citing, position, outbound.key, inbound.key AS claimed,
           outbound.version IS NOT DISTINCT FROM inbound.version AS same_version,
           outbound.year, inbound.year AS claimed_year
    FROM inbound JOIN outbound USING (citing, position)
    WHERE outbound.work != inbound.work AND outbound.is_trusted
      AND coalesce(outbound.doi NOT IN (FROM shared_dois), true)
), own AS (
    SELECT DISTINCT work AS paper, key, year FROM mentions
    WHERE source = 'paper' AND work IN (SELECT paper FROM ends)
), known AS (
    SELECT paper, key FROM own UNION SELECT paper, claimed FROM ends
), moved AS (
    SELECT citing, paper FROM (
        SELECT citing, position, work AS paper FROM outbound SEMI JOIN ends USING (citing)
        UNION SELECT citing, position, paper FROM outbound SEMI JOIN ends USING (citing)
        JOIN known USING (key)
    ) ANTI JOIN (SELECT citing, position, work AS paper FROM inbound) USING (citing, position, paper)
)
SELECT (ends.work::BIGINT << 32) + paper, ends.work, paper, same_version, cited.words, titles.words
FROM ends ANTI JOIN moved USING (citing, paper)
LEFT JOIN (SELECT paper, min(year) AS own_year FROM own GROUP BY paper) USING (paper)
JOIN known USING (paper) LEFT JOIN titles ON titles.title = known.key
LEFT JOIN titles AS cited ON cited.title = ends.key
WHERE coalesce(least(abs(year - claimed_year), abs(year - own_year)), 0) <= 1 ORDER BY 1
"""


class _Claim(NamedTuple):
    key: int
    words: str
    papers: int
    is_own: bool
    is_outvoted: bool
    """Far more papers give the title another identifier."""


def count_spellings(space: Workspace) -> None:
    space.run(_CLAIMS)
    space.fill("verdicts", _verdicts(space), identifier="VARCHAR", key="INTEGER", verdict="VARCHAR")
    space.run("INSERT INTO shared_dois SELECT DISTINCT identifier FROM verdicts WHERE verdict = 'shared'")
    space.fill("ties", _both_ends(space))
    space.run(_SET_ASIDE + _VENUES + _OUTVOTED_DOIS + _TIES + _SPELLINGS)


def are_different(words: str, other_words: str) -> bool:
    return clearly_different(words.split(), other_words.split())


def _verdicts(space: Workspace) -> Iterator[Row]:
    """On the identifiers that are given with clearly different titles.

    A title that is outweighed is a `slip`. Without a majority, a DOI is `shared` by several works. An arXiv
    paper may have changed its title, but one that a single paper gives is `unsure`, and joins nothing.
    """
    yield from ((doi, None, "shared") for (doi,) in space.rows(_DOIS) if names_a_volume(doi[len("doi:") :]))
    for identifier, rows in space.groups(_RIVAL_CLAIMS):
        leader, *others = map(_Claim._make, rows)
        weak = [
            claim
            for claim in others
            if (outweighs(leader.papers, claim.papers) or claim.is_outvoted > leader.is_outvoted)
            and not claim.is_own
        ]
        strong = [leader, *sorted(set(others) - set(weak), key=lambda claim: (-claim.papers, claim.key))]
        compared = strong[:MOST_COMPARED]
        slips = [claim for claim in weak if all(are_different(claim.words, one.words) for one in compared)]
        is_doi = identifier.startswith("doi:")
        unexplained = [claim.papers for claim in slips if not claim.is_outvoted]
        has_majority = prevails(leader.papers, unexplained) or not is_doi
        if has_majority:
            yield from ((identifier, claim.key, "slip") for claim in slips)
        if has_majority and not any(are_different(a.words, b.words) for a, b in combinations(compared, 2)):
            continue
        if is_doi:
            yield identifier, None, "shared"
        else:
            yield from ((identifier, claim.key, "unsure") for claim in strong if claim.papers == 1)


def _both_ends(space: Workspace) -> Iterator[Row]:
    """In one version of the citing paper no title may contradict the tie. In two, one must bear it out."""
    for tie, rows in space.groups(_ENDS):
        titles = [(cited, known) for *_, cited, known in rows if cited and known]
        if any(same_version for _, _, same_version, *_ in rows):
            agrees = not titles or not all(are_different(*pair) for pair in titles)
        else:
            agrees = any(cited == known for cited, known in titles)
        if agrees:
            yield from ((Tie.ENDS, tie, work) for work in rows[0][:2])
