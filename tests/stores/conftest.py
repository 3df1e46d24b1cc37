from contextlib import contextmanager

import pytest

from tests.servers import Fuseki, Oxigraph, Virtuoso


@pytest.fixture(params=[Oxigraph, Virtuoso, Fuseki])
def server(request, servers):
    chosen = servers(request.param)
    with chosen.logged_in():
        yield chosen


@contextmanager
def _named(kind, servers, folder):
    if kind is None:
        yield {"store": folder}
        return
    with (chosen := servers(kind)).logged_in():
        yield {"endpoint": chosen.endpoint, "graph_store": chosen.graph_store}


@pytest.fixture(params=[None, Oxigraph, Virtuoso, Fuseki], ids=["embedded", "oxigraph", "virtuoso", "fuseki"])
def target(request, servers, tmp_path):
    """The keywords that name a store to `load`."""
    with _named(request.param, servers, tmp_path / "store") as keywords:
        yield keywords


@pytest.fixture(params=[None, Oxigraph], ids=["embedded", "server"])
def either_target(request, servers, tmp_path):
    """For what is settled before anything is sent, where one server is like another."""
    with _named(request.param, servers, tmp_path / "store") as keywords:
        yield keywords
