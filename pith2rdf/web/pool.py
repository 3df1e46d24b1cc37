"""Workers under watch. pyoxigraph cannot be interrupted, so a job that passes a limit costs its process."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from time import monotonic

import psutil

from pith2rdf.web.limits import MIB, MOST_WAITING
from pith2rdf.web.replies import Refusal, Reply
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
        self._process = context.Process(target=work, args=(site, theirs), daemon=True)
        with theirs:
            self._process.start()
        self._usage = psutil.Process(self._process.pid)
        self._thread = ThreadPoolExecutor(1)
        self._limits = site.limits
        self._is_ready = False

    @property
    def memory(self) -> float:
        return float(self._usage.memory_info().rss / MIB) if self.is_alive else 0

    @property
    def is_alive(self) -> bool:
        return self._process.is_alive()

    async def run(self, job: Job, has_left: HasLeft) -> Reply | Refusal:
        """A refusal that is raised, and not returned, leaves the worker unfit for another job."""
        loop = asyncio.get_running_loop()
        try:
            if not self._is_ready:
                await asyncio.wait_for(loop.run_in_executor(self._thread, self._pipe.recv), _START_SECONDS)
                self._is_ready = True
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
        advice = "Ask for less, or run the query on a copy of the data."
        try:
            while not (await asyncio.wait([outcome], timeout=_WATCH_SECONDS))[0]:
                if monotonic() - started > limits.time:
                    raise Refusal(500, f"The request passed the time limit of {limits.time:g} s. {advice}")
                if self.memory > limits.memory:
                    raise Refusal(
                        500, f"The request passed the memory limit of {limits.memory} MiB. {advice}"
                    )
                if monotonic() - started > _GRACE_SECONDS and await has_left():
                    raise Refusal(408, "The client left before the answer was ready.")
            return outcome.result()
        finally:
            outcome.cancel()

    def stop(self) -> None:
        self._process.kill()
        # The thread may be reading the pipe, and the kernel takes a while to free gigabytes.
        self._thread.submit(self._pipe.close)
        self._thread.submit(self._process.join)
        self._thread.shutdown(wait=False)


class Pool:
    """Workers start when they are first needed. Use it from one event loop."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._idle: list[_Worker] = []
        self._turns = asyncio.Semaphore(site.limits.workers)
        self._admitted = 0

    def warm_up(self) -> None:
        self._idle.append(_Worker(self._site))

    @contextmanager
    def admission(self) -> Iterator[None]:
        """Held until a reply is delivered, so it bounds both the queue and the replies in memory."""
        if self._admitted >= self._site.limits.workers + MOST_WAITING:
            raise _busy()
        self._admitted += 1
        try:
            yield
        finally:
            self._admitted -= 1

    async def run(self, job: Job, has_left: HasLeft) -> Reply:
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
        if await has_left():
            return Refusal(408, "The client left while the request was waiting.")
        while self._idle and not self._idle[-1].is_alive:
            self._idle.pop().stop()
        worker = self._idle.pop() if self._idle else _Worker(self._site)
        is_fit = False
        try:
            outcome = await worker.run(job, has_left)
            # What one job leaves behind must not count against the next.
            is_fit = worker.memory < 0.75 * self._site.limits.memory
            return outcome
        finally:
            if is_fit:
                self._idle.append(worker)
            else:
                worker.stop()

    def close(self) -> None:
        while self._idle:
            self._idle.pop().stop()
