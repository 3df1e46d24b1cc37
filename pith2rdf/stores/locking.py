"""Any number of readers, or one writer. RocksDB alone lets readers in beside one, with undefined results."""

import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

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
    return InUseError(f"{folder}: the store is in use by another process; wait for it to end, or stop it")


@contextmanager
def locked(folder: Path, write: bool, wait: bool = False) -> Iterator[None]:
    deadline = time.monotonic() + WAIT_SECONDS * wait
    with (folder / _LOCK).open("rb" if (folder / _LOCK).exists() and not write else "ab") as file:
        if not (is_ours := _take(file, write)) and wait:
            log.info("%s: the store is in use; waiting up to %g s for it", folder, WAIT_SECONDS)
        while not is_ours:
            if time.monotonic() >= deadline:
                raise in_use(folder)
            time.sleep(0.05)
            is_ours = _take(file, write)
        yield


def _take(file: IO[Any], write: bool) -> bool:
    try:
        portalocker.lock(file, (portalocker.LOCK_EX if write else portalocker.LOCK_SH) | portalocker.LOCK_NB)
    except portalocker.LockException:
        return False
    return True


def remove_abandoned_checkpoints(folder: Path) -> None:
    """Those of servers that were killed. One with no store in it yet may be about to be locked."""
    for holder in {path.parent for path in folder.glob(f"{CHECKPOINT}*/store*")}:
        with suppress(OSError, InUseError), locked(holder, write=True):
            shutil.rmtree(holder)
