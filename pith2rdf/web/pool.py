"""Workers under watch. pyoxigraph cannot be interrupted, so a job that passes a limit costs its process."""

import asyncio
import pickle
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from functools import partial
from multiprocessing import get_context, resource_tracker
from tempfile import TemporaryDirectory
from time import monotonic

import psutil  # type: ignore[import-untyped]

from pith2rdf.errors import Pith2RdfError
from pith2rdf.interrupts import interrupts_held
from pith2rdf.web.limits import MIB
from pith2rdf.web.replies import PastLimit, Refusal, Reply
from pith2rdf.web.site import Site
from pith2rdf.web.worker import Job, work

_WATCH_SECONDS = 0.02
_START_SECONDS = 120
# Starting a worker anew costs more than finishing a short job for nobody.
_GRACE_SECONDS = 1.0

HasLeft = Callable[[], Awaitable[bool]]


def _busy() -> Refusal:
    return Refusal(503, "The server is busy. Try again shortly.")


class _Worker:
    def __init__(self, site: Site) -> None:
        # Forking is unsafe beside RocksDB's threads.
        context = get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._scratch = TemporaryDirectory(prefix=".pith2rdf-", ignore_cleanup_errors=True)
        self._process = context.Process(target=work, args=(site, theirs, self._scratch.name), daemon=True)
        if sys.platform != "win32":
            # Left to `start`, launching the tracker would unblock Ctrl-C. It keeps hang-ups blocked.
            with interrupts_held():
                resource_tracker.ensure_running()
        with theirs, interrupts_held():
            self._process.start()
        self._usage = psutil.Process(self._process.pid)
        self._thread = ThreadPoolExecutor(1)
        self._limits = site.limits
        self._is_ready = False

    @property
    def memory(self) -> float:
        try:
            return float(self._usage.memory_info().rss / MIB)
        except psutil.NoSuchProcess:
            return 0

    @property
    def is_alive(self) -> bool:
        return self._process.is_alive()

    def wait_until_ready(self) -> None:
        if not self._is_ready:
            if not self._pipe.poll(_START_SECONDS):
                raise TimeoutError
            self._pipe.recv()
            self._is_ready = True

    async def run(self, job: Job, has_left: HasLeft) -> Reply | Refusal:
        """A refusal that is raised, and not returned, leaves the worker unfit for another job."""
        loop = asyncio.get_running_loop()
        try:
            await loop.run_in_executor(self._thread, self.wait_until_ready)
            return await self._watch(loop.run_in_executor(self._thread, self._exchange, job), has_left)
        except (EOFError, OSError) as error:
            raise Refusal(
                500,
                "The worker died before it answered. If a query is deeply nested or very long, simplify it.",
            ) from error

    def _exchange(self, job: Job) -> Reply | Refusal:
        self._pipe.send(job)
        outcome: Reply | Refusal = self._pipe.recv()
        return outcome

    async def _watch(self, outcome: "asyncio.Future[Reply | Refusal]", has_left: HasLeft) -> Reply | Refusal:
        started, limits = monotonic(), self._limits
        try:
            while not (await asyncio.wait([outcome], timeout=_WATCH_SECONDS))[0]:
                if monotonic() - started > limits.time:
                    raise PastLimit("time", f"{limits.time:g} s")
                if self.memory > limits.memory:
                    raise PastLimit("memory", f"{limits.memory} MiB")
                if monotonic() - started > _GRACE_SECONDS and await has_left():
                    raise Refusal(408, "The client left before the answer was ready.")
            return outcome.result()
        finally:
            outcome.cancel()

    def kill(self) -> None:
        self._process.kill()

    def stop(self) -> None:
        self.kill()
        # The thread may be reading the pipe, and the kernel takes a while to free gigabytes.
        self._thread.submit(self._pipe.close)
        self._thread.submit(self._process.join)
        self._thread.submit(self._scratch.cleanup)
        self._thread.shutdown(wait=False)


class _Errand:
    """A job, with the requests that wait for its reply or are being sent it."""

    def __init__(self, key: object, run: Callable[[HasLeft], Awaitable[Reply]]) -> None:
        self.key, self.reply = key, asyncio.ensure_future(run(self._have_all_left))
        self.clients: list[HasLeft] = []

    async def _have_all_left(self) -> bool:
        for has_left in self.clients:
            if not await has_left():
                return False
        return True


class Pool:
    """One worker starts at once, and the others when they are needed. Use it from one event loop."""

    def __init__(self, site: Site, most_waiting: int) -> None:
        self._site, self._places = site, site.limits.workers + most_waiting
        self._idle = [_Worker(site)]
        self._working: set[_Worker] = set()
        self._turns = asyncio.Semaphore(site.limits.workers)
        self._admitted: set[_Errand] = set()
        self._is_closed = False

    def wait_until_ready(self) -> None:
        try:
            self._idle[0].wait_until_ready()
        except (EOFError, OSError) as error:
            raise Pith2RdfError(
                'a worker process did not start; in a script, call serve under `if __name__ == "__main__":`'
            ) from error

    @asynccontextmanager
    async def answering(self, job: Job, has_left: HasLeft, is_shared: bool) -> AsyncIterator[Reply]:
        """Held until the reply is delivered, so it bounds both the queue and the replies in memory.

        A shared job that equals an unfinished one gets the same reply, and takes no place of its own.
        """
        key = pickle.dumps(job) if is_shared else object()
        errand = next((one for one in self._admitted if one.key == key and not one.reply.done()), None)
        if errand is None:
            if len(self._admitted) >= self._places:
                raise _busy()
            self._admitted.add(errand := _Errand(key, partial(self._in_turn, job)))
        errand.clients.append(has_left)
        try:
            yield await errand.reply
        finally:
            errand.clients.remove(has_left)
            if not errand.clients:
                self._admitted.remove(errand)

    async def _in_turn(self, job: Job, has_left: HasLeft) -> Reply:
        try:
            # Long enough to outlast any one job that is ahead.
            await asyncio.wait_for(self._turns.acquire(), self._site.limits.time + 2 * _GRACE_SECONDS)
        except TimeoutError:
            raise _busy() from None
        try:
            outcome = await self._run(job, has_left)
        finally:
            self._turns.release()
        if isinstance(outcome, Refusal):
            raise outcome
        return outcome

    async def _run(self, job: Job, has_left: HasLeft) -> Reply | Refusal:
        if self._is_closed or await has_left():
            return _busy()
        while self._idle and not self._idle[-1].is_alive:
            self._idle.pop().stop()
        try:
            worker = self._idle.pop() if self._idle else _Worker(self._site)
        except OSError:
            return _busy()
        self._working.add(worker)
        is_fit = False
        try:
            outcome = await worker.run(job, has_left)
            # What one job leaves behind must not count against the next.
            is_fit = worker.memory < 0.75 * self._site.limits.memory
            return outcome
        except Refusal as refusal:
            return _busy() if self._is_closed else refusal
        finally:
            self._working.remove(worker)
            if is_fit:
                self._idle.append(worker)
            else:
                worker.stop()

    def close(self) -> None:
        """Requests that are waiting or running are told to try again."""
        self._is_closed = True
        for worker in self._working:
            worker.kill()
        while self._idle:
            self._idle.pop().stop()
