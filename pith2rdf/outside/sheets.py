"""CSV as spreadsheets save it: any usual separator, rows above the header, and a row that is broken."""

import csv
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from pith2rdf.outside.files import LONGEST_ENTRY, OutsideFile

_DELIMITERS = ",;\t|"
_MOST_ROWS_ABOVE = 50
_LONGEST_OPEN_QUOTE = 2000
"""In lines. A cell that goes on for longer has lost its closing quote."""


def column_name(cell: str) -> str:
    """Letters and digits only, so that `Publication Year` is `publication_year`."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", cell).casefold())


class Header(NamedTuple):
    cells: list[str]
    delimiter: str
    line: int

    def places(self, names: str) -> list[int]:
        """The columns whose names match these patterns, in the order of the patterns."""
        columns = list(enumerate(map(column_name, self.cells)))
        found = (place for name in names.split() for place, column in columns if re.fullmatch(name, column))
        return list(dict.fromkeys(found))

    def place(self, names: str) -> int | None:
        return next(iter(self.places(names)), None)


class Rows(NamedTuple):
    """Each row is at least as wide as the header."""

    lines: Sequence[int]
    cells: list[list[str]]


def find_header(file: OutsideFile, fits: Callable[[Header], bool], wanted: str) -> Header:
    # The limit belongs to the process. An author list from OpenAlex can be longer than the default.
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_ENTRY))
    lines = islice(chain.from_iterable(file.blocks_of_lines()), _MOST_ROWS_ABOVE)
    headers = [
        max(
            (
                Header(next(csv.reader([text], delimiter=sign, skipinitialspace=True)), sign, line)
                for sign in _DELIMITERS
            ),
            key=lambda header: len(header.cells),
        )
        for line, text in enumerate(lines, 1)
    ]
    for header in headers:
        if fits(header):
            return header
    filled = [header.cells for header in headers if any(header.cells)]
    raise file.lacking(
        wanted,
        "columns",
        next((cells for cells in filled if sum(map(bool, cells)) > 1), filled[0] if filled else []),
    )


class Sheet:
    """The rows under a header. One of fewer than `narrowest` cells is broken; others may lack their last."""

    def __init__(
        self, file: OutsideFile, header: Header, narrowest: int, on_broken: Callable[[str], object] = len
    ) -> None:
        self._file, self._header, self._narrowest, self._on_broken = file, header, narrowest, on_broken

    def __iter__(self) -> Iterator[Rows]:
        first, left = 1, list[str]()
        for block in chain(self._file.blocks_of_lines(), [[]]):
            lines = left + block
            above = min(max(self._header.line + 1 - first, 0), len(lines))
            first, lines = first + above, lines[above:]
            rows, used = self._regular(lines, first) or self._one_by_one(lines, first, more=bool(block))
            self._file.entries += len(rows.cells)
            yield rows
            first, left = first + used, lines[used:]

    def _reader(self, lines: Iterator[str]) -> Iterator[list[str]]:
        return csv.reader(lines, delimiter=self._header.delimiter, skipinitialspace=True, strict=True)

    def _regular(self, lines: list[str], first: int) -> tuple[Rows, int] | None:
        """The usual block needs no look at each row: a row a line, none empty, all as wide as the header."""
        try:
            rows = list(self._reader(iter(lines)))
        except csv.Error:
            return None
        is_regular = (
            len(rows) == len(lines)
            and set(map(len, rows)) == {len(self._header.cells)}
            and all(map(any, rows))
            and self._header.cells not in rows
        )
        return (Rows(range(first, first + len(rows)), rows), len(rows)) if is_regular else None

    def _one_by_one(self, lines: list[str], first: int, more: bool) -> tuple[Rows, int]:
        """After a broken row, reading goes on from its second line: an open quote must swallow nothing."""
        numbers, rows, start = [], [], 0
        while start < len(lines):
            end = start

            def following() -> Iterator[str]:
                nonlocal end
                while end < len(lines):
                    end += 1
                    yield lines[end - 1] + "\n"

            try:
                for row in self._reader(following()):
                    if any(map(str.strip, row)) and row != self._header.cells:
                        rows.append(self._padded(row))
                        numbers.append(first + start)
                    start = end
            except (csv.Error, ValueError) as error:
                is_open = isinstance(error, csv.Error) and end == len(lines)
                if is_open and more and end - start < _LONGEST_OPEN_QUOTE:
                    break
                self._file.entries += 1
                self._file.skip(
                    first + start, "a quote is out of place" if isinstance(error, csv.Error) else error
                )
                self._on_broken(lines[start])
                start += 1
        return Rows(numbers, rows), start

    def _padded(self, row: list[str]) -> list[str]:
        width = len(self._header.cells)
        if len(row) < self._narrowest or any(map(str.strip, row[width:])):
            raise ValueError(f"the header has {width} cells, and this row {len(row)}")
        return row + [""] * (width - len(row))
