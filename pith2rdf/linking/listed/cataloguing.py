"""Finding the entries of catalogues that match, by linking with them.

Those that match nothing are then dropped and the corpus is linked again, so that they leave no trace, and
so that linking a store with the entries that it kept gives the same links.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from itertools import combinations, islice

from msgspec import structs

from pith2rdf.brought.decisions import Decision
from pith2rdf.brought.findings import CatalogFindings, Listed
from pith2rdf.linking.doubts import MOST_COMPARED
from pith2rdf.linking.evidence import Evidence
from pith2rdf.linking.listed.sieve import Sieve
from pith2rdf.linking.spellings import spelling_of
from pith2rdf.linking.workspace import Workspace
from pith2rdf.mapping.iris import Iris
from pith2rdf.outside.catalogs import Catalog
from pith2rdf.outside.entries import CatalogEntry
from pith2rdf.outside.files import Credit
from pith2rdf.reporting import counted, log, progress
from pith2rdf.titles.differences import clearly_different
from pith2rdf.titles.reading import Title, read_title, subject_words

_REMEMBERED_TITLES = 200_000

_MATCHES = """
CREATE TABLE matched_entries AS
WITH placed AS (
    SELECT coalesce(representative, work) AS target, entry FROM mentions LEFT JOIN links USING (work)
)
SELECT DISTINCT target, entry FROM placed
WHERE entry >= 0 AND target IN (SELECT target FROM placed WHERE entry IS NULL)
"""


class Cataloguing:
    """Show it the evidence with `note`, `read` the files, and link with `entries` until it is `settled`."""

    def __init__(
        self, catalogs: Sequence[Catalog | CatalogFindings], iris: Iris, decisions: Sequence[Decision]
    ) -> None:
        self._catalogs, self._iris = catalogs, iris
        self._has_files = any(isinstance(catalog, Catalog) for catalog in catalogs)
        self.read_title: Callable[[str], Title | None] = lru_cache(_REMEMBERED_TITLES if catalogs else 0)(
            read_title
        )
        self._keys: set[str] = set()
        self._identifiers: set[str] = set()
        """DOIs and arXiv ids, which cannot be confused."""
        self._partners: defaultdict[str, set[str]] = defaultdict(set)
        """The DOIs that are given with an arXiv id, and the other way round."""
        self._different: set[frozenset[str | None]] = set()
        for decision in decisions:
            named = [(key.identifier or "").partition(":")[2] for key in (decision.work, decision.other)]
            self._identifiers.update(filter(None, named))
            if decision.verdict == "different" and all(named):
                self._different.add(frozenset(named))
        self._sizes: dict[Credit, int | None] = {}
        """How many entries were read from each file, if it was read in this run."""
        self._listed: list[Listed] = []

    @property
    def entries(self) -> list[CatalogEntry]:
        return [entry for _, entry in self._listed]

    def note(self, document: Evidence) -> None:
        self._identifiers.update(paper.paper.removeprefix(self._iris.paper("")) for paper in document.papers)
        for reference in document.references:
            own, stated, doi = spelling_of(reference, self._iris.public_identifier(reference.cited))
            named = dict(filter(None, (own, stated)))
            self._identifiers.update(filter(None, (*named.values(), doi)))
            if not reference.identifiers_disagree:
                self._pair(named.get("arxiv"), doi)
        if self._has_files:
            texts = [paper.title for paper in document.papers] + [one.title for one in document.references]
            for title in filter(None, map(self.read_title, filter(None, texts))):
                self._keys.update(wording.words.replace(" ", "") for wording in title.wordings)

    def read(self) -> None:
        sieve, listed = Sieve(self._identifiers, self._keys), set[Listed]()
        for catalog in self._catalogs:
            entries: Iterable[CatalogEntry]
            if isinstance(catalog, Catalog):
                with ThreadPoolExecutor(1) as beside, progress("Reading a catalogue", None):
                    digesting = beside.submit(catalog.file.credit)
                    entries, file = sieve.sift(catalog), digesting.result()
                self._sizes[file] = catalog.file.entries
            else:
                entries, file = catalog.entries, catalog.file
                self._sizes[file] = None
            listed.update(Listed(file, entry) for entry in entries)
        self._keys.clear()
        self._listed = list(self._without_contradictions(sorted(listed, key=repr)))

    def _pair(self, arxiv_id: str | None, doi: str | None) -> None:
        if arxiv_id and doi:
            self._partners[arxiv_id].add(doi)
            self._partners[doi].add(arxiv_id)

    def _without_contradictions(self, listed: list[Listed]) -> Iterator[Listed]:
        """The vetoes that hold within one entry, which the linker would take as given."""
        titles = defaultdict(set)
        for _, entry in listed:
            self._pair(entry.arxiv_id, entry.doi)
            # A preprint's title need not be the article's.
            if entry.title and not entry.arxiv_id:
                titles[entry.doi].add(entry.title)
        shared = {doi for doi, texts in titles.items() if name_different_works(texts)}
        for file, entry in listed:
            if not entry.arxiv_id:
                if entry.doi not in shared:
                    yield Listed(file, entry)
            elif entry.doi and (
                entry.doi in shared
                or len(self._partners[entry.arxiv_id]) + len(self._partners[entry.doi]) > 2
                or frozenset((entry.arxiv_id, entry.doi)) in self._different
            ):
                yield Listed(file, structs.replace(entry, doi=None))
            else:
                yield Listed(file, entry)

    def settled(self, space: Workspace) -> bool:
        """Whether every entry matched in the linked `space`. If not, `entries` become those that did."""
        space.run(_MATCHES)
        matched = {number for (number,) in space.rows("SELECT entry FROM matched_entries")}
        if len(matched) == len(self._listed):
            return True
        dropped = {self._key(entry) for number, entry in enumerate(self.entries) if number not in matched}

        def kept(entry: CatalogEntry) -> CatalogEntry:
            # With its rival gone, the title would draw in the references that fit both.
            is_named = not self._identifiers.isdisjoint((entry.doi, entry.arxiv_id))
            has_namesake = is_named and (key := self._key(entry)) and key in dropped
            return structs.replace(entry, has_namesake=True) if has_namesake else entry

        self._listed = [
            Listed(file, kept(entry)) for file, entry in map(self._listed.__getitem__, sorted(matched))
        ]
        return False

    def _key(self, entry: CatalogEntry) -> str | None:
        title = self.read_title(entry.title or "")
        return title.key if title else None

    def matches(self, space: Workspace) -> dict[int, list[Listed]]:
        """By the representative of each group, once `settled`."""
        found = defaultdict(list)
        for target, number in space.rows("FROM matched_entries ORDER BY ALL"):
            found[target].append(self._listed[number])
        return found

    def conclude(self, matches: dict[int, list[Listed]]) -> list[CatalogFindings]:
        """Say what each file that was read gave."""
        findings = []
        for file, size in sorted(self._sizes.items()):
            works = [[entry for source, entry in listed if source == file] for listed in matches.values()]
            if size is not None:
                log.info(
                    "read %s of %s: %s matched, and %s gained an identifier",
                    counted(size, "entry", "entries"),
                    file.name,
                    f"{sum(map(len, works)):,}",
                    counted(sum(any(map(self._is_news, entries)) for entries in works), "work"),
                )
            findings.append(CatalogFindings(file, frozenset(entry for entries in works for entry in entries)))
        return findings

    def _is_news(self, entry: CatalogEntry) -> bool:
        return not self._identifiers.issuperset(filter(None, (entry.doi, entry.arxiv_id)))


def name_different_works(titles: Iterable[str]) -> bool:
    """Whether the titles under one DOI are those of a volume's chapters, or of a supplement's abstracts."""
    texts = sorted(set(titles))
    words = islice(filter(None, map(subject_words, texts)), MOST_COMPARED)
    return len(texts) > 1 and any(clearly_different(*pair) for pair in combinations(words, 2))
