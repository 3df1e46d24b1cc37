"""Real triplestores on loopback, each in a folder of its own."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import httpx

from tests.conftest import ROOT, need


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    credentials = ()
    """Pairs of environment variables that writing needs."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.port = free_port()
        self.address = f"http://127.0.0.1:{self.port}"

    def __enter__(self):
        log = self.folder.with_name(f"{self.folder.name}.log")
        with log.open("wb") as output:
            self.process = subprocess.Popen(self.command(), cwd=self.folder, stdout=output, stderr=output)
        try:
            self.wait_for(self.process)
        except AssertionError:
            self.__exit__()
            raise AssertionError(f"the server did not start:\n{log.read_text()}") from None
        return self

    def wait_for(self, process):
        for _ in range(1200):
            assert process.poll() is None
            with suppress(httpx.HTTPError):
                return self.select("SELECT (1 AS ?one) WHERE {}")
            time.sleep(0.1)
        raise AssertionError("the server does not answer")

    def __exit__(self, *exception):
        self.process.kill()
        self.process.wait()

    def logged_in(self):
        return patch.dict(os.environ, self.credentials)

    def put(self, graph, turtle):
        url, headers = httpx.URL(self.graph_store, params={"graph": graph}), {"Content-Type": "text/turtle"}
        httpx.put(url, content=turtle, headers=headers, auth=self.auth(), timeout=120).raise_for_status()

    def auth(self):
        return None

    def select(self, query):
        headers = {"Accept": "application/sparql-results+json"}
        response = httpx.post(self.endpoint, data={"query": query}, headers=headers, timeout=120)
        rows = response.raise_for_status().json()["results"]["bindings"]
        return [{name: term["value"] for name, term in row.items()} for row in rows]


class Oxigraph(Server):
    """`folder` is the store's location, so it may be filled by `oxigraph load` first."""

    def __init__(self, folder, union=True):
        super().__init__(folder)
        self.endpoint, self.graph_store, self.union = f"{self.address}/query", f"{self.address}/store", union
        self.update_endpoint = f"{self.address}/update"

    @staticmethod
    def program():
        return need(
            shutil.which("oxigraph", path=Path(sys.executable).parent) or shutil.which("oxigraph"), "oxigraph"
        )

    def command(self):
        union = ["--union-default-graph"] if self.union else []
        return [self.program(), "serve", "--location", ".", "--bind", f"127.0.0.1:{self.port}", *union]

    def clear(self):
        httpx.post(f"{self.address}/update", data={"update": "DROP ALL"}, timeout=120).raise_for_status()


class Virtuoso(Server):
    credentials = (("PITH2RDF_USER", "dba"), ("PITH2RDF_PASSWORD", "dba"))

    def __init__(self, folder, max_rows=10000):
        super().__init__(folder)
        self.endpoint, self.graph_store = f"{self.address}/sparql", f"{self.address}/sparql-graph-crud-auth"
        self.update_endpoint = f"{self.address}/sparql-auth"
        self.sql_port, self.max_rows = free_port(), max_rows

    def command(self):
        program = need(shutil.which("virtuoso-t"), "Virtuoso")
        (self.folder / "virtuoso.ini").write_text(
            f"[Parameters]\nServerPort = 127.0.0.1:{self.sql_port}\nDisableUnixSocket = 1\n"
            f"DirsAllowed = ., {self.folder}\nNumberOfBuffers = 20000\nMaxDirtyBuffers = 15000\n"
            f"[HTTPServer]\nServerPort = 127.0.0.1:{self.port}\nServerThreads = 4\n"
            f"[SPARQL]\nResultSetMaxRows = {self.max_rows}\n"
        )
        return [program, "+foreground", "+configfile", "virtuoso.ini"]

    def auth(self):
        return httpx.DigestAuth("dba", "dba")

    def isql(self, statement):
        command = ["isql-vt", f"127.0.0.1:{self.sql_port}", "dba", "dba"]
        done = subprocess.run(
            command, input=f"{statement.rstrip(';')};\n", capture_output=True, text=True, timeout=300
        )
        assert "*** Error" not in done.stdout + done.stderr, done.stdout + done.stderr
        return done.stdout

    def clear(self):
        graphs = self.select(
            "SELECT DISTINCT ?g WHERE { GRAPH ?g { ?s ?p ?o } FILTER CONTAINS(STR(?g), 'graph/') }"
        )
        self.isql("".join(f"SPARQL CLEAR GRAPH <{row['g']}>;\n" for row in graphs) + "SELECT 1")


_FUSEKI = """
@prefix fuseki: <http://jena.apache.org/fuseki#> .
@prefix ja: <http://jena.hpl.hp.com/2005/11/Assembler#> .
@prefix tdb2: <http://jena.apache.org/2016/tdb#> .
[] a fuseki:Server ; fuseki:passwd "passwords" ; fuseki:auth "basic" .
[] a fuseki:Service ; fuseki:name "pith" ;
    fuseki:dataset [ a tdb2:DatasetTDB2 ; tdb2:location "tdb2" ; tdb2:unionDefaultGraph true ] ;
    fuseki:endpoint [ fuseki:name "sparql" ; fuseki:operation fuseki:query ],
        [ fuseki:name "data" ; fuseki:operation fuseki:gsp-rw ; fuseki:allowedUsers "loader" ],
        [ fuseki:name "update" ; fuseki:operation fuseki:update ],
        [ fuseki:name "hasty" ; fuseki:operation fuseki:query ;
          ja:context [ ja:cxtName "arq:queryTimeout" ; ja:cxtValue "200" ] ] .
"""


class Fuseki(Server):
    """With TDB2. Reading is open, and writing needs a password."""

    credentials = (("PITH2RDF_USER", "loader"), ("PITH2RDF_PASSWORD", "secret"))
    SHORT_RUN = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx1g")
    """Java's optimising compiler does not pay in a short run."""

    def __init__(self, folder):
        super().__init__(folder)
        self.endpoint, self.graph_store = f"{self.address}/pith/sparql", f"{self.address}/pith/data"
        self.update_endpoint = f"{self.address}/pith/update"
        self.hasty_endpoint = f"{self.address}/pith/hasty"

    @staticmethod
    def jar():
        """Where `.ci/run` puts it, unless FUSEKI_JAR names another place."""
        path = Path(os.environ.get("FUSEKI_JAR") or ROOT / "build" / "jena-fuseki-server-5.6.0.jar")
        return need(shutil.which("java") and path.exists() and path.absolute(), "Fuseki")

    @classmethod
    def program(cls, main):
        """One of Jena's commands."""
        return ["java", *cls.SHORT_RUN, "-cp", cls.jar(), main]

    def command(self):
        (self.folder / "fuseki.ttl").write_text(_FUSEKI)
        (self.folder / "passwords").write_text("loader: secret\n")
        program = self.program("org.apache.jena.fuseki.main.cmds.FusekiMainCmd")
        return [*program, "--localhost", f"--port={self.port}", "--config=fuseki.ttl", "--quiet"]

    def auth(self):
        return httpx.BasicAuth("loader", "secret")

    def clear(self):
        httpx.post(f"{self.address}/pith/update", data={"update": "DROP ALL"}, timeout=120).raise_for_status()
