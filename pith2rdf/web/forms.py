"""Reading a request's parameters, as the SPARQL 1.1 Protocol sends them (section 2.1)."""

import asyncio
import re
from email.message import Message
from urllib.parse import parse_qsl

from starlette.datastructures import ImmutableMultiDict
from starlette.requests import ClientDisconnect, Request

from pith2rdf.web.limits import MIB, MOST_ADDRESS_BYTES, MOST_REQUEST_BYTES
from pith2rdf.web.replies import Refusal

Parameters = ImmutableMultiDict[str, str]
_FORM, _QUERY, _UPDATE = (
    "application/x-www-form-urlencoded",
    "application/sparql-query",
    "application/sparql-update",
)
_MOST_PARAMETERS = 1000


async def parameters_of(request: Request, patience: float) -> Parameters:
    """Those of the address and of the body. A query that is posted directly comes as `query`."""
    if len(request.scope["raw_path"]) + len(request.scope["query_string"]) > MOST_ADDRESS_BYTES:
        raise Refusal(
            414, f"The address passed the limit of {MOST_ADDRESS_BYTES >> 10} KiB. Post the query to /sparql."
        )
    try:
        pairs = _pairs(request.scope["query_string"])
        if request.method == "POST":
            pairs += await _posted(request, patience)
    except UnicodeDecodeError as error:
        raise Refusal(400, "The request is not UTF-8 text. Encode it as UTF-8.") from error
    if any(name == "update" for name, _ in pairs):
        raise Refusal(403, "This endpoint is read-only. Change the data with `pith2rdf load`.")
    return Parameters(pairs)


def whole_number(parameters: Parameters, name: str, least: int) -> int | None:
    if not (text := parameters.get(name, "").strip()):
        return None
    if not re.fullmatch("[0-9]{1,9}", text) or int(text) < least:
        raise Refusal(400, f"The {name} must be a whole number from {least} to 999999999.")
    return int(text)


def _pairs(form: bytes) -> list[tuple[str, str]]:
    if form.count(b"&") >= _MOST_PARAMETERS:
        raise Refusal(400, f"The request has more than {_MOST_PARAMETERS:,} parameters. Send fewer.")
    return parse_qsl(form.decode(), keep_blank_values=True, errors="strict")


async def _posted(request: Request, patience: float) -> list[tuple[str, str]]:
    header = Message()
    header["Content-Type"] = request.headers.get("Content-Type", "")
    kind = header.get_content_type()
    if kind not in (_FORM, _QUERY, _UPDATE) or header.get_content_charset("utf-8") != "utf-8":
        raise Refusal(415, f"Post a query in UTF-8, as {_QUERY} or as {_FORM}.")
    body = await _body(request, patience)
    if kind == _FORM:
        return _pairs(body)
    return [("query" if kind == _QUERY else "update", body.decode("utf-8-sig"))]


async def _body(request: Request, patience: float) -> bytes:
    body = bytearray()
    try:
        async with asyncio.timeout(patience):
            async for chunk in request.stream():
                body += chunk
                if len(body) > MOST_REQUEST_BYTES:
                    raise Refusal(
                        413,
                        f"The request passed the limit of {MOST_REQUEST_BYTES // MIB} MiB. Split the query.",
                    )
    except (TimeoutError, ClientDisconnect) as error:
        raise Refusal(
            408, f"The request did not arrive whole within {patience:g} s. Send it again."
        ) from error
    return bytes(body)
