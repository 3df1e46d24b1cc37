"""The ASGI application: routes, the way to the workers, and the headers of every response."""

import asyncio
from collections.abc import Mapping
from contextlib import AsyncExitStack, suppress
from http import HTTPStatus
from importlib.resources import files
from math import ceil

from starlette.applications import Starlette
from starlette.convertors import PathConvertor, register_url_convertor
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from pith2rdf.web import routes
from pith2rdf.web.forms import parameters_of
from pith2rdf.web.pool import Pool
from pith2rdf.web.replies import HTML, Refusal, Reply, page
from pith2rdf.web.site import Site

_HEADERS = {
    # No script runs, and nothing is loaded from another host.
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; img-src 'self' data:; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Vary": "Accept",
}
_STATIC = {"style.css": "text/css", "icon.svg": "image/svg+xml"}
_CHUNK_BYTES = 2**16
_LONGEST_MESSAGE = 2000


class _Anything(PathConvertor):
    """Routes see the decoded path, and Starlette's `path` stops at a line break."""

    regex = "(?s:.*)"


register_url_convertor("anything", _Anything())


def _response(site: Site, reply: Reply) -> Response:
    retry = {"Retry-After": str(ceil(site.limits.time))} if reply.status == 503 else {}
    return Response(reply.body, reply.status, {**_HEADERS, **retry, **reply.headers}, reply.media_type)


def _explained(site: Site, request: Request, refusal: Refusal) -> Reply:
    message = refusal.message[:_LONGEST_MESSAGE]
    if HTML not in routes.accept_of(request):
        return Reply(f"{message}\n".encode(), "text/plain", refusal.status)
    return page(
        "error.html", site, status=refusal.status, heading=HTTPStatus(refusal.status).phrase, message=message
    )


class _Endpoint:
    def __init__(self, site: Site, pools: Mapping[routes.Lane, Pool], handler: routes.Handler) -> None:
        self._site, self._pools, self._handler = site, pools, handler

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, site, task = Request(scope, receive), self._site, None
        async with AsyncExitStack() as held:
            try:
                reply = self._handler(site, request, await parameters_of(request, site.limits.time))
                if isinstance(reply, routes.Task):
                    task, pool = reply, self._pools[reply.lane]
                    answering = pool.answering(task.job, request.is_disconnected, task.is_shared)
                    reply = await held.enter_async_context(answering)
            except Refusal as refusal:
                reply = task.refused(refusal) if task and task.refused else _explained(site, request, refusal)
            # uvicorn closes the connection of a response that is left unfinished.
            with suppress(TimeoutError):
                await self._deliver(_response(site, reply), send)

    async def _deliver(self, response: Response, send: Send) -> None:
        """In pieces, so that a client that stops reading is noticed and gives up its admission."""
        body, patience = response.body, self._site.limits.time
        async with asyncio.timeout(patience) as deadline:
            await send(
                {
                    "type": "http.response.start",
                    "status": response.status_code,
                    "headers": response.raw_headers,
                }
            )
            for start in range(0, len(body) or 1, _CHUNK_BYTES):
                end = start + _CHUNK_BYTES
                await send(
                    {"type": "http.response.body", "body": body[start:end], "more_body": end < len(body)}
                )
                deadline.reschedule(asyncio.get_running_loop().time() + patience)


def application(site: Site, pools: Mapping[routes.Lane, Pool], home: Reply) -> Starlette:
    def route(path: str, handler: routes.Handler, *methods: str) -> Route:
        return Route(path, _Endpoint(site, pools, handler), methods=["GET", *methods])

    def fixed(path: str, reply: Reply) -> Route:
        return route(path, lambda site, request, parameters: reply)

    async def unrouted(request: Request, error: Exception) -> Response:
        assert isinstance(error, HTTPException)
        message = {405: "This server is read-only. Use GET, or POST a query to /sparql."}.get(
            error.status_code, "There is no such page. Start from the home page."
        )
        reply = _explained(site, request, Refusal(error.status_code, message))
        return _response(site, reply._replace(headers=error.headers or {}))

    static = files(__package__) / "static"
    return Starlette(
        routes=[
            fixed("/", home),
            route("/search", routes.search),
            route("/query", routes.query, "POST"),
            route("/sparql", routes.sparql, "POST"),
            route("/id/{name:anything}", routes.resource),
            route("/ontology", routes.vocabulary),
            *(
                fixed(f"/static/{name}", Reply((static / name).read_bytes(), kind))
                for name, kind in _STATIC.items()
            ),
        ],
        middleware=[
            Middleware(
                CORSMiddleware,
                allow_origins=["*"],
                allow_methods=["GET", "HEAD", "POST"],
                allow_headers=["*"],
                expose_headers=["Retry-After"],
            )
        ],
        exception_handlers={HTTPException: unrouted},
    )
