import json

import pytest
from nacl.signing import SigningKey

from examples.builder import seal
from pith2rdf import InputError, verify
from pith2rdf.documents.digests import base32_name, digest_of
from pith2rdf.documents.keys import PITH_KEY, PITH_KEY_ID, has_signed
from tests.conftest import run
from tests.factory import TEST_KEY, bundle, citing, full_bundle, seal_bundle, write
from tests.strategies import at, changed, full_record, places

SNAPSHOT = ("events", 1, "payload", "graph_snapshot")


def verdict(document, keys=(TEST_KEY,)):
    (found,) = verify(document, trust_keys=keys)
    return found


def failed_paths(document, keys=(TEST_KEY,)):
    return [failure.path for failure in verdict(document, keys).failures]


@pytest.fixture
def real_record(shared):
    return json.loads((shared / "pith" / "2505.21661.citation-record.json").read_bytes())


@pytest.fixture
def real_bundle(shared):
    return json.loads((shared / "pith" / "2607.22432.bundle.json").read_bytes())


def test_the_real_files_pass_and_say_what_was_not_proved(shared):
    done = run("verify", shared / "pith")
    assert done.stderr == "note: 4 passed, 0 failed\n"
    assert done.stdout.count("ok, digests only") == done.stdout.count("not proved: as_of") == 3
    assert done.stdout.count("not proved: origin") == 3
    assert (
        f"signed by Pith's pinned key {PITH_KEY_ID}" in done.stdout and "not proved: signed_at" in done.stdout
    )


def test_a_changed_title_fails_by_path(real_record, tmp_path):
    real_record["outbound"][12]["citation"]["cited_work"]["title"] = "Another"
    assert failed_paths(real_record) == ["$.outbound[12].observation_digest", "$.context_digest"]
    path = write(tmp_path / "a.json", real_record)
    assert f"{path}:1: $.outbound[12].observation_digest: " in run("verify", path, expect=1).stdout


def test_a_dropped_observation_fails_by_path(real_record):
    del real_record["outbound"][3]
    (failure,) = verdict(real_record).failures
    assert failure.path == "$.context_digest" and "$.outbound lists 53 of the 54" in failure.message


def test_a_changed_event_fails_by_path(real_bundle):
    paths = failed_paths(changed(real_bundle, (*SNAPSHOT, "paper", "title"), "Another"))
    assert {"$.events[1].content_sha256", "$.events[1].signature.signature_b64"} <= set(paths)
    assert not any(path.startswith("$.events[0]") for path in paths)


def test_a_bundle_signed_anew_under_piths_key_id_fails(real_bundle):
    found = verdict(seal_bundle(real_bundle, SigningKey(bytes(32)), PITH_KEY_ID), keys=())
    assert [failure.path.removesuffix(".signature_b64") for failure in found.failures] == [
        "$.events[0].signature",
        "$.events[0].payload.receipt",
        "$.events[1].signature",
        "$.bundle_signature",
    ]
    assert all("brings along" in failure.message for failure in found.failures) and not found.proved


def test_pith_numbers_published_elsewhere_follow_our_rules(shared):
    numbers = json.loads((shared / "pith-numbers.json").read_bytes())
    records = [number for number in numbers if "canonical_record" in number]
    signed = [number for number in numbers if "signature_b64" in number]
    assert (len(records), len(signed)) == (11, 7)
    assert all(base32_name(number["canonical_sha256"]) == number["pith_number"][-26:] for number in numbers)
    assert all(digest_of(number["canonical_record"]) == number["canonical_sha256"] for number in records)
    for number, other in zip(signed, records, strict=False):
        assert has_signed(PITH_KEY, number["canonical_sha256"], number["signature_b64"])
        assert not has_signed(PITH_KEY, other["canonical_sha256"], number["signature_b64"])


@pytest.mark.parametrize(
    ("document", "uncovered"),
    [
        (full_record(), [("as_of",)]),
        # The key id is checked for Pith's key alone, as a key given by the user has none.
        (full_bundle(), [("bundle_signature", key) for key in ("key_id", "signature_status", "signed_at")]),
    ],
)
@pytest.mark.slow
def test_only_the_documented_values_can_change_unnoticed(document, uncovered):
    def other(value):
        if isinstance(value, str):
            return "2025" + value[4:] if value.startswith("2026-") else value + "x"
        return not value if isinstance(value, bool) else (value or 0) + 1

    leaves = [place for place in places(document) if not isinstance(at(document, place), dict | list)]
    passing = [place for place in leaves if verdict(changed(document, place, other(at(document, place)))).ok]
    assert sorted(passing) == uncovered


OTHER = bundle("2401.00002")


@pytest.mark.parametrize(
    ("place", "path"),
    [
        (("pith_number",), "$.pith_number"),
        (("short_pith_number",), "$.short_pith_number"),
        (("canonical_sha256",), "$.canonical_sha256"),
        (("source",), "$.source"),
        *((("source_aliases", n), f"$.source_aliases[{n}].alias_value") for n in range(4)),
        (("events", 1), "$.events[1].subject_pith_number"),
        (("events", 0, "payload", "canonical_record"), "$.events[0].payload.canonical_record"),
        (("events", 0, "payload", "canonical_sha256"), "$.events[0].payload.canonical_sha256"),
        (("events", 0, "payload", "source_id"), "$.events[0].payload.source_id"),
        (("events", 0, "payload", "receipt"), "$.events[0].payload.receipt.canonical_sha256"),
        ((*SNAPSHOT, "source"), "$.events[1].payload.graph_snapshot.source"),
        (("state", "pith_number"), "$.state.pith_number"),
    ],
)
def test_a_well_signed_part_of_another_paper_does_not_belong(place, path):
    assert path in failed_paths(seal_bundle(changed(bundle(), place, at(OTHER, place))))


def test_a_dropped_event_or_signature_fails():
    whole = bundle()
    assert "$.state.applied_event_ids" in failed_paths(whole | {"events": whole["events"][:1]})
    assert failed_paths(whole | {"bundle_signature": None}) == ["$.bundle_signature"]


def test_a_key_is_trusted_only_when_given(tmp_path):
    path, key = write(tmp_path / "b.json", bundle()), tmp_path / "key.txt"
    key.write_text(f"{TEST_KEY}\r\n")
    assert not verdict(path, keys=()).ok
    assert "your trusted key" in run("verify", path, "--public-key", key).stdout
    assert verify(path, public_key=key, trust_keys=TEST_KEY)[0].ok
    with pytest.raises(InputError, match="is not such a key"):
        verify(path, public_key=path)


@pytest.mark.parametrize(
    ("document", "warning"),
    [
        (citing(as_of="2999-01-01T00:00:00Z"), "future"),
        (seal_bundle(bundle(), signed_at="2999-01-01T00:00:00Z"), "future"),
        (seal_bundle(changed(bundle(), (*SNAPSHOT, "paper", "title"), "Other")), "title_canon_sha256"),
        (seal_bundle(changed(bundle(), (*SNAPSHOT, "integrity", "snapshot_sha256"), "0")), "integrity"),
        (seal_bundle(json.loads(json.dumps(bundle()).replace("pith:2024:", "pith:2023:"))), "year"),
    ],
)
def test_less_certain_rules_only_warn(document, warning):
    found = verdict(document)
    assert found.ok and [warning in problem.message for problem in found.warnings] == [True]


def test_verify_warns_of_unknown_keys_once_a_kind(tmp_path):
    record = citing("A title", score=1)
    record = seal(record | {"mood": "new", "outbound": [*record["outbound"], *citing(score=2)["outbound"]]})
    (found,) = verify(path := write(tmp_path / "a.json", record))
    assert found.ok and [(problem.path, problem.message) for problem in found.warnings] == [
        ("$.mood", "the unknown key $.mood is kept as JSON"),
        (
            "$.outbound[0].citation.cited_work.score",
            "the unknown key $.outbound[].citation.cited_work.score is kept as JSON",
        ),
    ]
    assert "the unknown key $.mood" in run("verify", path).stderr
