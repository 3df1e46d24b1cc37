"""Any number of readers, or one writer. RocksDB alone lets readers in beside one, with undefined results."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

import portalocker

from pith2rdf.errors import StoreError
from pith2rdf.reporting import log

WAIT_SECONDS = 30
"""How long a writer waits for its turn."""
CHECKPOINT = ".checkpoint-"
"""How the name starts of a folder in a store that holds a server's checkpoint, and that the server locks."""
_LOCK = "pith2rdf-store.lock"


class InUseError(StoreError):
    """Another process has the store open."""


def in_use(folder: Path) -> InUseError:
    return InUseError(
        f"{folder}: the store is in use by another process or by `connect`; wait for it, or close it"
    )


@contextmanager
def locked(folder: Path, write: bool, wait: bool = False) -> Iterator[None]:
    mode: Literal["rb", "ab"] = "rb" if (folder / _LOCK).exists() and not write else "ab"
    flags = (portalocker.LOCK_EX if write else portalocker.LOCK_SH) | portalocker.LOCK_NB
    lock = portalocker.Lock(folder / _LOCK, mode, timeout=0, check_interval=0.05, flags=flags)
    try:
        try:
            lock.acquire()
        except portalocker.LockException:
            if not wait:
                raise
            log.info("%s: the store is in use; waiting up to %g s for it", folder, WAIT_SECONDS)
            lock.acquire(WAIT_SECONDS)
    except portalocker.LockException as error:
        raise in_use(folder) from error
    try:
        yield
    finally:
        lock.release()


def remove_abandoned_checkpoints(folder: Path) -> None:
    """Those of servers that were killed. One with no store in it yet may be about to be locked."""
    for holder in {path.parent for path in folder.glob(f"{CHECKPOINT}*/store*")}:
        with suppress(OSError, InUseError), locked(holder, write=True):
            shutil.rmtree(holder)
