"""What a worker hands back, and the choice of its format."""

import io
import re
import string
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import quote

from pyoxigraph import RdfFormat

from pith2rdf.web.limits import MIB

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

HTML = "text/html"
RDF_FORMATS = {
    "text/turtle": RdfFormat.TURTLE,
    "application/ld+json": RdfFormat.JSON_LD,
    "application/n-triples": RdfFormat.N_TRIPLES,
    "application/rdf+xml": RdfFormat.RDF_XML,
}
# For links in pages: a browser cannot be told what to accept.
FORMAT_NAMES = dict(zip(("turtle", "jsonld", "ntriples", "rdfxml"), RDF_FORMATS, strict=True))


class Reply(NamedTuple):
    body: bytes
    media_type: str = HTML
    status: int = 200
    headers: Mapping[str, str] = {}


class Refusal(Exception):
    """A request that gets an error status. The message says what to do next."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(status, message)
        self.status, self.message = status, message


def redirect(path: str) -> Reply:
    return Reply(b"", status=303, headers={"Location": quote(path, safe=string.punctuation)})


def too_large(limit: int) -> Refusal:
    return Refusal(
        500, f"The answer passed the size limit of {limit} MiB. Ask for less, with LIMIT and OFFSET."
    )


class Body(io.BytesIO):
    """Stops its writer at the size limit, so that an answer is sent whole or not at all."""

    def __init__(self, limit: int) -> None:
        super().__init__()
        self._limit = limit

    def write(self, data: "ReadableBuffer", /) -> int:
        if self.tell() + memoryview(data).nbytes > self._limit * MIB:
            raise too_large(self._limit)
        return super().write(data)


def negotiate(accept: str, offers: Iterable[str]) -> str:
    """The media type to send (RFC 9110, 12.5.1). Ties go to one that is named outright, then to the first."""
    weights = {}
    for media_range in (accept.strip() or "*/*").lower().split(","):
        name, _, parameters = media_range.partition(";")
        weight = re.search(r"(?:^|;)\s*q=([^;]*)", parameters)
        with suppress(ValueError):
            weights[name.strip()] = float(weight[1]) if weight else 1.0

    def rank(offer: str) -> tuple[float, int]:
        ranges = (offer, f"{offer.partition('/')[0]}/*", "*/*")
        return next(((weights[name], -vague) for vague, name in enumerate(ranges) if name in weights), (0, 0))

    offered = list(offers)
    if rank(best := max(offered, key=rank))[0] > 0:
        return best
    raise Refusal(406, f"This is not available in a format that you accept. Ask for {', '.join(offered)}.")


def content_policy(styles: str = "'self'") -> str:
    """No script runs, and nothing is loaded from another host."""
    return (
        f"default-src 'none'; style-src {styles}; img-src 'self' data:; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    )
