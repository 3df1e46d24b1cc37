import gzip
import json
import os
import re

import pytest

from examples.build import RECORDS
from pith2rdf import InputError, OutputError, UsageError, convert
from pith2rdf.compression import zstd
from pith2rdf.writers import WRITERS
from tests.conftest import run
from tests.conversion.parsers import by_oxigraph, by_pyld, converted, iri, quads
from tests.factory import TEST_KEY, citing, full_bundle, write
from tests.strategies import full_record

TVM = "TVM: An Automated End-to-End Optimizing Compiler for Deep Learning"


@pytest.mark.parametrize("format", WRITERS)
def test_the_extension_chooses_format_and_compression(format, tmp_path):
    for ending, unpack in {"": bytes, ".gz": gzip.decompress, ".zst": zstd.decompress}.items():
        first, second = (tmp_path / f"{name}{WRITERS[format].suffix}{ending}" for name in "ab")
        convert(RECORDS, first)
        convert(RECORDS, second)
        assert unpack(first.read_bytes()) == converted(RECORDS, format)
        assert first.read_bytes() == second.read_bytes()


def _reversed(value):
    if isinstance(value, dict):
        return {key: _reversed(value[key]) for key in reversed(value)}
    return [*map(_reversed, value)] if isinstance(value, list) else value


@pytest.mark.parametrize("format", WRITERS)
def test_bytes_depend_on_neither_the_run_nor_any_order(format, tmp_path):
    odd = citing(arxiv_id_of_paper="2401.00002", b={"y": 1, "x": 2}, a=1) | {"z\x01": 1, "z\x02": 2}
    documents = [full_record(), full_bundle(), odd, citing(as_of="2026-01-01T00:00:00Z")]
    path = write(tmp_path / "in.jsonl", *map(_reversed, reversed(documents)))
    options = ["-f", format, "--keep-unverified", "--trust-key", TEST_KEY]
    done = run("convert", path, *options, env=os.environ | {"PYTHONHASHSEED": "7"})
    assert done.stdout.encode() == converted(documents, format, keep_unverified=True)


@pytest.mark.parametrize("format", ["nquads", "trig"])
def test_a_documents_graph_is_what_it_gives_alone(format):
    graphs = {}
    for quad in quads(converted(RECORDS, format), format):
        graphs.setdefault(str(quad.graph_name), set()).add(tuple(map(str, quad.triple)))
    alone = {
        iri(f"graph/record/{path.name[:10]}"): by_oxigraph(converted(path)) for path in RECORDS.iterdir()
    }
    assert graphs == alone


def test_turtle_is_laid_out_for_people_and_strict_loaders():
    prefixes, _, body = converted(RECORDS, "turtle").decode().partition("\n\n")
    assert all(line.startswith("@prefix ") for line in prefixes.splitlines()) and "@prefix" not in body
    assert '\narxiv:1802.04799 a p2r:Paper, p2r:Work ;\n    fabio:hasArXivId "1802.04799" ;\n' in body
    assert not re.search('"""|\\^\\^xsd:string', body)


def test_json_ld_is_usable_as_plain_json():
    nodes = json.loads(converted(RECORDS, "jsonld"))["@graph"]
    (seen,) = (node for node in nodes if node.get("citedTitle") == TVM)
    assert (seen["citedYear"], seen["resolutionState"]) == (2018, "unresolved")
    assert [node["title"] for node in nodes if node["id"] == seen["cited"]] == [[TVM]]


def _framed(tmp_path, frame, inputs=None):
    return converted(inputs or citing(), "jsonld", frame=write(tmp_path / "frame.json", frame))


def test_a_frame_nests_and_selects(tmp_path):
    frame = {"type": "Observation", "referenceIndex": 23, "citedYear": 2018, "@requireAll": True}
    path = write(tmp_path / "frame.json", frame)
    framed = json.loads(run("convert", RECORDS / "2608.00029.citation-record.json", "--frame", path).stdout)
    assert (framed["cited"]["arxivId"], framed["cited"]["title"]) == ("1802.04799", [TVM])


def test_a_context_alone_renames_and_loses_nothing(tmp_path):
    text = _framed(tmp_path, {"@context": {"name": "http://purl.org/dc/terms/title"}}, full_record())
    assert b'"name": "Citing"' in text
    assert by_pyld(text) == by_oxigraph(converted(full_record()))


def test_a_frame_that_matches_nothing_warns(tmp_path, caplog):
    assert b"arxiv/" not in _framed(tmp_path, {"type": "Bundle"})
    assert "matches no node" in caplog.text


@pytest.mark.parametrize(
    "frame", [[], {"@embed": 3}, {"@context": 3}, {"@explicit": [None]}, {"@context": {"\ud800": "a:b"}}]
)
def test_a_bad_frame_is_refused_by_name(frame, tmp_path):
    with pytest.raises(InputError, match=r"frame\.json: cannot be used as a JSON-LD frame"):
        _framed(tmp_path, frame)


@pytest.mark.parametrize(
    "options", [{"format": "rdfxml"}, {"format": "turtle", "frame": "f"}, {"jobs": 0}, {"trust_keys": ["x"]}]
)
def test_wrong_usage_writes_nothing(options, tmp_path):
    with pytest.raises(UsageError):
        convert(RECORDS, tmp_path / "out", **options)
    assert not any(tmp_path.iterdir())


def test_an_input_is_never_overwritten(tmp_path):
    path = write(tmp_path / "in" / "a.json", citing())
    for named in (path, tmp_path):
        with pytest.raises(UsageError, match="also an input"):
            convert(named, path)
    assert json.loads(path.read_bytes()) == citing()
    assert [convert(tmp_path, tmp_path / "out.ttl").records for _ in range(2)] == [1, 1]


@pytest.mark.parametrize("name", ["missing/out.ttl", "."])
def test_an_unwritable_place_is_named(name, tmp_path):
    with pytest.raises(OutputError, match=re.escape(f"{tmp_path / name}: cannot be written")):
        convert(RECORDS, tmp_path / name)


def test_replacing_a_file_keeps_its_mode_and_the_link_to_it(tmp_path):
    target, link = tmp_path / "private.nt", tmp_path / "link.nt"
    target.touch(0o600)
    link.symlink_to(target)
    convert(RECORDS, link)
    assert link.is_symlink() and target.read_bytes() == converted(RECORDS)
    assert target.stat().st_mode & 0o777 == 0o600
