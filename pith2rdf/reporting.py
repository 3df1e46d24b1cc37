"""Notes, warnings and progress. They go to a logger and a hook; the command line decides how they look."""

import logging
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

log = logging.getLogger("pith2rdf")

# Control characters but tab and line feed, and the overrides that reorder what a terminal shows.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

Advance = Callable[[int], None]
Meter = Callable[[str, int | None], AbstractContextManager[Advance]]


@contextmanager
def _unseen(task: str, total: int | None) -> Iterator[Advance]:
    yield lambda done: None


meter: ContextVar[Meter] = ContextVar("meter", default=_unseen)


def progress(task: str, total: int | None) -> AbstractContextManager[Advance]:
    return meter.get()(task, total)


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """A number with its noun.

    >>> counted(1, "record"), counted(1200, "record")
    ('1 record', '1,200 records')
    """
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def visible(text: str) -> str:
    r"""Text that a terminal shows and does not obey.

    >>> print(visible("a\x1b[2J"))
    a\x1b[2J
    """
    return _UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)
