"""Other people's loaders and parsers, and the guide's federated queries."""

import gzip
import html
import re
import shutil
import subprocess
from pathlib import Path

import httpx
import pytest

from tests.conftest import need
from tests.pages import block, blocks
from tests.publishing.dumps import BASE, BRACKETED_DOI, quads_in
from tests.servers import Oxigraph, Virtuoso

GUIDE = "docs/dumps.md"
SIZES = (
    "SELECT ?g (COUNT(*) AS ?n) WHERE { GRAPH ?g { ?s ?p ?o } FILTER STRSTARTS(STR(?g), '%s') } GROUP BY ?g"
)


def _advice(folder, start):
    """The landing page's own commands."""
    text = html.unescape(re.sub("</?pre>", "\n", (folder / "index.html").read_text("utf-8")))
    return [line for line in text.splitlines() if line.startswith(start)]


def assert_holds(server, folder):
    graphs = [quad.graph_name.value for quad in quads_in(*folder.glob("data/*"))]
    assert {row["g"]: int(row["n"]) for row in server.select(SIZES % BASE)} == {
        name: graphs.count(name) for name in set(graphs)
    }
    citers = server.select((folder / "queries/who-cites.rq").read_text())
    assert all(paper in str(citers) for paper in ("2505.21661", "2603.23566", "2608.00029"))


@pytest.fixture(scope="module")
def oxigraph(slow, release, tmp_path_factory):
    folder = shutil.copytree(release.folder, tmp_path_factory.mktemp("loaded") / "release")
    (command,) = _advice(folder, "oxigraph load")
    environment = {"PATH": str(Path(Oxigraph.program()).parent)}
    done = subprocess.run(command, shell=True, cwd=folder, env=environment, check=True, capture_output=True)
    assert b"error" not in done.stderr.lower()
    with Oxigraph(folder.with_name("oxigraph")) as server:
        yield server


def test_oxigraphs_bulk_loader_takes_the_dump_and_every_query_runs(oxigraph, release):
    assert_holds(oxigraph, release.folder)
    answers = {path.stem: oxigraph.select(path.read_text()) for path in release.folder.glob("queries/*")}
    assert all(answers[name] for name in ("references", "most-cited", "shared-references", "resolution"))


def test_virtuosos_bulk_loader_takes_the_dump(release, servers):
    server = servers(Virtuoso)
    copy = shutil.copytree(release.folder, server.folder / "release")
    statements = "\n".join(_advice(copy, ("ld_dir", "rdf_loader_run", "checkpoint")))
    server.isql(statements.replace("/path/to/this/folder", str(copy)))
    assert "\n0 Rows." in server.isql(
        "SELECT ll_file, ll_error FROM DB.DBA.load_list WHERE ll_error IS NOT NULL"
    )
    assert_holds(server, copy)


def test_the_guide_gives_the_landing_pages_commands_for_bulk_loaders(release):
    advice = "\n".join(_advice(release.folder, ("oxigraph ", "ld_dir", "rdf_loader_run", "checkpoint")))
    guide = block(GUIDE, "shell", "oxigraph load") + block(GUIDE, "sql", "ld_dir")
    for theirs, ours in (
        ("/srv/release", "/path/to/this/folder"),
        ("release/", ""),
        ("oxigraph/", "../oxigraph"),
    ):
        guide = guide.replace(theirs, ours)
    assert guide.strip() == advice


def test_serdi_reads_every_file_strictly(release):
    program, read = need(shutil.which("serdi"), "serdi"), 0
    for suffix, syntax in ((".nq", "nquads"), (".nt", "ntriples"), (".ttl", "turtle")):
        for path in release.folder.rglob(f"*{suffix}*"):
            is_packed = path.suffix == ".gz"
            text = gzip.decompress(path.read_bytes()) if is_packed else path.read_bytes()
            done = subprocess.run(
                [program, "-i", syntax, "-o", "nquads", "-", BASE], input=text, capture_output=True
            )
            assert (done.returncode, done.stderr) == (0, b""), path
            assert not is_packed or done.stdout.count(b"\n") == len(quads_in(path))
            read += 1
    assert read == 2 * (release.shards + 1) + 6


# Each service's way to spell a DOI, with a work that we do not cite beside those that we do.
STAND_IN = f"""
@prefix dblp: <https://dblp.org/rdf/schema#> .
@prefix datacite: <http://purl.org/spar/datacite/> .
@prefix literal: <http://www.essepuntato.it/2010/06/literalreification/> .
@prefix wdt: <http://www.wikidata.org/prop/direct/> .
@prefix wd: <http://www.wikidata.org/entity/> .
<urn:dblp:1> dblp:publishedInStream <https://dblp.org/streams/conf/cgo> ; dblp:title "MLIR" ;
    dblp:doi <https://doi.org/10.1109/CGO51591.2021.9370308> .
<urn:dblp:2> dblp:publishedInStream <https://dblp.org/streams/conf/cgo> ; dblp:title "Uncited" ;
    dblp:doi <https://doi.org/10.1109/CGO.1> .
<urn:oc:1> <http://purl.org/dc/terms/title> "MLIR" ; datacite:hasIdentifier
    [ datacite:usesIdentifierScheme datacite:doi ; literal:hasLiteralValue "10.1109/cgo51591.2021.9370308" ] .
<urn:wd:1> wdt:P921 wd:Q47506 ; wdt:P356 "{BRACKETED_DOI.upper()}" .
<urn:wd:2> wdt:P921 wd:Q47506 ; wdt:P356 "10.48550/ARXIV.1802.04799" .
<urn:wd:3> wdt:P921 wd:Q47506 ; wdt:P356 "10.1000/UNCITED" .
"""


def test_the_guides_federated_queries_join_local_stand_ins(oxigraph, tmp_path):
    queries = [text for _, text in blocks(GUIDE, "sparql")]
    with Oxigraph(tmp_path / "stand-in", union=False) as other:
        headers = {"Content-Type": "text/turtle"}
        httpx.post(f"{other.graph_store}?default", content=STAND_IN, headers=headers).raise_for_status()
        answers = []
        for query in queries:
            local, services = re.subn(r"SERVICE <[^>]*>", f"SERVICE <{other.endpoint}>", query)
            assert services == query.upper().count("SERVICE") == 1
            answers.append(oxigraph.select(local))
    assert answers == [
        *[[{"title": "MLIR", "paper": f"{BASE}arxiv/hep-th/0205002"}]] * 2,
        [{"item": "urn:wd:2", "citers": "3"}, {"item": "urn:wd:1", "citers": "1"}],
    ]
