"""What a worker hands back, and the choice of its format."""

import io
import re
import string
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, NamedTuple
from urllib.parse import quote

import mimeparse
from pyoxigraph import RdfFormat

from pith2rdf.web.limits import MIB
from pith2rdf.web.rendering import Host, render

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
# One range that is ill-formed is passed over, and does not spoil the header.
_MEDIA_RANGE = re.compile(r"(?!.*;\s*q=[^\d.])[^/;]+/[^/;]+(;|$)")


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


class PastLimit(Refusal):
    """Its advice is for those who write their own query."""

    def __init__(self, kind: Literal["time", "memory", "size"], limit: str) -> None:
        what, advice = "request", "Ask for less, or run the query on a copy of the data."
        if kind == "size":
            what, advice = "answer", "Ask for less, with LIMIT and OFFSET."
        self.kind, self.cause = kind, f"The {what} passed the {kind} limit of {limit}."
        super().__init__(500, f"{self.cause} {advice}")
        # It crosses from a worker as a pickle.
        self.args = kind, limit


def page(template: str, site: Host, /, *, status: int = 200, **values: Any) -> Reply:
    return Reply(render(template, site, **values), status=status)


def download(body: bytes, name: str, media_type: str) -> Reply:
    safe = re.sub(r"[^\w.-]+", "-", name, flags=re.ASCII)
    return Reply(body, media_type, headers={"Content-Disposition": f'attachment; filename="{safe}"'})


def redirect(path: str) -> Reply:
    return Reply(b"", status=303, headers={"Location": quote(path, safe=string.punctuation)})


def too_large(limit: int) -> Refusal:
    return PastLimit("size", f"{limit} MiB")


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
    ranges, offered = filter(_MEDIA_RANGE.match, (accept.strip() or "*/*").lower().split(",")), list(offers)
    if best := mimeparse.best_match(offered[::-1], ",".join(ranges)):
        return str(best)
    raise Refusal(406, f"This is not available in a format that you accept. Ask for {', '.join(offered)}.")
