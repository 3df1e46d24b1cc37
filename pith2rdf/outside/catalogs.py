"""A catalogue of any format, read as a stream."""

import re
from collections.abc import Callable, Iterable, Iterator
from os import PathLike

from pith2rdf.compression import content_suffix
from pith2rdf.outside.bibtex_catalogs import bibtex_blocks
from pith2rdf.outside.csv_catalogs import csv_blocks
from pith2rdf.outside.entries import Block, CatalogEntry, completed, entry_of
from pith2rdf.outside.files import OutsideFile
from pith2rdf.outside.json_catalogs import json_blocks
from pith2rdf.outside.ris_catalogs import RECORD_START, ris_blocks
from pith2rdf.reporting import counted

_BIBTEX = re.compile(r"^[ \t%]*+@ ?\w++\s*+[{(]", re.MULTILINE)
_JSON = re.compile(r'\{\s*+"|\[\s*+[{\[\]]')
_DAMAGED_DOI = re.compile(r"\d/")


Choose = Callable[[Block], Iterable[int]]
Wants = Callable[[CatalogEntry], object]


def _every(block: Block) -> Iterable[int]:
    return range(len(block.titles))


class Catalog:
    """A file or a folder of parts. A file that is no catalogue is refused at once."""

    def __init__(self, path: str | PathLike[str]) -> None:
        self.file = OutsideFile(path)
        for part in self.file.parts():
            _blocks_of(part)

    def entries(self, choose: Choose = _every, wants: Wants = bool) -> Iterator[CatalogEntry]:
        """Of the entries that `choose` picks from each block, those whose title or identifiers it `wants`."""
        for part in self.file.parts():
            yield from _chosen(part, choose, wants)
        self.file.warn_of_losses()


def _chosen(file: OutsideFile, choose: Choose, wants: Wants) -> Iterator[CatalogEntry]:
    damaged = []
    for block in _blocks_of(file):
        # These may be broken, and are counted as such whether or not they are picked.
        doubtful = []
        if not all(block.titles) or "\ufffd" in "".join(block.titles):
            doubtful = [at for at, title in enumerate(block.titles) if not title or "\ufffd" in title]
        for written in map(block.written, sorted({*choose(block), *doubtful})):
            try:
                if wants(entry := entry_of(written, file.part)):
                    yield completed(entry, written)
            except (ValueError, RecursionError) as error:
                file.skip(written.line, error)
                continue
            if not (entry.doi or entry.arxiv_id) and _DAMAGED_DOI.search(written.first("doi")):
                damaged.append((written.first("doi")[:100], written.line))
    if damaged:
        text, line = damaged[0]
        file.warn(f"{text!r} is no DOI; kept {counted(len(damaged), 'entry', 'entries')} without one", line)


def _blocks_of(file: OutsideFile) -> Iterable[Block]:
    """The extension decides only where the first entry does not open the file, or is broken."""
    opening, suffix = file.opening(), content_suffix(file.path)
    find = re.Pattern.match if suffix in (".csv", ".tsv") else re.Pattern.search
    if _JSON.match(opening) or (suffix in (".json", ".jsonl", ".ndjson") and _JSON.search(opening)):
        return json_blocks(file, opening)
    if find(RECORD_START, opening) and not _BIBTEX.match(opening):
        return ris_blocks(file)
    if find(_BIBTEX, opening) or (suffix == ".bib" and opening.startswith("%")):
        return bibtex_blocks(file)
    return csv_blocks(file)
