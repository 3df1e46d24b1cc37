import json
from urllib.parse import unquote

import pytest

from examples.builder import observation, paper, record, seal
from pith2rdf import InputError, UsageError, validate
from tests.conftest import run
from tests.conversion.parsers import agreed, by_oxigraph, converted, instances, iri, objects, texts
from tests.factory import TEST_KEY, UNSEEN_LISTS, bundle, citing, event, full_bundle, seal_bundle, write
from tests.strategies import AWKWARD_DOIS, AWKWARD_TEXT, changed, full_record

WORK = ("outbound", 0, "citation", "cited_work")
ABOUT = paper("2401.00001", "Citing")


def conforming(document):
    assert validate(document, trust_keys=[TEST_KEY]).faults == []
    return agreed(document)


def cited(**fields):
    return objects(by_oxigraph(converted(citing(**fields))), "cito:hasCitedEntity")


@pytest.mark.parametrize("doi", AWKWARD_DOIS)
def test_a_dois_iris_decode_back_to_it(doi):
    triples = conforming(citing(doi=doi))
    (work,) = objects(triples, "cito:hasCitedEntity")
    (address,) = objects(triples, "owl:sameAs", work)
    assert unquote(work[1:-1]).partition("/id/doi/")[2] == doi.lower()
    assert unquote(address).lower() == f"<https://doi.org/{doi.lower()}>"
    assert not set("#?") & set(work + address)
    assert texts(triples, "prism:doi", work) == [doi.lower()]


@pytest.mark.parametrize(
    ("fields", "name"),
    [
        ({"doi": "10.48550/arXiv.2506.20807"}, "arxiv/2506.20807"),
        ({"doi": "https://doi.org/10.48550/ARXIV.2506.20807"}, "arxiv/2506.20807"),
        ({"doi": "https://doi.org/10.1145/ABC"}, "doi/10.1145/abc"),
        ({"doi": "doi:10.1145/abc", "work_id": "w"}, "doi/10.1145/abc"),
        ({"arxiv_id": "hep-th/0205002"}, "arxiv/hep-th/0205002"),
        ({"arxiv_id": "2506.20807v2", "doi": "10.1145/abc"}, "arxiv/2506.20807"),
        ({"pith_arxiv_id": "2506.00001", "arxiv_id": "2506.00002"}, "arxiv/2506.00001"),
        ({"cited_paper": paper("2506.00003", "T"), "pith_arxiv_id": "2506.00001"}, "arxiv/2506.00003"),
        ({"arxiv_id": "in press", "work_id": "a b/.."}, "work/a%20b%2F.."),
    ],
)
def test_a_work_is_named_by_its_best_identifier(fields, name):
    assert cited(**fields) == [iri(name)]


def test_a_doi_with_text_glued_on_stays_text():
    document = citing(doi="10.1093/abc/btr306. Epub 2011 May 17")
    triples = conforming(document)
    assert texts(triples, "p2r:citedDoi") == ["10.1093/abc/btr306. Epub 2011 May 17"]
    assert objects(triples, "cito:cites") == [
        iri(f"unidentified/{document['outbound'][0]['observation_id']}")
    ]
    assert not any("btr306" in term.lower() for triple in triples for term in triple if term[0] == "<")


def test_titles_are_the_same_strings_after_parsing():
    triples = conforming(record(ABOUT, [observation(ABOUT, *pair) for pair in enumerate(AWKWARD_TEXT)]))
    assert sorted(texts(triples, "p2r:citedTitle")) == sorted(AWKWARD_TEXT)


@pytest.mark.parametrize("character", "\x00\x02\x08\x0c\x1b\ufffe\uffff")
def test_a_character_that_xml_forbids_is_replaced_with_a_warning(character, caplog):
    triples = by_oxigraph(converted([citing(f"a{character}b"), bundle("2401.00002", f"c{character}d")]))
    assert texts(triples, "p2r:citedTitle") == ["a\ufffdb"]
    assert texts(triples, "dcterms:title", iri("arxiv/2401.00002")) == ["c\ufffdd"]
    assert caplog.text.count("U+FFFD") == 1


def test_keys_that_differ_only_in_forbidden_characters_keep_their_values():
    triples = conforming(seal(citing() | {"a\x01": 1, "a\x02": 2, "a\ufffd": 3}))
    assert texts(triples, "p2r:json") == ["1", "2", "3"]


@pytest.mark.parametrize(
    ("place", "value", "path", "cause"),
    [
        ((*WORK, "title"), "a\ud800", "$.outbound[0].citation.cited_work.title", "lone surrogate"),
        ((*WORK, "year"), "2020", "$.outbound[0].citation.cited_work.year", "got `str`"),
        ((*WORK, "year"), 2020.0, "$.outbound[0].citation.cited_work.year", "got `float`"),
        ((*WORK, "year"), 2**60, "$.outbound[0].citation.cited_work.year", "<="),
        ((*WORK, "year"), float("nan"), "$.outbound[0].citation.cited_work.year", "is nan"),
        (("as_of",), "2026-08-19", "$.as_of", "timestamp"),
        (("as_of",), "0001-01-01T00:00:00+01:00", "$.as_of", "edge of the calendar"),
        (("paper", "submitted_at"), "2026-08-19T00:00:00", "$.paper.submitted_at", "time zone"),
        (("paper", "arxiv_id"), "../x", "$.paper.arxiv_id", "arXiv id"),
        (("caps",), {"inbound": 1}, "$.caps.outbound", "missing"),
        (
            ("schema",),
            "pith.paper-citation-record.v2",
            "$.schema",
            "v2', and this release reads 'pith.paper-citation-record.v1",
        ),
    ],
)
def test_a_value_of_the_wrong_kind_is_refused_by_path(place, value, path, cause):
    with pytest.raises(InputError) as refusal:
        converted(changed(citing(), place, value), keep_unverified=True)
    (problem,) = refusal.value.problems
    assert problem.path == path and cause in problem.message


def test_unlikely_years_and_self_citations_are_converted():
    listed = [observation(ABOUT, year, year=year, cited_paper=ABOUT) for year in (0, 202, 2031)]
    triples = conforming(record(ABOUT, listed))
    assert texts(triples, "p2r:citedYear") == ["0", "202", "2031"]
    assert (iri("arxiv/2401.00001"), iri("cito:cites"), iri("arxiv/2401.00001")) in triples


@pytest.mark.parametrize(
    ("given", "written"),
    [
        ("2026-08-01T05:30:00.5+05:30", "2026-08-01T00:00:00.500000Z"),
        ("2026-08-01T00:00:00.000+00:00", "2026-08-01T00:00:00Z"),
        ("0001-01-01T00:00:00+23:59", "0001-01-01T00:00:00Z"),
        ("9999-12-31T23:00:00-15:00", "9999-12-31T23:59:59.999999Z"),
    ],
)
def test_a_time_has_one_spelling(given, written):
    assert texts(conforming(citing(seen=given)), "p2r:resolvedAt") == [written]


def test_what_is_unknown_is_kept_with_one_warning_a_kind(caplog):
    document = record(ABOUT, [observation(ABOUT, n, status="guessed", isbn=[n, 1e-7]) for n in (1, 2)])
    document["coverage"][0]["lane"] = "altmetrics"
    documents = [seal(document), bundle(events=[event("praise", {"n": n}) for n in (1, 2)])]
    converted(documents)
    kinds = ("'guessed'", "cited_work.isbn is kept", "'altmetrics'", "'praise'")
    assert [caplog.text.count(kind) for kind in kinds] == [1] * len(caplog.records) == [1] * 4
    triples = conforming(documents)
    assert texts(triples, "p2r:json") == ["[1,1e-07]", "[2,1e-07]", '{"n":1}', '{"n":2}']
    assert texts(triples, "skos:notation", iri("state/resolution/guessed")) == ["guessed"]
    assert {"altmetrics", "praise"} <= set(texts(triples, "p2r:kind"))


def test_items_of_lists_never_seen_filled_are_carried_whole():
    triples = conforming([full_record(), full_bundle()])
    carried = [json.loads(text) for text in texts(triples, "p2r:json")]
    assert all({"of": name} in carried for name in UNSEEN_LISTS)
    assert {"source": "an index", "count": 3} in carried
    (notice,) = objects(triples, "p2r:standingEvent")
    assert instances(triples, "p2r:StandingEvent") == [notice]
    assert texts(triples, "p2r:json", notice) == ['{"type":"retraction"}']


@pytest.mark.parametrize("link", ["javascript:alert(1)", "//example.org", "/a b", "/a/../b"])
def test_a_link_that_is_no_web_address_stays_text(link):
    documents = [
        seal(changed(citing(), ("links", "html"), link)),
        seal_bundle(changed(bundle(), ("links", "state"), link)),
    ]
    assert texts(conforming(documents), "p2r:json") == [json.dumps(link)] * 2


def test_empty_text_in_a_bundle_is_no_value():
    triples = conforming(bundle(license=""))
    assert objects(triples, "dcterms:license") == [] and '""' not in {o for _, _, o in triples}


def test_escape_sequences_do_not_reach_the_terminal(tmp_path):
    odd = seal(citing("\x1b[2J") | {"\x9b2J": 1})
    bad = changed(citing(arxiv_id_of_paper="2401.00002"), ("context_digest",), "\x9b2J")
    path = write(tmp_path / "\x1b[2J.json", odd, bad)
    for done in (run("convert", path, "--skip-bad", "-o", tmp_path / "a.ttl"), run("verify", path, expect=1)):
        assert "\\x1b[2J" in done.stdout + done.stderr
        assert not set("\x1b\x9b") & set(done.stdout + done.stderr)


@pytest.mark.parametrize("base", ["https://example.org/id", "https://example.org/data#", "urn:example:"])
def test_another_base_changes_only_the_start_of_our_iris(base):
    start = base + "/" * base.endswith("id")
    document = citing(doi="10.1000/a", status="guessed")
    usual, moved = by_oxigraph(converted(document)), agreed(document, base=base)
    assert len(moved) == len(usual) and not any("pith2rdf/id/" in s + o for s, _, o in moved)
    assert objects(moved, "cito:cites", f"<{start}arxiv/2401.00001>") == [f"<{start}doi/10.1000/a>"]


@pytest.mark.parametrize("base", ["id/", "https://example.org/a b/", "https://pith.science/id/", "prov:"])
def test_an_unusable_base_is_wrong_usage(base):
    with pytest.raises(UsageError, match="base"):
        converted(citing(), base=base)
