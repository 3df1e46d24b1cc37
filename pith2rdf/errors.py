"""Every failure that pith2rdf reports."""

from collections.abc import Iterable
from typing import NamedTuple

from pith2rdf.reporting import visible


class Pith2RdfError(Exception):
    """Bad data or a failed operation. The message names the cause and, where it can, the remedy."""


class UsageError(Pith2RdfError, ValueError):
    """An argument that no data could make right."""


class MissingLibrary(Pith2RdfError, ImportError):
    """An optional library is not installed."""


class Problem(NamedTuple):
    """What is wrong with a file. `line` is where the document starts; `path` is a JSON path within it."""

    file: str
    message: str
    line: int | None = None
    path: str | None = None

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}:{self.line}"
        # A file's name need not be text, and a log must be.
        return visible(": ".join(part for part in (place, self.path, self.message) if part))


class InputError(Pith2RdfError):
    """Files that are unreadable or fail verification."""

    def __init__(self, problems: Iterable[Problem], advice: str = "") -> None:
        self.problems = list(problems)
        self.advice = advice
        super().__init__(self.problems, advice)

    def __str__(self) -> str:
        return "\n".join(filter(None, [*map(str, self.problems), self.advice]))


class OutputError(Pith2RdfError):
    """A result could not be written; what was there before is intact."""


class ShapeError(Pith2RdfError):
    """RDF that had to conform to the shapes does not."""


class QueryError(Pith2RdfError):
    """A query does not parse or run, or a question's argument names no single work."""


class StoreError(Pith2RdfError):
    """A triplestore cannot be opened, read or changed."""


class HttpError(Pith2RdfError):
    """A server cannot be reached, or refuses a request."""
