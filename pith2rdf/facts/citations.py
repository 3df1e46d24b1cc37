"""Which observation stands for each reference and for each citation, and on what basis."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from pith2rdf.facts.problems import problems_of
from pith2rdf.linking.evidence import Evidence
from pith2rdf.linking.groups import Basis
from pith2rdf.mapping.vocabulary import Node, expand

if TYPE_CHECKING:
    from pith2rdf.linking.workspace import Workspace

BASES = ("stated", *(basis.name for basis in Basis))
"""The names of the concepts, by their doubt: that of a link is its `Basis` plus one."""

_OBSERVED = {
    "observation": "VARCHAR",
    "document": "VARCHAR",
    "citing": "VARCHAR",
    "iri": "VARCHAR",
    "position": "HUGEINT",
    "inbound_as_of": "DOUBLE",
    "state": "VARCHAR",
    "standing_state": "VARCHAR",
    "events": "VARCHAR[]",
    "problems": "VARCHAR[]",
    "year": "HUGEINT",
}

# A work's target is its group's representative. A newer, complete list from the citing paper itself outranks
# an inbound observation; where that list still has the citation, it supplies the edge.
_CHOOSE = """
CREATE TABLE members AS
SELECT work, iri, identifier, coalesce(representative, work) AS target, coalesce(basis + 1, 0) AS doubt
FROM works LEFT JOIN links USING (work);

CREATE TABLE seen AS
SELECT observed.*, work, target, doubt, identifier,
       bool_or((listed > inbound_as_of) IS NOT TRUE) OVER (PARTITION BY citing, target) AS stands
FROM observed JOIN members USING (iri) LEFT JOIN (
    SELECT paper AS citing, max(as_of) AS listed FROM documents WHERE whole GROUP BY paper
) USING (citing);

DROP TABLE observed;

CREATE TABLE refs AS
SELECT *, row_number() OVER (PARTITION BY citing, target ORDER BY doubt > 0, position) = 1 AS is_chosen
FROM (
    SELECT citing, position, target, observation, doubt FROM seen WHERE stands
    QUALIFY row_number() OVER (
        PARTITION BY citing, position, target
        ORDER BY doubt > 0, inbound_as_of IS NOT NULL, state, doubt, observation
    ) = 1
);
"""

_REFERENCES = """
SELECT observation, iri, doubt, reason
FROM refs JOIN works ON work = target LEFT JOIN unchecked USING (citing, position, target)
WHERE observation IS NOT NULL ORDER BY observation
"""


def noting_observations(space: "Workspace", evidence: Iterable[Evidence]) -> Iterator[Evidence]:
    """Pass `evidence` on to the linker, and keep in `observed` and `own` what only the facts need."""
    with (
        space.filling("observed", **_OBSERVED) as observe,
        space.filling("own", iri="VARCHAR", text="VARCHAR", year="INTEGER", as_of="DOUBLE") as describe,
    ):
        for document in evidence:
            as_of = document.as_of.timestamp()
            for paper in document.papers:
                describe((paper.paper, paper.title, paper.year, as_of))
            for one in document.references:
                observe(
                    (
                        *(one.observation, document.document, one.citing, one.cited, one.index),
                        *(as_of if one.inbound else None, one.state, one.standing_state),
                        *(one.events or None, problems_of(one), one.year),
                    )
                )
            yield document
    space.make_room(*next(space.rows("SELECT count(*) FROM observed")))


def choose_references(space: "Workspace") -> None:
    """Leave in `refs` a row for each reference, and mark the one that stands for each citation."""
    space.run(_CHOOSE)


def word_for(basis: str) -> str:
    """As questions print it.

    >>> word_for("by_near_title")
    'near title'
    """
    return basis.removeprefix("by_").replace("_", " ")


def basis_nodes() -> Iterator[Node]:
    for doubt, basis in enumerate(BASES):
        yield {"id": expand(f"p2r:{basis}"), "notation": word_for(basis), "doubt": doubt}


def reference_nodes(space: "Workspace") -> Iterator[Node]:
    for observation, work, doubt, reason in space.rows(_REFERENCES):
        yield {"id": observation, "refersTo": work, "citationBasis": BASES[doubt], "uncheckedReason": reason}
