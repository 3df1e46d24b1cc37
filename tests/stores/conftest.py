import pytest

from tests.servers import Fuseki, Oxigraph, Virtuoso


@pytest.fixture(params=[Oxigraph, Virtuoso, Fuseki])
def server(request, servers):
    chosen = servers(request.param)
    with chosen.logged_in():
        yield chosen


@pytest.fixture(params=[None, Oxigraph, Virtuoso, Fuseki], ids=["embedded", "oxigraph", "virtuoso", "fuseki"])
def target(request, servers, tmp_path):
    """The keywords that name a store to `load`."""
    if request.param is None:
        yield {"store": tmp_path / "store"}
        return
    chosen = servers(request.param)
    with chosen.logged_in():
        yield {"endpoint": chosen.endpoint, "graph_store": chosen.graph_store}
