"""Loads or opens the data, answers a query, and prints the rows and the time of each answer as JSON.

python -m benchmarks.querying rdflib data.nt query.rq 3
python -m benchmarks.querying store citations.db query.rq 3
"""

import json
import sys
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter

from benchmarks.measuring import LONG_SECONDS


@contextmanager
def _rdflib(path):
    from rdflib import Graph

    yield Graph().parse(path, format="nt").query


@contextmanager
def _store(path):
    from pith2rdf.stores.embedded import open_embedded

    with open_embedded(path) as store:
        yield store.select


if __name__ == "__main__":
    engine, data, query, repeats = sys.argv[1:]
    text, seconds = Path(query).read_text("utf-8"), []
    with {"rdflib": _rdflib, "store": _store}[engine](Path(data)) as select:
        for _ in range(int(repeats)):
            start = perf_counter()
            rows = [["" if value is None else str(value) for value in row] for row in select(text)]
            seconds.append(perf_counter() - start)
            if seconds[0] > LONG_SECONDS:
                break
    json.dump({"seconds": seconds, "rows": rows}, sys.stdout)
