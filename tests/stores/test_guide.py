"""The servers' recipes, as written but for the ports."""

import os
import shutil
import signal
import subprocess

import pytest

import pith2rdf
from tests.conftest import ROOT, need
from tests.pages import block, reader_environment
from tests.servers import Fuseki, Oxigraph, Virtuoso, free_port

GUIDE = "docs/servers.md"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "program", "port"),
    [(Oxigraph, "oxigraph", 7878), (Virtuoso, "virtuoso-t", 8890), (Fuseki, "java", 3030)],
)
def test_the_guide_leads_to_an_answer(kind, program, port, tmp_path):
    environment, server = reader_environment(), kind(tmp_path)
    need(shutil.which(program, path=environment["PATH"]), program)
    shutil.copytree(ROOT / "examples" / "records", tmp_path / "downloads")
    if kind is Fuseki:
        (tmp_path / "jena-fuseki-server-5.6.0.jar").symlink_to(Fuseki.jar())
        environment["JDK_JAVA_OPTIONS"] = " ".join(Fuseki.SHORT_RUN)

    def command(words):
        text = block(GUIDE, "shell", words).replace(str(port), str(server.port))
        return ["bash", "-ec", text.replace(":1111", f":{free_port()}")]

    options = {"cwd": tmp_path, "env": environment}
    start = command("FusekiMainCmd" if kind is Fuseki else f"{program} ")
    with subprocess.Popen(start, start_new_session=True, **options) as process:
        try:
            server.wait_for(process)
            done = subprocess.run(
                command(f"--endpoint http://127.0.0.1:{port}"), capture_output=True, text=True, **options
            )
            counting = block(GUIDE, "sparql", "COUNT")
            assert pith2rdf.query(counting, endpoint=server.endpoint) == pith2rdf.query(
                counting, data=tmp_path / "downloads"
            )
        finally:
            os.killpg(process.pid, signal.SIGKILL)
    assert [line[:10] for line in done.stdout.splitlines()[1:]] == [
        "2505.21661",
        "2603.23566",
        "2608.00029",
    ], done.stderr
    if kind is Fuseki:
        assert "3 unchanged" in done.stderr
        subprocess.run(command("tdbcompact"), check=True, **options)
        assert [path.name for path in tmp_path.glob("tdb2/Data-*")] == ["Data-0002"]


def test_the_guide_fetches_the_fuseki_that_is_tested():
    fetch = block(GUIDE, "shell", "mvn ").removeprefix("mvn ").removesuffix(".\n")
    assert fetch in (ROOT / ".ci" / "run").read_text()
