"""From a request to a whole dump in a draft folder. `dump` and `publish` put it in its place."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from pith2rdf.dumps.checksums import SIGNATURE
from pith2rdf.dumps.layout import FOLDERS, Dump
from pith2rdf.dumps.signing import SecretKey
from pith2rdf.errors import UsageError
from pith2rdf.linking.workspace import memory_setting
from pith2rdf.mapping.iris import DEFAULT_BASE, Iris
from pith2rdf.pipeline.entries import Recipe
from pith2rdf.pipeline.request import Request
from pith2rdf.pipeline.stage import staging
from pith2rdf.publishing.cluster import cluster_runner
from pith2rdf.publishing.companions import write_companions
from pith2rdf.publishing.conformance import validate_description
from pith2rdf.publishing.data_files import DataWriter
from pith2rdf.publishing.description import Description
from pith2rdf.publishing.details import Details, details_of
from pith2rdf.publishing.folder import Workshop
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


@dataclass
class Packing:
    """How the data is laid out in files."""

    formats: Sequence[str] = ()
    compression: str = "gzip"
    shard_size: float = 500.0

    def __post_init__(self) -> None:
        chosen = {"nquads", *([self.formats] if isinstance(self.formats, str) else self.formats)}
        if unknown := chosen - FOLDERS.keys():
            raise UsageError(
                f"a dump cannot be written as {min(unknown)!r}; choose from {', '.join(FOLDERS)}"
            )
        self.formats = [format for format in FOLDERS if format in chosen]
        if self.compression not in _COMPRESSIONS:
            choices = ", ".join(_COMPRESSIONS)
            raise UsageError(f"there is no compression {self.compression!r}; choose from {choices}")
        if not self.shard_size > 0:
            raise UsageError("the size of a shard must be more than 0 megabytes")


class Order(NamedTuple):
    """All that a release is made from."""

    request: Request
    base: str
    details: Details
    packing: Packing
    previous: Dump | None
    key: SecretKey | None
    scheduler: str | None


def make_release(order: Order, workshop: Workshop) -> Release:
    """The folder of the result is the draft."""
    request, base, details, packing, previous, key, scheduler = order
    given, report = request.given, ValidationReport(choose_engine())
    # A wrong setting would otherwise be met only after every document was read.
    memory_setting()
    with (
        open_scratch(workshop.scratch) as scratch,
        cluster_runner(scheduler, scratch.folder) if scheduler else nullcontext() as runner,
        staging(scratch, request.inputs, base, request.reading) as stage,
    ):
        _warn_of_gaps(stage.iris, details)
        recipe = Recipe(stage.iris, tuple(packing.formats), report.engine, True, scratch.folder)
        compression = _COMPRESSIONS[packing.compression]
        writer = DataWriter(stage, recipe, compression, workshop.draft, runner or stage.run)
        contents = writer.write(packing.shard_size * 10**6, given, previous)
    described = Description(details, contents, stage.iris, is_signed=bool(key))
    write_companions(workshop.draft, described, key)
    validate_description(workshop.draft, report)
    report.require()
    counts = contents.records, contents.bundles, contents.unverified, contents.shards, contents.whole.triples
    return Release(workshop.draft, described.iri, described.version, *counts)


def _warn_of_gaps(iris: Iris, details: Details) -> None:
    if not details.license:
        log.warning("the dump states no licence, so others will not know how they may use it; give --license")
    if iris.base == DEFAULT_BASE:
        log.warning(
            "the IRIs will not resolve, as %s is not registered; give --base, under a host of yours",
            iris.base,
        )


def warn_of_lapses(order: Order) -> None:
    """Of what the previous release had, and no release can take over."""
    if previous := order.previous:
        if not order.key and (previous.folder / SIGNATURE).exists():
            log.warning(
                "the previous release is signed and this one is not, so readers who check the signature "
                "will refuse it; give --sign"
            )
        if not order.details.doi and (doi := details_of(previous).doi):
            log.warning("the previous release has the DOI %s and this one has none; give --doi", doi)
