"""A catalogue of any format, read as a stream."""

import re
from collections.abc import Callable, Iterable, Iterator
from os import PathLike

from pith2rdf.compression import content_suffix
from pith2rdf.outside.bibtex_catalogs import BibtexCatalog
from pith2rdf.outside.csv_catalogs import CsvCatalog
from pith2rdf.outside.entries import Block, CatalogEntry, entry_of
from pith2rdf.outside.files import OutsideFile
from pith2rdf.outside.json_catalogs import JsonCatalog
from pith2rdf.outside.ris_catalogs import RisCatalog
from pith2rdf.reporting import counted

_BIBTEX = re.compile(r"^[ \t%]*+@ ?\w++\s*+[{(]", re.MULTILINE)
_JSON = re.compile(r'\{\s*+"|\[\s*+[{\[\]]')
_RIS = re.compile(r"^[ \t]*+TY\s{1,2}[-–—]", re.MULTILINE)
_DAMAGED_DOI = re.compile(r"\d/")


def _every(block: Block) -> Iterable[int]:
    return range(len(block.titles))


class Catalog:
    """A file or a folder of parts. A file that is no catalogue is refused at once."""

    def __init__(self, path: str | PathLike[str]) -> None:
        self.file = OutsideFile(path)
        self._parts = [(part, _blocks_of(part)) for part in self.file.parts()]

    def entries(self, choose: Callable[[Block], Iterable[int]] = _every) -> Iterator[CatalogEntry]:
        """The entries that `choose` picks from each block. Broken ones are counted, picked or not."""
        for part, blocks in self._parts:
            yield from _chosen(part, blocks, choose)
            self.file.add_counts(part)
        self.file.warn_of_broken()
        self.file.warn_of_unread()


def _chosen(
    file: OutsideFile, blocks: Iterable[Block], choose: Callable[[Block], Iterable[int]]
) -> Iterator[CatalogEntry]:
    damaged = []
    for block in blocks:
        doubtful = []
        if not all(block.titles) or "\ufffd" in "".join(block.titles):
            doubtful = [at for at, title in enumerate(block.titles) if not title or "\ufffd" in title]
        for written in map(block.written, sorted({*choose(block), *doubtful})):
            try:
                entry = entry_of(written, file.part)
            except ValueError as error:
                file.skip(written.line, error)
                continue
            if not (entry.doi or entry.arxiv_id) and _DAMAGED_DOI.search(written.doi):
                damaged.append((written.doi.strip()[:100], written.line))
            yield entry
    if damaged:
        text, line = damaged[0]
        file.warn(f"{text!r} is no DOI; kept {counted(len(damaged), 'entry', 'entries')} without one", line)


def _blocks_of(file: OutsideFile) -> Iterable[Block]:
    """The extension decides only where the first entry does not open the file, or is broken."""
    opening, suffix = file.opening(), content_suffix(file.path)
    if _JSON.match(opening):
        return JsonCatalog(file, opening)
    find = re.Pattern.match if suffix in (".csv", ".tsv") else re.Pattern.search
    if find(_BIBTEX, opening) or (suffix == ".bib" and opening.startswith("%")):
        return RisCatalog(file) if _RIS.match(opening) else BibtexCatalog(file)
    if find(_RIS, opening):
        return RisCatalog(file)
    if suffix in (".json", ".jsonl", ".ndjson") and _JSON.search(opening):
        return JsonCatalog(file, opening)
    return CsvCatalog(file)
