"""The queries that people write: those of the guide, and those with a slip."""

from collections import Counter

import pytest

import pith2rdf
from examples.build import RECORDS
from pith2rdf.mapping.vocabulary import PREFIXES
from pith2rdf.questions.proofreading import unknown_terms
from pith2rdf.stores.sparql_text import syntax_fault, unbound_variables
from tests.conftest import run
from tests.pages import blocks

NOVA, KPERFIR = "2608.00029", "2505.21661"
ARXIV = "https://w3id.org/pith2rdf/id/arxiv/"


def test_the_guides_queries_agree_with_the_questions(tmp_path, caplog):
    pith2rdf.load(RECORDS, store=tmp_path)

    def ask(*question):
        return list(pith2rdf.ask(*question, store=tmp_path))

    works, lists = ask("most-cited"), {}
    for paper in {row["paper"] for work in works for row in ask("who-cites", work["work"])}:
        lists[paper] = {row["work"]: row for row in sorted(ask("references", paper), key=_stated_last)}
    cited = [(ARXIV + paper, row) for paper, rows in lists.items() for row in rows.values()]
    caplog.clear()
    titles, shared, citers, tensors, years, standings, inferred, only = (
        pith2rdf.query(text, store=tmp_path).rows for _, text in blocks("docs/questions.md", "sparql")
    )
    assert [message for message in caplog.messages if "never checked" not in message] == []
    assert all([titles, shared, citers, tensors, years, standings, inferred, only])
    assert titles == sorted((row["title"],) for row in lists[NOVA].values() if row["title"])
    assert set(shared) == {(work["title"], work["citers"]) for work in works if work["citers"] > 1}
    assert citers == [(ARXIV + row["paper"],) for row in ask("who-cites", "1802.04799")]
    assert set(tensors) == {(w["title"], w["citers"]) for w in works if "tensor" in str(w["title"]).lower()}
    assert dict(years)[2018] >= len(citers) and sum(dict(years).values()) <= len(cited)
    assert {row[:2]: row[2] for row in standings} == Counter((paper, row["standing"]) for paper, row in cited)
    assert {(paper, label, basis) for paper, _, label, basis in inferred} == {
        (paper, row["title"], row["basis"]) for paper, row in cited if row["basis"] != "stated"
    }
    assert set(only) == {
        (row["title"],) for work, row in lists[NOVA].items() if row["title"] and work not in lists[KPERFIR]
    }


def _stated_last(row):
    return row["basis"] == "stated"


def test_the_obvious_join_gives_each_real_citation_with_a_title_once(shared, tmp_path):
    pith2rdf.load(shared / "pith", store=tmp_path)

    def rows(pattern):
        return pith2rdf.query(f"SELECT ?paper ?work ?label {{ {pattern} }}", store=tmp_path).rows

    labelled = rows("?paper p2r:citesWork ?work . ?work skos:prefLabel ?label")
    any_title = "dcterms:title | ^p2r:sameWorkAs? / ^cito:hasCitedEntity / p2r:citedTitle"
    titled = {row[:2] for row in rows(f"?paper p2r:citesWork ?work . ?work {any_title} ?label")}
    assert sorted(row[:2] for row in labelled) == sorted(titled) and len(titled) > 100
    labels = "\n".join(row[2] for row in labelled) + "\n"
    assert not [debris for debris in ("{", "learn- ing", ",\n", "IEEE Trans", ", 202") if debris in labels]


@pytest.mark.parametrize(
    ("pattern", "nearest"),
    [
        ("?a p2r:citeswork ?b", ["p2r:citesWork"]),
        ("?a p2r:citerCounts ?b ; p2r:citerCounts ?c.", ["p2r:citerCount"]),
        (f"?a <{PREFIXES['p2r']}yeer> ?b", ["p2r:year"]),
        ("?a p2r:title ?b", ["dcterms:title"]),
        ("?a skos:preflabel ?b ; skos:title ?c", ["skos:prefLabel", "dcterms:title"]),
        ("?a cito:cite ?b ; cito:citesWork ?c", ["cito:cites", "p2r:citesWork"]),
        ("?a skos:altLabel ?b ; cito:isCitedBy ?c ; cito:hasCitationTimeSpan ?d", []),
        ("?a p2r:citesWork/p2r:standing p2r:checked. # p2r:no\n ?a ?p2r 'p2r:no', p2r:", []),
    ],
)
def test_an_unknown_term_is_named_with_the_nearest(pattern, nearest):
    assert [warning.split()[-1] for warning in unknown_terms(f"ASK {{ {pattern} }}")] == nearest


def test_a_term_is_known_by_its_namespace_and_not_by_its_prefix():
    assert unknown_terms(f"PREFIX : <{PREFIXES['p2r']}> ASK {{ ?a :yeer ?b }}")
    assert not unknown_terms("PREFIX p2r: <urn:other:> ASK { ?a p2r:yeer ?b }")


@pytest.mark.parametrize(
    ("query", "line", "cause"),
    [
        ("SELECT * {\n  ?a p2r:year 'x:y' .\n  ?a foaf:name ?b }", 3, "the prefix foaf: is not declared"),
        ("PREFIX my: <urn:a:>\nSELECT * { ?a my:b\n}", 3, "cannot be read past"),
        ("SELEC * {}", 1, "'SELEC' is not SELECT"),
        ("ASK {\n SERVICE <http://127.0.0.1:1/> { <a> ?b ?c } }", 2, "<a> is a relative IRI"),
    ],
)
def test_a_fault_has_its_place_and_cause(query, line, cause):
    fault = syntax_fault(query, PREFIXES)
    assert fault.line == line and cause in fault.cause


@pytest.mark.parametrize(
    ("marked", "cause"),
    [
        ("SELECT ^?a (COUNT(*) AS ?n) { ?a ?b ?c }", "?a is not in GROUP BY"),
        (
            "SELECT ?a (COUNT(?c) AS ?n) ^$b\n{ ?a ?b ?c }\nGROUP BY(?a) ORDER BY ?b\n",
            "?b is not in GROUP BY",
        ),
        ("SELECT (MAX(?c) + STRLEN(^?b) AS ?n) { ?a ?b ?c } GROUP BY ?a", "?b is not in GROUP BY"),
        ("SELECT ?b { { SELECT ?a ^?b { ?a ?b ?c } GROUP BY ?a } }", "?b is not in GROUP BY"),
        ('ASK { ?a ?b ^"open } # {\n', "quote that opens here is never closed"),
        ('ASK { ?a ?b "shut", ^"open ; ?c "next" }', "quote that opens here is never closed"),
        ("ASK { ?a ?b ^'''open\n\n}", "quote that opens here is never closed"),
        ("ASK { ?a ?b '“', ^“deep: learning” }", "curly quote"),
        ("ASK { FILTER CONTAINS(?a, ^‘x’) }", "curly quote"),
        ("SELECT * ^{\n ?a ?b '}' OPTIONAL { ?a ?c ?d }\nLIMIT 1", "a closing brace is missing"),
        ("SELECT * WHERE ?a ?b ?c ^}", "an opening brace is missing"),
        ("ASK { FILTER ^(BOUND(?a) }", "a closing parenthesis is missing"),
    ],
)
def test_a_fault_is_placed_where_it_starts(marked, cause):
    before, _, after = marked.partition("^")
    fault = syntax_fault(before + after, PREFIXES)
    assert (fault.line, fault.column) == (1, len(before) + 1) and cause in fault.cause


@pytest.mark.parametrize(
    ("query", "unbound"),
    [
        ("SELECT ?papr ?work { ?paper p2r:citesWork ?work } ORDER BY ?papr", ["?papr"]),
        ("PREFIX my: <urn:a:> SELECT (COUNT(?c) AS ?n) FROM my:g { ?a my:p ?b MINUS { ?a ?b ?c } }", ["?c"]),
        ("SELECT ?a ?b { { SELECT ?a { ?a ?b ?c } } }", ["?b"]),
        ("SELECT ?k (COUNT(*) AS ?n) { ?a ?b ?c } GROUP BY (STR(?a) AS ?k)", []),
        (
            "SELECT $a ?g ?v ?w (EXISTS { ?x ?y ?z } AS ?e) { GRAPH ?g { ?a ?b ?v } } VALUES ?w { 1 }",
            [],
        ),
        ("SELECT ?a { SERVICE <urn:a> { ?a ?b ?c } }", []),
        ("CONSTRUCT { ?a ?b ?c } { SELECT * { ?a ?b ?c } }", []),
    ],
)
def test_a_selected_variable_that_is_never_bound(query, unbound):
    assert syntax_fault(query, PREFIXES) is None and unbound_variables(query, PREFIXES) == unbound


def test_the_command_gives_each_in_one_line():
    (error,) = run("query", "ASK {\n ?a foo:b ?c }", "-d", RECORDS, expect=1).stderr.splitlines()
    assert "line 2, column 5: the prefix foo: is not declared" in error
    (warning,) = run("query", "ASK { ?a p2r:cite ?c }", "-d", RECORDS, "--quiet").stderr.splitlines()
    assert warning.startswith("warning: the ontology has no p2r:cite,")
