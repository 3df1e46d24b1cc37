"""docs/checking.md shows what its commands print."""

import re
import shlex
import shutil

from lxml import html

from examples.build import RECORDS
from tests.conftest import run
from tests.pages import blocks


def _printed(line):
    """Rows, then notes and warnings. The only pipe is into `cut`."""
    command, _, fields = line.partition(" | cut -d, -f")
    done = run(*shlex.split(command)[1:])
    rows = done.stdout.splitlines()
    if fields:
        spans = [[*map(int, span.split("-"))] for span in fields.split(",")]
        places = [place - 1 for span in spans for place in range(span[0], span[-1] + 1)]
        rows = [",".join(row.split(",")[place] for place in places) for row in rows]
    return rows + done.stderr.splitlines()


def test_each_step_prints_what_the_guide_shows(tmp_path, monkeypatch):
    shutil.copytree(RECORDS.parent, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    steps = [text for _, text in blocks("docs/checking.md", "sh", "text")]
    assert len(steps) == 14
    for commands, shown in zip(steps[::2], steps[1::2], strict=True):
        *_, last = map(_printed, re.split(r"\n(?=pith2rdf)", commands.replace("\\\n", "").strip()))
        assert last == shown.splitlines()
    page = html.parse("flagged.html")
    assert page.xpath("string(//header)").count("Warning: 3 references") == 1
    assert "notices.csv, as of 2026-07-03" in page.xpath("string(//header)")
    assert "https://doi.org/10.5555/notice.1" in page.xpath("//@href")
