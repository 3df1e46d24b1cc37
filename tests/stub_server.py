"""A scripted HTTP server on loopback."""

import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Seen:
    method: str
    path: str
    headers: Message
    body: bytes


@dataclass
class Reply:
    """`cut` sends only that many bytes of the body; `hold` then keeps the connection open and silent."""

    body: bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    cut: int | None = None
    hold: bool = False


HANG_UP = Reply(status=0)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def _answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        seen = Seen(self.command, self.path, self.headers, body)
        self.server.seen.append(seen)
        reply = self.server.answer(seen)
        self.close_connection = reply is HANG_UP or reply.cut is not None
        if reply is HANG_UP:
            return
        self.send_response_only(reply.status)
        for name, value in {"Content-Length": len(reply.body), **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply.body[: reply.cut])
        if reply.hold:
            self.server.holding.set()
            self.server.stopping.wait()

    do_GET = do_PUT = do_POST = do_DELETE = _answer

    def handle(self):
        with suppress(ConnectionError):
            super().handle()


def in_turn(*replies):
    """Give each reply once, and the last one from then on."""
    waiting = list(replies)
    return lambda seen: waiting.pop(0) if len(waiting) > 1 else waiting[0]


@contextmanager
def serving(answer):
    """A server with a `url` and the requests it has `seen`. `answer` turns a `Seen` into a `Reply`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.answer, server.seen = answer, []
        server.holding, server.stopping = threading.Event(), threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        try:
            yield server
        finally:
            server.stopping.set()
            server.shutdown()
