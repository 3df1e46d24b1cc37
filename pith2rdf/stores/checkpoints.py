"""A store as it is at one moment, to read while loads go on. Its files are hard links to the store's."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from secrets import token_hex

from pith2rdf.documents.files import STORE_MARKER as MARKER
from pith2rdf.errors import StoreError
from pith2rdf.reporting import log
from pith2rdf.stores.embedded import EmbeddedStore, open_embedded, read_marker
from pith2rdf.stores.locking import CHECKPOINT, locked, remove_abandoned_checkpoints
from pith2rdf.stores.rebuilding import whole_files


def last_load(folder: Path) -> tuple[int, int] | None:
    """A value that each load changes. There is none while one is under way, or after one was interrupted."""
    with suppress(OSError, StoreError):
        marker = (folder / MARKER).stat()
        if bytes(read_marker(folder, None).summary) != b"null":
            return marker.st_ino, marker.st_mtime_ns
    return None


def copy_files(store: EmbeddedStore, copy: Path) -> None:
    """On the store's own disk, most of them are hard links."""
    store.engine.backup(copy)
    # The backup of a store that is open only for reading lacks what is still in the write-ahead logs.
    for path in (*whole_files(store.folder).glob("*.log"), store.folder / MARKER):
        shutil.copyfile(path, copy / path.name)


@contextmanager
def checkpoint_of(store: EmbeddedStore) -> Iterator[EmbeddedStore]:
    """The store itself, where nothing can be written beside it."""
    remove_abandoned_checkpoints(store.folder)
    copy = store.folder.resolve() / f"{CHECKPOINT}{token_hex(8)}" / "store"
    with ExitStack() as held:
        held.callback(remove_checkpoint, copy)
        try:
            copy.parent.mkdir()
            held.enter_context(locked(copy.parent, write=True))
            copy_files(store, copy)
        except (OSError, RuntimeError) as error:
            held.close()
            cause = getattr(error, "strerror", None) or error
            log.info("%s: takes no checkpoint (%s), so no load can run while it is served", store.name, cause)
        else:
            name, store = store.name, held.enter_context(open_embedded(copy))
            store.name = name
        yield store


def remove_checkpoint(folder: Path) -> None:
    """A folder that is no checkpoint is left alone."""
    if folder.parent.name.startswith(CHECKPOINT):
        shutil.rmtree(folder.parent, ignore_errors=True)
