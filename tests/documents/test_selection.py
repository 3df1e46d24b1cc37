"""Which document stands for a graph, and what becomes of bad ones."""

from itertools import permutations

import pytest

from pith2rdf import Conversion, InputError, convert, validate
from tests.conftest import run
from tests.conversion.parsers import by_oxigraph, converted, instances, iri, objects, texts
from tests.factory import bundle, citing, write
from tests.strategies import changed

TITLE = ("outbound", 0, "citation", "cited_work", "title")
OLD = citing("Old", as_of="2026-08-01T12:00:00+11:00")
NEW = citing("New", as_of="2026-08-01T02:00:00Z")
NEW_BUT_CHANGED = changed(NEW, TITLE, "Changed")


def test_the_newer_document_wins_in_any_order():
    newer = bundle(built_at="2026-08-05T00:00:00Z")
    outputs = {converted(order) for order in permutations([OLD, NEW, bundle(), newer])}
    assert outputs == {converted([NEW, newer])}


def test_a_tie_goes_to_the_greater_digest():
    tied = [citing(title) for title in "abc"]
    winner = max(tied, key=lambda document: document["context_digest"])
    assert {converted(order) for order in permutations(tied)} == {converted(winner)}


def test_each_version_of_a_paper_has_its_own_bundle():
    triples = by_oxigraph(converted([bundle(version=1), bundle(version=2)]))
    assert len(instances(triples, "p2r:Bundle")) == 2
    assert instances(triples, "p2r:Paper") == [iri("arxiv/2401.00001")]


@pytest.mark.parametrize("documents", [[OLD, NEW_BUT_CHANGED], [NEW, changed(OLD, TITLE, "Changed")]])
def test_a_bad_document_stops_the_run_whether_or_not_it_would_win(documents, tmp_path):
    (out := tmp_path / "out.ttl").write_text("before")
    with pytest.raises(InputError, match=r"--skip-bad.*--keep-unverified"):
        convert(documents, out)
    assert out.read_text() == "before" and [*tmp_path.iterdir()] == [out]


def test_skip_bad_falls_back_on_the_older_good_document(tmp_path):
    path = write(tmp_path / "a.jsonl", NEW_BUT_CHANGED, OLD, "no document")
    done = run("convert", path, "--skip-bad", "--quiet", "-f", "ntriples")
    assert done.stdout.encode() == converted(OLD)
    assert f"skipped {path}:1: $.outbound[0].observation_digest" in done.stderr
    assert f"skipped {path}:3: is JSON, but" in done.stderr


def test_keep_unverified_lets_the_newer_bad_document_win(tmp_path):
    path = write(tmp_path / "a.jsonl", NEW_BUT_CHANGED, OLD)
    done = run("convert", path, "--keep-unverified", "-f", "ntriples")
    triples = by_oxigraph(done.stdout)
    assert texts(triples, "p2r:citedTitle") == ["Changed"] and "kept 1 document that failed" in done.stderr
    assert objects(triples, "p2r:outcome") == [iri("p2r:failed")]
    # Named by what it holds, so it cannot pass for the document that it was made from.
    honest = by_oxigraph(converted(citing("Changed", as_of=NEW["as_of"])))
    assert instances(triples, "p2r:Observation") == instances(honest, "p2r:Observation")
    assert NEW["context_digest"].removeprefix("sha256:") not in instances(triples, "p2r:CitationRecord")[0]
    assert validate(path, keep_unverified=True).conforms


def test_keep_unverified_does_not_excuse_what_is_unreadable(tmp_path):
    path = write(tmp_path / "a.jsonl", NEW_BUT_CHANGED, {}, bundle())
    with pytest.raises(InputError, match="neither"):
        converted(path, keep_unverified=True)
    done = convert(path, tmp_path / "out.ttl", keep_unverified=True, skip_bad=True)
    assert done == Conversion(records=1, bundles=1, unverified=2)


def test_skipping_everything_is_an_error():
    with pytest.raises(InputError, match="keep-unverified"):
        converted(NEW_BUT_CHANGED, skip_bad=True)
