"""Rows as an Excel workbook, in which an id such as 1802.04730 stays text and no cell is a formula."""

import shutil
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from pith2rdf.errors import OutputError, UsageError
from pith2rdf.reporting import counted, log

MOST_ROWS = 2**20 - 1
_LONGEST_TEXT = 2**15 - 1
_LONGEST_NUMBER = 10**15
_WIDEST_COLUMN = 60
# A workbook must have a date, and the clock would change its bytes.
_CREATED = datetime(1980, 1, 1)


def write_workbook(columns: Sequence[str], rows: Iterable[Sequence[Any]], stream: BinaryIO) -> None:
    from xlsxwriter import Workbook

    if stream.isatty():
        raise UsageError("a workbook cannot be shown in a terminal; name a file with -o")
    with TemporaryDirectory(prefix=".pith2rdf-") as folder:
        # A file first, since a zip archive has other bytes where its stream cannot seek.
        path = Path(folder, "rows.xlsx")
        with Workbook(path, {"constant_memory": True, "tmpdir": folder}) as workbook:
            workbook.set_properties({"created": _CREATED})
            _fill(workbook, columns, rows)
        with path.open("rb") as file:
            shutil.copyfileobj(file, stream)


def _fill(workbook: Any, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    sheet, text = workbook.add_worksheet(), workbook.add_format({"num_format": "@"})
    heading, widths, cut = workbook.add_format({"bold": True}), list(map(len, columns)), 0
    for column, name in enumerate(columns):
        sheet.write_string(0, column, name, heading)
    for number, row in enumerate(rows, 1):
        if number > MOST_ROWS:
            raise OutputError(f"a workbook holds at most {MOST_ROWS:,} rows; write these as csv or json")
        for column, cell in enumerate(row):
            if isinstance(cell, bool):
                sheet.write_boolean(number, column, cell)
            elif isinstance(cell, float) or (isinstance(cell, int) and abs(cell) < _LONGEST_NUMBER):
                sheet.write_number(number, column, cell)
            elif cell is not None:
                shown = str(cell)[:_LONGEST_TEXT]
                cut += len(shown) < len(str(cell))
                widths[column] = max(widths[column], len(shown))
                # XlsxWriter would take such text for XML of its own, but escapes it when it comes in pieces.
                if shown.startswith("<r>") and shown.endswith("</r>"):
                    sheet.write_rich_string(number, column, shown[0], text, shown[1:], text)
                else:
                    sheet.write_string(number, column, shown, text)
    for column, width in enumerate(widths):
        sheet.set_column(column, column, min(width, _WIDEST_COLUMN) + 2)
    sheet.freeze_panes(1, 0)
    if cut:
        log.warning(
            "cut %s to the %s characters that a cell holds", counted(cut, "text"), f"{_LONGEST_TEXT:,}"
        )
