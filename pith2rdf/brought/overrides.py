"""The review sheet's columns, and reading it back as a spreadsheet saves it."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import zip_longest
from os import PathLike
from pathlib import Path

from msgspec import structs

from pith2rdf.brought.decisions import (
    Decision,
    WorkKey,
    comparable_title,
    refuse_contradictions,
    spell_identifier,
)
from pith2rdf.documents.identifiers import doi_as_written, parse_arxiv_id
from pith2rdf.errors import InputError, Problem

SHEET_COLUMNS: tuple[str, ...] = (
    "decision",
    "basis",
    "similarity",
    "title",
    "other_title",
    "year",
    "other_year",
    "work",
    "paper",
    "reference_index",
    "other_work",
    "other_paper",
    "other_reference_index",
    "representative",
)

_DELIMITERS = ",;\t|"
_FORMULA_GUARD = re.compile(r"\A'(?=[=+\-@\t\r])")
_INDEX = re.compile(r"'?(-?[0-9]{1,18})(?:[.,]00?)?")
# Since 2015 an id has five digits after the point. A bare one with fewer lost its zeros as a number.
_DAMAGED_ID = re.compile(
    r"[0-9]{1,3}\.[0-9]+|[0-9]{4}(?:,[0-9]+|\.[0-9]{1,3})|(?:1[5-9]|[2-9][0-9])[0-9]{2}\.[0-9]{4}"
)

Cells = dict[str, str]


def read_overrides(path: str | PathLike[str]) -> list[Decision]:
    """The rows of a review sheet that have a decision. Every faulty row is reported, by line."""
    file = str(path)
    try:
        text = Path(path).read_bytes().decode("utf-8-sig")
    except OSError as error:
        raise InputError([Problem(file, error.strerror or str(error))]) from error
    except UnicodeDecodeError as error:
        problem = Problem(file, "not UTF-8 text", error.object.count(b"\n", 0, error.start) + 1)
        raise InputError([problem], 'Save the sheet as "CSV UTF-8".') from error

    decisions, problems = [], []
    rows = _rows(text, _delimiter(text, file), file)
    header = _header(rows, file)
    for line, row in rows:
        try:
            if decision := _decision(header, row):
                decisions.append(structs.replace(decision, file=file, line=line))
        except ValueError as error:
            problems.append(Problem(file, str(error), line))
    if problems:
        raise InputError(problems)
    refuse_contradictions(decisions, lambda key: [structs.replace(key, title=comparable_title(key.title))])
    return decisions


def _column(cell: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", cell.casefold()))


def _is_header(row: list[str]) -> bool:
    columns = set(map(_column, row))
    return "decision" in columns and all(columns & {f"{side}work", f"{side}paper"} for side in ("", "other_"))


def _delimiter(text: str, file: str) -> str:
    for line in text.splitlines():
        if "decision" in line.casefold():
            for delimiter in _DELIMITERS:
                if _is_header(line.split(delimiter)):
                    return delimiter
    raise InputError(
        [Problem(file, "no header row with the columns decision, work and other_work")],
        "Start from the sheet that `pith2rdf link -f csv` writes, and save it as CSV.",
    )


def _rows(text: str, delimiter: str, file: str) -> Iterator[tuple[int, list[str]]]:
    """Each row, after the line on which it starts."""
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    line = 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError([Problem(file, f"not valid CSV: {error}", line)]) from error


def _header(rows: Iterator[tuple[int, list[str]]], file: str) -> list[str]:
    for line, row in rows:
        if _is_header(row):
            header = list(map(_column, row))
            if repeated := [name for name in SHEET_COLUMNS if header.count(name) > 1]:
                raise InputError([Problem(file, f"the column {repeated[0]} appears twice", line)])
            return header
    raise InputError([Problem(file, "the header row is inside a quoted cell")])


def _decision(header: list[str], row: list[str]) -> Decision | None:
    cells = {
        column: _FORMULA_GUARD.sub("", cell).strip()
        for column, cell in zip_longest(header, row, fillvalue="")
    }
    verdict = cells.get("decision", "").casefold()
    is_remark = sum(bool(cell.strip()) for cell in row) == 1 and verdict not in ("same", "different")
    if not verdict or is_remark or _is_header(row):
        return None
    if any(cell.strip() for cell in row[len(header) :]):
        raise ValueError(
            f"{len(row)} cells under {len(header)} columns; quote a cell that holds the separator"
        )
    if verdict not in ("same", "different"):
        raise ValueError(f"the decision {cells['decision']!r} is neither 'same' nor 'different'")
    return Decision("same" if verdict == "same" else "different", _key(cells, ""), _key(cells, "other_"))


def _key(cells: Cells, side: str) -> WorkKey:
    work, paper, index = (f"{side}{name}" for name in ("work", "paper", "reference_index"))
    if cells.get(work):
        return WorkKey(identifier=_identifier(cells, work))
    if not (cells.get(paper) and cells.get(index)):
        raise ValueError(f"give either {work}, or {paper} and {index}")
    if f"{side}title" not in cells:
        raise ValueError(f"the column {side}title is missing; it tells whether the reference has changed")
    if not (number := _INDEX.fullmatch(cells[index])):
        raise ValueError(f"{index} {cells[index]!r} is not a plain whole number, such as 13")
    if not (citing := _identifier(cells, paper)).startswith("arXiv:"):
        raise ValueError(f"{paper} {cells[paper]!r} is not an arXiv id")
    return WorkKey(paper=citing, index=int(number[1]), title=cells[f"{side}title"] or None)


def _identifier(cells: Cells, column: str) -> str:
    text = cells[column].removeprefix("'")
    if _DAMAGED_ID.fullmatch(text):
        raise ValueError(
            f"{column} {text!r} looks like an arXiv id that was turned into a number; "
            "write it in full, as in arXiv:2505.21660"
        )
    if arxiv_id := parse_arxiv_id(text):
        return spell_identifier("arxiv", arxiv_id)
    if doi := doi_as_written(text):
        return spell_identifier("doi", doi)
    raise ValueError(f"{column} {text!r} is neither an arXiv id nor a DOI")
