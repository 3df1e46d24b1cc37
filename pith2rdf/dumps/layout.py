"""Where things lie in a dump, and opening one."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from pyoxigraph import Quad

from pith2rdf.brought.findings import KIND
from pith2rdf.brought.format_1 import brought_in_any_format
from pith2rdf.brought.state import Brought
from pith2rdf.compression import SUFFIXES, compression_of
from pith2rdf.documents.files import InputFile
from pith2rdf.documents.rdf_files import RdfFile
from pith2rdf.dumps.checksums import CHECKSUMS, differences, parse_checksums, read_checksums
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
_URI_SPACE = "http://rdfs.org/ns/void#uriSpace"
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

    def triple_files(self, stem: str) -> list[RdfFile]:
        """LEAN or REPLACEMENTS, if the dump has it."""
        names = (stem + suffix for suffix in SUFFIXES)
        return [_rdf_file(self.folder, name, ".nt") for name in names if name in self.digests]

    def link_set(self) -> Node:
        """Without its list of documents."""
        return next(iter(nodes_of(self._opening())), {})

    def brought(self) -> Brought:
        statements = [one for file in self.brought_files for one in statements_of(file.quads())]
        return brought_in_any_format([*statements, *self._opening()])

    def _opening(self) -> Iterator[Statement]:
        """The first nodes of the links: the link set and, in format 1, what was brought."""
        openings = Iris(self.base).link_set, f"{self.base}{KIND}/"
        return takewhile(lambda one: one[0].startswith(openings), statements_of(self.links.quads()))


def is_dump(folder: Path) -> bool:
    """Two signs make a dump, so that a damaged one is known, and a file copied out of one is not."""
    return sum(_has_sign(folder / name, sign) for name, sign in _SIGNS.items()) >= 2


def _has_sign(path: Path, sign: bytes) -> bool:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return sign in file.read(4096)
    return False


def open_dump(folder: Path, checksums: bytes | None = None) -> Dump:
    """Raises `InputError` for a changed, missing or added file, and for a format newer than ours.

    `checksums` is the content of SHA256SUMS, for a caller that has checked its signature.
    """
    description = _rdf_file(folder, DESCRIPTION, ".ttl")
    statements: list[Quad] = []
    # The checksums say better what became of a description that cannot be read.
    with suppress(InputError):
        statements = list(description.quads()) if (folder / DESCRIPTION).is_file() else []
    versions = [
        iri.removeprefix(FORMAT)
        for iri in _values(statements, expand("dcterms:conformsTo"))
        if iri.startswith(FORMAT)
    ]
    if not {*versions} <= {str(version) for version in range(1, FORMAT_VERSION + 1)}:
        message = f"is a dump of format {versions[-1]}, and this release reads up to format {FORMAT_VERSION}"
        raise InputError([Problem(str(folder), f"{message}; install a newer pith2rdf")])
    try:
        digests = parse_checksums(folder, checksums or read_checksums(folder))
    except InputError as error:
        raise InputError(error.problems, DAMAGED) from error
    if problems := differences(folder, digests):
        raise InputError(problems, DAMAGED)

    described = _values(statements, expand("dcterms:identifier"))
    files = [found for name in sorted(digests) if (found := DATA_FILE.fullmatch(name))]
    shards = [_rdf_file(folder, found[0], ".nq") for found in files if found["shard"]]
    links = [_rdf_file(folder, found[0], ".nq") for found in files if found["links"]]
    bases = _values(statements, _URI_SPACE)
    brought = [_rdf_file(folder, found[0], ".nq") for found in files if found["brought"]]
    ends = _values(statements, "http://www.w3.org/ns/dcat#endDate")
    if not (versions and bases and shards and links and ends):
        message = "does not give the format, base and data files of a dump"
        raise InputError([Problem(description.file.name, message)], DAMAGED)
    # A file that was taken out along with its checksum would otherwise go unnoticed.
    if disputed := set(filter(DATA_FILE.fullmatch, described)) ^ {found[0] for found in files}:
        message = f"is listed in only one of {DESCRIPTION} and {CHECKSUMS}"
        raise InputError([Problem(str(folder / name), message) for name in sorted(disputed)], DAMAGED)
    iri = next(
        getattr(quad.subject, "value", "") for quad in statements if quad.predicate.value == _URI_SPACE
    )
    return Dump(
        folder,
        bases[0],
        shards,
        links[0],
        description,
        digests,
        iri,
        datetime.fromisoformat(ends[0]),
        brought,
    )


def _values(statements: list[Quad], predicate: str) -> list[str]:
    return [getattr(quad.object, "value", "") for quad in statements if quad.predicate.value == predicate]


def _rdf_file(folder: Path, name: str, suffix: str) -> RdfFile:
    path = folder / name
    return RdfFile(InputFile(str(path), str(path.absolute()), compression_of(path)), suffix)
