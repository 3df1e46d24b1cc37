"""The review sheet's columns, and reading it back as a spreadsheet saves it."""

import re
from os import PathLike

from msgspec import structs

from pith2rdf.brought.decisions import Decision, WorkKey, comparable, refuse_contradictions, spell_identifier
from pith2rdf.documents.identifiers import doi_as_written, parse_arxiv_id
from pith2rdf.errors import InputError, Problem
from pith2rdf.outside.files import OutsideFile
from pith2rdf.outside.sheets import Header, Sheet, column_name, find_header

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

_COLUMNS = {column_name(name): name for name in (*SHEET_COLUMNS, "entries")}
_WANTED = (
    "a sheet of overrides, as `pith2rdf link -f csv` writes it, has the columns decision, work and other_work"
)
_FORMULA_GUARD = re.compile(r"\A'(?=[=+\-@\t\r])")
_INDEX = re.compile(r"'?(-?[0-9]{1,18})(?:[.,]00?)?")
# Since 2015 an id has five digits after the point. A bare one with fewer lost its zeros as a number.
_DAMAGED_ID = re.compile(
    r"[0-9]{1,3}\.[0-9]+|[0-9]{4}(?:,[0-9]+|\.[0-9]{1,3})|(?:1[5-9]|[2-9][0-9])[0-9]{2}\.[0-9]{4}"
)

Cells = dict[str, str]


def read_overrides(path: str | PathLike[str]) -> list[Decision]:
    """The rows of a review sheet that have a decision. Every faulty row is reported, by line."""
    file = OutsideFile(path)
    # A byte that is replaced would turn a decision into one that never applies.
    with file.binary() as stream:
        try:
            stream.read().decode()
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise file.refusal("not UTF-8 text", line, 'Save the sheet as "CSV UTF-8".') from error
    header = _header_of(file)
    columns = [_COLUMNS.get(column_name(cell), "") for cell in header.cells]
    if repeated := [name for name in SHEET_COLUMNS if columns.count(name) > 1]:
        raise file.refusal(f"the column {repeated[0]} appears twice", header.line)
    decisions, problems = [], []
    for line, row in (numbered for rows in Sheet(file, header, 0) for numbered in zip(*rows, strict=True)):
        try:
            if decision := _decision(columns, row):
                decisions.append(structs.replace(decision, file=str(path), line=line))
        except ValueError as error:
            problems.append(Problem(str(path), str(error), line))
    if problems := [*file.problems, *problems]:
        raise InputError(problems)
    refuse_contradictions(decisions, lambda key: [comparable(key)])
    return decisions


def other_columns(path: str | PathLike[str]) -> list[str] | None:
    """Those that someone added to a review sheet, or None if the file is no such sheet."""
    try:
        cells = _header_of(OutsideFile(path)).cells
    except InputError:
        return None
    return [cell for cell in cells if cell.strip() and column_name(cell) not in _COLUMNS]


def _header_of(file: OutsideFile) -> Header:
    file.opening()
    needed = ("decision", "work paper", "otherwork otherpaper")
    return find_header(file, lambda header: all(map(header.places, needed)), _WANTED)


def _decision(columns: list[str], row: list[str]) -> Decision | None:
    cells = {column: _FORMULA_GUARD.sub("", cell).strip() for column, cell in zip(columns, row, strict=False)}
    verdict = cells.get("decision", "").casefold()
    is_remark = sum(bool(cell.strip()) for cell in row) == 1 and verdict not in ("same", "different")
    if not verdict or is_remark:
        return None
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
