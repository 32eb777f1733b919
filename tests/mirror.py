"""A file server on the loopback interface that can misbehave, to stand in for the publishers."""

import gzip
import threading
from collections import defaultdict
from contextlib import suppress
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Mirror:
    """Serves `files`, a dict from the end of a path (`2024-25/en.1.json`) to its bytes.

    `faults[name]` lists what the next requests for that file get in its place: a status, a status
    with headers, other bytes, "redirect", "cut" (half the promised length), "cut-unmarked" (half,
    with no length promised), "gzip" or "hang-up". `log` holds each request's path and status.
    """

    def __init__(self):
        self.files = {}
        self.faults = defaultdict(list)
        self.log = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.mirror = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()

    def statuses(self, name):
        """The answers given so far to requests for one file."""
        return [status for path, status in self.log if path.endswith(f"/{name}")]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        mirror = self.server.mirror
        names = [name for name in [*mirror.files, *mirror.faults] if self.path.endswith(f"/{name}")]
        name = max(names, key=len, default=None)
        body = mirror.files.get(name)
        match mirror.faults[name].pop(0) if mirror.faults.get(name) else None:
            case int(status):
                self.reply(status)
            case (status, headers):
                self.reply(status, b"", headers)
            case bytes(other):
                self.reply(200, other)
            case "redirect":
                self.reply(302, b"", {"Location": f"/moved{self.path}"})
            case "cut":
                self.reply(200, body[: len(body) // 2], {"Content-Length": len(body)})
            case "cut-unmarked":
                self.reply(200, body[: len(body) // 2], {"Content-Length": None})
            case "gzip":
                self.reply(200, gzip.compress(body), {"Content-Encoding": "gzip"})
            case "hang-up":
                mirror.log.append((self.path, None))
            case None if body is None:
                self.reply(404)
            case None:
                tag = f'"{sha256(body).hexdigest()}"'
                if self.headers["If-None-Match"] == tag:
                    self.reply(304)
                else:
                    self.reply(200, body, {"ETag": tag})
            case unknown:
                raise ValueError(f"No such fault: {unknown}")

    def reply(self, status, body=b"", headers=None):
        self.server.mirror.log.append((self.path, status))
        self.send_response(status)
        for key, value in ({"Content-Length": len(body)} | (headers or {})).items():
            if value is not None:
                self.send_header(key, str(value))
        with suppress(ConnectionError):  # The client may refuse a reply halfway.
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *args):
        """Standard error belongs to the command under test."""
