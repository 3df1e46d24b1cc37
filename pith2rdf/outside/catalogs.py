"""A catalogue of any format, read as a stream."""

import re
from collections.abc import Callable, Iterable, Iterator
from os import PathLike

from pith2rdf.compression import content_suffix
from pith2rdf.outside.csv_catalogs import CsvCatalog
from pith2rdf.outside.entries import Block, CatalogEntry, entry_of
from pith2rdf.outside.files import OutsideFile
from pith2rdf.outside.json_catalogs import JsonCatalog

_BIBTEX = re.compile(r"^\s*@\w+\s*[{(]", re.MULTILINE)
_JSON = re.compile(r'\{\s*"|\[\s*[{\]]')


def _every(block: Block) -> Iterable[int]:
    return range(len(block.titles))


class Catalog:
    """The format is told from the content, and a file that is no catalogue is refused at once."""

    def __init__(self, path: str | PathLike[str]) -> None:
        self.file = OutsideFile(path)
        self._blocks = _blocks_of(self.file)

    def entries(self, choose: Callable[[Block], Iterable[int]] = _every) -> Iterator[CatalogEntry]:
        """The entries that `choose` picks from each block. Broken ones are counted, picked or not."""
        for block in self._blocks:
            doubtful = [at for at, title in enumerate(block.titles) if not title or "\ufffd" in title]
            for written in map(block.written, sorted({*choose(block), *doubtful})):
                try:
                    yield entry_of(written)
                except ValueError as error:
                    self.file.skip(written.line, error)
        self.file.warn_of_broken()


def _blocks_of(file: OutsideFile) -> Iterable[Block]:
    """The extension decides only where the first entry does not open the file, or is broken."""
    opening, suffix = file.opening(), content_suffix(file.path)
    if _JSON.match(opening):
        return JsonCatalog(file, opening)
    if _BIBTEX.match(opening) or (suffix not in (".csv", ".tsv") and _BIBTEX.search(opening)):
        from pith2rdf.outside.bibtex_catalogs import BibtexCatalog

        return BibtexCatalog(file)
    if suffix in (".json", ".jsonl", ".ndjson") and _JSON.search(opening):
        return JsonCatalog(file, opening)
    return CsvCatalog(file)
