"""The data files of a dump, and their bytes."""

import csv
import gzip
import io
import json
import logging
import shutil
import subprocess
import zlib
from contextlib import nullcontext
from itertools import groupby

import pytest
from pyoxigraph import RdfFormat, parse

from examples.build import RECORDS
from examples.builder import observation, paper, record
from pith2rdf import InputError, ShapeError, UsageError, convert, validate, verify
from pith2rdf.api.publishing import dump
from pith2rdf.dumps.layout import open_dump
from pith2rdf.pipeline import entries
from pith2rdf.reporting import meter
from tests.conftest import need, run
from tests.factory import TEST_KEY, citing, write
from tests.publishing.dumps import BASE, OPTIONS, SHARD_BYTES, description_of, quads_in, snapshot, triples_in


def test_the_shards_and_links_hold_what_convert_writes(release, inputs):
    convert(inputs, text := io.BytesIO(), format="nquads", base=BASE, links=True, trust_keys=[TEST_KEY])
    opened = open_dump(release.folder)
    assert [quad for file in (*opened.shards, opened.links) for quad in file.quads()] == list(
        parse(text.getvalue(), RdfFormat.N_QUADS)
    )
    assert opened.base == BASE
    assert {quad.graph_name.value for quad in opened.links.quads()} == {f"{BASE}graph/links"}


def test_shards_are_bounded_single_streams_of_whole_graphs(release):
    shards, graphs = sorted(release.folder.glob("data/pith-*")), []
    for shard in shards:
        stream = zlib.decompressobj(wbits=31)
        size = len(stream.decompress(shard.read_bytes()))
        names = [name for name, _ in groupby(quad.graph_name for quad in quads_in(shard))]
        assert stream.eof and not stream.unused_data
        assert size <= SHARD_BYTES or len(names) == 1
        graphs += names
    assert 1 < len(shards) == release.shards < len(graphs) == len(set(graphs)) == 5


@pytest.mark.parametrize(("folder", "suffix"), [("turtle", ".ttl.gz"), ("jsonld", ".jsonld.gz")])
def test_other_formats_hold_the_same_triples(release, folder, suffix):
    for path in release.folder.glob("data/*"):
        assert triples_in(release.folder / folder / path.name.replace(".nq.gz", suffix)) == triples_in(path)


def test_the_citations_file_has_each_stated_edge_and_identifier_once(release):
    wanted = ("cito/cites", "hasArXivId", "2.0/doi", "owl#sameAs")
    stated = triples_in(*release.folder.glob("data/pith-*"))
    listed = [quad.triple for quad in quads_in(release.folder / "citations.nt.gz")]
    assert set(listed) == {triple for triple in stated if triple.predicate.value.endswith(wanted)}
    assert len(listed) == len(set(listed)) > 40


def test_the_sources_give_each_digest_and_what_was_verified(release):
    with (release.folder / "sources.csv").open(newline="") as file:
        rows = {row["arxiv_id"]: row for row in csv.DictReader(file)}
    for path in RECORDS.iterdir():
        document = json.loads(path.read_text())
        row = rows[document["paper"]["arxiv_id"]]
        assert (row["digest"], row["verification"]) == (document["context_digest"], "digests_only")
        assert "not signed" in row["not_proved"]
    assert (len(rows), rows["2401.00001"]["kind"], rows["2401.00001"]["verification"]) == (
        5,
        "bundle",
        "signed",
    )


def test_order_repeats_and_place_of_the_inputs_change_no_byte(release, inputs, keys, tmp_path):
    moved = [shutil.copy(path, tmp_path / f"{9 - number}.json") for number, path in enumerate(inputs)]
    options = OPTIONS | {"formats": ["turtle", "nquads", "jsonld"]}
    dump([*reversed(moved), inputs[0]], tmp_path / "again", sign=keys.secret, **options)
    assert snapshot(tmp_path / "again") == snapshot(release.folder)


def test_zstd_holds_the_same_and_can_be_checked(release, inputs, tmp_path):
    done = dump(inputs, tmp_path / "z", **OPTIONS, compression="zstd")
    shard = done.folder / "data/pith-00001.nq.zst"
    unpacked = subprocess.check_output([need(shutil.which("zstd"), "zstd"), "-dc", shard])
    assert unpacked == gzip.decompress((release.folder / "data/pith-00001.nq.gz").read_bytes())
    assert (
        not [*done.folder.rglob("*.gz")] and "application/zstd" in (done.folder / "dataset.ttl").read_text()
    )
    assert verify(done.folder)[0].ok and validate(done.folder).conforms


def test_the_command_warns_of_no_licence_and_no_base_and_reads_standard_input(tmp_path):
    done = run("dump", "-", "-o", tmp_path / "r", stdin=json.dumps(citing()).encode())
    assert "states no licence" in done.stderr and "will not resolve" in done.stderr and not done.stdout
    assert "licen" not in (tmp_path / "r/dataset.ttl").read_text()
    page = (tmp_path / "r/index.html").read_text()
    assert "None is stated" in page and "publisher.pub" not in page
    assert {path.name for path in (tmp_path / "r").glob("*/")} >= {"data", "ontology", "queries", "shapes"}
    assert [*tmp_path.iterdir()] == [tmp_path / "r"]


def test_the_command_passes_every_option(release, inputs, keys, tmp_path):
    named = {name: value for name, value in OPTIONS.items() if not isinstance(value, list)}
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in named.items()]
    more = ("-f", "turtle", "-f", "jsonld", "--trust-key", TEST_KEY, "--sign", keys.secret)
    done = run("dump", *inputs, "-o", tmp_path / "r", *flags, *more)
    assert snapshot(tmp_path / "r") == snapshot(release.folder)
    assert "warning: the" not in done.stderr.replace("the unknown", "") and "not Pith's" in done.stderr


def test_a_bad_document_stops_the_dump_unless_it_is_vouched_for(tmp_path, caplog):
    sound, forged = min(RECORDS.iterdir()), citing() | {"thesis": "Changed."}
    with pytest.raises(InputError, match="context_digest"):
        dump([sound, forged], tmp_path / "r")
    assert not [*tmp_path.iterdir()]
    with caplog.at_level(logging.WARNING):
        assert dump([sound, forged], tmp_path / "r", keep_unverified=True).unverified == 1
    assert "kept 1 document that failed" in caplog.text
    assert ",failed," in (tmp_path / "r/sources.csv").read_text()
    assert all(
        "kept 1 document that failed" in (tmp_path / "r" / name).read_text()
        for name in ("dataset.ttl", "index.html")
    )


def test_batches_of_only_skipped_documents_leave_no_empty_shard(tmp_path):
    forged = [citing(arxiv_id_of_paper=f"2301.{number:05}") | {"thesis": "x"} for number in range(17)]
    about = paper("2401.00001", "Cites nothing")
    done = dump(
        write(tmp_path / "in.jsonl", *forged, record(about)), tmp_path / "r", skip_bad=True, shard_size=1e-6
    )
    assert (done.records, done.shards) == (1, 1) and validate(done.folder).conforms


@pytest.mark.parametrize("term", ["referenceIndex", "similarity"])
def test_data_or_links_that_do_not_conform_stop_the_dump(tmp_path, monkeypatch, term):
    def spoiled(nodes, *rest, faults=entries.node_faults):
        return faults([node | {term: -1} if term in node else node for node in nodes], *rest)

    monkeypatch.setattr(entries, "node_faults", spoiled)
    with pytest.raises(ShapeError, match=term):
        dump(RECORDS, tmp_path / "r")
    assert not [*tmp_path.iterdir()]


def test_overrides_reach_the_links_and_the_default_version_follows_the_data(tmp_path):
    about = paper("2401.00001", "Citing")
    cited = record(about, [observation(about, n, doi=f"10.5555/{n}") for n in (1, 2)])
    (sheet := tmp_path / "sheet.csv").write_text(
        "decision,work,other_work\nsame,doi:10.5555/1,doi:10.5555/2\n"
    )
    plain, decided = dump(cited, tmp_path / "a"), dump(cited, tmp_path / "b", overrides=sheet)
    assert b"by_override" in gzip.decompress((decided.folder / "data/links.nq.gz").read_bytes())
    assert plain.version[:10] == decided.version[:10] == "2026-08-19" and plain.iri != decided.iri


def test_every_stage_reports_its_progress_and_a_huge_title_is_counted(tmp_path):
    totals, done = {}, {}

    def note(task, total):
        totals[task], done[task] = total, []
        return nullcontext(done[task].append)

    about = paper("2401.00001", "long " * 600_000)
    token = meter.set(note)
    try:
        made = dump(
            record(about, [observation(about, 1, "A work")]), tmp_path / "r", url="https://example.org/r"
        )
    finally:
        meter.reset(token)
    assert {"Validating", "Linking", "Writing shards", "Counting", "Writing citations"} <= totals.keys()
    assert all(sum(done[task]) == total for task, total in totals.items() if total)
    assert made.triples == len(triples_in(*made.folder.glob("data/*")))
    assert "host.example" not in description_of(made.folder).serialize(format="nt")
    assert "<https://example.org/r/data/links.nq.gz>" in (made.folder / "dataset.ttl").read_text()


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ({"license": "CC-BY-4.0"}, "--license must be an absolute IRI such as"),
        ({"previous_version": "urn:a> ; a <urn:b"}, "--previous-version must be an absolute IRI"),
        ({"title": " "}, "--title must be text"),
        ({"title": "caf\udce9"}, "--title must be text"),
        ({"publisher": "a\x02"}, "no control characters"),
        ({"publisher_url": "https://example.org/"}, "add --publisher"),
        ({"url": "ftp://example.org/"}, "a folder's web address"),
        ({"url": "https://example.org/?page"}, "a folder's web address"),
        ({"issued": "31/08/2026"}, "--issued must be a date"),
        ({"formats": "rdfxml"}, "cannot be written as 'rdfxml'"),
        ({"compression": "xz"}, "no compression 'xz'"),
        ({"shard_size": 0}, "more than 0"),
        ({"base": ""}, "the base must be an absolute IRI"),
        ({"output": "-"}, "standard output"),
        ({"output": "caf\udce9"}, "not valid Unicode"),
    ],
)
def test_wrong_options_are_refused_before_any_work(tmp_path, monkeypatch, option, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(UsageError, match=message):
        dump(RECORDS, **{"output": "r"} | option)
    assert not [*tmp_path.iterdir()]


def test_the_real_files_make_a_conforming_dump(shared, tmp_path):
    done = dump(shared / "pith", tmp_path / "r")
    assert (done.records, done.bundles, done.triples) == (3, 1, len(triples_in(*done.folder.glob("data/*"))))
    assert validate(done.folder).conforms
