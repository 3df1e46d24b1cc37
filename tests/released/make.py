"""Write this release's fixtures: python -m tests.released.make"""

import csv
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

import pith2rdf
from examples import invented
from examples.build import RECORDS
from tests.released.surface import surface

RELEASED = Path(__file__).parent
EXAMPLES_AS_TURTLE = RELEASED / "examples.ttl"
BASE = "https://example.org/id/"
# The third example is left for later releases to load.
STORED = [RECORDS / f"{paper}.citation-record.json" for paper in ("2505.21661", "2608.00029")]
LINKED, KEPT_APART = "1802.04799", "2407.08608"
"""2505.21661 has a reference to each that gives only its title. The sheet rejects the second link."""


def _write_overrides(sheet):
    pith2rdf.link(STORED, sheet)
    with sheet.open(encoding="utf-8", newline="") as file:
        (row,) = (row for row in csv.DictReader(file) if row["other_work"] == f"arXiv:{KEPT_APART}")
    with sheet.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([row, (row | {"decision": "different"}).values()])


def _anonymous(member):
    # RocksDB's LOG describes the machine, and nothing reads it.
    if not Path(member.name).name.startswith("LOG"):
        return member.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)
    return None


def make(release):
    release.mkdir(exist_ok=True)
    sheet, secret = release / "overrides.csv", release / "publisher.key"
    _write_overrides(sheet)
    if not secret.exists():
        pith2rdf.keygen(release / "publisher")
    with TemporaryDirectory() as scratch:
        store, dump, checked = (Path(scratch, name) for name in ("store", "dump", "checked"))
        pith2rdf.load(STORED, store=store, base=BASE, overrides=sheet)
        pith2rdf.dump(STORED, dump, base=BASE, overrides=sheet, sign=secret)
        pith2rdf.load(
            invented.RECORD,
            store=checked,
            catalogs=invented.FOLDER / "library.bib",
            notices=invented.FOLDER / "notices.csv",
        )
        for folder in (store, dump, checked):
            with tarfile.open(release / f"{folder.name}.tar.xz", "w:xz") as archive:
                archive.add(folder, folder.name, filter=_anonymous)
        (release / "surface.txt").write_text("".join(f"{line}\n" for line in sorted(surface(store))), "utf-8")
    pith2rdf.convert(RECORDS, EXAMPLES_AS_TURTLE)


if __name__ == "__main__":
    make(RELEASED / pith2rdf.__version__)
