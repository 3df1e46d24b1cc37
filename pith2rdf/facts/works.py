"""The facts of each work that cites, is cited, has a record or has a notice."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import msgspec
from msgspec import structs

from pith2rdf.documents.identifiers import ARXIV_DOI_PREFIX, year_in_arxiv_id
from pith2rdf.linking.dois import kind_of
from pith2rdf.linking.listed import Listings
from pith2rdf.linking.workspace import Workspace
from pith2rdf.mapping.iris import doi_org
from pith2rdf.mapping.vocabulary import Node
from pith2rdf.outside.authors import OTHERS
from pith2rdf.outside.entries import Author, CatalogEntry
from pith2rdf.titles.markup import plain_text

IDENTIFIERS = """
SELECT target, identifier, min(doubt) AS doubt FROM (
    SELECT work, identifier FROM works WHERE is_clean
    UNION ALL SELECT work, doi FROM mentions ANTI JOIN shared_dois USING (doi)
    WHERE is_trusted AND doi IS NOT NULL AND entry IS NULL
) JOIN members USING (work) GROUP BY ALL
"""
"""Those of each group, with the doubt of the link to the member that has it."""

# A citing paper need not represent its group. Then it shares the group's facts, but nothing points to it.
_DESCRIBED = """
WITH described AS (
    FROM members WHERE work IN (
        SELECT target FROM refs UNION ALL SELECT citing FROM refs
        UNION ALL SELECT work FROM documents JOIN works ON works.iri = paper
        WHERE lists_every_reference IS NOT NULL
        UNION ALL SELECT work FROM notices JOIN members USING (target) JOIN works USING (work)
        WHERE works.iri IN (SELECT paper FROM documents)
    )
)
"""
_WORKS = f"""
{_DESCRIBED}, years AS (
    SELECT target, year
    FROM mentions JOIN members USING (work) JOIN works USING (work)
    WHERE year IS NOT NULL AND (is_trusted OR identifier IS NULL) GROUP BY target, year
    QUALIFY row_number() OVER (
        PARTITION BY target ORDER BY NOT bool_or(citing IS NULL), count(DISTINCT citing) DESC, year
    ) = 1
), venues AS (
    SELECT target, venue FROM mentions JOIN members USING (work) WHERE is_trusted AND trim(venue) != ''
    GROUP BY target, venue
    QUALIFY row_number() OVER (PARTITION BY target ORDER BY count(DISTINCT citing) DESC, venue) = 1
)
SELECT described.work, iri, coalesce(own.label, shared.label), coalesce(submitted, year), venue,
       coalesce(standing, 'not_checked'),
       described.work IN (SELECT work FROM mentions WHERE is_body_text)
       AND described.work NOT IN (SELECT representative FROM links) OR NULL
FROM described JOIN works USING (work) LEFT JOIN labels AS own USING (work)
LEFT JOIN labels AS shared ON shared.work = target
LEFT JOIN (SELECT work, min(year) AS submitted FROM mentions WHERE source = 'paper' GROUP BY work) AS dated
     ON dated.work = described.work
LEFT JOIN years USING (target) LEFT JOIN venues USING (target) LEFT JOIN standings USING (target)
ORDER BY 1
"""
_SETS = f"""
{_DESCRIBED}
SELECT target, 'chosenObservation', observation FROM refs WHERE is_chosen
UNION ALL SELECT work, name, value FROM described JOIN (
    SELECT target, 'identifier' AS name, identifier AS value FROM ({IDENTIFIERS})
    UNION ALL SELECT target, 'notice', iri FROM notices
    UNION ALL SELECT target, 'checkedBy', list FROM lookups WHERE reason IS NULL
    UNION ALL SELECT target, 'entry', entry::VARCHAR FROM matches
) USING (target)
ORDER BY ALL
"""


def work_nodes(space: Workspace, listings: Listings) -> Iterator[Node]:
    sets_of = space.beside(_SETS)
    for work, iri, label, year, venue, standing, is_body_text in space.rows(_WORKS):
        sets = defaultdict(list)
        for name, value in sets_of(work):
            sets[name].append(value)
        chosen = sets.pop("chosenObservation", ())
        node: Node = {"id": iri, "prefLabel": label, "year": year, "citerCount": len(chosen)}
        if identifiers := sets.pop("identifier", None):
            _identify(node, identifiers)
        node["venue"] = venue and plain_text(venue)
        if "entry" in sets:
            _describe(node, [entry for _, entry in listings.entries_of(map(int, sets.pop("entry")))])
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
    node["preferredDoi"] = min(
        dois, key=lambda doi: (doi.startswith(ARXIV_DOI_PREFIX), kind_of(f"doi:{doi}") != "publisher")
    )
    # DOIs fold ASCII letters only.
    node["knownDoiUpperCase"] = [doi.encode().upper().decode() for doi in dois]
    node["knownDoiIri"] = list(map(doi_org, dois))


def _describe(node: Node, entries: Sequence[CatalogEntry]) -> None:
    """Add what catalogues say. A venue, a volume and pages belong together, so one entry gives them all."""
    if not entries:
        return
    entry = max(entries, key=lambda one: (bool(one.pages or one.volume), bool(one.venue), bool(one.authors)))
    if authors := entry.authors or next((one.authors for one in entries if one.authors), ()):
        names = [Author(*(part and plain_text(part) for part in structs.astuple(one))) for one in authors]
        node["authorList"] = msgspec.json.encode(names, order="sorted").decode()
        spelled = {", ".join(filter(None, structs.astuple(name))) for name in names if name != OTHERS}
        node["creator"] = sorted(spelled - {""}) or None
    node["venue"] = plain_text(entry.venue) if entry.venue else node["venue"]
    node["year"] = node["year"] or entry.year
    node.update(workType=entry.type, volume=entry.volume, pages=entry.pages, citationKey=entry.key)
