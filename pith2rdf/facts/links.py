"""The result of linking, as the links graph and as a sheet for review."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from pith2rdf.batches import batched
from pith2rdf.brought.decisions import Decision, spell_identifier
from pith2rdf.brought.findings import Findings, Listed, entry_iri
from pith2rdf.brought.overrides import SHEET_COLUMNS
from pith2rdf.linking.groups import Basis
from pith2rdf.mapping.description import paper_node, work_node
from pith2rdf.mapping.iris import Iris
from pith2rdf.mapping.vocabulary import Node

if TYPE_CHECKING:
    from pith2rdf.facts.fresh import FreshFacts
    from pith2rdf.linking.workspace import Workspace

BATCH = 1000
"""The most nodes in a batch, and the most edges or documents in one."""


# How a work is shown: by its own title and date if it has them, else as its first citer gives them.
_SHOWN = """
CREATE TABLE shown AS
SELECT work, iri, identifier, citing, position, year, text
FROM (
    FROM mentions SEMI JOIN (SELECT work FROM links UNION SELECT representative FROM links) USING (work)
    QUALIFY row_number() OVER (
        PARTITION BY work ORDER BY title IS NULL, NOT trusted, citing NULLS FIRST, position, title, year
    ) = 1
) JOIN works USING (work) LEFT JOIN titles USING (title)
"""

_JOINED = """
FROM links
JOIN shown AS own ON own.work = links.work
JOIN shown AS matched ON matched.work = links.other
JOIN shown AS chosen ON chosen.work = links.representative
LEFT JOIN titles AS own_title ON own_title.title = links.title
LEFT JOIN titles AS matched_title ON matched_title.title = links.other_title
"""

_LINKS = f"""
SELECT own.iri, chosen.iri, basis, matched.iri,
       coalesce(own_title.text, own.text), coalesce(matched_title.text, matched.text), similarity,
       links.representative
{_JOINED} ORDER BY links.work
"""

# Without an identifier, the title is part of a work's key, so it must be that of the reference shown.
_SHEET = f"""
SELECT basis, similarity,
       coalesce(CASE WHEN own.identifier IS NOT NULL THEN own_title.text END, own.text),
       coalesce(CASE WHEN matched.identifier IS NOT NULL THEN matched_title.text END, matched.text),
       own.year, matched.year,
       own.identifier, own.citing, own.position, matched.identifier, matched.citing, matched.position,
       coalesce(chosen.identifier, chosen.text), links.representative
{_JOINED} ORDER BY basis DESC, similarity, links.representative, links.work
"""

# No document describes a work that was minted for a clean identifier.
_MINTED = """
SELECT iri, identifier FROM works
WHERE minted AND work IN (SELECT unnest([work, representative]) FROM links)
  AND iri NOT IN (SELECT citing FROM refs UNION SELECT paper FROM documents) ORDER BY iri
"""


class Links:
    """Readable any number of times, until the `find_links` block ends."""

    def __init__(
        self,
        space: "Workspace",
        iris: Iris,
        decisions: Sequence[Decision],
        findings: Findings,
        matches: dict[int, list[Listed]],
    ) -> None:
        """`matches` has the catalogues' entries by the representative of their group."""
        self._space = space
        self._iris = iris
        self._decisions = decisions
        self.findings, self._matches = findings, matches
        self._has_facts = False
        space.run(_SHOWN)
        found = dict(space.rows("SELECT basis, count(*) FROM links GROUP BY basis"))
        self.counts: dict[str, int] = {basis.name: found.get(basis, 0) for basis in Basis}
        """The number of links for each basis, from strong to weak."""

    def facts(self) -> "FreshFacts":
        from pith2rdf.facts.fresh import FreshFacts, work_out_facts

        if not self._has_facts:
            work_out_facts(self._space, self._iris)
            self._has_facts = True
        return FreshFacts(self._space, self._iris)

    def derived_nodes(self) -> Iterator[list[Node]]:
        """The links and the facts, in batches that each pass the shapes alone."""
        from pith2rdf.facts.fresh import fact_batches

        yield from batched(self._link_nodes(), BATCH)
        facts = self.facts()
        yield from batched(self._minted_nodes(), BATCH)
        yield from fact_batches(*facts, BATCH)

    nodes = derived_nodes

    def sheet_columns(self) -> tuple[str, ...]:
        return (*SHEET_COLUMNS, "entries") if self.findings.catalogs else SHEET_COLUMNS

    def sheet_rows(self) -> Iterator[tuple[str | int | None, ...]]:
        """A row for each link, the most doubtful first."""
        for row in self._space.rows(_SHEET):
            sides = (*self._key_cells(*row[6:9]), *self._key_cells(*row[9:12]))
            entries = ["; ".join(map(str, self._matches.get(row[13], ())))] if self.findings.catalogs else []
            yield None, Basis(row[0]).name, *row[1:6], *sides, row[12], *entries

    def _key_cells(self, identifier: str | None, citing: str, index: int) -> tuple[str | int | None, ...]:
        paper = None if identifier else self._iris.public_identifier(citing)
        return (None, spell_identifier(*paper), index) if paper else (identifier, None, None)

    def _minted_nodes(self) -> Iterator[Node]:
        for work, identifier in self._space.rows(_MINTED):
            kind, _, name = identifier.partition(":")
            yield work_node(work, name) if kind == "doi" else paper_node(work, name)

    def _link_nodes(self) -> Iterator[Node]:
        for row in self._space.rows(_LINKS):
            work, chosen, basis, matched, title, matched_title, similarity, group = row
            yield {"id": work, "sameWorkAs": chosen}
            yield {
                "id": self._iris.link(work),
                "type": ("Link",),
                "linkedWork": work,
                "representative": chosen,
                "basis": Basis(basis).name,
                "matchedWork": matched,
                "linkedTitle": title,
                "matchedTitle": matched_title,
                "similarity": similarity,
                "listedEntry": [entry_iri(self._iris, *one) for one in self._matches.get(group, ())] or None,
            }
