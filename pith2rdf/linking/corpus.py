"""The evidence as tables. Works and titles are numbered in sorted order, so input order leaves no trace."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from pith2rdf.documents.identifiers import ARXIV_DOI_PREFIX, parse_doi
from pith2rdf.linking.decisions import spell_identifier
from pith2rdf.linking.evidence import Evidence, Reference
from pith2rdf.linking.near import sort_keys
from pith2rdf.linking.titles import LONGEST_TITLE, read_title
from pith2rdf.linking.vetoes import SEVERAL, Profile
from pith2rdf.linking.workspace import Row, Workspace
from pith2rdf.mapping.iris import Iris

DOUBTFUL_STATES = frozenset({"metadata_mismatch", "malformed_identifier"})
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
}

# The order of works is the order of preference for a representative.
_NUMBER_WORKS_AND_TITLES = """
CREATE TABLE works AS
SELECT (row_number() OVER (ORDER BY identifier IS NULL, identifier LIKE 'doi:%', iri) - 1)::INTEGER AS work, *
FROM (SELECT DISTINCT iri, identifier FROM spooled);

CREATE TABLE titles AS
SELECT (row_number() OVER (ORDER BY text))::INTEGER AS title, text
FROM (SELECT DISTINCT text FROM spooled WHERE text IS NOT NULL);

CREATE TABLE mentions AS
SELECT work, title, year, trusted, citing, position, inbound_as_of, doi, work_id, observation
FROM spooled JOIN works USING (iri) LEFT JOIN titles USING (text);

DROP TABLE spooled;
"""

_NUMBER_KEYS_AND_DOIS = """
CREATE TABLE keys AS
SELECT (row_number() OVER (ORDER BY letters))::INTEGER AS key, *
FROM (
    -- Of the titles that share a key, the one with the most word breaks is the least damaged.
    SELECT letters, arg_min(title, (-length(words), title)) AS title
    FROM readings WHERE NOT trimmed GROUP BY letters
);

CREATE TABLE bearers AS
SELECT key, work, min(readings.title) AS title, min(edition) AS edition
FROM mentions JOIN readings USING (title) JOIN keys USING (letters)
WHERE trusted AND NOT trimmed GROUP BY key, work;

CREATE TABLE dois AS
SELECT dense_rank() OVER (ORDER BY doi) AS number, * FROM (
    SELECT work, doi FROM mentions WHERE trusted AND doi IS NOT NULL
    UNION SELECT work, identifier[5:] FROM works WHERE identifier LIKE 'doi:%'
);
"""

_PROFILES = f"""
SELECT CASE WHEN identifier LIKE 'arXiv:%' THEN identifier END, coalesce(doi, 0), coalesce(edition, 0),
       own_year, first_year, last_year
FROM works
LEFT JOIN (
    SELECT work, CASE count(*) WHEN 1 THEN min(number) ELSE {SEVERAL} END AS doi FROM dois GROUP BY work
) USING (work)
LEFT JOIN (SELECT work, min(edition) AS edition FROM bearers GROUP BY work) USING (work)
LEFT JOIN (
    SELECT work, min(year) FILTER (citing IS NULL) AS own_year,
           min(year) AS first_year, max(year) AS last_year
    FROM mentions WHERE trusted GROUP BY work
) USING (work)
ORDER BY work
"""


def load_corpus(space: Workspace, evidence: Iterable[Evidence], iris: Iris) -> None:
    with (
        space.filling("documents", iri="VARCHAR", paper="VARCHAR", as_of="DOUBLE", whole="BOOLEAN") as note,
        space.filling("spooled", **_MENTION_COLUMNS) as add,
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
            for mention in _mentions(document, iris):
                add(mention)
    space.run(_NUMBER_WORKS_AND_TITLES)
    space.fill(
        "readings",
        _readings(space),
        title="INTEGER",
        letters="VARCHAR",
        edition="INTEGER",
        words="VARCHAR",
        names="VARCHAR",
        ends_in_subtitle="BOOLEAN",
        trimmed="BOOLEAN",
        numbers="VARCHAR",
        outline="VARCHAR",
    )
    space.run(_NUMBER_KEYS_AND_DOIS)


def profiles(space: Workspace) -> Iterator[Profile]:
    """One for each work, in order."""
    for work, (arxiv, doi, edition, own_year, first, last) in enumerate(space.rows(_PROFILES)):
        if year := own_year or (None if first else edition or (arxiv and _year_in(arxiv))):
            first = last = year
        yield _profile(work + 1 if arxiv else 0, doi, first, last, bool(own_year), edition)


@lru_cache(maxsize=4096)
def _profile(arxiv: int, doi: int, first: int | None, last: int, dated: bool, edition: int) -> Profile:
    """Cached so that the many works without identifiers share a few objects."""
    return Profile(arxiv, doi, ((first, last),) if first else (), dated, edition)


def _year_in(arxiv_identifier: str) -> int:
    year = int(arxiv_identifier.removeprefix("arXiv:").rpartition("/")[2][:2])
    return year + (1900 if year > 90 else 2000)


def _mentions(document: Evidence, iris: Iris) -> Iterator[Row]:
    def described(work: str, title: str | None) -> tuple[str, str | None, str | None]:
        identifier = iris.public_identifier(work)
        return work, identifier and spell_identifier(*identifier), title and title[:LONGEST_TITLE]

    for paper in document.papers:
        yield *described(paper.paper, paper.title), paper.year, True, None, None, None, None, None, None
    as_of = document.as_of.timestamp()
    for reference in document.references:
        work, identifier, title = described(reference.cited, reference.title)
        doi = reference.doi and parse_doi(reference.doi)
        yield (
            work,
            identifier,
            title,
            _cited_year(reference, identifier),
            not reference.identifiers_disagree and reference.state not in DOUBTFUL_STATES,
            reference.citing,
            reference.index,
            as_of if reference.inbound else None,
            doi if doi and not doi.startswith(ARXIV_DOI_PREFIX) else None,
            reference.work_id or None,
            reference.observation,
        )


def _cited_year(reference: Reference, identifier: str | None) -> int | None:
    # Extractors take 2005 from the id 2005.14165.
    misread = identifier and identifier.startswith(f"arXiv:{reference.year}.")
    return reference.year if reference.year and reference.year in _YEARS and not misread else None


def _readings(space: Workspace) -> Iterator[Row]:
    for number, text in space.rows("SELECT title, text FROM titles"):
        if title := read_title(text):
            for wording in title.wordings:
                yield number, title.key, title.edition, *wording, *sort_keys(wording.words)
