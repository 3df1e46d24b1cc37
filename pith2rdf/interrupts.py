"""Ctrl-C and its kin. Python acts on a signal only in the main thread, and not while native code holds it."""

import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from contextvars import copy_context
from typing import Any, TypeVar

T = TypeVar("T")
_running: set[Future[Any]] = set()


@contextmanager
def interrupts_held() -> Iterator[None]:
    """So that no worker is left half started. Threads and processes that start here inherit the mask."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM, signal.SIGHUP})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def started_apart(work: Callable[[], T]) -> Future[T]:
    """In a thread that nothing waits for at exit."""
    outcome: Future[T] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            # The frames may hold pyoxigraph's results, which only the thread that made them may free.
            cause: BaseException | None = error
            while cause:
                traceback.clear_frames(cause.__traceback__)
                cause = cause.__context__
            outcome.set_exception(error)

    with interrupts_held():
        _running.add(outcome)
        outcome.add_done_callback(_running.remove)
        threading.Thread(target=copy_context().run, args=[run], daemon=True).start()
    return outcome


def interruptibly(work: Callable[[], T]) -> T:
    """For work that only reads. pyoxigraph cannot be stopped, so an interrupt leaves it running unheeded."""
    outcome = started_apart(work)
    # On Windows, no signal ends a wait that has no time limit.
    while not wait([outcome], timeout=0.1).done:
        pass
    return outcome.result()


def is_work_left_running() -> bool:
    return not all(outcome.done() for outcome in _running.copy())
