"""Running tasks on several cores, with results in the order of the tasks."""

import atexit
import gc
import os
import pickle
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from itertools import islice
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import TypeVar

from pith2rdf.errors import Pith2RdfError, UsageError
from pith2rdf.interrupts import interrupts_held
from pith2rdf.scratch import needing_room

Task = TypeVar("Task")
Result = TypeVar("Result")


def every_core() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def collect_garbage_seldom() -> None:
    """Only in our own processes. A batch is thousands of containers, all freed without the collector."""
    gc.set_threshold(100_000)
    # Python would walk every object several times more as it exits.
    atexit.register(gc.freeze)


def follow_parent(tidy: Callable[[], object] = lambda: None) -> None:
    """Leave Ctrl-C and hang-ups to the parent process. If it is killed, `tidy` and end too."""
    import multiprocessing
    import threading

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            tidy()
            os._exit(1)

    collect_garbage_seldom()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGTERM})
    threading.Thread(target=wait, daemon=True).start()


def _run_into_file(run: Callable[[Task], object], task: Task, scratch: Path) -> str:
    """A pool's pipe is slow for megabytes, and hangs its reader when a worker is killed while writing."""
    result = run(task)
    with needing_room(scratch), NamedTemporaryFile(dir=scratch, delete=False) as file:
        pickle.dump(result, file, pickle.HIGHEST_PROTOCOL)
    return file.name


class Workers:
    """A process pool that starts only when a map is worth it. `jobs=None` means every core."""

    def __init__(self, jobs: int | None, scratch: Path) -> None:
        if jobs is not None and jobs < 1:
            raise UsageError("the number of jobs must be 1 or more")
        self.jobs = jobs or every_core()
        self._scratch = scratch
        self._pool: Executor | None = None

    def map(self, run: Callable[[Task], Result], tasks: Iterable[Task], *, large: bool) -> Iterator[Result]:
        if self.jobs == 1 or not (large or self._pool):
            yield from map(run, tasks)
            return
        pool, waiting = self._started(), iter(tasks)
        running: deque[Future[str]] = deque()
        try:
            while True:
                # A short queue keeps the workers busy and the memory flat.
                for task in islice(waiting, 3 * self.jobs - len(running)):
                    with interrupts_held():
                        running.append(pool.submit(_run_into_file, run, task, self._scratch))
                if not running:
                    return
                path = Path(running.popleft().result())
                with path.open("rb") as file:
                    result = pickle.load(file)
                path.unlink()
                yield result
        except BrokenExecutor as error:
            raise Pith2RdfError(
                "a worker process died, perhaps for lack of memory; run again, with fewer --jobs if it recurs"
            ) from error

    def _started(self) -> Executor:
        if self._pool is None:
            from concurrent.futures import ProcessPoolExecutor
            from multiprocessing import get_context

            # Forking is unsafe beside the threads of RocksDB, DuckDB and the progress bar.
            context = get_context("spawn")
            # This starts the resource tracker, which must outlive a hang-up as it does Ctrl-C.
            with interrupts_held():
                self._pool = ProcessPoolExecutor(self.jobs, context, follow_parent)
        return self._pool

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
            self._pool = None
