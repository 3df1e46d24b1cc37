"""A store in a folder: Oxigraph's files, and a marker with the format version and the base."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
import pyoxigraph

from pith2rdf.documents.files import STORE_MARKER as MARKER
from pith2rdf.errors import StoreError
from pith2rdf.mapping.iris import DEFAULT_BASE, Iris
from pith2rdf.output import whole_file
from pith2rdf.reporting import progress
from pith2rdf.stores.local import LocalStore
from pith2rdf.stores.locking import in_use, locked, remove_abandoned_checkpoints
from pith2rdf.stores.store import NamedGraph
from pith2rdf.stores.summary import Summary

FORMAT_VERSION = 1


class _Marker(msgspec.Struct):
    format_version: int
    base: str = DEFAULT_BASE
    summary: msgspec.Raw = msgspec.Raw(b"null")
    """Saves `ask` a scan of every document. It is null while a load is under way."""


class EmbeddedStore(LocalStore):
    def __init__(self, engine: pyoxigraph.Store, folder: Path, marker: _Marker) -> None:
        super().__init__(engine, str(folder), Iris(marker.base))
        self.folder = folder
        try:
            self._summary = msgspec.json.decode(marker.summary, type=Summary | None)
        except msgspec.ValidationError:
            self._summary = None

    def summary(self) -> Summary:
        if self._summary and self.holds(f"<{self.iris.link_set}> p2r:count {self._summary.documents}"):
            return self._summary
        return super().summary()

    def put(self, graphs: Iterable[NamedGraph]) -> None:
        with self._changing():
            super().put(graphs)

    def put_links(self, chunks: Iterator[bytes]) -> None:
        with self._changing():
            super().put_links(chunks)

    def settle(self, compact: bool) -> None:
        """Leave the store quick to open and to ask."""
        summary = self.summary()
        with self._changing():
            self.engine.flush()
            if compact:
                with progress("Compacting", None):
                    self.engine.optimize()
        self._remember(summary)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        self._remember(None)
        try:
            yield
        except (OSError, RuntimeError) as error:
            raise StoreError(
                f"{self.name}: cannot be written ({error}); "
                "each graph in it is whole, so make room and run again"
            ) from error

    def _remember(self, summary: Summary | None) -> None:
        self._summary = summary
        _write_marker(
            self.folder, _Marker(FORMAT_VERSION, self.iris.base, msgspec.Raw(msgspec.json.encode(summary)))
        )


def _write_marker(folder: Path, marker: _Marker) -> None:
    with whole_file(folder / MARKER) as file:
        file.write(msgspec.json.encode(marker) + b"\n")


def is_vacant(folder: Path) -> bool:
    """Whether a new store may be made here."""
    return not folder.exists() or (
        folder.is_dir() and all(path.name.startswith(".") for path in folder.iterdir())
    )


def read_marker(folder: Path, base: str | None) -> _Marker:
    if not (folder / MARKER).is_file():
        if is_vacant(folder):
            raise StoreError(
                f"{folder}: there is no store here; make one with `pith2rdf load INPUT --store {folder}`"
            )
        raise StoreError(
            f"{folder}: is not a pith2rdf store, as it has no {MARKER}; name a store or an empty folder"
        )
    try:
        marker = msgspec.json.decode((folder / MARKER).read_bytes(), type=_Marker)
    except ValueError as error:
        raise StoreError(
            f"{folder / MARKER}: is damaged ({error}); load the documents into a new store"
        ) from error
    if marker.format_version > FORMAT_VERSION:
        raise StoreError(
            f"{folder}: is a store of format version {marker.format_version}, and this release reads "
            f"up to {FORMAT_VERSION}; upgrade pith2rdf"
        )
    if base and Iris(base).base != marker.base:
        raise StoreError(
            f"{folder}: holds IRIs under the base {marker.base}, not {base}; use that base or another store"
        )
    return marker


@contextmanager
def open_embedded(
    folder: Path, base: str | None = None, *, write: bool = False, create: bool = False
) -> Iterator[EmbeddedStore]:
    """Any number of readers, or one writer. `create` makes the store in a vacant folder, and writes to it."""
    if create:
        if not is_vacant(folder):
            raise StoreError(f"{folder}: another process has begun to fill it; run again when that has ended")
        write = True
        folder.mkdir(parents=True, exist_ok=True)
        _write_marker(folder, _Marker(FORMAT_VERSION, Iris(base or DEFAULT_BASE).base))
    read_marker(folder, base)
    # What a load plans for a new store would be wrong once another load had been there first.
    with locked(folder, write, wait=write and not create):
        try:
            engine = pyoxigraph.Store(folder) if write else pyoxigraph.Store.read_only(str(folder))
        except (OSError, RuntimeError) as error:
            if "lock" in str(error).lower().replace(str(folder).lower(), ""):
                raise in_use(folder) from error
            raise StoreError(f"{folder}: the store cannot be opened ({error}); run `load` again") from error
        # Oxigraph never removes what a killed bulk load had written.
        for leftover in folder.glob("bulk-*.sst") if write else ():
            leftover.unlink()
        if write:
            remove_abandoned_checkpoints(folder)
        store = EmbeddedStore(engine, folder, read_marker(folder, base))
        del engine
        try:
            yield store
        finally:
            # pyoxigraph has no close: the files are released with the last reference.
            del store.engine
