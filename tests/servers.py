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

from tests.conftest import need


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
