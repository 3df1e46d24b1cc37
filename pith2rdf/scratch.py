"""A run's temporary space: one folder, and in it one database for what must be sorted or looked up."""

import pickle
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import count, groupby
from operator import itemgetter
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryDirectory
from typing import Any, Generic, NamedTuple, TypeVar

from pith2rdf.compression import zstd
from pith2rdf.errors import OutputError

T = TypeVar("T")


@contextmanager
def needing_room(scratch: Path, *failures: type[Exception]) -> Iterator[None]:
    """Around writing to a scratch folder, so that a full disk there is not taken for the output's."""
    failures = failures or (OSError,)
    try:
        yield
    except failures as error:
        cause = getattr(error, "strerror", None) or error.__cause__ or error
        raise OutputError(
            f"{scratch.parent}: cannot hold the temporary files ({cause}); nothing was changed. "
            "Make room there, or set TMPDIR to a disk with room"
        ) from error


class Shelf(Generic[T]):
    """Values of one type under text keys, on disk. A key's values keep the order in which they came."""

    def __init__(self, database: sqlite3.Connection, table: str) -> None:
        self._database, self._table = database, table
        database.execute(f"CREATE TABLE {table} (key TEXT, value BLOB)")

    def extend(self, items: Iterable[tuple[str, T]]) -> None:
        rows = ((key, pickle.dumps(value)) for key, value in items)
        self._database.executemany(f"INSERT INTO {self._table} VALUES (?, ?)", rows)

    def __getitem__(self, key: str) -> list[T]:
        return [pickle.loads(value) for (value,) in self._rows("value", "WHERE key = ? ORDER BY rowid", key)]

    def __iter__(self) -> Iterator[T]:
        """In the order of the keys."""
        return (pickle.loads(value) for (value,) in self._rows("value", "ORDER BY key, rowid"))

    def keys(self) -> Iterator[str]:
        return (key for (key,) in self._rows("DISTINCT key", "ORDER BY key"))

    def groups(self) -> Iterator[tuple[str, list[T]]]:
        for key, rows in groupby(self._rows("key, value", "ORDER BY key, rowid"), itemgetter(0)):
            yield key, [pickle.loads(value) for _, value in rows]

    def __len__(self) -> int:
        """The number of keys."""
        return int(self._rows("count(DISTINCT key)", "").fetchone()[0])

    def _rows(self, columns: str, clauses: str, *values: str) -> sqlite3.Cursor:
        # Made on the first reading, as sorting once is faster than keeping an order while filling.
        self._database.execute(f"CREATE INDEX IF NOT EXISTS by_{self._table} ON {self._table} (key)")
        return self._database.execute(f"SELECT {columns} FROM {self._table} {clauses}", values)


class Blob(NamedTuple):
    """Bytes that wait, compressed, in a file that any process can read."""

    path: str
    offset: int
    length: int

    def packed(self) -> bytes:
        with Path(self.path).open("rb") as file:
            file.seek(self.offset)
            return file.read(self.length)

    def read(self) -> bytes:
        return zstd.decompress(self.packed())


@contextmanager
def spooling(folder: Path) -> Iterator[Callable[[bytes], Blob]]:
    """The file is named afresh each time, so that a worker that was given up for lost can spoil nothing."""
    with needing_room(folder), (folder / token_hex(16)).open("xb") as file:
        yield lambda content: Blob(file.name, file.tell(), file.write(zstd.compress(content, 1)))


class Scratch:
    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self.folder, self._database, self._numbers = folder, database, count()

    def shelf(self) -> Shelf[Any]:
        return Shelf(self._database, f"shelf_{next(self._numbers)}")


@contextmanager
def open_scratch(parent: Path | None = None) -> Iterator[Scratch]:
    """In TMPDIR, unless another `parent` is named. All of it is removed at the end."""
    with TemporaryDirectory(prefix=".pith2rdf-", dir=parent, ignore_cleanup_errors=True) as name:
        folder = Path(name).absolute()
        with (
            needing_room(folder, sqlite3.OperationalError),
            closing(sqlite3.connect(folder / "stage.sqlite")) as database,
        ):
            # In one transaction, a small run never touches the disk.
            database.executescript(
                "PRAGMA page_size = 16384; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN"
            )
            yield Scratch(folder, database)
