"""Where things lie in a dump, and opening one."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from pith2rdf.brought.findings import KIND
from pith2rdf.brought.format_1 import brought_in_any_format
from pith2rdf.brought.state import Brought
from pith2rdf.compression import SUFFIXES, compression_of
from pith2rdf.documents.files import InputFile
from pith2rdf.documents.rdf_files import RdfFile
from pith2rdf.dumps.checksums import (
    CHECKSUMS,
    SIGNATURE,
    differences,
    is_litter,
    parse_checksums,
    read_checksums,
)
from pith2rdf.dumps.signing import PublicKey
from pith2rdf.errors import InputError, Problem
from pith2rdf.mapping.inverse import Statement, nodes_of, statements_of
from pith2rdf.mapping.iris import Iris
from pith2rdf.mapping.vocabulary import Node, expand
from pith2rdf.resources import CONTEXT, ONTOLOGY, SHAPES

FORMAT = "https://w3id.org/pith2rdf/dump/"
FORMAT_VERSION = 2
"""A description conforms to FORMAT plus this. It rises when an older release would misread a dump."""

DESCRIPTION = "dataset.ttl"
LANDING_PAGE = "index.html"
ONTOLOGY_PAGE = "ontology/index.html"
SOURCES = "sources.csv"
CITATIONS = "citations.nt"
LEAN = "lean.nt"
REPLACEMENTS = "replaced.nt"
CHANGES = "changes.csv"
CITATION_FILE = "CITATION.cff"
GIT_ATTRIBUTES = ".gitattributes"
QUERY = "queries/{}.rq"
DESCRIPTION_SHAPES = SHAPES.with_name("dataset.ttl")
COPIES = {f"{path.parent.name}/{path.name}": path for path in (ONTOLOGY, CONTEXT, SHAPES, DESCRIPTION_SHAPES)}
FOLDERS = {"nquads": "data", "turtle": "turtle", "jsonld": "jsonld"}
"""By format. They are kept apart so that a bulk loader can take a whole folder."""
LINKS = "links"
BROUGHT = "brought"
SHARD = "pith-{:05}"
DATA_FILE = re.compile(
    r"(?:(?P<shard>data/pith-\d+\.nq)|(?P<links>data/links\.nq)|(?P<brought>data/brought\.nq)"
    r"|(?:citations|lean|replaced)\.nt"
    r"|turtle/(?:pith-\d+|links|brought)\.ttl|jsonld/(?:pith-\d+|links|brought)\.jsonld)\.(?:gz|zst)"
)

DAMAGED = "The dump is damaged: get it again, or take out what was added."
DCAT = "http://www.w3.org/ns/dcat#"
END_DATE = f"{DCAT}endDate"
URI_SPACE = "http://rdfs.org/ns/void#uriSpace"
_SIGNS = {
    DESCRIPTION: FORMAT.encode(),
    CHECKSUMS: b"data/pith-00001.nq",
    LANDING_PAGE: b'<meta name="generator" content="pith2rdf dump',
    "data/pith-00001.nq.gz": b"",
    "data/pith-00001.nq.zst": b"",
}


class Dump(NamedTuple):
    """A dump whose files match its checksums."""

    folder: Path
    base: str
    shards: list[RdfFile]
    """N-Quads. Each document's graph is contiguous, and whole within one shard."""
    links: RdfFile
    description: RdfFile
    digests: dict[str, str]
    iri: str
    """Of the dataset."""
    newest: datetime
    """The time of its newest document."""
    brought_files: list[RdfFile]
    """The brought graph, if its publisher brought anything."""
    name: str
    """What messages call it. The folder may be a temporary copy."""
    litter: list[Problem]
    """What git or a desktop has added."""

    def triple_files(self, stem: str) -> list[RdfFile]:
        """LEAN or REPLACEMENTS, if the dump has it."""
        names = (stem + suffix for suffix in SUFFIXES)
        return [_rdf_file(self.folder, name, ".nt", self.name) for name in names if name in self.digests]

    def link_set(self) -> Node:
        """Without its list of documents."""
        return next(iter(nodes_of(self._opening())), {})

    def brought(self) -> Brought:
        statements = [one for file in self.brought_files for one in statements_of(file.quads())]
        return brought_in_any_format([*statements, *self._opening()])

    def _opening(self) -> Iterator[Statement]:
        """The first nodes of the links: the link set and, in format 1, what was brought."""
        openings = f"<{Iris(self.base).link_set}".encode(), f"<{self.base}{KIND}/".encode()
        return statements_of(self.links.quads(lambda line: line.startswith(openings) or line[:1] != b"<"))


def is_dump(folder: Path) -> bool:
    """Two signs make a dump, so that a damaged one is known, and a file copied out of one is not."""
    return sum(_has_sign(folder / name, sign) for name, sign in _SIGNS.items()) >= 2


def _has_sign(path: Path, sign: bytes) -> bool:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return sign in file.read(4096)
    return False


@contextmanager
def blaming(copy: Path, name: str) -> Iterator[None]:
    """Within the block, problems with the files of a copy are told under the name of its source."""
    try:
        yield
    except InputError as error:
        problems = (one._replace(file=one.file.replace(str(copy), name, 1)) for one in error.problems)
        raise InputError(problems, error.advice) from error


def checksums_in(folder: Path, key: PublicKey | None) -> dict[str, str]:
    """By the name of the file. With a `key`, they must bear its signature."""
    try:
        text = read_checksums(folder)
        digests = parse_checksums(folder, text)
    except InputError as error:
        raise InputError(error.problems, DAMAGED) from error
    if key:
        if not (folder / SIGNATURE).is_file():
            raise InputError([Problem(str(folder / SIGNATURE), "is missing, so the dump is not signed")])
        key.check(text, folder / SIGNATURE)
    return digests


def described_in(folder: Path) -> list[Statement]:
    """The statements of the description. A format that is newer than ours is refused."""
    statements: list[Statement] = []
    # The checksums say better what became of a description that cannot be read.
    with suppress(InputError):
        if (folder / DESCRIPTION).is_file():
            statements = list(statements_of(_rdf_file(folder, DESCRIPTION, ".ttl", str(folder)).quads()))
    if newer := _formats_in(statements) - {str(version) for version in range(1, FORMAT_VERSION + 1)}:
        message = f"is a dump of format {max(newer)}, and this release reads up to format {FORMAT_VERSION}"
        raise InputError([Problem(str(folder), f"{message}; install a newer pith2rdf")])
    return statements


def sizes_in(statements: list[Statement]) -> dict[str, int]:
    """The bytes of each data file, by its name."""
    names = {node: name for node, term, name in statements if term == expand("dcterms:identifier")}
    sizes = ((node, size) for node, term, size in statements if term == f"{DCAT}byteSize")
    return {names[node]: int(size) for node, size in sizes if node in names and size.isdecimal()}


def open_dump(folder: Path, key: PublicKey | None = None, name: str | None = None) -> Dump:
    """Raises `InputError` for a changed, missing or added file, and for a signature that does not hold."""
    statements, digests, name = described_in(folder), checksums_in(folder, key), name or str(folder)
    found = differences(folder, digests)
    if damage := [problem for path, problem in found.items() if not is_litter(path)]:
        raise InputError(damage, DAMAGED)

    files = [match for path in sorted(digests) if (match := DATA_FILE.fullmatch(path))]
    shards, links, brought = (
        [_rdf_file(folder, file[0], ".nq", name) for file in files if file[kind]]
        for kind in ("shard", "links", "brought")
    )
    bases = [(iri, base) for iri, term, base in statements if term == URI_SPACE]
    ends = _values(statements, END_DATE)
    if not (_formats_in(statements) and bases and shards and links and ends):
        message = "does not give the format, base and data files of a dump"
        raise InputError([Problem(str(folder / DESCRIPTION), message)], DAMAGED)
    # A file that was taken out along with its checksum would otherwise go unnoticed.
    if disputed := set(filter(DATA_FILE.fullmatch, sizes_in(statements))) ^ {file[0] for file in files}:
        message = f"is listed in only one of {DESCRIPTION} and {CHECKSUMS}"
        raise InputError([Problem(str(folder / path), message) for path in sorted(disputed)], DAMAGED)
    (iri, base), newest = bases[0], datetime.fromisoformat(ends[0])
    description = _rdf_file(folder, DESCRIPTION, ".ttl", name)
    litter = [problem._replace(file=f"{name}/{path}") for path, problem in found.items()]
    return Dump(folder, base, shards, links[0], description, digests, iri, newest, brought, name, litter)


def _formats_in(statements: list[Statement]) -> set[str]:
    iris = _values(statements, expand("dcterms:conformsTo"))
    return {iri.removeprefix(FORMAT) for iri in iris if iri.startswith(FORMAT)}


def _values(statements: list[Statement], predicate: str) -> list[str]:
    return [value for _, term, value in statements if term == predicate]


def _rdf_file(folder: Path, path: str, suffix: str, name: str) -> RdfFile:
    file = folder / path
    return RdfFile(InputFile(f"{name}/{path}", str(file.absolute()), compression_of(file)), suffix)
