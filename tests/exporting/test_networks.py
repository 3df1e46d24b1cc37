"""What an export holds, against an independent count, and from every kind of source."""

import io
import re
import shutil
import sys
from itertools import combinations

import networkx
import pytest

import pith2rdf
from examples import builder
from examples.build import RECORDS
from pith2rdf.cli.export import FORMATS as OFFERED
from pith2rdf.exporting import FORMATS, Selection, networks, write_export
from pith2rdf.exporting import pairs as counting
from tests.conftest import opened, run
from tests.exporting.readers import BASE, RDF, edges_of, exported, network_in, rows_in, short
from tests.factory import citing, write
from tests.questions import world
from tests.servers import Oxigraph

DOCUMENTS = world.documents()
FEW = DOCUMENTS[:7]
"""Five papers, with two older snapshots and a capped list."""
ORACLES = {links: world.Oracle(DOCUMENTS, links) for links in (True, False)}
CENTRE = world.paper(3)["arxiv_id"]


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    pith2rdf.load(DOCUMENTS, store=(folder := tmp_path_factory.mktemp("store")))
    return folder


@pytest.fixture(scope="module")
def small_store(tmp_path_factory):
    pith2rdf.load(FEW, store=(folder := tmp_path_factory.mktemp("small")))
    return folder


def citations(oracle, least=1):
    return {
        (paper, work) for work, papers in oracle.citers.items() if len(papers) >= least for paper in papers
    }


def pairs(network, least):
    sets = ORACLES[True].citers if network == "co-citation" else ORACLES[True].cites
    shared = {frozenset(two): len(sets[two[0]] & sets[two[1]]) for two in combinations(sets, 2)}
    return {two: weight for two, weight in shared.items() if weight >= least}


def test_the_command_offers_every_format():
    assert tuple(FORMATS) == OFFERED


@pytest.mark.parametrize("format", [*RDF, "graphml", "gexf", "vosviewer", "csv"])
def test_each_format_holds_the_citation_graph(format, store):
    (works, edges), oracle = network_in(format, store=store), ORACLES[True]
    stated = citations(ORACLES[False])
    assert {(short(paper), short(work)): basis for (paper, work), basis in edges.items()} == {
        edge: "stated" if edge in stated else "title" for edge in citations(oracle)
    }
    assert works.keys() == {end for edge in edges for end in edge}
    for iri, work in works.items():
        assert work["citers"] == len(oracle.citers.get(short(iri), ()))
        assert work["label"] == oracle.title(short(iri)) or not oracle.title(short(iri))


@pytest.mark.parametrize(
    ("format", "network", "least"),
    [
        ("graphml", "co-citation", 1),
        ("gexf", "coupling", 1),
        ("vosviewer", "co-citation", 2),
        ("csv", "coupling", 3),
    ],
)
def test_a_pairs_weight_is_what_the_two_share(format, network, least, store, monkeypatch):
    monkeypatch.setattr(counting, "_LEAST_ROUND", 1)
    works, edges = network_in(format, store=store, network=network, min=least)
    assert (
        {frozenset(map(short, ends)): weight for ends, weight in edges.items()} == pairs(network, least) != {}
    )
    assert works.keys() == {end for edge in edges for end in edge}


def test_min_keeps_the_works_with_that_many_citers(store):
    assert set() < edges_of(store=store, min=5).keys() == citations(ORACLES[True], 5)


def test_without_links_every_edge_is_stated(store):
    assert edges_of(store=store, links=False) == dict.fromkeys(citations(ORACLES[False]), "stated")


@pytest.mark.parametrize(
    ("network", "least", "hops"),
    [
        ("citation", 1, 1),
        ("citation", 4, 2),
        ("co-citation", 1, 1),
        ("co-citation", 2, 2),
        ("coupling", 3, 10**9),
    ],
)
def test_around_is_the_neighbourhood_in_the_chosen_network(network, least, hops, store):
    whole = citations(ORACLES[True], least) if network == "citation" else pairs(network, least)
    near = networkx.ego_graph(networkx.Graph(map(tuple, whole)), CENTRE, hops)
    found = edges_of(store=store, network=network, min=least, around=CENTRE, hops=hops)
    assert set(map(frozenset, found)) == set(map(frozenset, near.edges)) != set()


def test_around_several_works_keeps_the_neighbours_of_each(store):
    centres, whole = [CENTRE, world.paper(4)["arxiv_id"]], networkx.DiGraph(citations(ORACLES[True]))
    near = {work for centre in centres for work in networkx.ego_graph(whole, centre, undirected=True)}
    rows = rows_in(run("export", store, "-f", "csv", *(f"--around={one}" for one in centres)).stdout.encode())
    assert {(row["source_work"], row["target_work"]) for row in rows} == set(whole.subgraph(near).edges)
    assert len(rows) > len(edges_of(store=store, around=centres[1]))


def test_a_database_gives_the_network_as_objects(store, monkeypatch):
    with pith2rdf.connect(store=store) as database:
        graph, works, edges = database.to_networkx(), database.works(), database.citations()
        assert set(graph.edges) == {row[:2] for row in edges.rows} == citations(ORACLES[True])
        shared = database.to_networkx(network="coupling", min=3).edges(data="weight")
        assert {frozenset(ends): weight for *ends, weight in shared} == pairs("coupling", 3)
        frame = works.to_pandas().set_index("work")
        for row in database.ask("most-cited", limit=5):
            assert graph.nodes[row["work"]]["citers"] == frame["citers"][row["work"]] == row["citers"]
        assert frame["submitted"][CENTRE].isoformat()[:10] == world.paper(3)["submitted_at"][:10]
        assert frame["retracted"].dtype.kind == "M" and "not checked" in works.warnings[-1]
        monkeypatch.setitem(sys.modules, "networkx", None)
        with pytest.raises(pith2rdf.Pith2RdfError, match="pip install networkx"):
            database.to_networkx()


def test_a_papers_references_leave_out_the_paper_and_its_citers(store):
    paper = world.paper(4)["arxiv_id"]
    with opened(store=store) as held:
        write_export(held, stream := io.BytesIO(), "bibtex", Selection(cited_by=f"{BASE}arxiv/{paper}"))
    assert stream.getvalue().count(b"@misc{") == len(ORACLES[True].cites[paper])
    assert paper.encode() not in stream.getvalue()


def test_every_source_gives_the_same_bytes(small_store, tmp_path):
    pith2rdf.dump(FEW, tmp_path / "dump", formats="turtle")
    (turtle,) = tmp_path.glob("dump/turtle/pith-*")
    sources = [
        {"data": FEW[::-1]},
        {"store": small_store},
        {"data": shutil.copy(turtle, tmp_path)},
        {"data": tmp_path / "dump"},
    ]
    for links in (True, False):
        assert len({exported("gexf", links=links, **source) for source in sources}) == 1


def test_a_server_gives_the_same_bytes(servers, small_store):
    server, store = servers(Oxigraph), small_store
    pith2rdf.load(FEW, endpoint=server.endpoint, graph_store=server.graph_store)
    for options in ({"links": True}, {"links": False}, {"around": CENTRE, "hops": 2}):
        assert exported("gexf", endpoint=server.endpoint, **options) == exported(
            "gexf", store=store, **options
        )


def test_a_source_may_be_a_path_and_the_extension_chooses_the_format(store, small_store, tmp_path):
    documents = write(tmp_path / "all.jsonl", *FEW)
    for format in ("turtle", "graphml", "vosviewer", "xlsx", "bibtex", "csl-json"):
        done = run("export", store, "-o", path := tmp_path / f"out{FORMATS[format].suffix}")
        assert path.read_bytes() == exported(format, store=store)
    assert re.search(r"wrote \d+ works and \d+ citations.* [1-9]\d* were not checked", done.stderr)
    piped = run("export", "-", "-f", "csv", stdin=documents.read_bytes()).stdout
    assert piped.encode() == exported("csv", store=small_store)
    done = pith2rdf.export(small_store, tmp_path / "out.csv")
    assert (done.format, done.edges) == ("csv", len(rows_in(piped.encode())))
    assert "choose among" in run("export", small_store, "-o", tmp_path / "out.json").stderr


def test_two_papers_that_are_one_work_are_one_node(tmp_path):
    first, second = (builder.paper(f"2401.0000{n}", f"Version {n} of one paper") for n in (1, 2))
    records = [
        builder.record(about, [builder.observation(about, n, doi=f"10.5555/{n}") for n in cited])
        for about, cited in ((first, (1, 2)), (second, (2, 3)))
    ]
    sheet = tmp_path / "overrides.csv"
    sheet.write_text("decision,work,other_work\nsame,arXiv:2401.00001,arXiv:2401.00002\n")
    pith2rdf.load(records, store=tmp_path / "store", overrides=sheet)
    bases = {1: "stated", 2: "stated", 3: "override"}
    for source in (
        {"data": records, "overrides": sheet},
        {"store": tmp_path / "store", "around": "2401.00002"},
    ):
        assert edges_of(**source) == {
            ("2401.00001", f"{BASE}doi/10.5555/{n}"): one for n, one in bases.items()
        }
    run("export", tmp_path / "store", "-o", tmp_path / "lean.nt")
    assert (tmp_path / "lean.nt").read_text().count("hasArXivId") == 2
    assert pith2rdf.validate(tmp_path / "lean.nt").conforms


def test_too_many_pairs_are_refused_with_the_least_min_that_fits(store, tmp_path, monkeypatch):
    monkeypatch.setattr(counting, "_LEAST_ROUND", 1)
    monkeypatch.setattr(networks, "MOST_PAIRS", len(pairs("co-citation", 3)))
    words = "export", store, "--network", "co-citation", "-o", tmp_path / "map.gexf"
    assert "--min 3 would fit" in run(*words, expect=1).stderr and not list(tmp_path.iterdir())
    run(*words, "--min", 2, expect=1)
    run(*words, "--min", 3)


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["--network", "coupling", "-f", "turtle"], 2, "citation network only"),
        (["--nodes", "-f", "gexf"], 2, "--nodes is for csv"),
        (["--hops", "2"], 2, "--around"),
        (["--around", "9999.99999"], 1, "no work here matches"),
        (["--min", "99", "-f", "vosviewer"], 1, "at least 3 works"),
        (["--no-links", "--notices", "any.csv"], 2, "--notices changes the links"),
        (["--store", "any"], 2, "in one way"),
    ],
)
def test_what_cannot_be_exported_is_refused(words, status, message, store):
    done = run("export", RECORDS if status == 2 else store, *words, expect=status)
    assert message in done.stderr and not done.stdout


def test_an_input_is_not_overwritten(tmp_path):
    folder = shutil.copytree(RECORDS, tmp_path / "downloads")
    assert (
        "would be lost"
        in run("export", folder, "-f", "csl-json", "-o", min(folder.iterdir()), expect=2).stderr
    )


def test_an_empty_network_is_a_whole_file_and_a_warning(caplog):
    assert network_in("gexf", data=citing(), network="coupling") == ({}, {})
    assert "has no edges" in caplog.text
