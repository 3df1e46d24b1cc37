"""Opening what a query or a question reads: files, an embedded store or a server."""

from collections.abc import Iterator
from contextlib import contextmanager

from pith2rdf.errors import UsageError
from pith2rdf.pipeline.request import Request
from pith2rdf.pipeline.temporary import filled, iris_among
from pith2rdf.stores.embedded import open_embedded
from pith2rdf.stores.store import Store


def check_source(request: Request, links: bool) -> None:
    if sum(map(bool, (request.inputs, request.store, request.endpoint))) != 1:
        raise UsageError("name the data in one way: -d PATH, --store DIR or --endpoint URL")
    if not links:
        request.refuse_bringing(", which --no-links leaves out")
    if not request.inputs:
        request.refuse_bringing(" that are computed for -d; a store takes it with `load`")


@contextmanager
def open_source(
    request: Request, links: bool = True, whole: bool = True, on_disk: bool = False
) -> Iterator[Store]:
    """The other arguments say what a store that is made for files must have."""
    check_source(request, links)
    if request.store:
        with open_embedded(request.store, request.base) as embedded:
            yield embedded
    elif request.endpoint:
        from pith2rdf.stores.remote import open_remote

        with open_remote(request.endpoint, base=request.base) as remote:
            remote.iris = iris_among(remote.bases(), request.base)
            yield remote
    else:
        with filled(request, links, whole, on_disk) as store:
            yield store
