"""The facts of each work that cites or is cited."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from pith2rdf.documents.identifiers import ARXIV_DOI_PREFIX, year_in_arxiv_id
from pith2rdf.mapping.iris import Iris, doi_org
from pith2rdf.mapping.vocabulary import Node

if TYPE_CHECKING:
    from pith2rdf.linking.workspace import Workspace

# A citing paper need not represent its group. Then it shares the group's facts, but nothing points to it.
_WORKS = """
WITH cited AS (
    SELECT target AS work, count(*) AS citers,
           list(observation ORDER BY observation) FILTER (observation IS NOT NULL) AS chosen
    FROM refs WHERE is_chosen GROUP BY target
), ends AS (
    SELECT iri FROM works SEMI JOIN cited USING (work) UNION SELECT citing FROM refs
), years AS (
    SELECT target, arg_min(year, (NOT is_own, -citers, year)) AS year FROM (
        SELECT target, year, bool_or(citing IS NULL) AS is_own, count(DISTINCT citing) AS citers
        FROM mentions JOIN members USING (work)
        WHERE year IS NOT NULL AND (trusted OR identifier IS NULL) GROUP BY ALL
    ) GROUP BY target
)
SELECT iri, coalesce(own_titles.label, labels.label), coalesce(submitted, years.year), coalesce(citers, 0),
       arxiv_ids, dois, coalesce(standing, 'not_checked'), notices, lists, chosen
FROM ends LEFT JOIN members USING (iri) LEFT JOIN cited USING (work)
LEFT JOIN own_titles USING (iri) LEFT JOIN labels USING (target)
LEFT JOIN (SELECT iri, min(year) AS submitted FROM own GROUP BY iri) USING (iri)
LEFT JOIN years USING (target) LEFT JOIN standings USING (target)
LEFT JOIN (
    SELECT target, list(DISTINCT arxiv_id) AS arxiv_ids
    FROM arxiv_ids JOIN members USING (work) GROUP BY target
) USING (target)
LEFT JOIN (SELECT target, list(DISTINCT doi) AS dois FROM dois JOIN members USING (work) GROUP BY target)
USING (target)
ORDER BY iri
"""


def work_nodes(space: "Workspace", iris: Iris) -> Iterator[Node]:
    for work, label, year, citers, arxiv_ids, dois, standing, notices, lists, chosen in space.rows(_WORKS):
        node: Node = {"id": work, "prefLabel": label, "year": year, "citerCount": citers}
        # The linker knows nothing of a citing paper that has neither a title nor a date.
        if not arxiv_ids and work.startswith(iris.paper("")):
            arxiv_ids = [work.removeprefix(iris.paper(""))]
        if arxiv_ids:
            node["knownArxivId"] = sorted(arxiv_ids)
            node["year"] = year or min(map(year_in_arxiv_id, arxiv_ids))
            dois = {*(dois or ()), *(ARXIV_DOI_PREFIX + arxiv_id for arxiv_id in arxiv_ids)}
        if dois:
            node["knownDoi"] = dois = sorted(dois)
            # DOIs fold ASCII letters only.
            node["knownDoiUpperCase"] = [doi.encode().upper().decode() for doi in dois]
            node["knownDoiIri"] = list(map(doi_org, dois))
        node.update(standing=standing, notice=notices, checkedBy=lists, chosenObservation=chosen)
        yield node
