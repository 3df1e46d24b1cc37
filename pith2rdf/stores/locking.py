"""Any number of readers, or one writer. RocksDB alone lets readers in beside one, with undefined results."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import portalocker

from pith2rdf.errors import StoreError

_LOCK = "pith2rdf-store.lock"


def in_use(folder: Path) -> StoreError:
    return StoreError(f"{folder}: the store is in use by another process; wait for it to end, or stop it")


@contextmanager
def locked(folder: Path, write: bool) -> Iterator[None]:
    mode = portalocker.LOCK_EX if write else portalocker.LOCK_SH
    with (folder / _LOCK).open("rb" if (folder / _LOCK).exists() and not write else "ab") as lock:
        try:
            portalocker.lock(lock, mode | portalocker.LOCK_NB)
        except portalocker.LockException as error:
            raise in_use(folder) from error
        yield
