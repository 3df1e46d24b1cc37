"""Opening what a query or a question reads: files, an embedded store or a server."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import Any, Unpack, cast

import pyoxigraph

from pith2rdf.documents.files import Inputs, StrPath
from pith2rdf.documents.rdf_files import RdfFile
from pith2rdf.dumps.layout import open_dump
from pith2rdf.errors import StoreError, UsageError
from pith2rdf.linking.evidence import pack_evidence
from pith2rdf.mapping.iris import DEFAULT_BASE, Iris
from pith2rdf.pipeline.advice import Advice, Paths, read_advice
from pith2rdf.pipeline.inputs import Reading, check_keywords, sort_inputs
from pith2rdf.pipeline.loading import Delivery
from pith2rdf.pipeline.stage import Stage, open_stage
from pith2rdf.reporting import log
from pith2rdf.scratch import needing_room, open_scratch
from pith2rdf.stores.embedded import open_embedded
from pith2rdf.stores.filling import add_rdf, documents_in, drop_links, merged_evidence
from pith2rdf.stores.holdings import stored_findings, stored_link_set
from pith2rdf.stores.local import LocalStore
from pith2rdf.stores.store import Store

# A store in memory takes about ten times the size of its input.
_MOST_BYTES_IN_MEMORY = 48 * 2**20
_TYPICAL_COMPRESSION = 15
_ADVICE = {"overrides": "--overrides", "catalogs": "--catalog", "notices": "--notices"}


class Source(Reading, total=False):
    """Where the data is: give one of `data`, `store` and `endpoint`."""

    data: Inputs | None
    """Pith's documents, RDF files or dumps."""
    store: StrPath | None
    endpoint: str | None
    base: str | None
    """By default, the data's own."""
    overrides: StrPath | None
    """For `data`, as are `catalogs` and `notices`. A store's links were made when it was loaded."""
    catalogs: Paths
    notices: Paths


@contextmanager
def open_source(
    *, links: bool = True, graphs: bool = True, on_disk: bool = False, **source: Unpack[Source]
) -> Iterator[Store]:
    """`links`, `graphs` (named ones) and `on_disk` say what a store made for `data` needs."""
    rest = cast(dict[str, Any], source)
    data, folder, endpoint, base = (rest.pop(key, None) for key in ("data", "store", "endpoint", "base"))
    advice = {option: rest.pop(key, None) for key, option in _ADVICE.items()}
    check_keywords(cast(Reading, rest))
    if sum(map(bool, (data, folder, endpoint))) != 1:
        raise UsageError("name the data in one way: -d PATH, --store DIR or --endpoint URL")
    for option, given in advice.items():
        if given and not links:
            raise UsageError(f"{option} changes the links, which --no-links leaves out")
        if given and not data:
            raise UsageError(
                f"{option} changes the links that are computed for -d; a store takes it with `load`"
            )
    if folder:
        with open_embedded(Path(folder), base) as embedded:
            yield embedded
    elif endpoint:
        from pith2rdf.stores.remote import open_remote

        with open_remote(endpoint, base=base) as remote:
            remote.iris = _iris_among(remote.bases(), base)
            yield remote
    else:
        with _filled(
            data, base, read_advice(*advice.values()), links, graphs, on_disk, cast(Reading, rest)
        ) as filled:
            yield filled


def _iris_among(bases: list[str], base: str | None) -> Iris:
    bases = sorted(set(bases))
    iris = Iris(base or (DEFAULT_BASE if DEFAULT_BASE in bases or not bases else bases[0]))
    if others := [other for other in bases if other != iris.base]:
        log.warning(
            "questions and links cover the base %s, and leave out documents under %s; choose with --base",
            iris.base,
            ", ".join(others),
        )
    return iris


def _size(files: Sequence[RdfFile]) -> int:
    return sum(
        Path(file.path).stat().st_size * (_TYPICAL_COMPRESSION if file.compression else 1)
        for file, _ in files
    )


@contextmanager
def _filled(
    data: Inputs,
    base: str | None,
    advice: Advice,
    links: bool,
    graphs: bool,
    on_disk: bool,
    reading: Reading,
) -> Iterator[LocalStore]:
    """A load into a temporary store, without SHACL."""
    with open_scratch() as scratch:
        documents, rdf, folders = sort_inputs(data, scratch.folder)
        dumps = [open_dump(folder) for folder in folders]
        dumped = _iris_among([dump.base for dump in dumps], base)
        rdf += [shard for dump in dumps if dump.base != dumped.base for shard in dump.shards]
        ours = [dump for dump in dumps if dump.base == dumped.base]
        with open_stage(scratch, documents, ours, dumped, reading) as stage, ExitStack() as filling:
            filling.enter_context(needing_room(scratch.folder, StoreError, OSError))
            on_disk = on_disk or _size(rdf) + stage.bytes > _MOST_BYTES_IN_MEMORY
            store = (
                filling.enter_context(open_embedded(scratch.folder / "store", base, create=True))
                if on_disk
                else LocalStore(pyoxigraph.Store(), "", stage.iris)
            )
            store.has_graphs = graphs
            add_rdf(store, rdf)
            store.iris = stage.iris = dumped if dumps else _iris_among(store.bases(), base)
            _complete(store, stage, advice, links)
        with open_embedded(scratch.folder / "store") if on_disk else nullcontext(store) as filled:
            filled.name = "the data"
            yield filled


def _complete(store: LocalStore, stage: Stage, advice: Advice, links: bool) -> None:
    """Add the stage's graphs to the RDF that the store holds, and link the whole."""
    delivery, merged = Delivery(stage, engine=None), documents_in(store)
    held = [stored_link_set(store), *stored_findings(store)]
    delivery.prepare_graphs()
    # RDF with no documents in it, such as a file of links, is taken as it is.
    if stage.size or merged or not links:
        drop_links(store)
        if links:
            stage.evidence.extend((one, pack_evidence(merged_evidence(store, one))) for one in merged)
            delivery.prepare_links(stage.keeping(advice, held))
    delivery.add_to(store)
    store.settle()
