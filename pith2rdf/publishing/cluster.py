"""A dump's tasks on a Dask cluster whose workers share a folder with us."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from time import monotonic
from typing import Any

from pith2rdf.errors import Pith2RdfError
from pith2rdf.pipeline.stage import Runner
from pith2rdf.resources import VERSION

CONNECT_SECONDS = 10
WAIT_FOR_WORKERS_SECONDS = 120
_POLL_SECONDS = 1


@contextmanager
def cluster_runner(address: str, shared: Path) -> Iterator[Runner]:
    if not find_spec("distributed"):
        raise Pith2RdfError(
            "--scheduler needs Dask; install pith2rdf with its extra [dask], here and on the workers"
        )
    from distributed import Client

    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise Pith2RdfError(
            f"cannot reach a Dask scheduler at {address}: {error}; give its address, such as tcp://HOST:8786"
        ) from error
    with client:
        yield partial(_ordered_map, client, shared)


def _on_worker(version: str, shared: Path, run: Callable[[Any], Any], task: Any) -> Any:
    """Checked with every task, as workers may join at any time."""
    if version != VERSION:
        raise Pith2RdfError(f"a worker has pith2rdf {VERSION}; install {version} there, for the same bytes")
    if not shared.is_dir():
        raise Pith2RdfError(
            f"a worker cannot see {shared}; the input and the dump must be in a folder that every worker "
            "has at the same path, as the same user"
        )
    try:
        return run(task)
    except OSError as error:
        # Returned, to be told apart from a failure of the connection.
        return error


def _ordered_map(client: Any, shared: Path, run: Callable[[Any], Any], tasks: Iterable[Any]) -> Iterator[Any]:
    """The scheduler gives a lost worker's tasks to the others."""
    waiting, guarded = iter(tasks), partial(_on_worker, VERSION, shared, run)
    running: deque[Any] = deque()
    while True:
        with _explaining_failure():
            room = 3 * max(1, sum(client.nthreads().values())) - len(running)
        # Dask would look inside a task's tuples and lists for keys, and rebuild them.
        for task in islice(waiting, max(0, room)):
            with _explaining_failure():
                running.append(client.submit(partial(guarded, task), pure=False))
        if not running:
            return
        with _explaining_failure():
            result = _result(client, running.popleft())
        if isinstance(result, OSError):
            raise result
        yield result


def _result(client: Any, future: Any) -> Any:
    staffed = monotonic()
    while monotonic() - staffed < WAIT_FOR_WORKERS_SECONDS:
        with suppress(TimeoutError):
            return future.result(timeout=_POLL_SECONDS)
        if client.nthreads():
            staffed = monotonic()
    raise Pith2RdfError(
        f"the cluster has had no worker for {WAIT_FOR_WORKERS_SECONDS} seconds; start some and run again"
    )


@contextmanager
def _explaining_failure() -> Iterator[None]:
    try:
        yield
    except Pith2RdfError:
        raise
    # Dask reports a lost scheduler, and a task that keeps killing workers, with no common class.
    except Exception as error:
        raise Pith2RdfError(
            f"the cluster failed: {type(error).__name__}: {error}\n"
            "Nothing was changed. Check that the scheduler runs and its workers have pith2rdf; run again."
        ) from error
