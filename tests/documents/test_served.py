"""The shortcut for records as Pith serves them agrees with the long way."""

import json
from hashlib import sha256

import pytest
from hypothesis import given

from benchmarks.corpus import Corpus
from examples import builder
from pith2rdf.documents.decoding import Unreadable, leaves
from pith2rdf.documents.reading import check
from pith2rdf.documents.served import intact_record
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


def test_the_real_files_take_the_shortcut(shared):
    paths = list((shared / "pith").glob("*.citation-record.json"))
    assert [bool(intact_record(path.read_bytes())) for path in paths] == [True] * 3


@given(strategies.records())
def test_both_ways_read_a_record_alike(record):
    assert verdict(served(record)) == verdict(json.dumps(record, indent=1).encode())


def test_no_changed_value_passes():
    record = Corpus(1).record(0)
    record = builder.seal(record | {"outbound": record["outbound"][:2], "inbound": record["inbound"][:1]})
    assert intact_record(served(record) + b"\n")
    for (*steps, last), value in leaves(record):
        changed = json.loads(served(record))
        owner = changed
        for step in steps:
            owner = owner[step]
        owner[last] = (
            value + 1 if isinstance(value, int) else f"{value}".replace("2", "1") + "x" * (last != "as_of")
        )
        assert bool(intact_record(served(changed))) == (last == "as_of"), (*steps, last)
        if len(steps) > 1 and steps[0] == "outbound":
            changed["context_digest"] = "sha256:" + builder.digest(changed, "context_digest", "as_of")
            assert not intact_record(served(changed))


@pytest.mark.parametrize("title", ["é", "😀"])
def test_digests_of_bytes_that_are_not_canonical_fail(title):
    record = factory.citing(title)
    for part, key in ((record["outbound"][0], "observation_digest"), (record, "context_digest")):
        covered = {name: value for name, value in part.items() if name not in (key, "as_of")}
        part[key] = "sha256:" + sha256(served(covered, ensure_ascii=True)).hexdigest()
    assert len(check(served(record, ensure_ascii=True), ()).checks.failures) == 2
