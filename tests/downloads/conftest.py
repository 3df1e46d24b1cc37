import json

import pytest

from examples.builder import observation, paper, record
from pith2rdf import network
from pith2rdf.api.downloads import fetch
from tests.stub_server import Reply, serving

A, B, C, D, OLD_STYLE = "2401.00001", "2401.00002", "2401.00003", "2401.00004", "hep-th/0205002"


def linked(arxiv_id, cites=(), cited_by=(), **options):
    about = paper(arxiv_id, "A paper")
    outbound = [observation(about, index, arxiv_id=cited) for index, cited in enumerate(cites)]
    inbound = [observation(paper(citer, "A citer"), 1, cited_paper=about) for citer in cited_by]
    return record(about, outbound, inbound, **options)


def address(arxiv_id):
    return f"/paper/{arxiv_id}/citation-record.json"


def reply(document, **options):
    return Reply(json.dumps(document).encode(), **options)


@pytest.fixture
def site(monkeypatch, tmp_path):
    """A stand-in for Pith, where D cites A, and A cites B, which cites C, and a paper without a record."""
    monkeypatch.setattr(network, "FIRST_WAIT", 0)
    records = (
        linked(A, [B, "2401.09999"], [D]),
        linked(B, [C], [A]),
        linked(C),
        linked(D, [A]),
        linked(OLD_STYLE),
    )
    pages = {address(one["paper"]["arxiv_id"]): reply(one) for one in records}
    with serving(lambda seen: pages.get(seen.path, Reply(b"no such paper", 404))) as server:
        server.pages, server.folder = pages, tmp_path / "downloads"
        server.command = ("fetch", "--from", server.url, "--pause", "0", "-o", server.folder)
        server.fetch = lambda ids, **options: fetch(
            ids, server.folder, **{"source": server.url, "pause": 0} | options
        )
        server.saved = lambda: sorted(path.name.partition(".citation")[0] for path in server.folder.iterdir())
        server.file = lambda arxiv_id: server.folder / f"{arxiv_id}.citation-record.json"
        yield server
