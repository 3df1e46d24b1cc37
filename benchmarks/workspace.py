"""The work folder: corpora and stores that are kept, and scratch outputs that are not."""

import shutil
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cached_property, partial
from multiprocessing import get_context
from pathlib import Path

from benchmarks.corpus import Corpus
from benchmarks.measuring import measure, remove
from benchmarks.triples import fingerprint, lines_of
from pith2rdf.workers import every_core

BIN = Path(sys.executable).parent
PITH2RDF = [sys.executable, "-m", "pith2rdf"]


def write_share(size, folder, shares, share, week=0):
    """Runs in a worker, which makes its own corpus because one does not pickle."""
    return Corpus(size, week=week).write(folder, shares, share)


class Bench:
    """One run's settings, and the measurements that several rows share."""

    def __init__(self, folder, scratch, size, repeats):
        self.folder, self.scratch, self.repeats = folder, scratch, repeats
        self.large, self.small = size, size // 10
        self.sizes = self.small, self.large
        self.peer_versions = {}
        self._conversions = {}

    def references(self, size, week=0):
        """The references in a corpus, which is generated if need be. The count marks it as complete."""
        folder = self._corpus_folder(size, week)
        count = folder.with_suffix(".references")
        if not (count.exists() and folder.exists()):
            print(f"generating {size:,} records", file=sys.stderr)
            count.unlink(missing_ok=True)
            folder.mkdir(exist_ok=True)
            cores = every_core()
            with ProcessPoolExecutor(cores, get_context("spawn")) as pool:
                write = partial(write_share, size, folder, cores, week=week)
                count.write_text(str(sum(pool.map(write, range(cores)))))
        return int(count.read_text())

    def _corpus_folder(self, size, week):
        return self.folder / f"corpus-{size}-week-{week}"

    def corpus(self, size, week=0):
        self.references(size, week)
        return self._corpus_folder(size, week)

    def json_lines(self, size):
        path = self.scratch / "corpus.jsonl"
        with path.open("wb") as file:
            file.writelines(record.read_bytes() + b"\n" for record in sorted(self.corpus(size).iterdir()))
        return path

    def ours(self, *arguments, output=None, repeats=None, quiet=True):
        command = [*PITH2RDF, *arguments, *["--quiet"] * quiet, *(["--output", output] if output else [])]
        return measure(command, repeats or self.repeats, output)

    def conversion(self, size):
        """The timing and the file of `convert` to N-Triples with one job."""
        if size not in self._conversions:
            output = self.scratch / f"ours-{size}.nt"
            timing = self.ours("convert", self.corpus(size), "--jobs", 1, output=output)
            self._conversions[size] = timing, output
        return self._conversions[size]

    @cached_property
    def triples(self):
        """The fingerprint of what we write for the small corpus."""
        return fingerprint(lines_of(self.conversion(self.small)[1]))

    def load(self, size):
        """Make a store afresh. It gets its name only when it is complete."""
        store, unfinished = self.folder / f"store-{size}", self.scratch / "store"
        remove(store)
        remove(unfinished)
        timing = self.ours("load", self.corpus(size), "--store", unfinished, "--jobs", 1, repeats=1)
        shutil.move(unfinished, store)
        return timing

    def store(self, size):
        store = self.folder / f"store-{size}"
        if not store.exists():
            self.load(size)
        return store
