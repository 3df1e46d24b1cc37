"""What to fetch: ids from arguments, plain lines or the output of `ask frontier`."""

import csv
import io
import sys
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

import msgspec

from pith2rdf.documents.identifiers import parse_arxiv_id, parse_pith_number
from pith2rdf.errors import UsageError
from pith2rdf.reporting import visible

MAX_LIST_BYTES = 32 * 2**20
_MOST_SHOWN = 10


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
    if arxiv_id := parse_arxiv_id(text.strip().removesuffix("/citation-record.json")):
        return Target("record", arxiv_id)
    suffix = parse_pith_number(text)
    return Target("bundle", suffix) if suffix else None


def read_targets(ids: str | Iterable[str]) -> list[Target]:
    """Each once, in order. "-" stands for the list on standard input."""
    named = dict.fromkeys([ids] if isinstance(ids, str) else ids)
    found = {text: _target(text) for one in named for text in (_piped() if one == "-" else [one])}
    if wrong := [visible(repr(text[:80])) for text, target in found.items() if target is None]:
        more = f" and {len(wrong) - _MOST_SHOWN:,} more" if len(wrong) > _MOST_SHOWN else ""
        raise UsageError(
            f"neither an arXiv id nor a Pith Number: {', '.join(wrong[:_MOST_SHOWN])}{more}; "
            "give ids like 2505.21661, hep-th/0205002 or pith:2026: and 26 letters and digits"
        )
    return list(dict.fromkeys(filter(None, found.values())))


def _piped() -> list[str]:
    data = sys.stdin.buffer.read(MAX_LIST_BYTES + 1)
    if len(data) > MAX_LIST_BYTES:
        raise UsageError(f"standard input is over the limit of {MAX_LIST_BYTES >> 20} MiB; give only the ids")
    if not (text := data.decode("utf-8-sig", "replace").strip()):
        raise UsageError("standard input is empty; pipe in ids, one a line, or name them as arguments")
    try:
        return list(_listed(text))
    except (msgspec.DecodeError, RecursionError, csv.Error) as error:
        raise UsageError(
            f"standard input cannot be read: {error}; give ids, one a line, or the output of `ask frontier`"
        ) from error


def _listed(text: str) -> Iterator[str]:
    # Not `splitlines`, which also breaks at characters that a title may hold.
    lines = [line.strip() for line in io.StringIO(text, newline=None)]
    if text.startswith(("[", "{")):
        yield from (row.paper for row in msgspec.json.decode(text, type=list[_Row]))
    elif lines[0].split()[0] == "paper":
        yield from (line.split()[0] for line in lines[1:] if line)
    elif "paper" in next(csv.reader(lines[:1])):
        rows = csv.DictReader(io.StringIO(text, newline=""), restval="", strict=True)
        yield from (row["paper"] for row in rows if any(row.values()))
    else:
        for line in lines:
            if not line.startswith("#"):
                yield from [line] if _target(line) else line.split()
