"""Dumps, and the keys that sign them."""

from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import dataclass
from os import PathLike, fspath
from pathlib import Path
from typing import NamedTuple, Unpack

from pith2rdf.documents.files import Inputs
from pith2rdf.dumps.layout import FOLDERS, Dump, is_dump, open_dump
from pith2rdf.dumps.signing import read_secret_key, write_key_pair
from pith2rdf.errors import InputError, Problem, UsageError
from pith2rdf.mapping.iris import DEFAULT_BASE, Iris
from pith2rdf.pipeline.entries import Recipe
from pith2rdf.pipeline.request import Bringing, Request
from pith2rdf.pipeline.stage import staging
from pith2rdf.publishing.cluster import cluster_runner
from pith2rdf.publishing.companions import write_companions
from pith2rdf.publishing.conformance import validate_description
from pith2rdf.publishing.data_files import DataWriter
from pith2rdf.publishing.description import Description, dataset_iri
from pith2rdf.publishing.details import Details
from pith2rdf.publishing.folder import whole_folder
from pith2rdf.reporting import log
from pith2rdf.scratch import open_scratch
from pith2rdf.validation.engines import choose_engine
from pith2rdf.validation.report import ValidationReport

_COMPRESSIONS = {"gzip": ".gz", "zstd": ".zst"}


@dataclass(frozen=True)
class Release:
    """What went into a dump."""

    folder: Path
    iri: str
    """Of the dataset; the next release names it as its previous version."""
    version: str
    records: int
    bundles: int
    unverified: int
    """Kept with `keep_unverified`, and counted above too."""
    shards: int
    triples: int
    """Distinct, the links included."""


class KeyPair(NamedTuple):
    secret: Path
    public: Path


def dump(
    inputs: Inputs,
    output: str | PathLike[str],
    *,
    base: str = DEFAULT_BASE,
    license: str | None = None,
    title: str = "Pith citation observations as linked data",
    description: str | None = None,
    publisher: str | None = None,
    publisher_url: str | None = None,
    version: str | None = None,
    previous_version: str | None = None,
    previous: str | PathLike[str] | None = None,
    issued: str | None = None,
    url: str | None = None,
    formats: Iterable[str] = (),
    compression: str = "gzip",
    shard_size: float = 500,
    sign: str | PathLike[str] | None = None,
    force: bool = False,
    scheduler: str | None = None,
    **options: Unpack[Bringing],
) -> Release:
    """Verify, link and validate Pith's documents, and write a folder to publish, whole or not at all.

    N-Quads are always written, in shards of at most `shard_size` megabytes before compression;
    `formats` adds "turtle" or "jsonld". `url` is where the folder will be served, `sign` is a secret key
    from `keygen`, and `scheduler` is the address of a Dask cluster that shares the folders.
    `previous` is the last release's folder, which gives the previous version, the changes and the base.
    """
    request, folder = Request(inputs, options, Bringing, sign), _folder(output)
    if earlier := _earlier(previous):
        previous_version, base = (
            previous_version or earlier.iri,
            earlier.base if base == DEFAULT_BASE else base,
        )
    details = Details(
        title, description, license, publisher, publisher_url, version, previous_version, issued, url
    )
    if version is not None:
        _require_new_version(earlier, Iris(base), version)
    written = _formats(formats)
    if compression not in _COMPRESSIONS:
        raise UsageError(f"there is no compression {compression!r}; choose from {', '.join(_COMPRESSIONS)}")
    if not shard_size > 0:
        raise UsageError("the size of a shard must be more than 0 megabytes")
    key = None if sign is None else read_secret_key(sign)
    given, report = request.given, ValidationReport(choose_engine())
    with whole_folder(folder, force) as (draft, beside):
        with (
            open_scratch(beside) as scratch,
            cluster_runner(scheduler, scratch.folder) if scheduler else nullcontext() as runner,
            staging(scratch, request.inputs, base, request.reading) as stage,
        ):
            _warn_of_gaps(stage.iris, details)
            recipe = Recipe(stage.iris, written, report.engine, evidence=True, spool=scratch.folder)
            writer = DataWriter(stage, recipe, _COMPRESSIONS[compression], draft, runner or stage.run)
            contents = writer.write(shard_size * 10**6, given, earlier)
        described = Description(details, contents, stage.iris, is_signed=bool(key))
        _require_new_version(earlier, stage.iris, described.version)
        write_companions(draft, described, key)
        validate_description(draft, report)
        report.require()
    counts = contents.records, contents.bundles, contents.unverified, contents.shards, contents.whole.triples
    return Release(folder, described.iri, described.version, *counts)


def _folder(output: str | PathLike[str]) -> Path:
    if fspath(output) in ("", "-"):
        raise UsageError("a dump is a folder, so it cannot go to standard output; name one")
    try:
        # DuckDB can open no other paths.
        str(Path(output).resolve()).encode()
    except UnicodeEncodeError as error:
        raise UsageError(f"the path of {output} is not valid Unicode; name another folder") from error
    return Path(output)


def _earlier(previous: str | PathLike[str] | None) -> Dump | None:
    if previous is not None and not is_dump(Path(previous)):
        advice = "--previous takes the folder of a dump, and --previous-version an IRI"
        raise InputError([Problem(fspath(previous), f"is no dump; {advice}")])
    return None if previous is None else open_dump(Path(previous))


def _require_new_version(earlier: Dump | None, iris: Iris, version: str) -> None:
    if earlier and earlier.iri == dataset_iri(iris, version):
        raise UsageError(f"the previous dump has the version {version} too; give another --version")


def _formats(wanted: Iterable[str]) -> tuple[str, ...]:
    chosen = {"nquads", *([wanted] if isinstance(wanted, str) else wanted)}
    if unknown := chosen - FOLDERS.keys():
        raise UsageError(f"a dump cannot be written as {min(unknown)!r}; choose from {', '.join(FOLDERS)}")
    return tuple(format for format in FOLDERS if format in chosen)


def _warn_of_gaps(iris: Iris, details: Details) -> None:
    if not details.license:
        log.warning("the dump states no licence, so others will not know how they may use it; give --license")
    if iris.base == DEFAULT_BASE:
        log.warning(
            "the IRIs will not resolve, as %s is not registered; give --base, under a host of yours",
            iris.base,
        )


def keygen(name: str | PathLike[str]) -> KeyPair:
    """Write NAME.key, which signs dumps and has no password, and NAME.pub. Neither may exist."""
    pair = KeyPair(Path(f"{fspath(name)}.key"), Path(f"{fspath(name)}.pub"))
    if pair.secret.name == ".key":
        raise UsageError("name the key, as in `pith2rdf keygen publisher`")
    write_key_pair(*pair)
    return pair
