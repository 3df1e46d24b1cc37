"""A file that is scanned in parts gives what it gives whole."""

import json
from codecs import BOM_UTF8
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pith2rdf.documents import indexing, scanning
from pith2rdf.documents.files import InputFile
from pith2rdf.documents.indexing import scan_files
from pith2rdf.documents.scanning import scan, spans_of
from pith2rdf.workers import Workers
from tests.factory import citing

# As much of a record as a scan reads.
RECORD = b'{"schema": "pith.paper-citation-record.v1", "paper": {"arxiv_id": "2401.00001"}}'
ODD = [b"", b" \r", b"{}", b"{", BOM_UTF8, BOM_UTF8 + RECORD, RECORD[:40], RECORD * 2, b"[%b]" % RECORD]
PAST_A_LIMIT = [b"{}\n" * 5, b" " * 500]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("indexing")


@given(
    st.lists(st.just(RECORD) | st.sampled_from(ODD + PAST_A_LIMIT), min_size=8, max_size=30),
    st.sampled_from([b"", b"\n"]),
    st.integers(1, 400),
)
def test_parts_give_the_same_pieces_lines_and_refusals(folder, lines, end, size):
    (path := folder / "a.jsonl").write_bytes(b"\n".join(lines) + end)
    file = InputFile("a.jsonl", str(path))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(indexing, "_BYTES_PER_TASK", size)
        patch.setattr(scanning, "_MOST_FAULTS_IN_A_ROW", 4)
        patch.setattr(scanning, "MAX_BYTES", 400)
        assert list(scan_files([file], folder, Workers(1, folder))) == list(scan(file, folder))


def test_other_processes_scan_the_parts(tmp_path, monkeypatch):
    line = json.dumps(citing()).encode() + b"\n\n"
    (path := tmp_path / "a.jsonl").write_bytes(line * 20 + b"{\n" + line)
    file = InputFile("a.jsonl", str(path))
    monkeypatch.setattr(indexing, "_BYTES_PER_TASK", 3 * len(line))
    assert len(spans_of(file, 3 * len(line))) > 3
    with closing(Workers(2, tmp_path)) as workers:
        found = list(scan_files([file], tmp_path, workers))
    assert [one.line for one in found] == [*range(1, 42, 2), 42]
    assert found[-2].message.startswith("is cut off") and found[-1].read() == line[:-1]


def test_an_array_with_a_document_a_line_is_not_cut(tmp_path):
    (path := tmp_path / "a.json").write_bytes(b"[\n" + b"\n,\n".join([RECORD] * 20) + b"\n]")
    assert spans_of(InputFile("a.json", str(path)), 100) == []
