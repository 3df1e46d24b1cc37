"""What to fetch: ids from arguments, plain lines, the output of `ask frontier`, or a folder's files."""

import csv
import io
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

from pith2rdf.documents.files import find_files
from pith2rdf.documents.identifiers import parse_arxiv_id, parse_pith_number
from pith2rdf.documents.scanning import Piece, scan
from pith2rdf.errors import UsageError
from pith2rdf.reporting import visible
from pith2rdf.scratch import open_scratch

MAX_LIST_BYTES = 32 * 2**20
_MOST_SHOWN = 10
# The address of a record's page or of its JSON, with or without the host.
_RECORD_ADDRESS = re.compile(r"^(?:/paper/)?(\S+)/citation-record(?:\.json)?/?(?:[?#]\S*)?$")


class Target(NamedTuple):
    """A record by its arXiv id, or a bundle by the suffix of its Pith Number."""

    kind: Literal["record", "bundle"]
    name: str

    @property
    def slot(self) -> str:
        return f"{self.kind}/{self.name}"

    @property
    def address(self) -> str:
        return f"/{'paper' if self.kind == 'record' else 'pith'}/{self.name}/{self._ending}"

    @property
    def file_name(self) -> str:
        return f"{self.name.replace('/', '_')}.{self._ending}"

    @property
    def _ending(self) -> str:
        return "citation-record.json" if self.kind == "record" else "bundle.json"


class _Row(msgspec.Struct):
    paper: str


def _target(text: str) -> Target | None:
    if arxiv_id := parse_arxiv_id(_RECORD_ADDRESS.sub(r"\1", text.strip())):
        return Target("record", arxiv_id)
    suffix = parse_pith_number(text)
    return Target("bundle", suffix) if suffix else None


def read_targets(ids: Iterable[str]) -> list[Target]:
    """Each once, in order. "-" stands for the list on standard input."""
    named = dict.fromkeys(ids)
    found = {
        text: _target(text) for one in named for text in (_required(piped_ids()) if one == "-" else [one])
    }
    if wrong := [visible(repr(text[:80])) for text, target in found.items() if target is None]:
        more = f" and {len(wrong) - _MOST_SHOWN:,} more" if len(wrong) > _MOST_SHOWN else ""
        raise UsageError(
            f"neither an arXiv id nor a Pith Number: {', '.join(wrong[:_MOST_SHOWN])}{more}; "
            "give ids like 2505.21661, hep-th/0205002 or pith:2026: and 26 letters and digits"
        )
    return list(dict.fromkeys(filter(None, found.values())))


def targets_held(folder: Path) -> list[Target]:
    """What the folder's files stand for: by the name that `fetch` gives, even if damaged, else by content."""
    held: list[Target | None] = []
    with open_scratch() as scratch:
        for file in find_files([folder] if folder.is_dir() else [], scratch.folder, lambda problem: None):
            name = Path(file.path).name
            named = _target(name.rsplit(".", 2)[0].replace("_", "/"))
            if named and named.file_name == name:
                held.append(named)
            else:
                pieces = (piece for piece in scan(file, scratch.folder) if isinstance(piece, Piece))
                held += (_target(piece.slot.partition("/")[2]) for piece in pieces)
    if not any(held):
        raise UsageError(f"{folder}: holds no documents to refresh; name the ids to fetch")
    return list(dict.fromkeys(filter(None, held)))


def _required(ids: list[str] | None) -> list[str]:
    if ids is None:
        raise UsageError("standard input is empty; pipe in ids, one a line, or name them as arguments")
    return ids


def piped_ids() -> list[str] | None:
    """None if standard input is empty, unlike a table with no rows."""
    data = sys.stdin.buffer.read(MAX_LIST_BYTES + 1)
    if len(data) > MAX_LIST_BYTES:
        raise UsageError(f"standard input is over the limit of {MAX_LIST_BYTES >> 20} MiB; give only the ids")
    if not (text := data.decode("utf-8-sig", "replace").strip()):
        return None
    try:
        return _listed(text)
    except (msgspec.DecodeError, RecursionError, csv.Error) as error:
        raise UsageError(
            f"standard input cannot be read: {error}; give ids, one a line, or the output of `ask frontier`"
        ) from error


def _listed(text: str) -> list[str]:
    if text.startswith(("[", "{")):
        return [row.paper for row in msgspec.json.decode(text, type=list[_Row])]
    # Not `splitlines`, which also breaks at characters that a title may hold.
    lines = [line.strip() for line in io.StringIO(text, newline=None) if line.strip()]
    if lines[0].split()[0].lower() == "paper":
        return [line.split()[0] for line in lines[1:]]
    for delimiter in ",;\t":
        header = [name.strip().lower() for name in next(csv.reader(lines[:1], delimiter=delimiter))]
        if "paper" in header:
            rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
            filled = [row for row in rows if "".join(row).strip()][1:]
            return [dict(zip(header, row, strict=False)).get("paper", "") for row in filled]
    cells = (cell.strip() for line in lines if not line.startswith("#") for cell in re.split("[,;]", line))
    return [word for cell in cells for word in ([cell] if _target(cell) else cell.split())]
