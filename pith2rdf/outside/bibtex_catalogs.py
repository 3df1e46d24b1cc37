"""Catalogues in BibTeX and BibLaTeX."""

from collections.abc import Iterator
from itertools import chain

from pith2rdf.outside.bibtex_syntax import ENTRY_START, BibtexEntry, BibtexParser
from pith2rdf.outside.entries import Block, Written, block_of, whole_title
from pith2rdf.outside.files import BLOCK, LONGEST_ENTRY, OutsideFile

_VENUES = ("journal", "journaltitle", "booktitle", "school", "institution", "publisher")
_ELSEWHERE = (
    *("url", "ee", "volume", "journal", "journaltitle", "number", "eid", "howpublished", "booktitle"),
    "note",
)


class BibtexCatalog:
    def __init__(self, file: OutsideFile) -> None:
        self._file = file

    def __iter__(self) -> Iterator[Block]:
        parser = BibtexParser()
        for line, text in self._pieces():
            entries, before = [], 0
            for place, entry in parser.entries(text):
                line, before = line + text.count("\n", before, place), place
                self._file.entries += 1
                if isinstance(entry, ValueError):
                    self._file.skip(line, entry)
                else:
                    entries.append(_written(line, entry))
            yield block_of(entries)

    def _pieces(self) -> Iterator[tuple[int, str]]:
        """Whole entries, a few hundred at a time, after the line on which they start."""
        first, size, lines = 1, 0, list[str]()
        for line in chain.from_iterable(self._file.blocks_of_lines()):
            if size > BLOCK and ENTRY_START.match(line):
                yield first, "\n".join(lines)
                first, size, lines = first + len(lines), 0, []
            lines.append(line)
            if (size := size + len(line) + 1) > LONGEST_ENTRY:
                raise self._file.too_long(first + len(lines) - 1)
        yield first, "\n".join(lines)


def _written(line: int, entry: BibtexEntry) -> Written:
    def first(*names: str) -> str:
        return next(filter(None, map(entry.fields.get, names)), "")

    is_from_arxiv = "arxiv" in (first("eprinttype", "archiveprefix") or "arxiv").lower()
    return Written(
        line,
        entry.key,
        whole_title(first("title"), first("subtitle")),
        first("year", "date"),
        first("doi"),
        (is_from_arxiv and first("eprint")) or first("arxivid", "arxiv"),
        [entry.fields[name] for name in _ELSEWHERE if name in entry.fields],
        first("author"),
        first(*_VENUES),
        entry.type,
        first("volume"),
        first("pages"),
    )
