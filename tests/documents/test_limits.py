"""Each limit is met with a refusal, in less memory than the input would take."""

import json
import resource
import sys

import pytest

from examples.builder import seal
from pith2rdf import InputError
from pith2rdf.compression import zstd
from tests.conftest import run
from tests.conversion.parsers import converted
from tests.factory import bundle, citing, write

MIB = 2**20
# What comes first, then a piece and how often it is repeated, and what the refusal says.
TOO_MUCH = {
    "one-line.json": (b'{"a": "', b"x" * MIB, 1024, "limit of 64 MiB"),
    "many-lines.json": (b'{\n"a": [\n', b"1,\n" * MIB, 340, "limit of 64 MiB"),
    "white-space.json": (b"{\n", b" " * MIB + b"\n", 1024, "limit of 64 MiB"),
    "blank-lines.json": (b"", b"\n" * MIB, 1024, "limit of 100,000 blank lines"),
    "deep.json": (b"", b"[" * MIB, 32, "limit of 100 levels"),
    "deep-lines.json": (b"", b'{"a":\n' * MIB, 4, "limit of 100 levels"),
    "foreign.jsonl": (b"", b'{"a": 1}\n' * MIB, 100, "limit of 1,000 values in a row"),
    "deep.jsonld": (
        b'{"@id": "a:a", "a:b": ',
        b'{"a:b": ' * 50_000 + b"1" + b"}" * 50_001,
        1,
        "limit of 100 levels",
    ),
    "long-term.nt": (b'<a:a> <a:b> "', b"x" * MIB, 1024, "limit of 16 MiB"),
}


def _cap_memory():
    resource.setrlimit(resource.RLIMIT_DATA, (512 * MIB, 512 * MIB))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
@pytest.mark.parametrize("name", TOO_MUCH)
def test_input_past_a_limit_is_refused_in_bounded_memory(name, tmp_path):
    start, piece, times, refusal = TOO_MUCH[name]
    end = b"}" if piece.isspace() else b""
    frames = zstd.compress(start) + zstd.compress(piece) * times + zstd.compress(end)
    (tmp_path / f"{name}.zst").write_bytes(frames)
    done = run("validate", tmp_path / f"{name}.zst", expect=1, preexec_fn=_cap_memory)
    assert name in done.stderr.splitlines()[-1] and refusal in done.stderr.splitlines()[-1]


def test_a_document_of_exactly_64_mib_is_read(tmp_path):
    text = json.dumps(citing())
    (tmp_path / "a.json").write_text(text[:-1].ljust(64 * MIB - 1) + "}\n")
    assert converted(tmp_path / "a.json") == converted(citing())


def _nested(levels):
    return json.loads("[" * levels + "]" * levels)


@pytest.mark.parametrize(
    "holding",
    [
        lambda levels: seal(citing() | {"new": _nested(levels - 1)}),
        lambda levels: seal(citing() | {"external_citation_measurements": _nested(levels - 1)}),
        lambda levels: citing(events=_nested(levels - 4)),
        lambda levels: bundle(timestamp_proofs=_nested(levels - 1)),
    ],
)
def test_100_levels_are_read_and_101_are_not(holding):
    assert b"[" * 90 in converted(holding(100))
    with pytest.raises(InputError, match="limit of 100 levels"):
        converted(holding(101))


def test_a_document_after_1000_bad_lines_is_still_found(tmp_path):
    path = write(tmp_path / "a.jsonl", *[{}] * 1000, citing(), *[{}] * 1000, bundle())
    assert converted(path, skip_bad=True) == converted([citing(), bundle()])
