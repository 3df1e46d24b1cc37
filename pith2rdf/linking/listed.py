"""Reading catalogues and lists for the entries that could bear on a work, and adding those as mentions.

Linking sees nothing of a file but its findings, so linking again with the findings alone gives the same.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations, islice
from typing import NamedTuple

from msgspec import structs

from pith2rdf.brought.findings import CatalogFindings, Findings, ListFindings, Outside
from pith2rdf.documents.identifiers import year_in_arxiv_id
from pith2rdf.linking.components import Tie
from pith2rdf.linking.counting import MOST_COMPARED, are_different
from pith2rdf.linking.dois import kind_of, without_version
from pith2rdf.linking.reading import naming, venue_letters
from pith2rdf.linking.rows import Mention
from pith2rdf.linking.sieve import Sieve
from pith2rdf.linking.tables import spool_mentions, waiting
from pith2rdf.linking.votes import outweighs
from pith2rdf.linking.workspace import Workspace
from pith2rdf.mapping.iris import Iris
from pith2rdf.outside.catalogs import Catalog
from pith2rdf.outside.entries import CatalogEntry
from pith2rdf.outside.files import Credit
from pith2rdf.outside.notices import NoticeList, NoticeRow
from pith2rdf.reporting import progress
from pith2rdf.titles.reading import read_title
from pith2rdf.titles.words import LONGEST_TITLE

UNREAD = "unread:"
"""Among what a list was searched for, this stands before a DOI that a broken row may hide. Alone, it says
that the list has no DOIs."""
MOST_YEARS_TO_PUBLISH = 5

_IDENTIFIERS = "SELECT DISTINCT unnest([identifier, arxiv, doi]) FROM {mentions}"
_TITLES = "SELECT DISTINCT text, letters FROM {titles} WHERE letters IS NOT NULL"
_CLAIMS = """
SELECT identifier, words, count(DISTINCT citing) FROM (
    SELECT unnest([arxiv, doi]) AS identifier, text, citing FROM {mentions} WHERE is_trusted
) SEMI JOIN entry_identifiers USING (identifier)
JOIN (SELECT DISTINCT text, words FROM {titles} WHERE words IS NOT NULL) USING (text)
GROUP BY ALL ORDER BY ALL
"""
_TIES = f"""
INSERT INTO ties
SELECT {Tie.ENTRY}, entry, unnest([mentions.work, works.work])
FROM mentions JOIN works ON works.identifier = doi WHERE mentions.source = 'entry' AND arxiv IS NOT NULL
"""


class Listings(NamedTuple):
    findings: Findings
    entries: list[tuple[Credit, CatalogEntry]]
    rows: list[tuple[Credit, NoticeRow]]
    """A mention's `entry` counts through the entries, and on through the rows."""

    def entries_of(self, numbers: Iterable[int]) -> list[tuple[Credit, CatalogEntry]]:
        return [self.entries[number] for number in sorted(numbers) if number < len(self.entries)]


def identifiers_of(entry: CatalogEntry | NoticeRow) -> list[str]:
    return [f"{prefix}:{value}" for prefix, value in (("arXiv", entry.arxiv_id), ("doi", entry.doi)) if value]


def words_of(title: str | None) -> str | None:
    found = read_title(title) if title else None
    return found.words if found else None


def name_different_works(titles: Iterable[str | None]) -> bool:
    """Whether one identifier's titles differ, as those of a volume's chapters do."""
    texts = sorted(set(filter(None, titles)))
    words = islice(filter(None, map(words_of, texts)), MOST_COMPARED)
    return len(texts) > 1 and any(are_different(*pair) for pair in combinations(words, 2))


def spool_listings(space: Workspace, outside: Outside, iris: Iris) -> Listings:
    """Call it when the evidence and the decisions' works are spooled."""
    listings = Listings(Findings([], []), [], [])
    if outside.catalogs:
        identifiers, titles = _corpus(space)
        sieve = Sieve((identifier.partition(":")[2] for identifier in identifiers), titles.values())
        for catalog in outside.catalogs:
            found = _search_catalog(catalog, sieve) if isinstance(catalog, Catalog) else catalog
            listings.findings.catalogs.append(found)
            # What was kept for documents that have gone since is passed over, as it would be in the file.
            listings.entries.extend((found.file, entry) for entry in sieve.sift(_in_order(found.entries)))
        listings.entries[:] = sorted(set(listings.entries), key=lambda one: (one[0], _place(one[1])))
        entries = _without_contradictions(space, [entry for _, entry in listings.entries])
        spool_mentions(space, _entry_mentions(entries, iris))
    if any(isinstance(source, NoticeList) for source in outside.lists):
        identifiers, titles = _corpus(space)
        # An entry that is refused now may give a work its identifier once other documents are gone.
        identifiers.update(
            *(identifiers_of(entry) for catalog in listings.findings.catalogs for entry in catalog.entries)
        )
    for source in outside.lists:
        kept = _search_list(source, identifiers, titles) if isinstance(source, NoticeList) else source
        listings.findings.lists.append(kept)
    rows = {(kept.file, row) for kept in listings.findings.lists for row in kept.entries}
    listings.rows.extend(sorted(rows, key=lambda one: (one[0], _place(one[1]))))
    numbered = enumerate((row for _, row in listings.rows), len(listings.entries))
    spool_mentions(space, (_bare("notice", number, row) for number, row in numbered if row.title))
    return listings


def tie_entries(space: Workspace) -> None:
    space.run(_TIES)


def _place(entry: CatalogEntry | NoticeRow) -> tuple[str, int, str]:
    return entry.part or "", entry.line, repr(entry)


def _in_order(entries: Iterable[CatalogEntry]) -> list[CatalogEntry]:
    return sorted(entries, key=_place)


def _corpus(space: Workspace) -> tuple[set[str], dict[str, str]]:
    """Every identifier so far, and every title with its key."""
    rows = space.rows(_IDENTIFIERS.format(mentions=waiting(space, "mentions")))
    identifiers = {identifier for (identifier,) in rows if identifier}
    return identifiers, dict(space.rows(_TITLES.format(titles=waiting(space, "titles"))))


def _search_catalog(catalog: Catalog, sieve: Sieve) -> CatalogFindings:
    with ThreadPoolExecutor(1) as beside, progress("Reading a catalogue", None):
        digesting = beside.submit(catalog.file.credit)
        entries = frozenset(sieve.sift(catalog.entries(sieve.choose, sieve.place_of)))
        return CatalogFindings(digesting.result(), entries)


def _search_list(source: NoticeList, identifiers: set[str], titles: dict[str, str]) -> ListFindings:
    """With a row come the others for its identifier, or a correction could be kept without a retraction."""
    keys = set(titles.values())
    alike = (source.rows[at] for at in Sieve((), keys).resembling([row.title or "" for row in source.rows]))
    rows = {row for row in alike if (title := read_title(row.title or "")) and title.key in keys}
    wanted = set(map(without_version, identifiers.union(*map(identifiers_of, rows))))
    rows.update(
        row for row in source.rows if not wanted.isdisjoint(map(without_version, identifiers_of(row)))
    )
    looked_up = {f"title:{text}" for text in titles}
    for identifier in identifiers:
        if kind_of(identifier) != "publisher" or source.speaks_for(identifier.removeprefix("doi:")):
            looked_up.add(identifier)
        elif source.has_dois:
            looked_up.add(UNREAD + identifier.removeprefix("doi:"))
    if not source.has_dois:
        looked_up.add(UNREAD)
    return ListFindings(source.file.credit(), source.as_of, frozenset(rows), frozenset(looked_up))


def _without_contradictions(space: Workspace, entries: Sequence[CatalogEntry]) -> Iterator[CatalogEntry]:
    """The entries without the identifiers that other entries, or the data, give to another title."""
    titles = defaultdict(list)
    for entry in entries:
        # A preprint's title need not be the article's, so an entry speaks for its first identifier only.
        for identifier in identifiers_of(entry)[:1]:
            titles[identifier].append(entry.title)
    shared = {identifier for identifier, texts in titles.items() if name_different_works(texts)}
    space.fill("entry_identifiers", ((identifier,) for identifier in titles), identifier="VARCHAR")
    cited = dict(
        space.groups(_CLAIMS.format(**{name: waiting(space, name) for name in ("mentions", "titles")}))
    )

    def is_denied(identifier: str, entry: CatalogEntry) -> bool:
        words, claims = words_of(entry.title), cited.get(identifier, ())
        if words and any(not are_different(words, other) for other, _ in claims):
            return identifier in shared and identifier.startswith("doi:")
        if identifier.startswith("doi:"):
            return identifier in shared or bool(words and outweighs(sum(n for _, n in claims), 1))
        years = (entry.year or 0) - year_in_arxiv_id(identifier.removeprefix("arXiv:"))
        return identifier in shared or bool(words and claims) or years > MOST_YEARS_TO_PUBLISH

    for entry in entries:
        if entry.arxiv_id and is_denied(f"arXiv:{entry.arxiv_id}", entry):
            # A paper that is withdrawn often gets another title too.
            changes = {"title": None, "doi": None} if entry.withdrawal else {"arxiv_id": None}
            entry = structs.replace(entry, **changes)
        doi = f"doi:{entry.doi}"
        if entry.doi and (doi in shared if entry.arxiv_id else is_denied(doi, entry)):
            entry = structs.replace(entry, doi=None)
        yield entry


def _entry_mentions(entries: Iterable[CatalogEntry], iris: Iris) -> Iterator[Mention]:
    for number, entry in enumerate(entries):
        mention = _bare("bare entry", number, entry)
        mention.venue_letters = venue_letters(entry.venue)
        if identifiers := identifiers_of(entry):
            said = {name: getattr(mention, name) for name in ("text", "year", "venue_letters", "entry")}
            mention = structs.replace(naming("entry", identifiers[0], iris), **said)
        # As a work of its own, the DOI has a link, so the papers that cite the preprint do not seem to state
        # it.
        if len(identifiers) == 2:
            mention.doi = identifiers[1]
            yield naming("named", identifiers[1], iris)
        yield mention


def _bare(source: str, number: int, entry: CatalogEntry | NoticeRow) -> Mention:
    text = entry.title and entry.title[:LONGEST_TITLE]
    return Mention(source, f"entry {number:010}", True, text=text, year=entry.year, entry=number)
