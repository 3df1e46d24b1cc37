import json
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from pith2rdf.documents.decoding import decode
from pith2rdf.documents.digests import canonical_json
from pith2rdf.validation.engines import ENGINES, engine_for
from tests import fuzz, strategies
from tests.conversion.parsers import agreed, by_oxigraph, converted, instances, iri, texts
from tests.factory import bundle, citing, seal_bundle


@settings(max_examples=15)
@given(strategies.documents)
def test_three_parsers_read_the_same_triples_from_five_formats(document):
    triples = agreed(document)
    assert len(instances(triples, "p2r:CitationRecord") + instances(triples, "p2r:Bundle")) == 1


_ONE_PAPER = st.just("2401.00001")


@given(
    strategies.records(_ONE_PAPER), strategies.records(_ONE_PAPER), strategies.bundles(), strategies.documents
)
def test_any_converted_documents_conform_when_concatenated(snapshot, other_snapshot, a_bundle, anything):
    parts = [converted(document) for document in (snapshot, other_snapshot, a_bundle, anything)]
    parts.append(converted(a_bundle, trust_keys=[], keep_unverified=True))
    assert engine_for("pyshifty").faults(b"".join(parts)) == []


def test_documents_that_differ_only_where_no_digest_reaches_conform_together():
    renamed = citing()
    renamed["paper"]["title"] = "Another Title"
    documents = [
        *(citing(as_of=f"2026-08-19T00:00:00{end}") for end in ("Z", ".5Z", "+00:00", "+01:00")),
        renamed,
        bundle(),
        strategies.changed(bundle(), ("bundle_signature", "signed_at"), "2026-08-03T00:00:00Z"),
        seal_bundle(bundle(), signed_at="2026-08-03T00:00:00Z"),
    ]
    text = b"".join(converted(document, keep_unverified=True) for document in documents)
    triples = by_oxigraph(text)
    assert [len(instances(triples, f"p2r:{kind}")) for kind in ("CitationRecord", "Bundle", "Event")] == [
        4,
        2,
        2,
    ]
    assert texts(triples, "dcterms:title", iri("arxiv/2401.00001")) == ["A Paper for Tests", "Another Title"]
    assert [engine_for(name).faults(text) for name in ENGINES] == [[], []]


@settings(max_examples=200)
@given(strategies.json_values)
def test_canonical_json_is_the_standard_librarys(value):
    expected = json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    assert canonical_json(decode(json.dumps(value).encode())) == expected.encode()


def test_changed_documents_are_refused_or_give_conforming_rdf(tmp_path):
    random, outcomes = Random(1), []
    for seed in fuzz.SEEDS * 60:
        data = json.dumps(strategies.mutate(strategies.mutate(seed, random), random)).encode()
        if random.random() < 0.2:
            cut = random.randrange(len(data))
            data = data[:cut] + random.randbytes(1) + data[cut + 1 :]
        outcomes.append(fuzz.is_converted(data, tmp_path))
    assert min(outcomes.count(True), outcomes.count(False)) > 20
