"""Catalogues and lists as people save them, each with the right result for the references of a paper."""

import json
import os
from pathlib import Path

import pytest

import pith2rdf
from tests.outside.files import citing

_FILE = Path(os.environ.get("PITH2RDF_SHARED", ""), "checking/cases.jsonl")
CASES = (
    {case["kind"]: case for case in map(json.loads, _FILE.read_bytes().splitlines())}
    if _FILE.exists()
    else {}
)


def _is_right(right, events, is_unchecked):
    certain = [event for event in events if "retract" in event and "possible" not in event]
    return {
        "notice": bool(certain),
        "possible": bool(
            certain or (is_unchecked and any("retract" in one or "withdraw" in one for one in events))
        ),
        "lifted": not certain and any("reinstate" in event for event in events),
        "none": not events,
    }[right]


@pytest.mark.parametrize("kind", CASES or ["none"])
def test_each_reference_gets_the_right_result(shared, tmp_path, caplog, kind):
    case = CASES[kind]
    for name, text in case["files"].items():
        (tmp_path / name).write_bytes(text.encode())
    references = [{key: value for key, value in one.items() if key != "right"} for one in case["references"]]
    store, files = tmp_path / "db", {"catalogs": [*tmp_path.glob("c.*")], "notices": [*tmp_path.glob("n.*")]}
    pith2rdf.load([citing(*references)], store=store, **files)
    has_message = any(one.levelname == "WARNING" and str(tmp_path) in one.message for one in caplog.records)
    flagged, unchecked = (list(pith2rdf.ask(name, store=store)) for name in ("flagged", "unchecked"))
    for index, reference in enumerate(case["references"], 1):
        events = [row["event"].lower() for row in flagged if row["reference_index"] == index]
        is_unchecked = any(row["reference_index"] == index for row in unchecked)
        is_explained = case.get("or_message") and has_message and is_unchecked
        assert is_explained or _is_right(reference["right"], events, is_unchecked), events
