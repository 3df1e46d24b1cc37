"""Serving the data: a SPARQL endpoint, IRIs that resolve, and pages to read."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from importlib.util import find_spec
from typing import Unpack

from pith2rdf.api.sources import open_source
from pith2rdf.errors import Pith2RdfError, UsageError
from pith2rdf.pipeline.request import Request, Source
from pith2rdf.pipeline.temporary import with_facts
from pith2rdf.reporting import log
from pith2rdf.stores.checkpoints import checkpoint_of, last_load
from pith2rdf.stores.embedded import EmbeddedStore

_EXTRA = ("starlette", "uvicorn", "psutil", "mimeparse")
_LOOPBACK = ("127.0.0.1", "::1", "localhost")


def _announce(address: str) -> None:
    print(address, flush=True)


def serve(
    *,
    host: str = "127.0.0.1",
    port: int = 8000,
    links: bool = True,
    workers: int = 2,
    time_limit: float = 30,
    size_limit: int = 32,
    memory_limit: int = 1024,
    on_listening: Callable[[str], object] = _announce,
    **source: Unpack[Source],
) -> None:
    """Serve `data` or a `store`, read-only, until the process is interrupted. A load shows without a restart.

    A request may take `time_limit` seconds and `memory_limit` MiB, and give `size_limit` MiB. There are
    `workers` processes for queries and as many for pages. `on_listening` is given the address, which by
    default is printed; `port=0` picks a free port.
    """
    if missing := [name for name in _EXTRA if not find_spec(name)]:
        raise Pith2RdfError(
            f'serving needs {", ".join(missing)}; in a clone of pith2rdf, run: pip install ".[serve]"'
        )
    from pith2rdf.web.editions import Editions
    from pith2rdf.web.limits import Limits
    from pith2rdf.web.listening import bound, run
    from pith2rdf.web.site import Site
    from pith2rdf.web.stored import loaded_dataset

    request = Request.of_source(source)
    if request.endpoint:
        raise UsageError(
            "serve cannot stop a query on another server, so takes no --endpoint; use -d or --store"
        )
    if not request.names_data:
        raise UsageError("name the data to serve: -d PATH or --store DIR")
    if not 0 <= port <= 65535:
        raise UsageError("the port must be from 0 to 65535")
    limits = Limits(workers, time_limit, size_limit, memory_limit)

    # Visitors from other machines are not told the paths of this one.
    shown_store = (str(request.store) if host in _LOOPBACK else "DIR") if request.store else None

    @contextmanager
    def opened() -> Iterator[tuple[EmbeddedStore, Site]]:
        with _open_steady(request, links) as store:
            folder, dataset = store.folder.absolute(), loaded_dataset(store)
            site = Site(folder, store.iris, store.summary(), links, limits, shown_store, dataset)
            for warning in site.warnings:
                log.warning("%s", warning)
            yield store, site

    folder = request.store
    # The port comes first: finding it taken after a long load would waste the load.
    with (
        bound(host, port) as listener,
        closing(Editions(opened, lambda: folder and last_load(folder))) as editions,
    ):
        editions.wait_until_ready()
        run(editions, listener, on_listening)


@contextmanager
def _open_steady(request: Request, links: bool) -> Iterator[EmbeddedStore]:
    """Data with the facts, which does not change. A store is left free for loads, if it can be."""
    with ExitStack() as original, ExitStack() as copies:
        store = original.enter_context(open_source(request, links, on_disk=True))
        steady = copies.enter_context(with_facts(store, links, whole=True))
        assert isinstance(steady, EmbeddedStore)
        if steady is store and request.store:
            steady = copies.enter_context(checkpoint_of(steady))
        if steady is not store:
            original.close()
        yield steady
