import csv
import io
import json

import pyoxigraph
import pytest

import pith2rdf
from tests import factory
from tests.conftest import ROOT, run
from tests.factory import write
from tests.stores.test_loading import OLD

EXAMPLES = ROOT / "examples" / "records"
COUNT = "SELECT (COUNT(*) AS ?n) { ?s ?p ?o }"


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("store")
    pith2rdf.load(EXAMPLES, store=folder)
    return folder


@pytest.mark.parametrize("links", [True, False])
@pytest.mark.slow
def test_a_triple_counts_once_from_every_source(store, tmp_path, links):
    expected = [(len(pith2rdf.to_graph(EXAMPLES, links=links)),)]
    assert pith2rdf.query(COUNT, store=store, links=links).rows == expected
    for name in ("a.trig", "a.jsonld.gz", "a.nt"):
        pith2rdf.convert(EXAMPLES, tmp_path / name, links=True)
    for data in ([EXAMPLES], [tmp_path / "a.trig"], [tmp_path], [EXAMPLES, tmp_path / "a.nt"]):
        assert pith2rdf.query(COUNT, data=data, links=links).rows == expected


def test_large_data_goes_through_a_store_on_disk(monkeypatch):
    expected = pith2rdf.ask("coupling", data=EXAMPLES)
    monkeypatch.setattr("pith2rdf.pipeline.temporary._MOST_BYTES_IN_MEMORY", 0)
    assert pith2rdf.ask("coupling", data=EXAMPLES) == expected


def test_named_graphs_can_be_queried(store):
    graphs = "SELECT DISTINCT ?g { GRAPH ?g { ?s ?p ?o } }"
    assert len(pith2rdf.query(graphs, data=EXAMPLES)) == 4
    assert len(pith2rdf.query(graphs, store=store, links=False)) == 3
    records = "SELECT ?from {} {{ ?from a p2r:CitationRecord FILTER (?from != 'FROM') }} # from"
    assert len(pith2rdf.query(records.format(""), store=store)) == 3
    one = "from <https://w3id.org/pith2rdf/id/graph/record/2505.21661>"
    assert len(pith2rdf.query(records.format(one), store=store)) == 1


@pytest.mark.parametrize(
    "mention", [r"p2r:a\-from", r"p2r:a\.FROM", "p2r:a%20from", r"p2r:\/from", "'a'@en-from", '"""\nfrom"""']
)
def test_only_the_keyword_from_names_a_dataset(store, mention):
    assert pith2rdf.query(f"ASK {{ ?paper p2r:citesWork ?work BIND ({mention} AS ?x) }}", store=store)
    for clause in ("FROM<urn:none>", "FROMp2r:none", "FROMNAMED<urn:none>"):
        assert not pith2rdf.query(f"ASK {clause} {{ ?s ?p ?o BIND ({mention} AS ?x) }}", store=store)


def test_links_that_came_in_merged_files_are_computed_again(tmp_path):
    for path in EXAMPLES.iterdir():
        pith2rdf.convert(path, tmp_path / f"{path.stem}.ttl", links=True, base="urn:x:")
    assert len(pith2rdf.ask("who-cites", "1802.04799", data=tmp_path)) == 3


def test_each_form_in_each_format(store, tmp_path):
    def query(text, *options, **more):
        return run("query", text, "--store", store, *options, **more).stdout

    select = "SELECT ?n ?no { arxiv:2505.21661v1 p2r:versionNumber ?n }"
    assert query(select).split() == ["n", "no", "1"]
    assert json.loads(query("-", "-f", "json", stdin=select.encode("utf-8-sig"))) == [{"n": 1, "no": None}]
    assert json.loads(query(select, "-f", "sparql-json"))["results"]["bindings"][0]["n"]["value"] == "1"
    (tmp_path / "ask.rq").write_text("ASK { arxiv:2505.21661 a p2r:Bundle }")
    assert query(tmp_path / "ask.rq") == "false\n"
    described = {
        frozenset(pyoxigraph.parse(query("DESCRIBE arxiv:2505.21661", "-f", name), format))
        for name, format in (
            ("turtle", pyoxigraph.RdfFormat.TURTLE),
            ("jsonld", pyoxigraph.RdfFormat.JSON_LD),
        )
    }
    assert [len(triples) for triples in described] == [
        len(pith2rdf.query("DESCRIBE arxiv:2505.21661", store=store))
    ]
    query(select, "-o", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes() == b"n,no\r\n1,\r\n"


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (["SELECT ?a { ?a"], 1, "valid SPARQL"),
        (["DELETE WHERE { ?s ?p ?o }"], 1, "not SELECT"),
        (["SELECT * { <paper> ?p ?o }"], 1, "<paper> is a relative IRI"),
        (["ASK { # <no>\n FILTER (1<2&&3>2) ?s <#from> '<no>' }"], 1, "<#from> is a relative IRI"),
        (["PREFIX my: <a/> DESCRIBE my:b"], 1, "<a/> is a relative IRI"),
        (["ASK { <paper> ?p }"], 1, "line 1, column "),
        (["missing.rq"], 1, "is no file"),
        (["ASK {}", "-f", "turtle"], 2, "gives no triples"),
        (["DESCRIBE <urn:a>", "-f", "csv"], 2, "gives triples"),
        (["ASK {}", "-d", "."], 2, "in one way"),
    ],
)
def test_a_wrong_query_is_explained(store, arguments, code, cause):
    assert cause in run("query", *arguments, "--store", store, expect=code).stderr


@pytest.mark.parametrize(
    ("command", "start", "known"),
    [
        (["convert"], "@prefix", ".jsonld"),
        (["link"], "@prefix", ".csv"),
        (["query", "SELECT (1 AS ?n) {}", "-d"], "n", ".srj"),
    ],
)
def test_an_unknown_extension_is_warned_of(tmp_path, command, start, known):
    command = [*command, write(tmp_path / "in.json", OLD)]
    warning = run(*command, "-q", "-o", tmp_path / "out.docx").stderr
    assert warning.startswith("warning:") and ".docx is unknown" in warning and known in warning
    assert (tmp_path / "out.docx").read_text("utf-8").startswith(start)
    for name in ("out", "out.gz", f"out{known.upper()}.zst"):
        assert run(*command, "-q", "-o", tmp_path / name).stderr == ""


def test_a_query_does_not_overwrite_its_data_or_ignore_a_keyword(tmp_path, store):
    factory.write(tmp_path / "a.json", factory.citing())
    with pytest.raises(pith2rdf.UsageError, match="would be lost"):
        pith2rdf.write_query("ASK {}", tmp_path / "a.json", data=tmp_path)
    with pytest.raises(TypeError, match="limt"):
        pith2rdf.ask("frontier", store=store, limt=1)


def test_text_stays_text_in_csv_and_the_terminal(tmp_path):
    titles = ["=1+1", "-2", "@x", 'a,"b"\nc', "[bold]\x1b[2J\x9b\u202e"]
    lines = [f"<urn:{at}> <urn:p> {json.dumps(title)} ." for at, title in enumerate(titles)]
    (tmp_path / "a.nt").write_text("\n".join(lines))
    arguments = "query", "SELECT ?o (-3 AS ?n) { ?s ?p ?o } ORDER BY ?s", "-d", tmp_path / "a.nt"
    rows = list(csv.reader(io.StringIO(run(*arguments, "-f", "csv").stdout)))
    assert rows[1:5] == [["'=1+1", "-3"], ["'-2", "-3"], ["'@x", "-3"], [titles[3], "-3"]]
    assert "[bold]\\x1b[2J\\x9b\\u202e" in run(*arguments).stdout
    assert [row["o"] for row in json.loads(run(*arguments, "-f", "json").stdout)] == titles


def test_two_records_of_one_paper_in_rdf_are_warned_of(tmp_path):
    for day in ("01", "02"):
        pith2rdf.convert(factory.citing(as_of=f"2026-08-{day}T00:00:00Z"), tmp_path / f"{day}.nq")
    assert "two records of one paper" in run("ask", "most-cited", "-d", tmp_path, "--quiet").stderr
