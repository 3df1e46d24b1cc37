"""SHA256SUMS, as `sha256sum` writes and reads it."""

import re
from collections.abc import Collection, Iterator, Mapping
from hashlib import file_digest
from pathlib import Path, PurePosixPath

from pith2rdf.errors import InputError, Problem
from pith2rdf.reporting import progress

CHECKSUMS = "SHA256SUMS"
SIGNATURE = "SHA256SUMS.minisig"

_LINE = re.compile(r"([0-9a-f]{64}) [ *](?:\./)?(.+)")


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def spell_checksums(digests: Mapping[str, str]) -> bytes:
    return "".join(f"{digests[name]}  {name}\n" for name in sorted(digests)).encode()


def read_checksums(folder: Path) -> bytes:
    path = folder / CHECKSUMS
    if not path.is_file():
        raise InputError([Problem(str(path), "is missing, so no file can be checked")])
    return path.read_bytes()


def parse_checksums(folder: Path, text: bytes) -> dict[str, str]:
    digests: dict[str, str] = {}
    for number, line in enumerate(text.decode("utf-8-sig", "replace").splitlines(), 1):
        found = _LINE.fullmatch(line)
        if not found or digests.setdefault(found[2], found[1]) != found[1]:
            message = "contradicts an earlier line" if found else "is not a SHA-256 and a file's name"
            raise InputError([Problem(str(folder / CHECKSUMS), message, number)])
    return digests


def entries(folder: Path, expected: Collection[str]) -> list[str]:
    """What a folder holds, hidden or not. An inner folder with nothing expected in it is one entry."""
    inner = {str(parent) for name in expected for parent in PurePosixPath(name).parents}

    def within(parent: Path) -> Iterator[str]:
        for path in sorted(parent.iterdir()):
            name = path.relative_to(folder).as_posix()
            if name in inner and path.is_dir():
                yield from within(path)
            else:
                yield name

    return list(within(folder))


def differences(folder: Path, digests: Mapping[str, str]) -> list[Problem]:
    """Only files found in the folder are opened, so a name in the list cannot lead outside it."""
    present = set(entries(folder, digests)) - {CHECKSUMS, SIGNATURE}
    problems = []
    with progress("Checking files", len(present | digests.keys())) as advance:
        for name in sorted(present | digests.keys()):
            path = folder / name
            if name not in digests:
                problems.append(Problem(str(path), f"was added: {CHECKSUMS} does not list it"))
            elif name not in present or not path.is_file():
                problems.append(Problem(str(path), "is missing"))
            elif sha256_of(path) != digests[name]:
                problems.append(Problem(str(path), f"has changed: its SHA-256 is not that in {CHECKSUMS}"))
            advance(1)
    return problems
