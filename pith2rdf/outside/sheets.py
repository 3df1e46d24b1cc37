"""CSV as spreadsheets save it: any usual separator, rows above the header, and a row that is broken."""

import csv
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from pith2rdf.outside.files import BLOCK, LONGEST_ENTRY, OutsideFile

MOST_COLUMNS = 2000
MOST_OPEN_QUOTES = 1000
_DELIMITERS = ",;\t|"
_MOST_ROWS_ABOVE = 50
_LONGEST_NAME = 200
_LONGEST_OPEN_QUOTE, _LARGEST_OPEN_QUOTE = 2000, 1 << 20
"""In lines and in characters. A row that runs on for longer has lost a closing quote."""
# Such formulas keep a spreadsheet from turning the text into a number, or make a link of it.
_AS_FORMULA = re.compile(r'\A=(?:"([^"]*)"|HYPERLINK\("([^"]*)"(?:[,;].*)?\))\Z', re.IGNORECASE)
_OPENS_FORMULA = re.compile(r'=(?i:HYPERLINK\()?"')
_IDENTIFIER = re.compile(r"\s*\S{0,30}?(?:10\.\d{4,9}/|\d{4}\.\d{4})")


def column_name(cell: str) -> str:
    """Letters and digits only, so that `Publication Year` is `publication_year`."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", cell).casefold())


class Header(NamedTuple):
    cells: list[str]
    delimiter: str
    line: int

    def places(self, names: str) -> list[int]:
        """The columns whose names match these patterns, in the order of the patterns."""
        columns = list(enumerate(column_name(cell[:_LONGEST_NAME]) for cell in self.cells))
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
    csv.field_size_limit(max(csv.field_size_limit(), 2 * LONGEST_ENTRY))
    filled = []
    for line, text in enumerate(islice(chain.from_iterable(file.blocks_of_lines()), _MOST_ROWS_ABOVE), 1):
        splits = (next(csv.reader([text], delimiter=sign, skipinitialspace=True)) for sign in _DELIMITERS)
        cells, sign = max(zip(splits, _DELIMITERS, strict=True), key=lambda split: len(split[0]))
        # A spreadsheet may save thousands of empty columns after the last.
        while len(cells) > MOST_COLUMNS and not cells[-1].strip():
            cells.pop()
        if len(cells) > MOST_COLUMNS:
            raise file.refusal(f"has over {MOST_COLUMNS:,} columns, which is the limit", line)
        if fits(header := Header(cells, sign, line)):
            return header
        filled += [cells] if any(cells) else []
    likeliest = next((cells for cells in filled if sum(map(bool, cells)) > 1), filled[0] if filled else [])
    raise file.lacking(wanted, "columns", likeliest)


def _lines_from(start: int, lines: list[str], blocks: Iterator[list[str]]) -> Iterator[str]:
    """As many as one row may have. `lines` grows where the row runs on into the next block."""
    size = -len(lines[start])
    for at in range(start, start + _LONGEST_OPEN_QUOTE):
        if at == len(lines):
            lines.extend(next(blocks, ()))
        if at == len(lines) or size >= _LARGEST_OPEN_QUOTE:
            return
        size += len(lines[at])
        # Files that were joined have a byte-order mark where each began.
        yield lines[at].removeprefix("\ufeff") + "\n"


def is_identifier(cell: str) -> bool:
    """Whether a cell has the look of a DOI or an arXiv id."""
    return bool(_IDENTIFIER.match(cell))


class Sheet:
    """The rows under a header. One of fewer than `narrowest` cells is broken; others may lack their last.

    `is_telling` picks the cells that a row has once, by which rows inside a quoted cell are found.
    """

    def __init__(
        self,
        file: OutsideFile,
        header: Header,
        narrowest: int,
        on_broken: Callable[[str], object] = len,
        is_telling: Callable[[str], bool] = is_identifier,
    ) -> None:
        self._file, self._header, self._narrowest, self._on_broken = file, header, narrowest, on_broken
        self._is_telling, self._width, self._open_quotes = is_telling, len(header.cells), 0
        self._named_width = max((place + 1 for place, cell in enumerate(header.cells) if cell), default=0)
        self.ends_broken = False
        """Whether the last row that was read is broken."""

    def __iter__(self) -> Iterator[Rows]:
        blocks = self._file.blocks_of_lines()
        first, lines = 1, list[str]()
        while lines or (lines := next(blocks, [])):
            # Short rows are padded, so that a wide sheet must be taken in smaller steps.
            used = min(len(lines), BLOCK // self._width + 1)
            if first <= self._header.line:
                used = 1
            elif rows := self._regular(lines[:used]):
                self._file.entries += used
                self.ends_broken = False
                yield Rows(range(first, first + used), rows)
            else:
                found, stop, used = dict[int, list[str]](), used, 0
                while used < stop:
                    row, height = self._row(first + used, _lines_from(used, lines, blocks))
                    found |= {first + used: row} if row else {}
                    used += height
                yield Rows(list(found), list(found.values()))
            first, lines = first + used, lines[used:]

    def _reader(self, lines: Iterable[str]) -> Any:
        return csv.reader(lines, delimiter=self._header.delimiter, skipinitialspace=True, strict=True)

    def _regular(self, lines: list[str]) -> list[list[str]] | None:
        """The usual block needs no look at each row: a row a line, none empty, all as wide as the header."""
        try:
            rows = list(self._reader(lines))
        except csv.Error:
            return None
        is_regular = (
            len(rows) == len(lines)
            and set(map(len, rows)) == {self._width}
            and [""] * self._width not in rows
            and self._header.cells not in rows
            and "\ufeff" not in (text := "".join(lines))
            and not ("=" in text and _OPENS_FORMULA.search(text))
        )
        return rows if is_regular else None

    def _row(self, line: int, lines: Iterator[str]) -> tuple[list[str] | None, int]:
        """The row that opens the lines, if it has data, and how many of them it takes.

        A broken row takes only its first line: an open quote must swallow nothing.
        """
        reader = self._reader(chain([text := next(lines)], lines))
        try:
            row, height = self._cells(reader, text)
            if not any(map(str.strip, row)) or row[: self._width] == self._header.cells:
                return None, height
            if len(row) < self._narrowest or any(map(str.strip, row[self._width :])):
                raise ValueError(f"the header has {self._width} cells, and this row {len(row)}")
        except ValueError as error:
            self._skip(line, text, error, ran_on=reader.line_num > 1)
            return None, 1
        self._file.entries += 1
        self.ends_broken = False
        row = [_AS_FORMULA.sub(r"\1\2", cell) for cell in row] if "=" in "".join(row) else row
        return row + [""] * (self._width - len(row)), height

    def _cells(self, reader: Any, first_line: str) -> tuple[list[str], int]:
        try:
            row = next(reader)
        except csv.Error:
            # Some programs quote nothing, so that a title may open with a quoted word.
            row = first_line.removesuffix("\n").split(self._header.delimiter)
            if len(row) < self._named_width or any(cell.count('"') % 2 for cell in row):
                raise ValueError("a quote is out of place") from None
            return row, 1
        if reader.line_num > 1 and self._holds_rows(row):
            raise ValueError("a quote that opens here swallows the rows after it")
        return row, reader.line_num

    def _holds_rows(self, row: list[str]) -> bool:
        """Whether a row of several lines would be several rows but for its quotes."""
        lines = [list[str]()]
        for cell in row:
            if "\n" not in cell:
                lines[-1].append(cell)
            else:
                opening, *later = (line.split(self._header.delimiter) for line in cell.split("\n"))
                lines[-1] += opening
                lines += later
        seen: set[int] = set()
        for cells in lines:
            telling = {place for place, cell in enumerate(cells) if self._is_telling(cell)}
            if len(telling & seen) > (0 if len(cells) >= self._named_width else 1):
                return True
            seen |= telling
        return False

    def _skip(self, line: int, text: str, cause: ValueError, ran_on: bool) -> None:
        self._open_quotes += ran_on
        if self._open_quotes > MOST_OPEN_QUOTES:
            message = f"over {MOST_OPEN_QUOTES:,} rows leave a quote open, which is the limit"
            raise self._file.refusal(message, line)
        self.ends_broken = True
        self._file.entries += 1
        self._file.skip(line, cause)
        self._on_broken(text)
