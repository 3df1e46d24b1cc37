"""The socket, and the life of the server on it."""

import os
import socket
from collections.abc import Callable

import uvicorn

from pith2rdf.errors import Pith2RdfError
from pith2rdf.reporting import log
from pith2rdf.web.editions import Editions
from pith2rdf.web.limits import MOST_REQUEST_BYTES

_SHUTDOWN_SECONDS = 2


def bound(host: str, port: int) -> socket.socket:
    try:
        family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address[:2], family=family)
    except (OSError, UnicodeError) as error:
        code = getattr(error, "errno", None) or 0
        cause = os.strerror(code) if code > 0 else "no such host"
        raise Pith2RdfError(
            f"cannot listen on {host}, port {port}: {cause}; "
            "choose another --host or --port (0 picks a free one)"
        ) from error
    # Connections inherit this. Without it, each response on a kept connection waits for a delayed ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/"


def run(editions: Editions, listener: socket.socket, on_listening: Callable[[str], object]) -> None:
    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            await super().startup(sockets)
            on_listening(_address(listener))
            log.info("serving pages at /, SPARQL at /sparql and IRIs at /id/; Ctrl-C stops it")

        async def on_tick(self, counter: int) -> bool:
            # Each second, so that an old checkpoint's room is freed although nobody visits.
            if counter % 10 == 0:
                editions.renew()
            return await super().on_tick(counter)

        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            # uvicorn would wait for the queries that are running.
            editions.close()
            await super().shutdown(sockets)

    config = uvicorn.Config(
        editions,
        http="h11",
        # An overlong address has to be read, or its client would get a reset instead of our 414.
        h11_max_incomplete_event_size=4 * MOST_REQUEST_BYTES,
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
    )
    Server(config).run([listener])
