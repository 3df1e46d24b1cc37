"""The evidence as tables. Works and titles are numbered in sorted order, so input order leaves no trace."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache

from pith2rdf.brought.decisions import Decision, spell_identifier
from pith2rdf.documents.identifiers import year_in_arxiv_id
from pith2rdf.linking.doubts import find_common_keys, shared_dois
from pith2rdf.linking.evidence import DOUBTFUL_STATES, Evidence, Reference
from pith2rdf.linking.listed.mentions import spool_listed
from pith2rdf.linking.spellings import Identifier, spelling_of
from pith2rdf.linking.vetoes import SEVERAL, Profile
from pith2rdf.linking.workspace import Row, Workspace
from pith2rdf.mapping.iris import Iris
from pith2rdf.outside.entries import CatalogEntry
from pith2rdf.titles.near import sort_keys
from pith2rdf.titles.reading import Title, read_title
from pith2rdf.titles.rules import Cited, rule
from pith2rdf.titles.words import LONGEST_TITLE

_YEARS = range(1000, 3000)

# A mention is an observation of a work or, without `citing`, a paper's own title and date.
_MENTION_COLUMNS = {
    "iri": "VARCHAR",
    "identifier": "VARCHAR",
    "text": "VARCHAR",
    "year": "INTEGER",
    "trusted": "BOOLEAN",
    "citing": "VARCHAR",
    "position": "HUGEINT",
    "inbound_as_of": "DOUBLE",
    "doi": "VARCHAR",
    "work_id": "VARCHAR",
    "observation": "VARCHAR",
    "venue": "VARCHAR",
    "version": "VARCHAR",
}
# The work with a clean identifier that another stands for: by its `own` IRI, or by what a reference states.
_MEANING_COLUMNS = {
    "iri": "VARCHAR",
    "meant": "VARCHAR",
    "identifier": "VARCHAR",
    "own": "BOOLEAN",
    "trusted": "BOOLEAN",
}

# The order of works is the order of preference for a representative. A clean identifier that no document
# names is `minted` a work. One that a reference means has an empty mention.
_NUMBER_WORKS_AND_TITLES = """
CREATE TABLE works AS
SELECT (row_number() OVER (ORDER BY NOT clean, clean AND identifier LIKE 'doi:%', iri) - 1)::INTEGER AS work,
       *
FROM (
    SELECT *, identifier IS NOT NULL AND iri NOT IN (SELECT iri FROM meanings WHERE own) AS clean
    FROM (
        SELECT iri, identifier, bool_and(minted) AS minted FROM (
            SELECT iri, identifier, entry IS NOT NULL AS minted FROM spooled
            UNION ALL SELECT meant, identifier, true FROM meanings
        ) GROUP BY ALL
    )
);

CREATE TABLE titles AS
SELECT (row_number() OVER (ORDER BY text))::INTEGER AS title, text
FROM (SELECT DISTINCT text FROM spooled WHERE text IS NOT NULL);

CREATE TABLE mentions AS
SELECT work, title, year, trusted, citing, position, inbound_as_of, doi, work_id, observation, venue, version,
       entry
FROM spooled JOIN works USING (iri) LEFT JOIN titles USING (text);
INSERT INTO mentions BY NAME SELECT work, true AS trusted FROM works
WHERE minted AND iri IN (SELECT meant FROM meanings);

CREATE TABLE spellings AS
SELECT named.work, clean.work AS meant, bool_or(trusted) AS trusted,
       bool_or(own) OR (bool_and(named.identifier IS NULL) AND count(*) OVER (PARTITION BY named.work) = 1)
       AS certain
FROM meanings JOIN works AS named USING (iri) JOIN works AS clean ON clean.iri = meant
GROUP BY named.work, clean.work;

CREATE VIEW arxiv_ids AS
SELECT work, identifier[7:] AS arxiv_id FROM works WHERE clean AND identifier LIKE 'arXiv:%';

-- References whose identifier may be another work's, so that looking it up clears nothing.
CREATE VIEW doubted AS
SELECT DISTINCT work, citing, position FROM mentions JOIN works USING (work)
WHERE NOT trusted AND citing IS NOT NULL AND identifier IS NOT NULL;

DROP TABLE spooled;
"""

_NUMBER_KEYS_AND_DOIS = """
CREATE TABLE keys AS
SELECT (row_number() OVER (ORDER BY letters))::INTEGER AS key, *
FROM (
    -- Of the titles that share a key, the one with the most word breaks is the least damaged.
    SELECT letters, arg_min(title, (-length(words), title)) AS title,
           max(length(words)) - length(letters) + 1 AS size
    FROM readings WHERE NOT trimmed GROUP BY letters
);

CREATE TABLE keyed AS
SELECT key, work, readings.title, edition, details, year, citing, size, entry
FROM mentions JOIN readings USING (title) JOIN keys USING (letters) JOIN works USING (work)
WHERE trusted AND NOT trimmed
  AND (identifier LIKE 'arXiv:%' OR doi IS NULL OR doi NOT IN (FROM shared_dois));

CREATE TABLE dois AS
SELECT dense_rank() OVER (ORDER BY doi) AS number, * FROM (
    SELECT work, doi FROM mentions ANTI JOIN shared_dois USING (doi) WHERE trusted AND doi IS NOT NULL
    UNION SELECT work, identifier[5:] FROM works WHERE clean AND identifier LIKE 'doi:%'
);
"""

_BEARERS = """
CREATE TABLE bearers AS
SELECT key, work, min(title) AS title, min(edition) AS edition, string_agg(DISTINCT details, ' ') AS details
FROM keyed ANTI JOIN common_keys USING (key) GROUP BY key, work;

DROP TABLE keyed;
"""

_PROFILES = f"""
SELECT arxiv_id, coalesce(doi, 0), coalesce(edition, 0), details, own_year, first_year, last_year,
       listed_year
FROM works LEFT JOIN arxiv_ids USING (work)
LEFT JOIN (
    SELECT work, CASE count(*) WHEN 1 THEN min(number) ELSE {SEVERAL} END AS doi FROM dois GROUP BY work
) USING (work)
LEFT JOIN (
    SELECT work, min(edition) AS edition, string_agg(details, ' ') AS details FROM bearers GROUP BY work
) USING (work)
LEFT JOIN (
    SELECT work, min(year) FILTER (citing IS NULL) AS own_year,
           min(year) AS first_year, max(year) AS last_year
    FROM mentions WHERE trusted AND entry IS NULL GROUP BY work
) USING (work)
LEFT JOIN (SELECT work, min(year) AS listed_year FROM mentions WHERE entry >= 0 GROUP BY work) USING (work)
ORDER BY work
"""


def load_corpus(
    space: Workspace,
    evidence: Iterable[Evidence],
    iris: Iris,
    decisions: Sequence[Decision] = (),
    entries: Sequence[CatalogEntry] = (),
    read: Callable[[str], Title | None] = read_title,
) -> None:
    with (
        space.filling("documents", iri="VARCHAR", paper="VARCHAR", as_of="DOUBLE", whole="BOOLEAN") as note,
        space.filling("spooled", **_MENTION_COLUMNS) as add,
        space.filling("meanings", **_MEANING_COLUMNS) as mean,
    ):
        for document in evidence:
            note(
                (
                    document.document,
                    document.paper,
                    document.as_of.timestamp(),
                    document.lists_every_reference,
                )
            )
            for mention in _mentions(document, iris, mean):
                add(mention)
    spool_listed(space, iris, entries, decisions)
    space.run(_NUMBER_WORKS_AND_TITLES)
    space.fill(
        "readings",
        _readings(space, read),
        title="INTEGER",
        letters="VARCHAR",
        edition="INTEGER",
        details="VARCHAR",
        words="VARCHAR",
        names="VARCHAR",
        ends_in_subtitle="BOOLEAN",
        trimmed="BOOLEAN",
        headless="BOOLEAN",
        hinge="INTEGER",
        may_be_cut="BOOLEAN",
        numbers="VARCHAR",
        outline="VARCHAR",
    )
    space.fill("shared_dois", shared_dois(space), doi="VARCHAR")
    space.run(_NUMBER_KEYS_AND_DOIS)
    find_common_keys(space)
    space.run(_BEARERS)


def profiles(space: Workspace) -> Iterator[Profile]:
    """One for each work, in order."""
    for work, (arxiv, doi, edition, details, own_year, first, last, listed) in enumerate(
        space.rows(_PROFILES)
    ):
        is_listed = bool(listed and not first)
        if year := own_year or (None if first else listed or edition or (arxiv and year_in_arxiv_id(arxiv))):
            first = last = year
        profile = _profile(work + 1 if arxiv else 0, doi, first, last, bool(own_year), edition, details)
        yield profile._replace(listed=True) if is_listed else profile


@lru_cache(maxsize=4096)
def _profile(
    arxiv: int, doi: int, first: int | None, last: int, dated: bool, edition: int, details: str | None
) -> Profile:
    """Cached so that the many works without identifiers share a few objects."""
    known = tuple(sorted(set(details.split()))) if details else ()
    return Profile(arxiv, doi, ((first, last),) if first else (), dated, edition, known)


def _mentions(document: Evidence, iris: Iris, mean: Callable[[Row], object]) -> Iterator[Row]:
    def described(
        work: str, identifier: Identifier | None, title: str | None
    ) -> tuple[str, str | None, str | None]:
        return work, identifier and spell_identifier(*identifier), title and title[:LONGEST_TITLE]

    def note_meaning(work: str, meant: Identifier, own: bool, trusted: bool) -> None:
        scheme, value = meant
        iri = iris.paper(value) if scheme == "arxiv" else iris.doi(value)
        mean((work, iri, spell_identifier(scheme, value), own, trusted))

    for paper in document.papers:
        identifier = iris.public_identifier(paper.paper)
        yield *described(paper.paper, identifier, paper.title), paper.year, True, *[None] * 8
    as_of = document.as_of.timestamp()
    for reference in document.references:
        identifier, trusted = iris.public_identifier(reference.cited), _is_trusted(reference)
        own, stated, doi = spelling_of(reference, identifier)
        if identifier and not own:
            trusted = False  # Release 0.1.0 made one work of all the references with a placeholder.
        if own and own != identifier:
            note_meaning(reference.cited, own, True, trusted)
        if stated and (trusted or not identifier):
            note_meaning(reference.cited, stated, False, trusted)
        yield (
            *described(reference.cited, identifier, reference.title),
            _cited_year(reference, stated or own),
            trusted,
            reference.citing,
            reference.index,
            as_of if reference.inbound else None,
            doi,
            reference.work_id or None,
            reference.observation,
            reference.venue,
            reference.citing_version,
        )


@rule(
    "Doubtful observation",
    "One whose identifiers disagree, or whose state is `metadata_mismatch` or `malformed_identifier`, gives "
    "no evidence beyond the work that it names.",
    different=[
        ("Tidal heating of icy moons", Cited("Tidal heating of icy moons", state="metadata_mismatch"))
    ],
)
def _is_trusted(reference: Reference) -> bool:
    return not reference.identifiers_disagree and reference.state not in DOUBTFUL_STATES


def _cited_year(reference: Reference, identifier: Identifier | None) -> int | None:
    # Extractors take 2005 from the id 2005.14165.
    misread = identifier and identifier[1].startswith(f"{reference.year}.")
    return reference.year if reference.year and reference.year in _YEARS and not misread else None


def _readings(space: Workspace, read: Callable[[str], Title | None]) -> Iterator[Row]:
    for number, text in space.rows("SELECT title, text FROM titles"):
        if title := read(text):
            for wording in title.wordings:
                yield (
                    number,
                    title.key,
                    title.edition,
                    " ".join(title.details) or None,
                    *wording,
                    *sort_keys(wording.words),
                )
