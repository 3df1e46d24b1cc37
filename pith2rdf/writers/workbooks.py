"""Rows as an Excel workbook, in which an id such as 1802.04730 stays text and no cell is a formula."""

import math
import shutil
from collections.abc import Iterable, Sequence, Sized
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from pith2rdf.errors import OutputError, UsageError
from pith2rdf.reporting import counted, log
from pith2rdf.writers.prefaces import Preface

MOST_ROWS = 2**20 - 1
_MOST_COLUMNS = 2**14
_LONGEST_TEXT = 2**15 - 1
_LONGEST_NUMBER = 10**15
_WIDEST_COLUMN = 60
_PREFACE_WIDTH = 110
_LINE_HEIGHT = 15
# A workbook must have a date, and the clock would change its bytes.
_CREATED = datetime(1980, 1, 1)


def write_workbook(
    columns: Sequence[str], rows: Iterable[Sequence[Any]], stream: BinaryIO, preface: Preface
) -> None:
    """The rows are the first sheet, which programs read. The workbook opens at the preface."""
    from xlsxwriter import Workbook

    if stream.isatty():
        raise UsageError("a workbook cannot be shown in a terminal; name a file with -o")
    if len(columns) > _MOST_COLUMNS or (isinstance(rows, Sized) and len(rows) > MOST_ROWS):
        raise _too_large()
    with TemporaryDirectory(prefix=".pith2rdf-") as folder:
        # A file first, since a zip archive has other bytes where its stream cannot seek.
        path = Path(folder, "rows.xlsx")
        with Workbook(path, {"constant_memory": True, "tmpdir": folder}) as workbook:
            workbook.set_properties({"created": _CREATED})
            sheet = workbook.add_worksheet()
            _fill(workbook, sheet, columns, rows)
            if preface.warnings or preface.notes:
                _add_preface(workbook, preface, sheet.name)
        with path.open("rb") as file:
            shutil.copyfileobj(file, stream)


def _too_large() -> OutputError:
    return OutputError(
        f"a workbook holds at most {MOST_ROWS:,} rows and {_MOST_COLUMNS:,} columns; choose csv or json"
    )


def _add_preface(workbook: Any, preface: Preface, rows_sheet: str) -> None:
    plain, bold, marked = (
        workbook.add_format({"text_wrap": True, "valign": "top", **style})
        for style in ({}, {"bold": True}, {"bold": True, "bg_color": "#FDF0C8"})
    )
    lines = [
        *([(preface.title, bold)] if preface.title else []),
        *((f"Warning: {warning}", marked) for warning in preface.warnings),
        *((note, plain) for note in preface.other_notes()),
    ]
    sheet = workbook.add_worksheet("Read first")
    sheet.set_column(0, 0, _PREFACE_WIDTH)
    for number, (text, style) in enumerate(lines):
        # Not every program makes a row as tall as its wrapped text.
        sheet.set_row(number, _LINE_HEIGHT * (len(text) // (_PREFACE_WIDTH - 10) + 1.4))
        _write_text(sheet, number, 0, text, style)
    sheet.write_url(len(lines), 0, f"internal:{rows_sheet}!A1", string=f"The rows are in {rows_sheet}.")
    sheet.activate()


def _write_text(sheet: Any, row: int, column: int, text: str, style: Any) -> None:
    # XlsxWriter would take such text for XML of its own, but escapes it when it comes in pieces.
    if text.startswith("<r>") and text.endswith("</r>"):
        sheet.write_rich_string(row, column, text[0], style, text[1:], style)
    else:
        sheet.write_string(row, column, text, style)


def _fill(workbook: Any, sheet: Any, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    text = workbook.add_format({"num_format": "@"})
    heading, widths, cut = workbook.add_format({"bold": True}), list(map(len, columns)), 0
    for column, name in enumerate(columns):
        _write_text(sheet, 0, column, name, heading)
    for number, row in enumerate(rows, 1):
        if number > MOST_ROWS:
            raise _too_large()
        for column, cell in enumerate(row):
            if isinstance(cell, bool):
                sheet.write_boolean(number, column, cell)
            elif isinstance(cell, int | float) and abs(cell) < (
                _LONGEST_NUMBER if isinstance(cell, int) else math.inf
            ):
                sheet.write_number(number, column, cell)
            elif cell is not None:
                shown = str(cell)[:_LONGEST_TEXT]
                cut += len(shown) < len(str(cell))
                widths[column] = max(widths[column], len(shown))
                _write_text(sheet, number, column, shown, text)
    for column, width in enumerate(widths):
        sheet.set_column(column, column, min(width, _WIDEST_COLUMN) + 2)
    sheet.freeze_panes(1, 0)
    if cut:
        log.warning(
            "cut %s to the %s characters that a cell holds", counted(cut, "text"), f"{_LONGEST_TEXT:,}"
        )
