"""Filling a store, and keeping it fresh."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, nullcontext
from dataclasses import dataclass
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import Unpack

from pith2rdf.api.inputs import SortedInputs, sort_inputs
from pith2rdf.documents.corpus import Corpus, Reading, check_keywords, scratch_folder
from pith2rdf.documents.files import Inputs
from pith2rdf.dumps.layout import Dump, open_dump
from pith2rdf.errors import InputError, OutputError, Problem, StoreError, UsageError
from pith2rdf.linking import Decision, decisions_from_json, read_overrides
from pith2rdf.linking.decisions import decisions_to_json
from pith2rdf.linking.graph import unpack_evidence
from pith2rdf.mapping.iris import DEFAULT_BASE, Iris
from pith2rdf.mapping.vocabulary import expand
from pith2rdf.reporting import counted, log, progress
from pith2rdf.stores.embedded import is_vacant, open_embedded
from pith2rdf.stores.evidence import links_as_ntriples, stored_decisions, stored_evidence
from pith2rdf.stores.staging import Stage, Staged, Stager
from pith2rdf.stores.store import NamedGraph, Store, cell_of
from pith2rdf.validation.engines import choose_engine
from pith2rdf.workers import Workers

# From here on, the files that the bulk loader leaves slow queries down until they are merged.
_MANY_GRAPHS = 100


@dataclass(frozen=True)
class Loading:
    """The names of the graphs by what a load did with them, or with `dry_run` would do."""

    added: list[str]
    replaced: list[str]
    unchanged: list[str]
    older: list[str]
    """Not sent, because the store holds a newer snapshot."""
    relinked: bool


def load(
    inputs: Inputs,
    *,
    store: str | PathLike[str] | None = None,
    endpoint: str | None = None,
    graph_store: str | None = None,
    base: str | None = None,
    overrides: str | PathLike[str] | None = None,
    dry_run: bool = False,
    force: bool = False,
    **reading: Unpack[Reading],
) -> Loading:
    """Verify and validate documents or dumps, send those that are new or newer, and relink the whole store.

    Name an embedded `store`, or a server's `endpoint` and `graph_store`. With `force`, older snapshots
    replace newer ones. The store keeps its `overrides` until others are given.
    """
    if bool(store) == bool(endpoint or graph_store) or bool(endpoint) != bool(graph_store):
        raise UsageError("name the store with --store DIR, or with both --endpoint URL and --graph-store URL")
    decisions = read_overrides(overrides) if overrides else None
    check_keywords(reading)
    folder = Path(store) if store else None
    with scratch_folder() as scratch, ExitStack() as stack:
        found = sort_inputs(inputs, scratch)
        if found.rdf:
            message = "is RDF, and `load` takes Pith's documents or a dump, which it can check"
            raise InputError(Problem(rdf.file.name, message) for rdf in found.rdf)
        dumps = [open_dump(dump) for dump in found.dumps]
        base = _common_base(base, dumps)
        target = stack.enter_context(_existing(folder, endpoint, graph_store, base, write=not dry_run))
        iris = target.iris if target else Iris(base or DEFAULT_BASE)
        try:
            stage = stack.enter_context(closing(Stage(scratch, target)))
            stager = Stager(stage.inventory, iris, choose_engine(), force)
            stage.fill(_staged(stager, found, dumps, scratch, reading), stager.engine)
            plan = _plan(stage, target, iris, decisions, dumps)
        except sqlite3.OperationalError as error:
            raise OutputError(f"cannot stage the load: {error}; set TMPDIR to a disk with room") from error
        if not dry_run:
            if target is None:
                assert folder
                target = stack.enter_context(open_embedded(folder, iris.base, create=True))
            if plan.relinked:
                _send(target, stage, len(plan.added) + len(plan.replaced))
            target.settle(compact=len(plan.added) >= _MANY_GRAPHS)
    return plan


def _plan(
    stage: Stage, target: Store | None, iris: Iris, decisions: list[Decision] | None, dumps: list[Dump]
) -> Loading:
    """The links are staged too, so that overrides which the data contradicts change nothing."""
    graphs = stage.graphs_by_action()
    added, replaced, unchanged, older = (
        graphs.get(name, []) for name in ("add", "replace", "unchanged", "older")
    )
    kept = stored_decisions(target) if target else []
    if decisions is None:
        decisions = list({decisions_to_json([one]): one for one in kept + _decisions_in(dumps)}.values())
        if decisions:
            log.info(
                "the links keep %s that came with the store or a dump", counted(len(decisions), "override")
            )
    is_current = (
        target
        and target.link_state() == "current"
        and decisions_to_json(decisions) == decisions_to_json(kept)
    )
    relinked = bool(added or replaced or not is_current)
    if relinked:
        others = stored_evidence(target, stage.other_documents()) if target else ()
        stage.hold_links(
            links_as_ntriples(chain(map(unpack_evidence, stage.evidence()), others), iris, decisions)
        )
    return Loading(added, replaced, unchanged, older, relinked)


def _common_base(base: str | None, dumps: list[Dump]) -> str | None:
    bases = {dump.base for dump in dumps} | ({Iris(base).base} if base else set())
    if len(bases) > 1:
        raise StoreError(
            f"a dump keeps the base that it was made with, and these differ: {', '.join(sorted(bases))}"
        )
    return min(bases, default=None)


def _existing(
    folder: Path | None, endpoint: str | None, graph_store: str | None, base: str | None, write: bool
) -> AbstractContextManager[Store | None]:
    """A new embedded store is made only once there is something good to put in it."""
    if folder:
        return nullcontext() if is_vacant(folder) else open_embedded(folder, base, write=write)
    from pith2rdf.stores.remote import open_remote

    assert endpoint
    return open_remote(endpoint, graph_store, base)


def _staged(
    stager: Stager, found: SortedInputs, dumps: list[Dump], scratch: Path, reading: Reading
) -> Iterator[list[Staged]]:
    if found.documents:
        with Corpus(found.documents, **reading) as corpus:
            yield from corpus.map(stager.documents, "Checking", costly=True)
    shards = [shard for dump in dumps for shard in dump.shards]
    with (
        closing(Workers(reading.get("jobs", 1), scratch)) as workers,
        progress("Checking shards", len(shards)) as advance,
    ):
        for batch in workers.map(stager.shard, shards, large=len(shards) > 1):
            if failed := sum(not staged.snapshot.is_verified for staged in batch):
                log.warning(
                    "a dump's publisher kept %s that failed verification", counted(failed, "document")
                )
            yield batch
            advance(1)


def _decisions_in(dumps: list[Dump]) -> list[Decision]:
    # The link set is the first node of its file.
    quads = (quad for dump in dumps for quad in islice(dump.links.quads(), 10))
    texts = [str(cell_of(quad.object)) for quad in quads if quad.predicate.value == expand("p2r:decisions")]
    return [decision for text in texts for decision in decisions_from_json(text)]


def _send(target: Store, stage: Stage, count: int) -> None:
    with progress("Loading", count) as advance:

        def counting(graphs: Iterable[NamedGraph]) -> Iterator[NamedGraph]:
            for graph in graphs:
                yield graph
                advance(1)

        target.put(counting(stage.graphs()))
    target.put_links(stage.links())
    if target.link_state() != "current":
        raise StoreError(
            f"{target.name}: does not show all that was sent; check that --endpoint and --graph-store name "
            "one dataset and that no other load is running, then run again"
        )
