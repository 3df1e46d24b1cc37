"""`link` with a catalogue of millions of entries, beside DuckDB reading the same file's titles."""

import csv
import json
import sys
from random import Random

from benchmarks.corpus import Corpus
from benchmarks.measuring import measure, remove, require
from benchmarks.table import Row

ENTRIES_A_RECORD = 3000
_DUCKDB = "import duckdb, sys; print(duckdb.sql(f'SELECT max(lower(title)) FROM {sys.argv[1]}').fetchall())"
_READERS = {
    "snapshot.json": "read_json('{}', format = 'newline_delimited', columns = {{title: 'VARCHAR'}})",
    "titles.csv": "read_csv('{}')",
}


def _entries(size):
    """Every work that the corpus could cite, among 75 times as many with the same words in their titles."""
    corpus = Corpus(size)
    for number in range(ENTRIES_A_RECORD * size):
        title, year, paper = corpus.work(number if number < 40 * size else 2 * number + 1)
        unused = f"{27 + number // 1_200_000}{1 + number // 100_000 % 12:02}.{number % 100_000:05}"
        arxiv_id = paper["arxiv_id"] if paper else unused
        yield arxiv_id, title, year, f"10.5555/Entry.{number}" if number % 2 else None


def _write_snapshot(file, entries):
    """With the fields of arXiv's, and an abstract of its usual length."""
    abstracts = [
        "  " + " ".join(Random(seed).choices(["we", "show", "that", "the\n", "$x$", "model"], k=190))
        for seed in range(50)
    ]
    for number, (arxiv_id, title, year, doi) in enumerate(entries):
        entry = {
            "id": arxiv_id,
            "submitter": "A. Author",
            "authors": "A. Author, B. Author, C. Author",
            "title": f"{title[:60]}{title[60:].replace(' ', chr(10) + '  ', 1)}",
            "comments": "12 pages, 3 figures",
            "journal-ref": None,
            "doi": doi,
            "categories": "cs.DC",
            "abstract": abstracts[number % 50],
            "versions": [{"version": "v1", "created": f"Mon, 2 Apr {year} 19:18:42 GMT"}],
            "update_date": "2026-01-01",
            "authors_parsed": [["Author", initial, ""] for initial in "ABC"],
        }
        file.write(json.dumps(entry) + "\n")


def _write_titles(file, entries):
    writer = csv.writer(file)
    writer.writerow(("arxiv_id", "title", "year", "doi"))
    writer.writerows(entries)


def _catalog(bench, name):
    path = bench.folder / f"catalog-{bench.small}-{name}"
    if not path.exists():
        print(f"generating {path.name}", file=sys.stderr)
        with (unfinished := bench.scratch / name).open("w", encoding="utf-8", newline="") as file:
            (_write_titles if name.endswith(".csv") else _write_snapshot)(file, _entries(bench.small))
        unfinished.rename(path)
    return path


def catalog(bench):
    corpus, sheet = bench.corpus(bench.small), bench.scratch / "links.csv"
    alone = bench.ours("link", corpus, output=sheet)
    for name, reader in _READERS.items():
        path = _catalog(bench, name)
        theirs = measure([sys.executable, "-c", _DUCKDB, reader.format(path)], bench.repeats)
        ours = bench.ours("link", corpus, "--catalog", path, output=sheet)
        require(path.name in sheet.read_text("utf-8"), "no link names the catalogue")
        ratio, wall = (ours.cpu - alone.cpu) / theirs.cpu, (ours.seconds - alone.seconds) / theirs.seconds
        yield Row(
            f"What a catalogue adds to `link` on {bench.small:,} records, against DuckDB on its titles: "
            f"{ENTRIES_A_RECORD * bench.small:,} entries, {path.stat().st_size / 1e6:,.0f} MB, as {name}",
            f"{ours.cpu:,.1f} s of CPU less {alone.cpu:,.1f}, against {theirs.cpu:,.1f}; {ours}",
            f"{ratio:.2f}× in CPU, {wall:.2f}× in wall time",
            "under 2,000 MB, and under 5× in CPU",
            ours.megabytes < 2000 and ratio < 5,
        )
    remove(sheet)
