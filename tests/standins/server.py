"""The base of every stand-in: a threaded HTTP server on a free loopback port."""

import json
import select
import socket
import threading
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from functools import cached_property
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    method: str
    path: str
    query: dict[str, str]
    headers: Message
    body: bytes
    client_port: int

    @cached_property
    def json(self):
        return json.loads(self.body)


HANG = object()  # as an answer or a piece of a body: say no more until the client leaves
DROP = object()  # as an answer or a piece of a body: cut the connection


@dataclass
class Response:
    body: bytes | Iterable = b""  # an iterable is streamed piece by piece; a number in it is a pause in seconds
    status: int = 200
    content_type: str = "application/json"
    headers: dict[str, str] = field(default_factory=dict)


def json_response(body, status=200, **headers):
    return Response(json.dumps(body).encode(), status, headers=headers)


class StandIn:
    """Records each request in `requests`, waits `delay` seconds and sends what `answer` returns."""

    def __init__(self):
        self.requests = []
        self.delay = 0.0
        self.abandoned = threading.Event()  # set when a client leaves a hanging answer
        self.stopping = threading.Event()
        self._server = _Server(self)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def answer(self, request):
        raise NotImplementedError

    def close(self):
        self.stopping.set()
        self._server.shutdown()
        self._server.server_close()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.close()


class _Server(ThreadingHTTPServer):
    request_queue_size = 512

    def __init__(self, stand_in):
        self.stand_in = stand_in
        self.connections = set()
        super().__init__(("127.0.0.1", 0), _Handler)

    def server_close(self):
        super().server_close()
        for connection in list(self.connections):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        self.server.connections.add(self.connection)
        with suppress(ConnectionError):  # clients may leave at any moment
            super().handle()
        self.server.connections.discard(self.connection)

    def do_GET(self):
        stand_in = self.server.stand_in
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length") or 0))
        request = Request(
            self.command, url.path, dict(parse_qsl(url.query)), self.headers, body, self.client_address[1]
        )
        stand_in.requests.append(request)
        response = stand_in.answer(request)
        stand_in.stopping.wait(stand_in.delay)
        if not self._breaks_off(response):
            self._send(response)

    do_POST = do_GET

    def _send(self, response):
        whole = isinstance(response.body, bytes)
        framing = {"Content-Length": str(len(response.body))} if whole else {"Transfer-Encoding": "chunked"}
        self.send_response(response.status)
        for name, value in {"Content-Type": response.content_type, **framing, **response.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        if whole:
            self.wfile.write(response.body)
            return
        for piece in response.body:
            if self._breaks_off(piece):
                return
            if isinstance(piece, bytes):
                self.wfile.write(b"%x\r\n%s\r\n" % (len(piece), piece))
            else:
                self.server.stand_in.stopping.wait(piece)
        self.wfile.write(b"0\r\n\r\n")

    def _breaks_off(self, piece):
        if piece is HANG:
            select.select([self.connection], [], [])  # readable once either side closes it
            self.server.stand_in.abandoned.set()
        if piece is HANG or piece is DROP:
            self.close_connection = True
            return True
        return False

    def log_message(self, *arguments):
        pass
