"""Filling a store, and keeping it fresh."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from os import PathLike
from pathlib import Path
from typing import Unpack

from pith2rdf.documents.files import Inputs
from pith2rdf.dumps.obtaining import obtain_dumps
from pith2rdf.errors import StoreError, UsageError
from pith2rdf.mapping.iris import DEFAULT_BASE, Iris
from pith2rdf.pipeline.inputs import SortedInputs, common_base, sort_inputs
from pith2rdf.pipeline.loading import Delivery, Loading
from pith2rdf.pipeline.own_graph import read_own_graph
from pith2rdf.pipeline.removals import read_removals
from pith2rdf.pipeline.request import Keeping, Request
from pith2rdf.pipeline.stage import open_stage
from pith2rdf.scratch import open_scratch
from pith2rdf.stores.embedded import is_vacant, open_embedded
from pith2rdf.stores.store import Store
from pith2rdf.validation.engines import choose_engine


def load(
    inputs: Inputs,
    *,
    store: str | PathLike[str] | None = None,
    endpoint: str | None = None,
    graph_store: str | None = None,
    update_endpoint: str | None = None,
    base: str | None = None,
    remove: str | Iterable[str] = (),
    prune: bool = False,
    graph: str | None = None,
    dry_run: bool = False,
    force: bool = False,
    **options: Unpack[Keeping],
) -> Loading:
    """Verify and validate documents or dumps, send those that are new or newer, and relink the whole store.

    Name an embedded `store`, or a server's `endpoint` and `graph_store`. With `force`, older snapshots
    replace newer ones. `overrides` add to those that the store keeps. What matched in its `catalogs` and
    `notices` stays until others are given or it is told to clear them. `remove` takes out the documents of
    these papers. `inputs` may be `[]`. `prune` takes out the documents that `inputs` lack, and `graph`
    names the graph for inputs that are RDF of your own.
    """
    if bool(store) == bool(endpoint or graph_store) or bool(endpoint) != bool(graph_store):
        raise UsageError("name the store with --store DIR, or with both --endpoint URL and --graph-store URL")
    if update_endpoint and store:
        raise UsageError("--update-endpoint is a server's; leave it out with --store")
    removals = read_removals(remove, prune)
    has_no_input = inputs in ((), [], None) and not (prune or graph)
    request, folder = (
        Request(None if has_no_input else inputs, options, Keeping),
        Path(store) if store else None,
    )
    given = request.given
    if has_no_input and folder and is_vacant(folder):
        raise StoreError(f"{folder}: there is no store here; name documents to load")
    with open_scratch() as scratch, ExitStack() as stack:
        found = SortedInputs([], [], []) if has_no_input else sort_inputs(request.inputs, scratch.folder)
        dumps = obtain_dumps(found.dumps, scratch.folder, request.public_key)
        base = common_base(base, dumps)
        target = stack.enter_context(
            _existing(folder, endpoint, graph_store, update_endpoint, base, write=not dry_run)
        )
        iris = target.iris if target else Iris(base or DEFAULT_BASE)
        own = read_own_graph(found.rdf, graph, iris, target)
        with open_stage(scratch, found.documents, dumps, iris, request.reading) as stage:
            delivery = Delivery(stage, choose_engine(), own)
            plan = delivery.plan(target, given, removals, force)
        if not dry_run:
            if target is None:
                assert folder
                target = stack.enter_context(open_embedded(folder, iris.base, create=True))
            delivery.send(target)
    return plan


@contextmanager
def _existing(
    folder: Path | None,
    endpoint: str | None,
    graph_store: str | None,
    update_endpoint: str | None,
    base: str | None,
    write: bool,
) -> Iterator[Store | None]:
    """A new embedded store is made only once there is something good to put in it."""
    if folder:
        with nullcontext() if is_vacant(folder) else open_embedded(folder, base, write=write) as embedded:
            yield embedded
        return
    from pith2rdf.stores.remote import open_remote

    assert endpoint
    with open_remote(endpoint, graph_store, base, update_endpoint) as remote:
        remote.require_graph_store()
        if not base and (bases := remote.bases()) and DEFAULT_BASE not in bases:
            if len(bases) > 1:
                raise StoreError(
                    f"{endpoint}: holds documents under {' and '.join(bases)}; choose with --base"
                )
            remote.iris = Iris(bases[0])
        yield remote
