"""A scratch DuckDB database, which spills to a temporary folder when it outgrows PITH2RDF_MEMORY.

Joins, sorts, windows and aggregates of numbers spill. Aggregates that hold text or lists do not, so a step
that needs one sorts its rows and gathers them in Python, a group at a time.
"""

import glob
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, groupby
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import msgspec

from pith2rdf.errors import Pith2RdfError, UsageError
from pith2rdf.linking.rows import Row as Row
from pith2rdf.linking.rows import by_place
from pith2rdf.scratch import needing_room

DEFAULT_MEMORY = "2GB"
LEAST_MEMORY = 500 * 10**6
MOST_THREADS = 4
_SIZE = re.compile(r"\s*(\d+(?:\.\d+)?)\s*([MGT])(i?)B?\s*", re.IGNORECASE)
# Python, the libraries and DuckDB's own bookkeeping take the rest.
_SHARE_OF_DUCKDB = 0.5
# Spilling costs little, so by default DuckDB has the least for each job, and more only as the input grows.
_SHARE_OF_INPUT = 0.2
_BYTES_A_THREAD = 125 * 10**6
_BYTES_OF_A_LARGE_INPUT = 200 * 10**6
_BYTES_WORTH_THREADS = 32 << 20
_TABLES = "SELECT table_name FROM duckdb_tables()"
_FETCHED_ROWS = 2048
_REST = itemgetter(slice(1, None))
_BUFFERED_BYTES = 1 << 20

Run = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]
"""Like `map`, and in its order, but perhaps on other cores."""


def memory_setting() -> int:
    """In bytes."""
    text = os.environ.get("PITH2RDF_MEMORY") or DEFAULT_MEMORY
    found = _SIZE.fullmatch(text)
    size = found and float(found[1]) * (1024 if found[3] else 1000) ** (2 + "MGT".index(found[2].upper()))
    if not size or size < LEAST_MEMORY:
        raise UsageError(
            f"PITH2RDF_MEMORY must be a size of {LEAST_MEMORY // 10**6}MB or more, such as 4GB, not {text!r}"
        )
    return int(size)


class Workspace:
    def __init__(self, connection: duckdb.DuckDBPyConnection, folder: Path, jobs: int | None) -> None:
        self._connection, self.folder = connection, folder
        self._most_threads, self._filled_bytes = min(jobs or MOST_THREADS, os.cpu_count() or 1), 0
        self._least_memory = (jobs or 1) * LEAST_MEMORY * _SHARE_OF_DUCKDB
        self._most_memory = memory_setting() * _SHARE_OF_DUCKDB
        self._set_limits()

    def _set_limits(self) -> None:
        limit = self._most_memory
        if not os.environ.get("PITH2RDF_MEMORY"):
            limit = min(limit, max(self._least_memory, self._filled_bytes * _SHARE_OF_INPUT))
        # On small tables, sharing out the work costs more than it saves.
        threads = self._most_threads if self._filled_bytes > _BYTES_WORTH_THREADS else 1
        self.run(
            f"SET memory_limit = '{limit:.0f}B'; SET threads = {min(threads, limit // _BYTES_A_THREAD):.0f}"
        )

    def run(self, sql: str) -> None:
        self._connection.execute(sql)

    def rows(self, sql: str) -> Iterator[tuple[Any, ...]]:
        return chain.from_iterable(self._fetched(sql))

    def _fetched(self, sql: str) -> Iterator[list[tuple[Any, ...]]]:
        with self._connection.cursor() as cursor:
            cursor.execute(sql)
            while batch := cursor.fetchmany(_FETCHED_ROWS):
                yield batch

    def groups(self, sql: str) -> Iterator[tuple[Any, list[tuple[Any, ...]]]]:
        """Each value of the first column, by which `sql` sorts, with the rest of its rows."""
        for value, rows in groupby(self.rows(sql), itemgetter(0)):
            yield value, list(map(_REST, rows))

    def beside(self, sql: str) -> Callable[[Any], list[tuple[Any, ...]]]:
        """The rows of `groups` for each value that is asked for. Ask in rising order."""
        groups = self.groups(sql)
        waiting = next(groups, None)

        def rows_of(value: Any) -> list[tuple[Any, ...]]:
            nonlocal waiting
            while waiting and waiting[0] < value:
                waiting = next(groups, None)
            return waiting[1] if waiting and waiting[0] == value else []

        return rows_of

    def joined(self, table: str, select: str, *joins: tuple[str, str]) -> str:
        """The rows of `select`, called `t`, with more columns from each left join, for a FROM clause.

        Large joins cannot share the memory, so for a large input each is made apart, in `table`.
        """
        for columns, source in joins:
            if self._filled_bytes > _BYTES_OF_A_LARGE_INPUT:
                self.run(f"CREATE OR REPLACE TABLE {table} AS {select}")
                select = f"FROM {table}"
            select = f"SELECT t.*, {columns} FROM ({select}) AS t LEFT JOIN {source}"
        return f"({select})"

    @contextmanager
    def spooling(self, table: str) -> Iterator[Callable[[bytes], object]]:
        """Add JSON Lines to the file that `spooled` reads. A file is far faster than INSERT from Python."""
        with needing_room(self.folder), (self.folder / table).open("ab", _BUFFERED_BYTES) as file:
            start = file.tell()
            yield file.write
            self._filled_bytes += file.tell() - start
        if self._filled_bytes > _BYTES_WORTH_THREADS:
            self._set_limits()

    def spooled(self, table: str, columns: dict[str, str]) -> str:
        """The lines that were spooled so far, for a FROM clause. Their keys are places."""
        path = glob.escape(str(self.folder / table)).replace("'", "''")
        options = "format = 'newline_delimited', compression = 'uncompressed', hive_partitioning = false"
        named = ", ".join(f'"{place}" AS "{name}"' for place, name in enumerate(columns))
        kinds = {str(place): kind for place, kind in enumerate(columns.values())}
        return f"(SELECT {named} FROM read_json('{path}', {options}, columns = {kinds}))"

    @contextmanager
    def filling(self, table: str, **columns: str) -> Iterator[Callable[[Row], object]]:
        """Make `table` from the rows given to the function. Without `columns`, add to the table there is."""
        statement = f"CREATE OR REPLACE TABLE {table} AS" if columns else f"INSERT INTO {table}"
        columns = columns or {name: kind for name, kind, *_ in self.rows(f"DESCRIBE {table}")}
        named = msgspec.defstruct(table, list(columns), rename=by_place(), gc=False)
        encode = msgspec.json.Encoder().encode
        with self.spooling(table) as write:
            yield lambda row: write(encode(named(*row)) + b"\n")
        self.run(f"{statement} FROM {self.spooled(table, columns)}")
        (self.folder / table).unlink()

    def fill(self, table: str, rows: Iterable[Row], /, **columns: str) -> None:
        with self.filling(table, **columns) as add:
            for row in rows:
                add(row)

    @contextmanager
    def step(self) -> Iterator[None]:
        """Drop the tables that are made within the block."""
        before = set(self.rows(_TABLES))
        yield
        for (table,) in set(self.rows(_TABLES)) - before:
            self.run(f"DROP TABLE {table}")


@contextmanager
def open_workspace(parent: Path | None = None, jobs: int | None = None) -> Iterator[Workspace]:
    with TemporaryDirectory(prefix=".pith2rdf-", dir=parent) as name:
        folder = Path(name)
        settings: dict[str, Any] = {
            "temp_directory": str(folder / "spill"),
            "threads": 1,
            "preserve_insertion_order": False,
            "autoinstall_known_extensions": False,
        }
        try:
            with needing_room(folder, duckdb.IOException), duckdb.connect(config=settings) as connection:
                connection.execute("SET enable_progress_bar = false")
                yield Workspace(connection, folder, jobs)
        except duckdb.OutOfMemoryException as error:
            # DuckDB raises the same exception when it has no room to spill.
            if "max_temp_directory_size" in str(error):
                with needing_room(folder, duckdb.OutOfMemoryException):
                    raise
            raise Pith2RdfError(
                f"ran out of memory, and nothing was changed; set PITH2RDF_MEMORY to more than "
                f"{memory_setting() // 10**6}MB"
            ) from error
        except RuntimeError as error:
            # DuckDB swallows the signal's own exception.
            if "Query interrupted" in str(error):
                raise KeyboardInterrupt from error
            raise
