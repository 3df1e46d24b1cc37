"""Stores and dumps of earlier releases, in exports, audits and series."""

from pathlib import Path

import pith2rdf
from examples.build import RECORDS
from tests.released.test_opening import BASE, LINKED, release  # noqa: F401


def test_the_dump_is_audited_and_followed(release):  # noqa: F811
    records = [path for path in RECORDS.iterdir() if "2603.23566" not in path.name]
    assert pith2rdf.verify("dump", against=records)[0].ok
    assert pith2rdf.dump(RECORDS, "next", previous="dump").iri.startswith(BASE)
    assert "2603.23566,record_added" in Path("next/changes.csv").read_text("utf-8")


def test_the_store_and_the_dump_export(release):  # noqa: F811
    for source in ("store", "dump"):
        pith2rdf.export(source, "edges.csv", around=LINKED)
        assert f"{BASE}arxiv/2505.21661,{BASE}arxiv/{LINKED}," in Path("edges.csv").read_text("utf-8")
