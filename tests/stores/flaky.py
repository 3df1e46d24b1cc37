"""A proxy before a real server that cuts uploads in half, or results short."""

import json
import socket
from http.client import HTTPResponse
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread


class Flaky(ThreadingHTTPServer):
    def __init__(self, server, uploads=None, rows=None):
        """Lets so many `uploads` through whole, and so many `rows` of each result."""
        super().__init__(("127.0.0.1", 0), _Relay)
        self.behind, self.uploads, self.rows = server, uploads, rows
        self.endpoint, self.graph_store = (
            url.replace(f":{server.port}/", f":{self.server_port}/")
            for url in (server.endpoint, server.graph_store)
        )

    def __enter__(self):
        Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()


class _Relay(BaseHTTPRequestHandler):
    def do_POST(self):
        proxy, body = self.server, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        head = f"{self.requestline}\r\n" + "".join(
            f"{name}: {value}\r\n" for name, value in self.headers.items()
        )
        with socket.create_connection(("127.0.0.1", proxy.behind.port)) as upstream:
            is_write = self.command != "GET"
            is_cut = proxy.uploads == 0 and is_write
            if is_cut and not body:
                return
            upstream.sendall(f"{head}\r\n".encode())
            if is_cut:
                # At a line's end, so that what arrives would parse.
                upstream.sendall(body[: body.rfind(b"\n", 0, len(body) // 2) + 1])
                upstream.shutdown(socket.SHUT_WR)
                upstream.recv(1)
                return
            upstream.sendall(body)
            response = HTTPResponse(upstream, method=self.command)
            response.begin()
            content = response.read()
        if proxy.uploads and is_write and response.status < 300:
            proxy.uploads -= 1
        if proxy.rows:
            results = json.loads(content)
            del results["results"]["bindings"][proxy.rows :]
            content = json.dumps(results).encode()
        self.send_response(response.status)
        for name in ("Content-Type", "WWW-Authenticate"):
            if response.getheader(name):
                self.send_header(name, response.getheader(name))
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_PUT = do_DELETE = do_POST

    def log_message(self, *arguments):
        pass
