"""The facts of each work that cites, is cited, has a record or has a notice."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import msgspec
from msgspec import structs

from pith2rdf.documents.identifiers import ARXIV_DOI_PREFIX, year_in_arxiv_id
from pith2rdf.linking.dois import kind_of
from pith2rdf.linking.listed import Listings
from pith2rdf.linking.workspace import Row, Workspace
from pith2rdf.mapping.iris import doi_org
from pith2rdf.mapping.vocabulary import Node
from pith2rdf.outside.authors import OTHERS, Author
from pith2rdf.outside.entries import CatalogEntry
from pith2rdf.titles.markup import plain_text

_IDENTIFIERS = """
INSERT INTO identifiers
SELECT target, identifier, min(doubt), bool_or(is_in_data) FROM (
    SELECT work, identifier, source < 'named'::source AS is_in_data FROM works WHERE is_clean
    UNION SELECT work, doi, source < 'named'::source FROM mentions ANTI JOIN shared_dois USING (doi)
    WHERE is_trusted AND doi IS NOT NULL AND entry IS NULL
) JOIN members USING (work) GROUP BY ALL;
"""

# A citing paper need not represent its group. Then it shares the group's facts, but nothing points to it.
_DESCRIBED = """
CREATE TABLE papers AS
SELECT work, bool_or(lists_every_reference IS NOT NULL) AS has_record
FROM documents JOIN works ON works.iri = paper GROUP BY work;

CREATE TABLE described AS FROM members SEMI JOIN (
    SELECT target AS work FROM refs UNION SELECT citing FROM refs
    UNION SELECT work FROM papers WHERE has_record
    UNION SELECT work FROM papers JOIN members USING (work) SEMI JOIN notices USING (target)
) USING (work);

CREATE TABLE cited_as AS
SELECT target, citing, if(is_trusted OR identifier IS NULL, year, NULL) AS year,
       if(is_trusted AND has_ink(venue), venue, NULL) AS venue
FROM mentions JOIN members USING (work);

CREATE TABLE years AS
SELECT target, year FROM cited_as WHERE year IS NOT NULL GROUP BY target, year
QUALIFY row_number() OVER (
    PARTITION BY target ORDER BY NOT bool_or(citing IS NULL), count(DISTINCT citing) DESC, year
) = 1;

CREATE TABLE venues AS
SELECT target, venue FROM cited_as WHERE venue IS NOT NULL GROUP BY target, venue
QUALIFY row_number() OVER (PARTITION BY target ORDER BY count(DISTINCT citing) DESC, venue) = 1;
"""
_SUBMITTED = "(SELECT work, min(year) AS submitted FROM mentions WHERE source = 'paper' GROUP BY work)"
_BODY_TEXTS = """(
    SELECT DISTINCT work, is_body_text FROM mentions
    WHERE is_body_text AND work NOT IN (SELECT representative FROM links)
)"""
_WORKS = "SELECT * EXCLUDE (target) FROM descriptions ORDER BY work"
_SETS = """
SELECT target, 'chosenObservation', observation FROM refs WHERE is_chosen
UNION ALL SELECT work, name, value FROM (SELECT work, target FROM descriptions) JOIN (
    SELECT target, 'identifier' AS name, identifier AS value FROM identifiers
    UNION ALL SELECT target, 'notice', iri FROM notices
    UNION ALL SELECT target, 'checkedBy', list FROM lookups WHERE reason IS NULL
) USING (target)
ORDER BY 1, 3 NULLS FIRST
"""
_ENTRIES = "SELECT work, entry FROM descriptions JOIN matches USING (target) ORDER BY work"


def gather_identifiers(space: Workspace) -> None:
    space.run(_IDENTIFIERS)


def describe_works(space: Workspace) -> None:
    """Fill `descriptions`."""
    space.run(_DESCRIBED)
    described = space.joined(
        "described",
        "FROM described",
        ("submitted", f"{_SUBMITTED} USING (work)"),
        ("is_body_text", f"{_BODY_TEXTS} USING (work)"),
        ("year", "years USING (target)"),
        ("standing", "standings USING (target)"),
        ("venue", "venues USING (target)"),
        ("label AS own_label", "labels USING (work)"),
        ("label", "labels ON labels.work = target"),
        ("iri", "works USING (work)"),
    )
    space.run(f"""
        INSERT INTO descriptions
        SELECT work, target, iri, coalesce(own_label, label), coalesce(submitted, year), venue,
               coalesce(standing, 'not_checked'), is_body_text
        FROM {described}
    """)


def work_rows(space: Workspace, listings: Listings) -> Iterator[Row]:
    """Each work's description, the members of its sets, and the entries that catalogues have for it."""
    sets_of, numbers_of = space.beside(_SETS), space.beside(_ENTRIES)
    for row in space.rows(_WORKS):
        numbers = numbers_of(row[0])
        entries = listings.entries_of(number for (number,) in numbers) if numbers else ()
        yield row, sets_of(row[0]), entries


def work_nodes(rows: Iterable[Row]) -> Iterator[Node]:
    for (_, iri, label, year, venue, standing, is_body_text), members, entries in rows:
        sets = defaultdict(list)
        for name, value in members:
            sets[name].append(value)
        chosen = sets.pop("chosenObservation", ())
        node: Node = {"id": iri, "prefLabel": label, "year": year, "citerCount": len(chosen)}
        if identifiers := sets.pop("identifier", None):
            _identify(node, identifiers)
        node["venue"] = venue and plain_text(venue)
        if entries:
            _describe(node, [entry for _, entry in entries])
        node.update(sets, standing=standing, isBodyText=is_body_text)
        node["chosenObservation"] = list(filter(None, chosen)) or None
        yield node


def _identify(node: Node, identifiers: list[str]) -> None:
    arxiv_ids = [one.removeprefix("arXiv:") for one in identifiers if one.startswith("arXiv:")]
    dois = sorted({one.replace("arXiv:", ARXIV_DOI_PREFIX).removeprefix("doi:") for one in identifiers})
    if arxiv_ids:
        node["knownArxivId"] = arxiv_ids
        node["year"] = node["year"] or min(map(year_in_arxiv_id, arxiv_ids))
    node["knownDoi"] = dois
    node["preferredDoi"] = min(dois, key=_preference) if dois[1:] else dois[0]
    # DOIs fold ASCII letters only.
    node["knownDoiUpperCase"] = [doi.encode().upper().decode() for doi in dois]
    node["knownDoiIri"] = list(map(doi_org, dois))


def _preference(doi: str) -> tuple[bool, bool]:
    return doi.startswith(ARXIV_DOI_PREFIX), kind_of(f"doi:{doi}") != "publisher"


def _describe(node: Node, entries: Sequence[CatalogEntry]) -> None:
    """Add what catalogues say. A venue, a volume and pages belong together, so one entry gives them all."""
    entry = max(entries, key=lambda one: (bool(one.pages or one.volume), bool(one.venue), bool(one.authors)))
    if authors := entry.authors or next((one.authors for one in entries if one.authors), ()):
        names = [Author(*(part and plain_text(part) for part in structs.astuple(one))) for one in authors]
        node["authorList"] = msgspec.json.encode(names, order="sorted").decode()
        spelled = {", ".join(filter(None, structs.astuple(name))) for name in names if name != OTHERS}
        node["creator"] = sorted(spelled - {""}) or None
    node["venue"] = plain_text(entry.venue) if entry.venue else node["venue"]
    node["year"] = node["year"] or entry.year
    node.update(workType=entry.type, volume=entry.volume, pages=entry.pages, citationKey=entry.key)
