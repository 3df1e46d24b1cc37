"""The loading guide's commands, as written but for the ports."""

import os
import shutil
import signal
import subprocess

import pytest

import pith2rdf
from tests.conftest import ROOT, need
from tests.pages import block, reader_environment
from tests.servers import Oxigraph, Virtuoso, free_port

GUIDE = "docs/loading.md"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "program", "port"), [(Oxigraph, "oxigraph", 7878), (Virtuoso, "virtuoso-t", 8890)]
)
def test_the_guide_leads_to_an_answer(kind, program, port, tmp_path):
    environment, server = reader_environment(), kind(tmp_path)
    need(shutil.which(program, path=environment["PATH"]), program)
    shutil.copytree(ROOT / "examples" / "records", tmp_path / "downloads")

    def command(words):
        text = (
            block(GUIDE, "shell", words)
            .replace(f":{port}", f":{server.port}")
            .replace(":1111", f":{free_port()}")
        )
        return ["bash", "-ec", text]

    options = {"cwd": tmp_path, "env": environment}
    with subprocess.Popen(command(f"{program} "), start_new_session=True, **options) as process:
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
