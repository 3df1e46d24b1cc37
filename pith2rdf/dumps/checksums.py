"""SHA256SUMS, as `sha256sum` writes and reads it."""

import os
import re
from collections.abc import Collection, Iterator, Mapping
from hashlib import file_digest
from pathlib import Path, PurePosixPath

from pith2rdf.errors import InputError, Problem
from pith2rdf.reporting import progress

CHECKSUMS = "SHA256SUMS"
SIGNATURE = "SHA256SUMS.minisig"

_LINE = re.compile(r"([0-9a-f]{64}) [ *](?:\./)?(.+)")
DESKTOP_LITTER = re.compile(r"(?:.*/)?(?:\.DS_Store|\._[^/]*|Thumbs\.db|desktop\.ini|\.directory|__MACOSX)")
_OF_GIT = re.compile(r"(?:.*/)?(?:\.git(?:attributes|hub|ignore|keep)?|\.nojekyll)")


def is_litter(name: str) -> bool:
    """Whether git, a desktop or a host adds and drops a file of this name. Such a file is never read."""
    return bool(DESKTOP_LITTER.fullmatch(name) or _OF_GIT.fullmatch(name))


def is_inner_path(name: str) -> bool:
    """Whether a path stays within its folder. Windows drops the dots and spaces that end a name."""
    signs = r"[\\:\x00]" if os.name == "nt" else r"\x00"
    return not re.search(signs, name) and all(part.strip(". ") for part in name.split("/"))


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


def differences(folder: Path, digests: Mapping[str, str]) -> dict[str, Problem]:
    """By name. Only files found in the folder are opened, so a name in the list cannot lead outside it."""
    present = set(entries(folder, digests)) - {CHECKSUMS, SIGNATURE}
    problems = {}
    with progress("Checking files", len(present | digests.keys())) as advance:
        for name in sorted(present | digests.keys()):
            path = folder / name
            if name not in digests:
                problems[name] = Problem(str(path), f"was added: {CHECKSUMS} does not list it")
            elif name not in present or not path.is_file():
                if not is_litter(name):
                    problems[name] = Problem(str(path), "is missing")
            elif sha256_of(path) != digests[name]:
                problems[name] = Problem(str(path), f"has changed: its SHA-256 is not that in {CHECKSUMS}")
            advance(1)
    return problems
