"""Serving the data: a SPARQL endpoint, IRIs that resolve, and pages to read."""

from collections.abc import Callable
from contextlib import ExitStack
from importlib.util import find_spec
from typing import Unpack

from pith2rdf.api.sources import Source, open_source
from pith2rdf.errors import Pith2RdfError, UsageError
from pith2rdf.questions.upgrading import HOW_TO_UPGRADE, copy_with_facts, lacks_facts
from pith2rdf.reporting import log
from pith2rdf.stores.embedded import EmbeddedStore

_EXTRA = ("starlette", "uvicorn", "psutil", "mimeparse")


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
    """Serve `data` or a `store`, read-only, until the process is interrupted.

    A request may take `time_limit` seconds and `memory_limit` MiB, and give `size_limit` MiB. There are
    `workers` processes for queries and as many for pages. `on_listening` is given the address, which by
    default is printed; `port=0` picks a free port.
    """
    if missing := [name for name in _EXTRA if not find_spec(name)]:
        raise Pith2RdfError(
            f'serving needs {", ".join(missing)}; in a clone of pith2rdf, run: pip install ".[serve]"'
        )
    from pith2rdf.web.limits import Limits
    from pith2rdf.web.listening import bound, run
    from pith2rdf.web.site import Site

    if source.get("endpoint"):
        raise UsageError(
            "serve cannot stop a query on another server, so takes no --endpoint; use -d or --store"
        )
    if not (source.get("data") or source.get("store")):
        raise UsageError("name the data to serve: -d PATH or --store DIR")
    if not 0 <= port <= 65535:
        raise UsageError("the port must be from 0 to 65535")
    limits = Limits(workers, time_limit, size_limit, memory_limit)
    # The port comes first: finding it taken after a long load would waste the load.
    with bound(host, port) as listener, ExitStack() as stack:
        store = stack.enter_context(open_source(on_disk=True, links=links, **source))
        if links and lacks_facts(store):
            log.info("%s", HOW_TO_UPGRADE)
            store = stack.enter_context(copy_with_facts(store))
        assert isinstance(store, EmbeddedStore)
        site = Site(store.folder.absolute(), store.iris, store.summary(), links, limits)
        for warning in site.warnings:
            log.warning("%s", warning)
        run(store, site, listener, on_listening)
