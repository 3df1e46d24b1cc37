"""The result of linking, as the links graph and as a sheet for review."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from pith2rdf.batches import batched
from pith2rdf.brought.decisions import Decision, WorkKey, canonical, pair_of
from pith2rdf.brought.findings import entry_iri
from pith2rdf.brought.overrides import SHEET_COLUMNS
from pith2rdf.facts.batching import BATCH, Batches, batches_of
from pith2rdf.linking.groups import Basis
from pith2rdf.mapping.description import paper_node, work_node
from pith2rdf.mapping.iris import Iris
from pith2rdf.mapping.vocabulary import Node
from pith2rdf.outside.notices import NoticeRow
from pith2rdf.reporting import counted, log

if TYPE_CHECKING:
    from pith2rdf.facts.fresh import FreshFacts
    from pith2rdf.linking.listed import Listings
    from pith2rdf.linking.workspace import Workspace

Cells = tuple[str | int | None, ...]

# How a work is shown: by its own title and date if it has them, else as its first citer gives them.
_SHOWN = """
CREATE OR REPLACE TABLE shown AS
SELECT work, identifier, citing, position, year, title
FROM mentions SEMI JOIN (SELECT unnest([work, other, representative]) AS work FROM {links}) USING (work)
QUALIFY row_number() OVER (
    PARTITION BY work ORDER BY title IS NULL, NOT is_trusted, citing NULLS FIRST, position, title, year
) = 1
"""
# A link by title has its titles already.
_FOR_NODES = (
    ("shown.title AS own_shown", "shown USING (work)"),
    ("shown.title AS other_shown", "shown ON shown.work = other"),
    ("text AS own_text", "titles ON titles.title = coalesce(t.title, own_shown)"),
    ("text AS other_text", "titles ON titles.title = coalesce(other_title, other_shown)"),
    ("iri AS own", "works USING (work)"),
    ("iri AS matched", "works ON works.work = other"),
    ("iri AS chosen", "works ON works.work = representative"),
)
_NODE_ROWS = """
SELECT own, chosen, basis, matched, own_text, other_text, similarity, representative
FROM {links} ORDER BY work
"""
# Without an identifier, the title is part of a work's key, so it must be that of the reference shown.
_FOR_THE_SHEET = (
    ("shown AS own", "shown USING (work)"),
    ("shown AS matched", "shown ON shown.work = other"),
    ("shown AS chosen", "shown ON shown.work = representative"),
    ("identifier AS own_paper", "works ON works.work = own.citing"),
    ("identifier AS other_paper", "works ON works.work = matched.citing"),
    ("text AS chosen_text", "titles ON titles.title = chosen.title"),
    (
        "text AS own_text",
        "titles ON titles.title = coalesce(if(own.identifier > '', t.title, NULL), own.title)",
    ),
    (
        "text AS other_text",
        "titles ON titles.title = coalesce(if(matched.identifier > '', other_title, NULL), matched.title)",
    ),
)
_SHEET_ROWS = """
SELECT basis, similarity, own.year, matched.year, coalesce(chosen.identifier, chosen_text), representative,
       own.identifier, own_paper, own.position, own_text,
       matched.identifier, other_paper, matched.position, other_text
FROM {links} ORDER BY basis DESC, similarity, representative, work
"""
# No document describes a work that only a clean identifier, an entry or a decision names.
_MINTED = """
SELECT iri, identifier FROM works
WHERE source > 'paper'::source AND work IN (SELECT unnest([work, representative]) FROM links) ORDER BY iri
"""
_GAINED = """
SELECT DISTINCT target FROM matches JOIN members USING (target) JOIN works USING (work)
WHERE source >= 'named'::source
  AND identifier NOT IN (SELECT doi FROM mentions WHERE source = 'reference' AND doi IS NOT NULL)
"""


class Links:
    """Readable any number of times, until the `find_links` block ends."""

    def __init__(
        self, space: "Workspace", iris: Iris, decisions: Sequence[Decision], listings: "Listings"
    ) -> None:
        self._space, self._iris, self._decisions, self._listings = space, iris, decisions, listings
        self.findings = listings.findings
        found = dict(space.rows("SELECT basis, count(*) FROM links GROUP BY basis"))
        self.counts: dict[str, int] = {basis.name: found.get(basis, 0) for basis in Basis}
        """The number of links for each basis, from strong to weak."""
        matches = space.groups("SELECT target, entry FROM matches ORDER BY ALL")
        self._entries = {target: listings.entries_of(row[0] for row in rows) for target, rows in matches}

    @cached_property
    def _facts(self) -> "FreshFacts":
        from pith2rdf.facts.fresh import FreshFacts

        return FreshFacts(self._space, self._iris, self._listings)

    def facts(self) -> "FreshFacts":
        return self._facts

    @property
    def unsearched(self) -> list[str]:
        """A warning for each kept list that was never searched for some of the works."""
        return [
            f"{counted(works, 'work is', 'works are')} not checked against {search.found.file.name}, "
            "as added or identified since; give that list again"
            for search in (self._facts.searches if self.findings.lists else ())
            if (works := search.unsearched)
        ]

    def report_catalog(self, place: int, size: int) -> None:
        """Say what the catalogue at that place in the findings gave, of its `size` entries."""
        file = self.findings.catalogs[place].file
        matched = {(target, one) for target, some in self._entries.items() for one in some if one[0] == file}
        log.info(
            "read %s of %s: %s matched, and %s gained an identifier",
            counted(size, "entry", "entries"),
            file.name,
            f"{len({one for _, one in matched}):,}",
            counted(len({(target,) for target, _ in matched} & set(self._space.rows(_GAINED))), "work"),
        )

    def report_list(self, place: int, size: int, known: Iterable[NoticeRow]) -> None:
        found = self.findings.lists[place]
        search = next(search for search in self._facts.searches if search.found.file == found.file)
        certain, possible = search.gains(known)
        log.info(
            "read %s of %s: %s gained a notice, %s a possible one, and %s more %s checked by DOI%s",
            counted(size, "entry", "entries"),
            found.file.name,
            counted(certain, "work"),
            f"{possible:,}",
            f"{search.checked:,}",
            "was" if search.checked == 1 else "were",
            f", as of {found.as_of}" if found.as_of else "",
        )

    def derived_nodes(self) -> Batches:
        """The links and the facts, in batches that each pass the shapes alone."""
        yield from batches_of(partial(_link_nodes, self._iris), self._link_rows(), BATCH // 2)
        yield from batched(self._minted_nodes(), BATCH)
        yield from self._facts.nodes()

    def sheet_columns(self) -> tuple[str, ...]:
        return (*SHEET_COLUMNS, "entries") if self.findings.catalogs else SHEET_COLUMNS

    def sheet_rows(self) -> Iterator[Cells]:
        """A row for each link, the most doubtful first. Every decision in force stands in its link's row, or
        in one of its own at the end."""
        rows = self._rows(_SHEET_ROWS, "links", _FOR_THE_SHEET)
        waiting = {pair_of(decision): canonical(decision) for decision in self._decisions}
        for basis, similarity, year, other_year, representative, target, *sides in rows:
            work, other = _key_of(*sides[:4]), _key_of(*sides[4:])
            decision = waiting.pop(pair_of(Decision("same", work, other)), None) if waiting else None
            entries = (
                f"{'/'.join(filter(None, (file.name, entry.part)))}:{entry.line} {entry.key or ''}".rstrip()
                for file, entry in self._entries.get(target, ())
            )
            shown = Basis(basis).name, similarity, sides[3], sides[7], year, other_year
            yield self._row(
                decision.verdict if decision else None, shown, work, other, representative, "; ".join(entries)
            )
        for decision in sorted(waiting.values(), key=repr):
            untitled = None, None, decision.work.title, decision.other.title, None, None
            yield self._row(decision.verdict, untitled, decision.work, decision.other, None, "")

    def _row(
        self, verdict: str | None, shown: Cells, work: WorkKey, other: WorkKey, *rest: str | None
    ) -> Cells:
        keys = (cell for key in (work, other) for cell in (key.identifier, key.paper, key.index))
        return (verdict, *shown, *keys, *rest)[: len(self.sheet_columns())]

    def _rows(self, select: str, shown: str, joins: Sequence[tuple[str, str]]) -> Iterator[tuple[Any, ...]]:
        self._space.run(_SHOWN.format(links=shown))
        return self._space.rows(select.format(links=self._space.joined("named_links", "FROM links", *joins)))

    def _minted_nodes(self) -> Iterator[Node]:
        for work, identifier in self._space.rows(_MINTED):
            kind, _, name = identifier.partition(":")
            yield work_node(work, name) if kind == "doi" else paper_node(work, name)

    def _link_rows(self) -> Iterator[tuple[Any, ...]]:
        entries = {
            target: [entry_iri(self._iris, *one) for one in some] for target, some in self._entries.items()
        }
        rows = self._rows(_NODE_ROWS, "links WHERE other_title IS NULL", _FOR_NODES)
        return ((row, entries.get(row[-1])) for row in rows)


def _link_nodes(iris: Iris, rows: Iterable[tuple[Any, ...]]) -> Iterator[Node]:
    names = [basis.name for basis in Basis]
    for (work, chosen, basis, matched, title, matched_title, similarity, _), entries in rows:
        yield {"id": work, "sameWorkAs": chosen}
        yield {
            "id": iris.link(work),
            "type": ("Link",),
            "linkedWork": work,
            "representative": chosen,
            "basis": names[basis],
            "matchedWork": matched,
            "linkedTitle": title,
            "matchedTitle": matched_title,
            "similarity": similarity,
            "listedEntry": entries or None,
        }


def _key_of(identifier: str | None, paper: str, index: int, title: str | None) -> WorkKey:
    return WorkKey(identifier) if identifier else WorkKey(paper=paper, index=index, title=title)
