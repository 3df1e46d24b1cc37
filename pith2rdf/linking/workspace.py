"""A scratch DuckDB database, which spills to a temporary folder when it outgrows its memory limit."""

import glob
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import msgspec

from pith2rdf.scratch import needing_room

MEMORY_LIMIT = 512 * 10**6
# Not every step of linking can spill: 461,621 references do not link in 236 MB.
_BYTES_A_REFERENCE = 1000
MOST_THREADS = 4
"""Each thread takes its share of the memory limit."""
_BYTES_WORTH_THREADS = 32 << 20
_FETCHED_ROWS = 10_000
_BUFFERED_BYTES = 1 << 20

Row = Sequence[Any]


class Workspace:
    def __init__(self, connection: duckdb.DuckDBPyConnection, folder: Path) -> None:
        self._connection = connection
        self._folder, self._filled_bytes = folder, 0

    def run(self, sql: str) -> None:
        self._connection.execute(sql)

    def make_room(self, references: int) -> None:
        self.run(f"SET memory_limit = '{max(MEMORY_LIMIT, _BYTES_A_REFERENCE * references)}B'")

    def rows(self, sql: str) -> Iterator[tuple[Any, ...]]:
        with self._connection.cursor() as cursor:
            cursor.execute(sql)
            while batch := cursor.fetchmany(_FETCHED_ROWS):
                yield from batch

    @contextmanager
    def filling(self, table: str, **columns: str) -> Iterator[Callable[[Row], object]]:
        """Make `table` from the rows given to the function. A file is far faster than INSERT from Python."""
        path = self._folder / f"{table}.jsonl"
        encode = msgspec.json.Encoder().encode
        named = msgspec.defstruct(table, list(columns), gc=False)
        with needing_room(self._folder), path.open("wb", _BUFFERED_BYTES) as file:
            yield lambda row: file.write(encode(named(*row)) + b"\n")
        quoted_path = glob.escape(str(path)).replace("'", "''")
        self._filled_bytes += path.stat().st_size
        if self._filled_bytes > _BYTES_WORTH_THREADS:
            self.run(f"SET threads = {min(MOST_THREADS, os.cpu_count() or 1)}")
        if path.stat().st_size:
            source = (
                f"AS FROM read_json('{quoted_path}', format = 'newline_delimited', "
                f"columns = {columns}, hive_partitioning = false)"
            )
        else:
            source = "({})".format(", ".join(f'"{name}" {kind}' for name, kind in columns.items()))
        self.run(f"CREATE OR REPLACE TABLE {table} {source}")
        path.unlink()

    def fill(self, table: str, rows: Iterable[Row], /, **columns: str) -> None:
        with self.filling(table, **columns) as add:
            for row in rows:
                add(row)


@contextmanager
def open_workspace(parent: Path | None = None) -> Iterator[Workspace]:
    with TemporaryDirectory(prefix=".pith2rdf-", dir=parent) as folder:
        settings: dict[str, Any] = {
            "memory_limit": f"{MEMORY_LIMIT}B",
            "temp_directory": str(Path(folder, "spill")),
            # On small tables, sharing out the work costs more than it saves.
            "threads": 1,
            "preserve_insertion_order": False,
            "autoinstall_known_extensions": False,
        }
        try:
            with (
                needing_room(Path(folder), duckdb.IOException, duckdb.OutOfMemoryException),
                duckdb.connect(config=settings) as connection,
            ):
                connection.execute("SET enable_progress_bar = false")
                yield Workspace(connection, Path(folder))
        except RuntimeError as error:
            # DuckDB swallows the signal's own exception.
            if "Query interrupted" in str(error):
                raise KeyboardInterrupt from error
            raise
