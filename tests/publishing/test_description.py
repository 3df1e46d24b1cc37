"""dataset.ttl tells the truth, and its shapes notice when it does not."""

from collections import Counter
from hashlib import sha256

import pytest
from rdflib import DCAT, DCTERMS, FOAF, OWL, RDF, VOID, XSD, Namespace, URIRef

from pith2rdf import validate
from pith2rdf.publishing.conformance import validate_description
from pith2rdf.validation.report import ValidationReport
from tests.conftest import run
from tests.publishing.dumps import OPTIONS, description_of, edit, quads_in, renew_checksums, triples_in

SPDX = Namespace("http://spdx.org/rdf/terms#")
# rdflib lists the terms of DCAT 2.
NEW_IN_DCAT_3 = {"version", "previousVersion"}


@pytest.fixture(scope="module")
def described(release):
    return description_of(release.folder).resource(URIRef(release.iri))


def _path(release, address):
    return release.folder / address.identifier.removeprefix("https://host.example/r/")


def test_counts_are_of_distinct_triples(release, described):
    quads = quads_in(*release.folder.glob("data/*"))
    triples = {quad.triple for quad in quads}
    properties = Counter(triple.predicate.value for triple in triples)
    classes = Counter(triple.object.value for triple in triples if triple.predicate.value == str(RDF.type))

    def partitions(kind, key, size):
        return {str(part.value(key).identifier): int(part.value(size)) for part in described[kind]}

    assert int(described.value(VOID.triples)) == release.triples == len(triples) < len(quads)
    assert partitions(VOID.propertyPartition, VOID.property, VOID.triples) == properties
    assert partitions(VOID.classPartition, VOID["class"], VOID.entities) == classes
    assert [int(described.value(term)) for term in (VOID.classes, VOID.properties)] == [
        len(classes),
        len(properties),
    ]
    assert f"hold {len(quads)} quads" in (release.folder / "dataset.ttl").read_text()
    used = {term[: max(term.rfind("#"), term.rfind("/") + 1)] for term in (*classes, *properties)}
    assert {str(one.identifier) for one in described[VOID.vocabulary]} == used

    subsets = list(described[VOID.subset])
    for subset in subsets:
        if subset.value(VOID.linkPredicate):
            assert subset.value(VOID.linkPredicate).identifier == OWL.sameAs
            same = (triple.object.value for triple in triples if triple.predicate.value == str(OWL.sameAs))
            size = sum(address.startswith("https://doi.org/") for address in same)
        else:
            size = len(triples_in(*(_path(release, address) for address in subset[VOID.dataDump])))
        assert int(subset.value(VOID.triples)) == size > 0
    assert len(subsets) == 4


def test_each_data_file_has_its_size_digest_and_types(release, described):
    types = {
        ".nq": "application/n-quads",
        ".nt": "application/n-triples",
        ".ttl": "text/turtle",
        ".jsonld": "application/ld+json",
        ".csv": "text/csv",
    }
    listed = set()
    for file in described[DCAT.distribution]:
        listed.add(path := _path(release, file.value(DCAT.downloadURL)))
        assert int(file.value(DCAT.byteSize)) == path.stat().st_size
        assert file.value(SPDX.checksum).value(SPDX.checksumValue).value == sha256(path.read_bytes()).digest()
        assert file.value(DCAT.mediaType).identifier.endswith(f"/media-types/{types[path.suffixes[0]]}")
        compressions = [one.identifier.rpartition("/media-types/")[2] for one in file[DCAT.compressFormat]]
        assert compressions == ["application/gzip"] * (path.suffix == ".gz")
    assert listed == {*release.folder.rglob("*.gz"), release.folder / "sources.csv"}


def test_the_publishers_words_stay_text(described):
    dcat = Namespace(str(DCAT))
    assert str(described.value(DCTERMS.title)) == OPTIONS["title"]
    assert str(described.value(dcat.version)) == OPTIONS["version"]
    assert str(described.value(dcat.previousVersion).identifier) == OPTIONS["previous_version"]
    assert str(described.value(DCTERMS.license).identifier) == OPTIONS["license"]
    assert str(described.value(DCTERMS.publisher).value(FOAF.name)) == OPTIONS["publisher"]
    assert (str(described.value(DCTERMS.issued)), described.value(DCTERMS.issued).datatype) == (
        "2026-08-31",
        XSD.date,
    )
    text = described.value(DCTERMS.description)
    assert (
        text.startswith(OPTIONS["description"])
        and "not carry its findings" in text
        and "are inferred" in text
    )


def test_the_period_is_ordered_by_time_not_by_spelling(described):
    period = described.value(DCTERMS.temporal)
    assert period.value(DCAT.startDate).value.isoformat() == "2026-08-04T00:00:00+00:00"
    assert period.value(DCAT.endDate).value.isoformat() == "2026-08-19T00:35:00.500000+00:00"


@pytest.mark.parametrize("vocabulary", [DCAT, DCTERMS, FOAF, VOID], ids=str)
def test_every_term_is_in_its_vocabulary(described, vocabulary):
    start = str(vocabulary)
    terms = {*described.graph.predicates(), *described.graph.objects(None, RDF.type)}
    names = {term.removeprefix(start) for term in terms if term.startswith(start)}
    assert names and not {name for name in names - NEW_IN_DCAT_3 if name not in vocabulary}


def test_a_dump_conforms_by_either_engine(release):
    assert "Conforms" in run("validate", release.folder).stdout
    validate_description(release.folder, report := ValidationReport("pyshacl"))
    assert report.conforms and report.triples > 400


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b"a dcat:Dataset, ", b"a ", "types dcat:Dataset"),
        (b"dcterms:title", b"rdfs:label", "dcterms:title"),
        (b'"^^xsd:nonNegativeInteger', b'"', "dcat:byteSize"),
        (b'checksumValue "', b'checksumValue "00', "64 hex digits"),
        (b"void:triples ", b"void:triples -", "void:triples"),
        (b"void:entities", b"void:documents", "void:entities"),
        (b"void:linkPredicate ", b"void:linkPredicate rdfs:seeAlso, ", "void:linkPredicate"),
        (b"dcat:mediaType <http://www.iana", b"dcat:mediaType <http://example", "IANA"),
        (b"dcat:endDate", b"dcterms:date", "dcat:endDate"),
    ],
)
def test_the_shapes_notice_a_faulty_description(copy, old, new, message):
    edit(copy / "dataset.ttl", old, new)
    validate_description(copy, report := ValidationReport("pyshifty"))
    assert any(message in fault.message for fault in report.faults)


def test_validate_reads_the_shards_the_links_and_the_description(copy):
    edit(copy / "data/pith-00002.nq.gz", b"#referenceIndex>", b"#index>")
    edit(copy / "data/links.nq.gz", b"#basis>", b"#grounds>")
    edit(copy / "dataset.ttl", b"dcat:version", b"rdfs:label")
    assert "has changed" in run("validate", copy, expect=1).stderr
    renew_checksums(copy)
    report = str(validate(copy))
    assert all(term in report for term in ("p2r:referenceIndex", "p2r:basis", "dcat:version"))
