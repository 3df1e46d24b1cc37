"""The data that is served, renewed after each load. A request is answered from one edition throughout."""

import asyncio
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, closing
from time import monotonic

from starlette.types import Receive, Scope, Send

from pith2rdf.errors import Pith2RdfError
from pith2rdf.interrupts import interruptibly, started_apart
from pith2rdf.reporting import log
from pith2rdf.stores.local import LocalStore
from pith2rdf.stores.locking import InUseError
from pith2rdf.web.app import application
from pith2rdf.web.home import home_page
from pith2rdf.web.limits import MOST_WAITING, MOST_WAITING_FOR_PAGES, RENEWAL_SECONDS
from pith2rdf.web.pool import Pool
from pith2rdf.web.routes import Lane
from pith2rdf.web.site import Site

Opener = Callable[[], AbstractContextManager[tuple[LocalStore, Site]]]


class _Edition:
    """One state of the data, with the workers that read it. It answers once it is prepared."""

    def __init__(self, opener: Opener) -> None:
        with ExitStack() as held:
            self._store, self._site = held.enter_context(opener())
            self.pools: dict[Lane, Pool] = {
                "queries": held.enter_context(closing(Pool(self._site, MOST_WAITING))),
                "pages": held.enter_context(closing(Pool(self._site, MOST_WAITING_FOR_PAGES))),
            }
            self.close = held.pop_all().close
        self.requests = 0

    def prepare(self) -> None:
        self.app = application(self._site, self.pools, home_page(self._store, self._site))


class Editions:
    """An ASGI application. `last_load` gives a new value, other than None, when there is new data."""

    def __init__(self, opener: Opener, last_load: Callable[[], object]) -> None:
        self._opener, self._last_load, self._load = opener, last_load, last_load()
        self._current = _Edition(opener)
        self._open = {self._current}
        self._renewal: asyncio.Task[None] | None = None
        self._awaited_until = 0.0

    def wait_until_ready(self) -> None:
        interruptibly(self._current.prepare)
        for pool in self._current.pools.values():
            pool.wait_until_ready()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self.renew()
        if self._renewal:
            await asyncio.wait([self._renewal], timeout=self._awaited_until - monotonic())
        edition = self._current
        edition.requests += 1
        try:
            await edition.app(scope, receive, send)
        finally:
            edition.requests -= 1
            self._retire(edition)

    def renew(self) -> None:
        """Begin on a new edition, if a load has ended since the last."""
        if self._open and not self._renewal and (load := self._last_load()) not in (None, self._load):
            self._awaited_until = monotonic() + RENEWAL_SECONDS
            self._renewal = asyncio.create_task(self._replace(load))

    async def _replace(self, load: object) -> None:
        before, self._load, edition = self._load, load, None
        try:
            self._open.add(edition := _Edition(self._opener))
            await asyncio.wrap_future(started_apart(edition.prepare))
            self._current, edition = edition, self._current
            log.info("the store has changed, and its new data is served")
        except InUseError:
            self._load = before
        except (Pith2RdfError, OSError, RuntimeError) as error:
            log.warning("the data stays as it was before the last load: %s", error)
        finally:
            self._renewal = None
            if edition:
                self._retire(edition)

    def _retire(self, edition: _Edition) -> None:
        if edition is not self._current and not edition.requests:
            self._open.discard(edition)
            edition.close()

    def close(self) -> None:
        if self._renewal:
            self._renewal.cancel()
        while self._open:
            self._open.pop().close()
