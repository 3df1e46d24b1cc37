"""Catalogues in BibTeX and BibLaTeX."""

import logging
import re
from collections.abc import Iterator
from itertools import chain

from bibtexparser import model
from bibtexparser.entrypoint import parse_string

from pith2rdf.outside.entries import Block, Written, block_of
from pith2rdf.outside.files import BLOCK, LONGEST_ENTRY, OutsideFile

# It logs each broken entry, which we report ourselves.
logging.getLogger("bibtexparser").addHandler(logging.NullHandler())

_START = re.compile(r"\s*@\w+\s*[{(]")
_ELSEWHERE = (
    "url",
    "ee",
    "volume",
    "journal",
    "journaltitle",
    "number",
    "eid",
    "howpublished",
    "booktitle",
    "note",
)
_TELLING = ("title", "doi", "eprint")


class BibtexCatalog:
    def __init__(self, file: OutsideFile) -> None:
        self._file = file
        self._strings: dict[str, str] = {}

    def __iter__(self) -> Iterator[Block]:
        for first, text in self._pieces():
            yield block_of(list(self._entries(first, text)))

    def _pieces(self) -> Iterator[tuple[int, str]]:
        """Whole entries, a few hundred at a time, after the line on which they start."""
        first, size, lines = 1, 0, list[str]()
        for line in chain.from_iterable(self._file.blocks_of_lines()):
            if size > BLOCK and _START.match(line):
                yield first, "\n".join(lines)
                first, size, lines = first + len(lines), 0, []
            lines.append(line)
            if (size := size + len(line) + 1) > LONGEST_ENTRY:
                raise self._file.too_long(first + len(lines) - 1)
        yield first, "\n".join(lines)

    def _entries(self, first: int, text: str) -> Iterator[Written]:
        # A repeated key or field makes a failed block too, but that still holds its entry.
        for parsed in parse_string(text, parse_stack=[]).blocks:
            line = first + (parsed.start_line or 0)
            block: model.Block | None = parsed
            while isinstance(block, model.ParsingFailedBlock):
                block = block.ignore_error_block
            if isinstance(block, model.String):
                self._strings[block.key.lower()] = self._value(block.value)
            elif block is None or isinstance(block, model.Entry):
                self._file.entries += 1
                try:
                    yield self._written(line, block)
                except ValueError as error:
                    self._file.skip(line, error)

    def _value(self, text: str) -> str:
        is_enclosed = len(text) > 1 and text[0] + text[-1] in ("{}", '""')
        return text[1:-1] if is_enclosed else self._strings.get(text.lower(), text)

    def _written(self, line: int, entry: model.Entry | None) -> Written:
        if entry is None:
            raise ValueError("not valid BibTeX; look for a missing brace, quote or comma")
        fields: dict[str, str] = {}
        for field in entry.fields:
            name, value = field.key.lower(), self._value(field.value.strip())
            if fields.setdefault(name, value) != value and name in _TELLING:
                raise ValueError(f"it has two values for {name}")
        is_from_arxiv = "arxiv" in fields.get("eprinttype", fields.get("archiveprefix", "arxiv")).lower()
        return Written(
            line,
            entry.key,
            ": ".join(filter(None, map(fields.get, ("title", "subtitle")))),
            fields.get("year") or fields.get("date", ""),
            fields.get("doi", ""),
            (is_from_arxiv and fields.get("eprint")) or fields.get("arxivid") or fields.get("arxiv", ""),
            [fields[name] for name in _ELSEWHERE if name in fields],
        )
