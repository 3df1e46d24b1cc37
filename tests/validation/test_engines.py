"""Both engines catch the same planted faults, in a whole graph and in parts."""

import re
from random import Random

import pytest

from pith2rdf import validate
from pith2rdf.mapping.vocabulary import PROPERTIES
from pith2rdf.resources import ONTOLOGY
from pith2rdf.validation import files
from pith2rdf.validation.engines import ENGINES, engine_for
from tests.conversion.parsers import by_oxigraph, converted, instances, iri, objects
from tests.factory import citing, full_bundle
from tests.strategies import full_record
from tests.validation.mutations import TYPE, mutated, ntriples

TRIPLES = by_oxigraph(converted([full_record(), full_bundle()]))
SINGLE = {iri(term.curie) for term in PROPERTIES.values() if not term.is_set}
VALUES = sorted(triple for triple in TRIPLES if triple[1] != TYPE)
REQUIRED = {
    "p2r:Paper": "fabio:hasArXivId prism:doi owl:sameAs p2r:arxivPage",
    "p2r:PaperVersion": "dcterms:isVersionOf p2r:versionNumber",
    "p2r:Observation": "cito:hasCitingEntity cito:hasCitedEntity p2r:referenceIndex p2r:resolutionState "
    "p2r:standingState p2r:digest",
    "p2r:CitationRecord": "p2r:paper p2r:asOf p2r:digest p2r:verification p2r:totalReferences",
    "p2r:Bundle": "p2r:paper p2r:pithNumber p2r:asOf p2r:digest p2r:verification p2r:bundleState",
    "p2r:Event": "p2r:kind p2r:digest p2r:verification",
    "p2r:Verification": "p2r:outcome",
    "p2r:StandingEvent": "p2r:json",
}


def caught(triples):
    """The nodes and properties at fault, once both engines have said the same."""
    fast, reference = (set(engine_for(name).faults(ntriples(triples))) for name in ENGINES)
    assert fast == reference
    assert all(fault.message.endswith(".") and "p2r:" in fault.message for fault in fast)
    return {(fault.focus, fault.path) for fault in fast}


def _one_of_each(triples):
    """One triple for each property of each class."""
    return list({(*objects(TRIPLES, "rdf:type", s), p): (s, p, o) for s, p, o in triples}.values())


SAMPLE = _one_of_each(VALUES)


def _another(value):
    """Of the same type, so that only the count is wrong."""
    if value[0] == "<":
        kinds = objects(TRIPLES, "rdf:type", value)
        peers = (s for s, p, o in sorted(TRIPLES) if p == TYPE and o in kinds and s != value)
        return next(peers, "<urn:another>")
    lexical, _, datatype = value.rpartition("^^")
    others = {"integer": '"77"', "dateTime": '"1999-01-01T00:00:00Z"', "JSON": '"77"'}
    others["boolean"] = '"false"' if lexical == '"true"' else '"true"'
    return f"{others[datatype[:-1].partition('#')[2]]}^^{datatype}" if lexical else '"another"'


def test_the_untouched_graph_conforms():
    assert caught(TRIPLES) == set()


def test_removed_values():
    gone = {
        (node, iri(name))
        for kind, names in REQUIRED.items()
        for node in instances(TRIPLES, kind)
        for name in names.split()
    }
    assert caught({triple for triple in TRIPLES if triple[:2] not in gone}) == gone


def test_duplicated_values():
    added = {(s, p, _another(o)) for s, p, o in SAMPLE if p in SINGLE}
    assert caught(TRIPLES | added) == {triple[:2] for triple in added}


@pytest.mark.parametrize("wrong", ['"7"@en', f'"2020"^^{iri("xsd:gYear")}'])
def test_retyped_values(wrong):
    retyped = {(s, p, wrong) for s, p, _ in SAMPLE}
    assert caught(TRIPLES - set(SAMPLE) | retyped) == {triple[:2] for triple in SAMPLE}


def test_ill_formed_literals():
    typed = {triple for triple in SAMPLE if triple[2].endswith(("#integer>", "#dateTime>"))}
    spoilt = {(s, p, '"soon"^^' + o.partition("^^")[2]) for s, p, o in typed}
    assert caught(TRIPLES - typed | spoilt) == {triple[:2] for triple in typed}


@pytest.mark.parametrize("spoil", [lambda text: "Z" * len(text), str.upper, lambda text: text + "\\n"])
def test_a_computed_digest_or_fingerprint_is_hex_digits(spoil):
    kinds = ("Observation", "CitationRecord", "Bundle", "CanonicalRecord", "Event", "Verification")
    nodes = {node for kind in kinds for node in instances(TRIPLES, f"p2r:{kind}")}
    names = iri("p2r:digest"), iri("p2r:fingerprint")
    computed = {(s, p, o) for s, p, o in TRIPLES if s in nodes and p == names["/verification/" in s]}
    damaged = ntriples(TRIPLES - computed | {(s, p, f'"{spoil(o[1:-1])}"') for s, p, o in computed})
    assert len(computed) > len(kinds)
    for engine in ENGINES:
        found = {(fault.focus, fault.path) for fault in engine_for(engine).faults(damaged)}
        assert found == {triple[:2] for triple in computed}


def test_misspelt_properties():
    ours = {s for s, _, _ in SAMPLE if "/id/" in s}
    assert caught(TRIPLES | {(s, iri("p2r:titel"), '"a"') for s in ours}) == {
        (s, iri("p2r:titel")) for s in ours
    }


@pytest.mark.parametrize(
    "kind", ["p2r:Paper", "p2r:Work", "p2r:Observation", "p2r:CitationRecord", "p2r:Bundle"]
)
def test_a_node_cannot_escape_by_losing_its_type(kind):
    node = instances(TRIPLES, kind)[0]
    assert node in {
        fault.focus for fault in engine_for("pyshifty").faults(ntriples(TRIPLES - {(node, TYPE, iri(kind))}))
    }


@pytest.mark.parametrize("engine", ENGINES)
def test_parts_give_the_faults_of_the_whole(engine, tmp_path, monkeypatch):
    triples = by_oxigraph(converted(full_record()))
    values = sorted(triple for triple in triples if triple[1] != TYPE)
    damaged = triples - set(values[::9]) | {(s, p, _another(o)) for s, p, o in values[1::9]}
    damaged |= {(s, p, '"7"@en') for s, p, _ in values[2::9]}
    # A work that is one only by way of a subclass, stated far from it.
    book = iri("doi/10.1000/book")
    damaged -= {(book, TYPE, iri("p2r:Work"))}
    damaged |= {(book, TYPE, "<a:Book>"), ("<a:Book>", iri("rdfs:subClassOf"), iri("p2r:Work"))}
    (tmp_path / "a.nt").write_bytes(ntriples(damaged))
    monkeypatch.setattr(files, "_TRIPLES_PER_PART", 25)
    whole = engine_for("pyshacl").faults(ntriples(damaged))
    assert len(whole) > 30
    assert sorted(validate(tmp_path / "a.nt", engine=engine).faults) == sorted(whole)


def _comparable(faults):
    """Each engine names blank nodes anew."""
    return sorted(re.sub(r"_:\w+", "_:", str(fault)) for fault in faults)


@pytest.mark.parametrize("seed", range(4))
def test_parts_of_mutated_data_give_what_pyshacl_finds_in_the_whole(seed, tmp_path, monkeypatch):
    random = Random(seed)
    damaged = ntriples(mutated(TRIPLES, random, changes=3 ** (seed + 1)))
    (tmp_path / "a.nt").write_bytes(damaged)
    monkeypatch.setattr(files, "_TRIPLES_PER_PART", random.randrange(20, 200))
    whole = engine_for("pyshacl").faults(damaged)
    assert whole and _comparable(validate(tmp_path / "a.nt").faults) == _comparable(whole)


def test_a_wrong_concept_is_found_when_the_ontology_is_in_another_part(tmp_path, monkeypatch):
    outcomes = [triple for triple in VALUES if triple[1] == iri("p2r:outcome")]
    s, p, _ = outcomes[0]
    concepts = {t for t in by_oxigraph(ONTOLOGY.read_bytes(), "turtle") if t[2] == iri("skos:Concept")}
    damaged = TRIPLES - {outcomes[0]} | {(s, p, iri("p2r:by_title"))} | concepts
    (tmp_path / "a.nt").write_bytes(ntriples(damaged))
    monkeypatch.setattr(files, "_TRIPLES_PER_PART", len([t for t in damaged if "/id/" in t[0]]))
    assert [(f.focus, f.value) for f in validate(tmp_path / "a.nt").faults if f.path == p] == [
        (s, iri("p2r:by_title"))
    ]


@pytest.mark.slow
def test_a_file_large_enough_for_parts_and_two_cores(tmp_path):
    one = converted(citing()).decode()
    lines = [line for copy in range(700) for line in one.replace("/id/", f"/id/{copy}/").splitlines()]
    cited = [line for line in lines if "hasCitedEntity" in line]
    untyped = cited[350].split()[2]
    kept = [line for line in lines if line != cited[0] and not line.startswith(untyped)]
    extra = [cited[-1].rsplit(" ", 2)[0] + f" {cited[1].split()[2]} ."]
    (tmp_path / "a.nt").write_text("\n".join(extra + kept))
    report = validate(tmp_path / "a.nt", jobs=2)
    assert report.triples > 10 * files._TRIPLES_PER_PART
    assert sorted((fault.constraint[:8], fault.focus) for fault in report.faults) == [
        ("ClassCon", iri("350/arxiv/2401.00001")),
        ("ClassCon", cited[350].split()[0]),
        ("MaxCount", cited[-1].split()[0]),
        ("MinCount", cited[0].split()[0]),
    ]
