import gzip
import json
import logging
import os
from codecs import BOM_UTF8

import pytest

from pith2rdf import InputError, convert
from pith2rdf.compression import zstd
from tests.conftest import run
from tests.conversion.parsers import converted
from tests.factory import TEST_KEY, bundle, citing, write

DOCUMENTS = [citing("Café 🧪", score=1e-7), bundle(), citing(arxiv_id_of_paper="hep-th/0205002")]


def _each(**style):
    return [json.dumps(document, **{"ensure_ascii": False} | style).encode() for document in DOCUMENTS]


LINES = b"\n".join(_each())
FORMS = {
    "lines.jsonl": LINES,
    "blank-lines.ndjson": b"\n \n" + b"\r\n\r\n".join(_each()) + b"\n\n",
    "escapes.json": b"\n".join(_each(ensure_ascii=True, sort_keys=True)),
    "marks.txt": b"".join(BOM_UTF8 + line + b"\n" for line in _each()),
    "array.html": json.dumps(DOCUMENTS).encode(),
    "array-of-lines": b"[\n" + b",\n".join(_each()) + b"\n]",
    "pretty-array.ttl": BOM_UTF8 + json.dumps(DOCUMENTS, indent=2).replace("\n", "\r\n").encode(),
    "joined.json": b"".join(_each()),
    "joined-pretty.json": b"\n".join(BOM_UTF8 + text for text in _each(indent="\t")),
    "twice.jsonl": LINES + b"\n" + LINES,
    "lines.jsonl.gz": gzip.compress(LINES),
    "members.GZ": b"".join(gzip.compress(line + b"\n") for line in _each()),
    "array.json.zst": zstd.compress(json.dumps(DOCUMENTS, indent=1).encode()),
    os.fsdecode(b"caf\xe9 [1].json"): LINES,
}


@pytest.mark.parametrize("name", FORMS, ids=ascii)
def test_the_form_of_a_file_does_not_matter(name, tmp_path):
    (tmp_path / name).write_bytes(FORMS[name])
    assert converted(tmp_path / name) == converted(DOCUMENTS)


@pytest.mark.parametrize("name", ["-", "/dev/stdin"])
def test_a_pipe_is_read(name):
    done = run("convert", name, "-f", "ntriples", "--trust-key", TEST_KEY, stdin=LINES, apart=True)
    assert done.stdout.encode() == converted(DOCUMENTS)


def test_a_folder_gives_its_documents_at_any_depth(tmp_path, caplog):
    caplog.set_level(logging.INFO)
    write(tmp_path / "a.TXT", DOCUMENTS[0])
    write(tmp_path / "b" / "c" / "d.ndjson", DOCUMENTS[1])
    (tmp_path / "e.json.gz").write_bytes(gzip.compress(_each()[2]))
    for name in (".hidden.json", ".git/a.json", "notes.md", "b/paper.pdf"):
        write(tmp_path / name, "no document")
    (tmp_path / "b" / "loop").symlink_to(tmp_path)
    assert converted(tmp_path) == converted(DOCUMENTS)
    assert "passed over 2 files" in caplog.text


ONE = json.dumps(citing("Café"), ensure_ascii=False, indent=1)
BAD = {
    "empty.json": (b"", "is empty"),
    "blank.json": (BOM_UTF8 + b"\n \n", "is empty"),
    "cut.json": (ONE[:900].encode(), "is cut off"),
    "cut-line.json": (ONE.partition("Caf")[0].encode() + b"\n", "is cut off"),
    "cut-in-a-letter.json": (ONE.encode().partition(b"\xa9")[0], "is cut off"),
    "cut.json.gz": (gzip.compress(ONE.encode())[:-30], "is cut off or is not .gz"),
    "cut.json.zst": (zstd.compress(ONE.encode())[:-30], "is cut off or is not .zst"),
    "plain.json.gz": (ONE.encode(), "is not .gz data"),
    "latin.json": (ONE.encode("latin-1"), "is not UTF-8"),
    "wide.json": (ONE.encode("utf-16"), "is not UTF-8"),
    "page.json": (b"<!DOCTYPE html>\n<title>404</title>", "error page"),
    "text.json": (b"Too Many Requests", "is not JSON"),
    "other.json": (b'{"detail": "Not Found"}', "neither a Pith citation record nor a bundle"),
    "list.json": (b"[]", "neither a Pith citation record nor a bundle"),
    "state.json": (b'{"state_type": "pith_open_graph_state"}', "a bundle's state"),
    "number.json": (b'{"record_type": "pith_number_record"}', "a Pith Number record"),
    "manifest.json": (b'{"manifest_type": "pith_mirror_manifest"}', "mirror manifest"),
    "integrity.json": (b'{"schema": "https://example.org/pith-integrity/v1.json"}', "an integrity report"),
    "ours.json": (b'{"@context": {}, "@graph": []}', "is JSON-LD"),
    "newer.json": (
        json.dumps(bundle() | {"bundle_version": "2.0"}).encode(),
        "'2.0', and this release reads '1.0'",
    ),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_is_named_with_its_cause(name, tmp_path):
    content, cause = BAD[name]
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError) as refusal:
        convert(tmp_path / name, tmp_path / "out.ttl", skip_bad=True)
    (problem,) = refusal.value.problems
    assert problem.file == str(tmp_path / name) and cause in problem.message
    assert [*tmp_path.iterdir()] == [tmp_path / name]


@pytest.mark.parametrize("command", ["convert", "verify", "validate"])
def test_every_bad_file_gets_a_line_and_the_exit_is_1(command, tmp_path):
    for name, (content, _) in BAD.items():
        (tmp_path / name).write_bytes(content)
    write(tmp_path / "good.json", citing())
    done = run(command, tmp_path, expect=1)
    lines = (done.stdout + done.stderr).splitlines()
    for name, (_, cause) in BAD.items():
        assert any(f"/{name}:" in line and cause in line for line in lines), name
    assert "@prefix" not in done.stdout


@pytest.mark.parametrize(("name", "cause"), [("", "holds no documents"), ("absent", "no such file")])
def test_a_place_without_documents_is_an_error(name, cause, tmp_path):
    assert f"{tmp_path / name}: {cause}" in run("convert", tmp_path / name, expect=1).stderr


def test_a_fault_is_placed_by_line_and_path(tmp_path):
    wrong = citing() | {"thesis": 5}
    (tmp_path / "a.jsonl").write_bytes(
        b'{"schema": "pi\n' + _each()[0] + b"\n\n" + json.dumps(wrong).encode()
    )
    (tmp_path / "b.json").write_text(f"[\n{json.dumps(citing())},\n{json.dumps(wrong)}]")
    (tmp_path / "c.json").write_text('{\n\n"a": 1,\n}')
    with pytest.raises(InputError) as refusal:
        converted(tmp_path)
    assert [
        (problem.file.rpartition("/")[2], problem.line, problem.path) for problem in refusal.value.problems
    ] == [
        ("a.jsonl", 1, None),
        ("a.jsonl", 4, "$.thesis"),
        ("b.json", 3, "$[1].thesis"),
        ("c.json", 4, None),
    ]
