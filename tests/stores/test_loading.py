"""After any sequence of loads, a store answers as a fresh load of the newest documents would."""

import io
import json
from random import Random

import pyoxigraph
import pytest

import pith2rdf
from examples import builder, invented
from tests import factory
from tests.conftest import ROOT, opened, run
from tests.servers import Fuseki, Oxigraph, Virtuoso
from tests.stores.flaky import Flaky

BASE = "https://w3id.org/pith2rdf/id/"
EXAMPLES = ROOT / "examples" / "records"
TITLE = 'A Study of "Tiles" \\u0041 \\n 数据 😀 That Is Long Enough To Link'
CITED = builder.paper("2301.00009", TITLE, "2023-01-01T00:00:00Z")


def record(number, day, *references):
    about = builder.paper(f"2401.0000{number}", f"Paper number {number}")
    kinds = {
        "by id": {"cited_paper": CITED},
        "untitled": {"arxiv_id": CITED["arxiv_id"]},
        "by title": {"title": TITLE},
        "other": {"title": f"Other {number}\r\n\t."},
    }
    outbound = [builder.observation(about, index, **kinds[kind]) for index, kind in enumerate(references, 1)]
    return builder.record(about, outbound, as_of=f"2026-08-{day:02}T00:00:00.5Z")


OLD, NEW, SECOND, THIRD = (
    record(1, 1, "by id", "other"),
    record(1, 9, "other"),
    record(2, 1, "by title"),
    record(3, 1, "by title"),
)


def source(target):
    return {key: value for key, value in target.items() if key != "graph_store"}


def content(**source):
    """Our quads, and the triples that queries see. Times and dumps' descriptions are left out."""
    ours = f"""FILTER (STRSTARTS(STR(?s), "{BASE}") && COALESCE(DATATYPE(?o) != xsd:dateTime, true)
        && !STRSTARTS(STR(?s), "{BASE}dataset") && ?p NOT IN (p2r:outboundCapped, p2r:inboundCapped))"""
    with opened(**source) as store:
        return (
            set(store.rows(f"SELECT DISTINCT ?g ?s ?p ?o WHERE {{ GRAPH ?g {{ ?s ?p ?o }} {ours} }}")),
            set(store.rows(f"SELECT DISTINCT ?s ?p ?o WHERE {{ ?s ?p ?o {ours} }}")),
        )


_FRESH = {}


def fresh(*documents):
    """The content of a new store with these. Each kind of store is compared with the same ones."""
    if (key := json.dumps(documents)) not in _FRESH:
        _FRESH[key] = content(data=documents, trust_keys=[factory.TEST_KEY])
    return _FRESH[key]


def citers(target, work="2301.00009"):
    return [(row["paper"], row["basis"]) for row in pith2rdf.ask("who-cites", work, **source(target))]


def cited(day, title):
    return builder.record(CITED | {"title": title}, [], as_of=f"2026-08-{day:02}T00:00:00Z")


def random_record(chance, day):
    """References come and go, and the cited paper is retitled and gets its title back."""
    if not (number := chance.randrange(4)):
        return cited(day, chance.choice([TITLE, "Quite Another Name For The Very Same Paper"]))
    return record(
        number, day, *chance.sample(["by id", "untitled", "by title", "other"], chance.randrange(3))
    )


def test_any_sequence_of_loads_equals_a_fresh_load(target):
    # With this seed, the first four loads make a link by title, lose it and win it back.
    chance, loaded = Random(26), [factory.bundle()]
    days = sorted(range(1, 29), key=lambda day: day + chance.uniform(0, 6))
    for step in range(10 if "store" in target else 4):
        loaded += [random_record(chance, day) for day in days[2 * step : 2 * step + 2]]
        pith2rdf.load(loaded[-3 if step == 0 else -2 :], trust_keys=[factory.TEST_KEY], **target)
        assert content(**source(target)) == fresh(*loaded)


def test_a_title_that_a_paper_has_lost_links_nothing(either_target):
    pith2rdf.load([cited(1, TITLE), record(1, 1, "untitled"), SECOND], **either_target)
    assert citers(either_target) == [("2401.00001", "stated"), ("2401.00002", "title")]
    pith2rdf.load(cited(2, "Quite Another Name For The Very Same Paper"), **either_target)
    assert citers(either_target) == [("2401.00001", "stated")]


def test_links_cover_the_store_and_a_removed_reference_disappears(either_target):
    pith2rdf.load(OLD, **either_target)
    pith2rdf.load(SECOND, **either_target)
    assert citers(either_target) == [("2401.00001", "stated"), ("2401.00002", "title")]
    assert pith2rdf.load(NEW, **either_target).replaced == [f"{BASE}graph/record/2401.00001"]
    with pytest.raises(pith2rdf.QueryError, match="no work here"):
        citers(either_target)


def test_unchanged_and_older_documents_are_not_sent_unless_forced(target):
    pith2rdf.load([NEW, SECOND], **target)
    before = content(**source(target))
    again = pith2rdf.load([OLD, SECOND], **target)
    assert (len(again.older), len(again.unchanged), again.relinked) == (1, 1, False)
    assert pith2rdf.load([OLD, THIRD], force=True, dry_run=True, **target).replaced == again.older
    assert content(**source(target)) == before
    pith2rdf.load(OLD, force=True, **target)
    assert content(**source(target)) == fresh(OLD, SECOND)


def test_nothing_is_sent_if_one_document_is_bad(either_target):
    pith2rdf.load(OLD, **either_target)
    before = content(**source(either_target))
    with pytest.raises(pith2rdf.InputError, match="context_digest"):
        pith2rdf.load([NEW, THIRD | {"thesis": "changed"}], **either_target)
    assert content(**source(either_target)) == before


def test_an_unverified_document_is_counted_until_a_verified_one_replaces_it(target):
    signed = factory.bundle()
    pith2rdf.load([signed, OLD], keep_unverified=True, **target)
    assert "1 document here failed verification" in " ".join(
        pith2rdf.ask("most-cited", **source(target)).notes
    )
    assert len(pith2rdf.load(signed, trust_keys=[factory.TEST_KEY], **target).replaced) == 1
    assert "failed" not in " ".join(pith2rdf.ask("most-cited", **source(target)).notes)


def test_overrides_last_until_they_are_cleared(target, tmp_path):
    pith2rdf.link([OLD, SECOND], sheet := io.BytesIO(), format="csv")
    (tmp_path / "apart.csv").write_bytes(sheet.getvalue().replace(b"\n,by_title", b"\ndifferent,by_title"))
    pith2rdf.load([OLD, SECOND], overrides=tmp_path / "apart.csv", **target)
    pith2rdf.load(record(4, 1, "other"), **target)
    assert citers(target) == [("2401.00001", "stated")]
    assert pith2rdf.load(OLD, clear_overrides=True, **target).relinked
    assert len(citers(target)) == 2


def test_a_dump_loads_like_its_documents(either_target, tmp_path):
    pith2rdf.dump([OLD, SECOND], tmp_path / "release")
    pith2rdf.load(NEW, **either_target)
    done = pith2rdf.load([tmp_path / "release", THIRD], **either_target)
    assert (len(done.added), len(done.older)) == (2, 1)
    assert content(**source(either_target)) == fresh(NEW, SECOND, THIRD)
    assert content(data=tmp_path / "release") == fresh(OLD, SECOND)


def test_other_graphs_are_neither_touched_nor_counted(server):
    server.put(
        "http://example.org/graph/theirs",
        f"<urn:a> <http://purl.org/spar/cito/cites> <{BASE}arxiv/2301.00009> .",
    )
    for document in (OLD, record(1, 9, "by id")):
        pith2rdf.load(document, endpoint=server.endpoint, graph_store=server.graph_store)
    assert len(server.select("SELECT * { GRAPH <http://example.org/graph/theirs> { ?s ?p ?o } }")) == 1
    assert [row["citers"] for row in pith2rdf.ask("most-cited", endpoint=server.endpoint, links=False)] == [1]


def test_missing_and_stale_links_are_reported_and_not_used(server):
    def sneak_in(document):
        pith2rdf.convert(document, text := io.BytesIO())
        server.put(f"{BASE}graph/record/{document['paper']['arxiv_id']}", text.getvalue())

    def ask():
        return run("ask", "who-cites", "2301.00009", "--endpoint", server.endpoint, "--quiet")

    sneak_in(OLD)
    assert "links are missing" in ask().stderr
    pith2rdf.load(SECOND, endpoint=server.endpoint, graph_store=server.graph_store)
    assert "2401.00002" in ask().stdout
    sneak_in(THIRD)
    stale = ask()
    assert "links are out of date" in stale.stderr
    assert "2401.00002" in stale.stdout and "2401.00003" in stale.stdout


@pytest.mark.parametrize("uploads", [1, 2, 3])
def test_a_lost_connection_leaves_whole_graphs_and_a_second_run_completes(server, uploads, monkeypatch):
    monkeypatch.setattr("pith2rdf.network.FIRST_WAIT", 0)
    direct = {"endpoint": server.endpoint, "graph_store": server.graph_store}
    before, after = [OLD, SECOND], [NEW, record(2, 5, "by id")]
    pith2rdf.load(before, **direct)
    # The first upload is the note of what the load intends.
    with Flaky(server, uploads=1 + uploads) as proxy, pytest.raises(pith2rdf.HttpError):
        pith2rdf.load(after, endpoint=server.endpoint, graph_store=proxy.graph_store)

    def documents(quads):
        return {quad for quad in quads[0] if not quad[0].endswith(("links", "unfinished"))}

    expected = [NEW, SECOND] if uploads == 1 else after
    held = documents(content(endpoint=server.endpoint))
    notes = " ".join(pith2rdf.ask("most-cited", endpoint=server.endpoint).notes)
    if isinstance(server, Fuseki):
        # It takes an upload that breaks off at a line's end for a whole one.
        assert held <= documents(fresh(*after)) and ("out of date" in notes or "are missing" in notes)
    else:
        assert held == documents(fresh(*expected)) and "out of date" in notes
    pith2rdf.load(after, **direct)
    assert content(endpoint=server.endpoint) == fresh(*after)


def test_a_result_that_is_cut_without_a_word_is_paged(servers):
    server = servers(Oxigraph)
    pith2rdf.load(EXAMPLES, endpoint=server.endpoint, graph_store=server.graph_store)
    with Flaky(server, rows=7) as proxy:
        rows = pith2rdf.ask("most-cited", endpoint=proxy.endpoint).rows
    assert len(rows) > 14
    assert rows == pith2rdf.ask("most-cited", data=EXAMPLES).rows


def test_a_server_without_a_union_default_graph_is_explained(tmp_path):
    with Oxigraph(tmp_path / "server", union=False) as server:
        loaded = run("load", EXAMPLES, "--endpoint", server.endpoint, "--graph-store", server.graph_store)
        asked = run("ask", "most-cited", "--endpoint", server.endpoint, expect=1)
        queried = run("query", "ASK { ?s ?p ?o }", "--endpoint", server.endpoint, expect=1)
    assert all("--union-default-graph" in done.stderr for done in (loaded, asked, queried))


def test_an_endpoint_that_does_not_show_the_upload_is_an_error(servers):
    with pytest.raises(pith2rdf.StoreError, match="name one dataset"):
        pith2rdf.load(OLD, endpoint=servers(Virtuoso).endpoint, graph_store=servers(Oxigraph).graph_store)


def test_every_query_form_runs_on_a_server(server):
    pith2rdf.load(OLD, endpoint=server.endpoint, graph_store=server.graph_store)
    pattern = "arxiv:2301.00009 dcterms:title ?title"

    def query(text):
        return pith2rdf.query(text, endpoint=server.endpoint)

    assert query(f"PREFIX dcterms: <http://purl.org/dc/terms/> SELECT ?title {{ {pattern} }}").rows == [
        (TITLE,)
    ]
    assert query(f"ASK {{ {pattern} }}") is True
    assert query("ASK { arxiv:2301.00009 dcterms:title 1 }") is False
    assert [str(title) for title in query(f"CONSTRUCT WHERE {{ {pattern} }}").objects()] == [TITLE]
    assert len(query("DESCRIBE arxiv:2301.00009")) > 5
    with pytest.raises(pith2rdf.HttpError, match=r"error at 1:|syntax error|at line 1, "):
        query("SELECT { nonsense")


def test_virtuoso_says_when_it_cuts_a_query_and_when_it_refuses_a_load(servers, monkeypatch):
    server = servers(Virtuoso)
    everything = "SELECT * { ?s ?p ?o . VALUES ?n { 1 2 3 4 5 6 7 8 9 } }"
    assert (
        "limit of 10000 rows" in run("query", everything, "--endpoint", server.endpoint, "-f", "csv").stderr
    )
    monkeypatch.setenv("PITH2RDF_USER", "dba")
    monkeypatch.setenv("PITH2RDF_PASSWORD", "not-the-password")
    refused = run(
        "load", EXAMPLES, "--endpoint", server.endpoint, "--graph-store", server.graph_store, expect=1
    )
    assert "PITH2RDF_PASSWORD" in refused.stderr
    assert "not-the-password" not in refused.stderr


def test_the_embedded_store_keeps_other_graphs(tmp_path):
    pith2rdf.load(OLD, store=tmp_path)
    theirs = pyoxigraph.Quad(*map(pyoxigraph.NamedNode, ("urn:s", "urn:p", "urn:o", "urn:g")))
    pyoxigraph.Store(tmp_path).add(theirs)
    pith2rdf.load(NEW, store=tmp_path)
    assert theirs in pyoxigraph.Store.read_only(str(tmp_path))


def test_a_store_keeps_what_matched_in_a_catalogue_and_a_list(target):
    def answers():
        source = {key: value for key, value in target.items() if key != "graph_store"}
        return [pith2rdf.ask(question, **source).rows for question in ("flagged", "unchecked")]

    files = {"catalogs": invented.FOLDER / "library.bib", "notices": invented.FOLDER / "notices.csv"}
    pith2rdf.load(invented.RECORD, **files, **target)
    assert not pith2rdf.load(invented.RECORD, **target).relinked
    assert pith2rdf.load(record(1, 1), **target).relinked
    flagged, unchecked = answers()
    assert [(row[3], row[6].split()[0], row[7]) for row in flagged] == [
        (1, "correction", "title"),
        (1, "retraction", "title"),
        (2, "reinstatement", "doi"),
        (4, "possible", "title"),
    ]
    assert [(row[1], row[3]) for row in unchecked] == [(4, "title_only"), (6, "preprint"), (7, "title_only")]
