"""What one request may cost."""

from dataclasses import dataclass
from math import isfinite

from pith2rdf.errors import UsageError

MIB = 2**20
MOST_REQUEST_BYTES = MIB
MOST_ADDRESS_BYTES = 64 * 2**10
MOST_WAITING = 16
"""Queries and searches, beyond one for each worker, that may wait or be in delivery."""
MOST_WAITING_FOR_PAGES = 64
RENEWAL_SECONDS = 5
"""How long after a load requests wait for its data, before they are answered from the old."""
# A worker takes about half of this before it has done anything.
_LEAST_MEMORY = 128


@dataclass(frozen=True)
class Limits:
    workers: int
    """For queries and searches. As many again serve pages, so that slow queries cannot hold those up."""
    time: float
    """Seconds."""
    size: int
    """MiB of one response."""
    memory: int
    """MiB resident in one worker."""

    def __post_init__(self) -> None:
        if self.workers < 1:
            raise UsageError("the number of workers must be 1 or more")
        if not (isfinite(self.time) and self.time > 0):
            raise UsageError("the time limit must be a number of seconds above 0")
        if self.size < 1:
            raise UsageError("the size limit must be 1 MiB or more")
        if self.memory < _LEAST_MEMORY:
            raise UsageError(f"the memory limit must be {_LEAST_MEMORY} MiB or more")
