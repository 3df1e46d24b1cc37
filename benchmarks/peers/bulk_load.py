"""The floor under `load`: N-Quads that are already written, into a new store, with no union and no check.

python -m benchmarks.peers.bulk_load data.nq store/
"""

import sys
from itertools import islice
from pathlib import Path

from pyoxigraph import RdfFormat, Store

QUADS_PER_CALL = 100_000

if __name__ == "__main__":
    store = Store(sys.argv[2])
    with Path(sys.argv[1]).open("rb") as file:
        while quads := b"".join(islice(file, QUADS_PER_CALL)):
            store.bulk_load(quads, RdfFormat.N_QUADS, lenient=True)
    store.flush()
