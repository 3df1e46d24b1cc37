"""`verify --against`: a publisher who changes a dump can renew its checksums, but not Pith's files."""

import gzip
import json
from functools import partial

import pytest

import pith2rdf
from examples.build import RECORDS
from pith2rdf.documents.identifiers import doi_as_written
from pith2rdf.mapping import describe
from tests.conftest import run
from tests.factory import TEST_KEY, citing, full_bundle, write
from tests.publishing.dumps import BASE, edit, renew_checksums

NOVA = f"{BASE}graph/record/2608.00029"
FORGED = f"<{BASE}arxiv/2608.00029> <http://purl.org/spar/cito/cites> <{BASE}arxiv/2505.21661>"


def failures(folder, against, **options):
    (verdict,) = pith2rdf.verify(folder, against=against, **options)
    assert verdict.ok == (not verdict.failures) == any("exactly" in claim for claim in verdict.proved)
    return "\n".join(map(str, verdict.failures))


def append(path, line):
    path.write_bytes(gzip.compress(gzip.decompress(path.read_bytes()) + line.encode()))


def test_an_honest_dump_says_exactly_what_its_documents_do(release, inputs):
    against = (word for path in inputs for word in ("--against", path))
    said = run("verify", release.folder, *against, "--trust-key", TEST_KEY).stdout
    assert "proved: its 5 stated graphs" in said and "not proved: the links" in said


def test_a_changed_graph_is_named_and_no_other(copy, inputs):
    shard = next(
        path for path in copy.glob("data/pith-*") if NOVA.encode() in gzip.decompress(path.read_bytes())
    )
    append(shard, f"{FORGED} <{NOVA}> .\n")
    renew_checksums(copy)
    assert pith2rdf.verify(copy)[0].ok
    (failure,) = failures(copy, inputs, trust_keys=[TEST_KEY]).splitlines()
    assert f"the graph {NOVA}" in failure


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("data/links.nq.gz", f"<urn:a> <urn:b> <urn:c> <{NOVA}> . # <{BASE}graph/links> .\n"),
        ("data/links.nq.gz", f"{FORGED} <{BASE}graph/links> .\n"),
        ("data/more.nq.gz", f"{FORGED} <{NOVA}> .\n"),
        ("citations.nt.gz", f"{FORGED} .\n"),
        ("turtle/pith-00001.ttl.gz", f"{FORGED} .\n"),
    ],
)
def test_a_statement_cannot_hide_in_another_file(copy, inputs, name, line):
    (copy / name).touch()
    append(copy / name, line)
    renew_checksums(copy)
    assert name in failures(copy, inputs, trust_keys=[TEST_KEY])


def test_a_graph_without_its_document_and_a_document_without_its_graph(tmp_path):
    old, new = (citing(as_of=f"2026-08-{day}T00:00:00Z") for day in (10, 20))
    check = partial(failures, pith2rdf.dump(old, tmp_path / "dump").folder)
    assert check([old]) == ""
    assert "another snapshot" in check([new]) and "newer snapshot" in check([old, new])
    assert "record/2401.00001 comes from none" in check(RECORDS)
    assert check([old, RECORDS]).count("lacks the graph") == 3


def test_an_edited_download_does_not_vouch_for_an_edited_dump(tmp_path):
    path = write(tmp_path / "record.json", citing("An Honest Title"))
    folder = pith2rdf.dump(path, tmp_path / "dump").folder
    edit(path, b"Honest", b"Edited")
    edit(folder / "data/pith-00001.nq.gz", b"Honest", b"Edited")
    renew_checksums(folder)
    assert "record/2401.00001" in failures(folder, path)


def test_keys_and_unverified_documents(tmp_path):
    bundle = full_bundle()
    trusting = pith2rdf.dump(bundle, tmp_path / "trusting", trust_keys=[TEST_KEY]).folder
    assert "--trust-key" in failures(trusting, bundle)
    vouching = pith2rdf.dump(bundle, tmp_path / "vouching", keep_unverified=True).folder
    assert failures(vouching, bundle) == failures(vouching, bundle, trust_keys=[TEST_KEY]) == ""
    assert "1 document that failed verification" in str(
        pith2rdf.verify(vouching, against=bundle)[0].not_proved
    )


def test_what_the_publisher_skipped_is_a_warning(tmp_path):
    (downloads := tmp_path / "downloads").mkdir()
    write(downloads / "sound.json", citing(arxiv_id_of_paper="2401.00002"))
    (downloads / "cut.json").write_text("{")
    (downloads / "unsigned.json").write_text(json.dumps(full_bundle()))
    pith2rdf.dump(downloads, tmp_path / "dump", skip_bad=True)
    done = run("verify", tmp_path / "dump", "--against", downloads)
    assert "not proved: that it lacks nothing: 2 inputs" in done.stdout and done.stderr.count("warning") == 2


def test_a_placeholder_doi_may_name_a_work_as_in_the_first_release(tmp_path, monkeypatch):
    record = citing(doi="10.1145/nnnnnnn.nnnnnnn")
    with monkeypatch.context() as patch:
        patch.setattr("pith2rdf.pipeline.candidates.describe", partial(describe, read_doi=doi_as_written))
        folder = pith2rdf.dump(record, tmp_path / "dump").folder
    assert b"/doi/10.1145/nnn" in gzip.decompress((folder / "citations.nt.gz").read_bytes())
    assert failures(folder, record) == ""


def test_only_a_dump_is_compared_and_only_with_documents(release):
    for subject, against in ((RECORDS, RECORDS), (release.folder, release.folder)):
        assert "verify DUMP --against" in run("verify", subject, "--against", against, expect=2).stderr
