"""What only the corpus can show: that a DOI or a title is shared by works which are not the same."""

from collections.abc import Iterator
from itertools import combinations, groupby, islice
from operator import itemgetter

from pith2rdf.documents.identifiers import names_a_volume
from pith2rdf.linking.workspace import Row, Workspace
from pith2rdf.titles.differences import clearly_different
from pith2rdf.titles.reading import read_title, subject_words
from pith2rdf.titles.rules import Cited, rule

MOST_COMPARED = 20
"""Of one DOI's titles, which are taken from the most cited down."""
LONGEST_VENUE = 14
LONGEST_COLUMN = 9
"""Both in words."""

_TITLES_OF_DOIS = """
SELECT doi, any_value(text ORDER BY text)
FROM mentions JOIN titles USING (title) LEFT JOIN (FROM readings WHERE NOT trimmed) USING (title)
WHERE trusted AND doi IS NOT NULL AND entry IS NULL GROUP BY doi, coalesce(letters, text)
QUALIFY count(*) OVER (PARTITION BY doi) > 1 ORDER BY doi, count(*) DESC, 2
"""

_DOIS = "SELECT DISTINCT doi FROM mentions WHERE doi IS NOT NULL"

# A name that stands between a title and a volume with its pages is a venue too. Its length is checked apart,
# as a count on a Unicode class takes a tenth of a second to compile.
_VENUES = r"""
SELECT venue FROM mentions WHERE venue IS NOT NULL
UNION FROM (
    SELECT regexp_extract(text, ' \p{Ll}{3,}\. (\p{Lu}[\pL& -]+),? \d+ ?(\(\d+\))?: ?\d', 1) AS venue
    FROM titles WHERE regexp_matches(text, '[\d)]: ?\d')
) WHERE length(venue) BETWEEN 15 AND 81
"""
_NAMED_AS_VENUES = f"SELECT key FROM keys SEMI JOIN venues USING (letters) WHERE size <= {LONGEST_VENUE}"

# A book is cited under many years too, but mostly under the few of its editions.
_RECURRING = f"""
SELECT key FROM (
    SELECT key, year, count(*) AS votes
    FROM (SELECT key, min(year) AS year FROM keyed WHERE size <= {LONGEST_COLUMN} GROUP BY key, work)
    WHERE year IS NOT NULL GROUP BY ALL
) GROUP BY key HAVING count(*) > 3 AND list_sum(max(votes, 3)) <= 0.85 * sum(votes)
"""

_CHAPTERS = ["Gradual types for tensor shapes", "Verifying lock-free queues"]
_PHRASE = "Dispatches from the field station"


@rule(
    "One DOI on different titles",
    "A volume's DOI is given for its chapters, and a DOI may be cut off after its journal or volume. Its "
    "titles draw in no other reference, and it joins no arXiv paper. `suspect` lists it.",
    different=[(_CHAPTERS[0], *(Cited(title, doi="10.5555/1") for title in _CHAPTERS))],
)
def shared_dois(space: Workspace) -> Iterator[Row]:
    yield from (row for row in space.rows(_DOIS) if names_a_volume(*row))
    for doi, rows in groupby(space.rows(_TITLES_OF_DOIS), itemgetter(0)):
        titles = islice(filter(None, (subject_words(text) for _, text in rows)), MOST_COMPARED)
        if not names_a_volume(doi) and any(clearly_different(*pair) for pair in combinations(titles, 2)):
            yield (doi,)


@rule(
    "Venue elsewhere",
    "Text that any reference gives as its venue, or between its title and a volume with pages, is no title, "
    "unless it is a paper's own.",
    different=[
        (_PHRASE, _PHRASE, Cited(venue=_PHRASE)),
        (_PHRASE, _PHRASE, f"{_CHAPTERS[0]}. {_PHRASE}, 42(3):60-88"),
    ],
)
@rule(
    "Recurring title",
    "A short title that is spread over four years or more heads a column or names a journal, unless it is a "
    "paper's own.",
    same=[[Cited(_PHRASE, year) for year in [2000] * 9 + [1990, 2005, 2010]]],
    different=[[Cited(_PHRASE, year) for year in (2000, 2000, 2001, 2002, 2003, 2004)]],
)
def find_common_keys(space: Workspace) -> None:
    """Make `common_keys` from `keyed`, which holds the mentions whose titles count."""
    titles = (read_title(venue) for (venue,) in space.rows(_VENUES))
    space.fill("venues", ((title.key,) for title in titles if title), letters="VARCHAR")
    space.run(
        f"""CREATE TABLE common_keys AS
        ({_NAMED_AS_VENUES} UNION {_RECURRING})
        EXCEPT SELECT key FROM keyed WHERE citing IS NULL AND entry IS NULL"""
    )
