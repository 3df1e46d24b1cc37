"""Rows in each of their formats. A cell stays text: never a formula, markup or a terminal escape."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from html import escape
from itertools import chain
from typing import TYPE_CHECKING, BinaryIO

import msgspec

from pith2rdf.batches import batched
from pith2rdf.errors import MissingLibrary, UsageError
from pith2rdf.output import Destination, format_by_extension, open_output
from pith2rdf.reporting import counted, visible
from pith2rdf.writers.pages import write_page
from pith2rdf.writers.prefaces import NO_PREFACE, Preface
from pith2rdf.writers.workbooks import write_workbook

if TYPE_CHECKING:
    from pandas import DataFrame

Cell = str | int | float | bool | None
TABLE_FORMATS = ("table", "csv", "json", "xlsx", "html")
TABLE_BY_SUFFIX = {".csv": "csv", ".json": "json", ".xlsx": "xlsx", ".html": "html", ".htm": "html"}

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]")
# Wrapping to the terminal is slow, and nobody scrolls through more.
_MOST_WRAPPED_ROWS = 1000
_MOST_NOTEBOOK_ROWS = 100


@dataclass
class Table:
    """Iterating gives a dict for each row."""

    columns: tuple[str, ...]
    rows: list[tuple[Cell, ...]]
    notes: list[str] = field(default_factory=list)
    """What the rows rest on, and what may be missing from them."""
    warnings: list[str] = field(default_factory=list)
    """Those of the notes without which a reader would misread the rows."""
    title: str = ""
    dates: tuple[str, ...] = ()
    """The columns that hold days, as text such as 2026-07-03."""

    def __iter__(self) -> Iterator[dict[str, Cell]]:
        return (dict(zip(self.columns, row, strict=True)) for row in self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def preface(self) -> Preface:
        return Preface(self.title, self.warnings, self.notes)

    def save(self, output: Destination, format: str | None = None) -> None:
        """Write the rows as `-o` does. A page or a workbook opens with the title, warnings and notes."""
        save_rows(self.columns, self.rows, output, format, self.preface)

    def to_pandas(self) -> "DataFrame":
        """Text stays text, and whole numbers stay whole beside missing ones. The notes are in `attrs`."""
        try:
            import pandas
        except ImportError as error:
            raise MissingLibrary("to_pandas needs pandas: pip install pandas") from error
        cells = [[row[position] for row in self.rows] for position in range(len(self.columns))]
        arrays = (pandas.array(some, object if set(some) <= {None} else None) for some in cells)
        frame = pandas.DataFrame(dict(enumerate(arrays)), range(len(self))).set_axis(self.columns, axis=1)
        frame = frame.astype(dict.fromkeys(self.dates, object)).astype(
            dict.fromkeys(self.dates, "datetime64[s]")
        )
        frame.attrs["notes"] = list(self.notes)
        return frame

    def _repr_html_(self) -> str:
        """For notebooks. The classes keep MathJax away from titles."""

        def line(tag: str, cells: Iterable[Cell]) -> str:
            return f"<tr>{''.join(f'<{tag}>{escape(visible(_text(cell)))}</{tag}>' for cell in cells)}</tr>"

        body = "".join(line("td", row) for row in self.rows[:_MOST_NOTEBOOK_ROWS])
        shown = f"the first {_MOST_NOTEBOOK_ROWS} of " if len(self) > _MOST_NOTEBOOK_ROWS else ""
        notes = "".join(f"<p>{escape(note)}</p>" for note in (shown + counted(len(self), "row"), *self.notes))
        table = f"<table><thead>{line('th', self.columns)}</thead><tbody>{body}</tbody></table>"
        return f'<div class="tex2jax_ignore mathjax_ignore">{table}{notes}</div>'


def _text(cell: Cell) -> str:
    return "" if cell is None else str(cell).lower() if isinstance(cell, bool) else str(cell)


def write_rows(
    columns: Sequence[str],
    rows: Iterable[Sequence[Cell]],
    stream: BinaryIO,
    format: str,
    preface: Preface = NO_PREFACE,
) -> None:
    """Only a page and a workbook have room for the preface."""
    if format not in TABLE_FORMATS:
        raise UsageError(f"rows cannot be written as {format!r}; choose from {', '.join(TABLE_FORMATS)}")
    if format in ("xlsx", "html"):
        (write_workbook if format == "xlsx" else write_page)(columns, rows, stream, preface)
    else:
        {"table": _write_table, "csv": _write_csv, "json": _write_json}[format](columns, rows, stream)


def save_rows(
    columns: Sequence[str],
    rows: Iterable[Sequence[Cell]],
    output: Destination,
    format: str | None,
    preface: Preface = NO_PREFACE,
) -> None:
    format = format or format_by_extension(output, TABLE_BY_SUFFIX, "table")
    with open_output(output) as stream:
        write_rows(columns, rows, stream, format, preface)


def _write_json(columns: Sequence[str], rows: Iterable[Sequence[Cell]], stream: BinaryIO) -> None:
    before = b"[\n"
    for row in rows:
        stream.write(before + msgspec.json.encode(dict(zip(columns, row, strict=True))))
        before = b",\n"
    stream.write(b"[]\n" if before == b"[\n" else b"\n]\n")


def _write_csv(columns: Sequence[str], rows: Iterable[Sequence[Cell]], stream: BinaryIO) -> None:
    shown = visible if stream.isatty() else str
    lines = (
        [
            f"'{shown(cell)}" if isinstance(cell, str) and _FORMULA.match(cell) else shown(_text(cell))
            for cell in row
        ]
        for row in chain([columns], rows)
    )
    for some in batched(lines, 1000):
        text = io.StringIO()
        csv.writer(text).writerows(some)
        stream.write(text.getvalue().encode())


def _write_table(columns: Sequence[str], rows: Iterable[Sequence[Cell]], stream: BinaryIO) -> None:
    lines = [
        [visible(re.sub(r"[\t\n\r]+", " ", _text(cell))) for cell in row] for row in chain([columns], rows)
    ]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    if stream.isatty() and len(lines) <= _MOST_WRAPPED_ROWS:
        stream.write(_wrapped(lines, widths).encode())
        return
    for line in lines:
        stream.write("  ".join(map(str.ljust, line, widths)).rstrip().encode() + b"\n")


def _wrapped(lines: list[list[str]], widths: list[int]) -> str:
    from rich import box, table
    from rich.console import Console
    from rich.text import Text

    grid = table.Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name, width in zip(lines[0], widths, strict=True):
        grid.add_column(Text(name), overflow="fold", min_width=min(width, 16))
    for line in lines[1:]:
        grid.add_row(*map(Text, line))
    console = Console()
    with console.capture() as captured:
        console.print(grid)
    return captured.get()
