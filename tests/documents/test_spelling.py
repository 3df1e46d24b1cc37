"""A JSON value has one verdict, however it is spelled."""

import json
from hashlib import sha256

import pytest
from hypothesis import given

from benchmarks.corpus import Corpus
from examples import builder
from pith2rdf.documents.decoding import Unreadable, leaves
from pith2rdf.documents.reading import check
from tests import factory, strategies


def served(record, **options):
    return json.dumps(
        record, **{"sort_keys": True, "separators": (",", ":"), "ensure_ascii": False} | options
    ).encode()


def verdict(data):
    try:
        document, checks = check(data, ())
        # A caution names the first place in the order of the keys.
        return document.record, document.digest, document.observation_digests, document.unknown, checks
    except Unreadable as error:
        return error.message, error.path


def is_intact(data):
    try:
        return not check(data, ()).checks.failures
    except Unreadable:
        return False


def test_the_real_files_are_intact(shared):
    paths = list((shared / "pith").glob("*.citation-record.json"))
    assert [is_intact(path.read_bytes()) for path in paths] == [True] * 3


@given(strategies.records())
def test_a_record_reads_alike_compact_and_indented(record):
    assert verdict(served(record)) == verdict(json.dumps(record, indent=1).encode())


def test_no_changed_value_passes():
    record = Corpus(1).record(0)
    record = builder.seal(record | {"outbound": record["outbound"][:2], "inbound": record["inbound"][:1]})
    assert is_intact(served(record) + b"\n")
    for (*steps, last), value in leaves(record):
        changed = json.loads(served(record))
        owner = changed
        for step in steps:
            owner = owner[step]
        owner[last] = (
            value + 1 if isinstance(value, int) else f"{value}".replace("2", "1") + "x" * (last != "as_of")
        )
        assert is_intact(served(changed)) == (last == "as_of"), (*steps, last)
        if len(steps) > 1 and steps[0] == "outbound":
            changed["context_digest"] = "sha256:" + builder.digest(changed, "context_digest", "as_of")
            assert not is_intact(served(changed))


@pytest.mark.parametrize("title", ["é", "😀"])
def test_digests_of_bytes_that_are_not_canonical_fail(title):
    record = factory.citing(title)
    for part, key in ((record["outbound"][0], "observation_digest"), (record, "context_digest")):
        covered = {name: value for name, value in part.items() if name not in (key, "as_of")}
        part[key] = "sha256:" + sha256(served(covered, ensure_ascii=True)).hexdigest()
    assert len(check(served(record, ensure_ascii=True), ()).checks.failures) == 2


@pytest.mark.parametrize("space", [b"", b" "])
def test_digests_taken_over_unsorted_keys_fail_with_or_without_a_space(space):
    record = json.loads(served(factory.citing("A title")))
    seen = record["outbound"][0]
    seen["citation"] = dict(reversed(seen["citation"].items()))
    for part, key in ((seen, "observation_digest"), (record, "context_digest")):
        covered = {name: value for name, value in part.items() if name not in (key, "as_of")}
        part[key] = "sha256:" + sha256(served(covered, sort_keys=False)).hexdigest()
    failures = check(space + served(record, sort_keys=False), ()).checks.failures
    assert [path for path, _ in failures] == ["$.outbound[0].observation_digest", "$.context_digest"]
