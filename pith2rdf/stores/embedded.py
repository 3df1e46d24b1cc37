"""A store in a folder: Oxigraph's files, and a marker with the format version and the base."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

import msgspec
import pyoxigraph

from pith2rdf.documents.files import STORE_MARKER as MARKER
from pith2rdf.errors import StoreError
from pith2rdf.mapping.iris import DEFAULT_BASE, Iris
from pith2rdf.output import whole_file
from pith2rdf.stores import rebuilding
from pith2rdf.stores.cache import EDITION, Cache
from pith2rdf.stores.differences import Changes, differences, triples_of
from pith2rdf.stores.local import LocalStore
from pith2rdf.stores.locking import in_use, locked, remove_abandoned_checkpoints
from pith2rdf.stores.store import Revision
from pith2rdf.stores.summary import LinkState, Summary, rests_on_what_was_brought

FORMAT_VERSION = 2
# When this share of the graphs has been replaced in place, making the files anew is quicker and frees room.
_MOST_REPLACED = 1 / 4


class _Upkeep(msgspec.Struct):
    """What a complete load tells the next. A release that does not know it drops it."""

    release: str = ""
    """The edition of the cache."""
    replaced: int = 0
    """Graphs replaced or removed since the files were made."""
    quads: int | None = None
    """How many there were in new files with no strays. While there are as many, none need be looked for."""


class _Marker(msgspec.Struct):
    format_version: int
    base: str = DEFAULT_BASE
    summary: msgspec.Raw = msgspec.Raw(b"null")
    """Saves `ask` a scan of every document. It is null while a load is under way."""
    upkeep: _Upkeep = msgspec.field(default_factory=_Upkeep)
    unfinished: set[str] = set()


class EmbeddedStore(LocalStore):
    def __init__(self, engine: pyoxigraph.Store, folder: Path, marker: _Marker) -> None:
        super().__init__(engine, str(folder), Iris(marker.base))
        self.folder, self._upkeep, self._cache = folder, marker.upkeep, Cache(folder)
        self._unfinished, self._summary = marker.unfinished, None
        self._revised_state: LinkState | None = None
        self._is_settled = bytes(marker.summary) != b"null"
        with suppress(msgspec.ValidationError):
            self._summary = msgspec.json.decode(marker.summary, type=Summary | None)

    def summary(self) -> Summary:
        """The marker's, unless another program has changed what the links rest on."""
        if (
            self._summary
            and self.holds(f"<{self.iris.link_set}> p2r:count {self._summary.documents}")
            and rests_on_what_was_brought(self)
        ):
            return self._stood_in_for or self._summary
        return super().summary()

    def may_be_partial(self) -> bool:
        return bool(self._unfinished) or not self._is_settled

    def unfinished(self) -> set[str]:
        return self._unfinished

    @cached_property
    def _is_cached(self) -> bool:
        return self._upkeep.release == EDITION and self._cache.is_whole()

    def cached_evidence(self) -> Iterable[tuple[str, bytes]]:
        return self._cache.evidence() if self._is_cached else ()

    def changes_to(self, links: Iterable[bytes]) -> Changes | None:
        if not self._is_cached:
            return None
        before, after = (
            triples_of(b"".join(nodes), self.iris) for nodes in differences(self._cache.links(), links)
        )
        return differences([before], [after])

    def revise(self, revision: Revision) -> None:
        self._unfinished.update(revision.intended)
        with self._changing():
            super().revise(revision)
            if revision.links:
                self._cache.write(revision.evidence, revision.links)
                self._upkeep.release = EDITION
        self._revised_state = super().link_state()

    def link_state(self) -> LinkState:
        """Only this process can write, so what held after its revision still holds."""
        return self._revised_state or super().link_state()

    def put_brought(self, ntriples: bytes) -> None:
        super().put_brought(ntriples)
        self.engine.flush()

    def _revise_the_rest(self, revision: Revision) -> None:
        replaced = self._upkeep.replaced + len(revision.replaced) + len(revision.removed)
        if revision.links and replaced >= revision.held * _MOST_REPLACED:
            self._rebuild(revision)
        else:
            super()._revise_the_rest(revision)
            self._upkeep.replaced, self._upkeep.quads = replaced, None

    def _rebuild(self, revision: Revision) -> None:
        may_have_strays = len(self.engine) != self._upkeep.quads
        quads = rebuilding.build(self.folder, self.engine, self.iris, revision, may_have_strays)
        del self.engine
        rebuilding.commit(self.folder)
        self.engine, self._upkeep = pyoxigraph.Store(self.folder), _Upkeep(quads=quads)

    def settle(self, unfinished: set[str]) -> None:
        """Leave the store quick to open and to ask."""
        self._is_settled = True
        if unfinished != self._unfinished:
            self._unfinished, self._summary = unfinished, None
        summary = self.summary()
        with self._changing():
            self.engine.flush()
        self._summary = summary
        raw = msgspec.Raw(msgspec.json.encode(summary))
        _write_marker(self.folder, _Marker(FORMAT_VERSION, self.iris.base, raw, self._upkeep, unfinished))

    @contextmanager
    def _changing(self) -> Iterator[None]:
        self._summary = None
        _write_marker(self.folder, _Marker(FORMAT_VERSION, self.iris.base, unfinished=self._unfinished))
        try:
            yield
        except (OSError, RuntimeError) as error:
            raise StoreError(
                f"{self.name}: cannot be written ({error}); "
                "each graph in it is whole, so make room and run again"
            ) from error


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


def _writable(folder: Path) -> pyoxigraph.Store:
    rebuilding.finish(folder)
    engine = pyoxigraph.Store(folder)
    # Oxigraph never removes what a killed bulk load had written.
    for leftover in folder.glob("bulk-*.sst"):
        leftover.unlink()
    remove_abandoned_checkpoints(folder)
    return engine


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
            engine = (
                _writable(folder)
                if write
                else pyoxigraph.Store.read_only(str(rebuilding.whole_files(folder)))
            )
        except (OSError, RuntimeError) as error:
            if "lock" in str(error).lower().replace(str(folder).lower(), ""):
                raise in_use(folder) from error
            raise StoreError(f"{folder}: the store cannot be opened ({error}); run `load` again") from error
        store = EmbeddedStore(engine, folder, read_marker(folder, base))
        del engine
        try:
            yield store
        finally:
            # pyoxigraph has no close: the files are released with the last reference.
            vars(store).pop("engine", None)
