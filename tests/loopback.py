"""Servers on the loopback interface, which answer as each test tells them to."""

import contextlib
import http.server
import json
import threading
import time
import types

import pytest


class Handler(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.headers["Content-Type"] == "application/json":
            body = json.loads(body)
        call = types.SimpleNamespace(
            method=self.command, path=self.path, headers=self.headers, body=body, at=time.time()
        )
        self.server.calls.append(call)
        if reply := self.server.reply(call):
            status, content, *more = reply
            self.send_response(status)
            for header, value in {
                "Location": f"{self.server.address}/moved",
                **dict(*more),
            }.items():
                self.send_header(header, value)
            self.end_headers()
            self.wfile.write(json.dumps(content).encode())

    do_GET = do_POST

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def serving():
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as made:
        made.address = f"http://127.0.0.1:{made.server_port}"
        made.calls, made.closing = [], threading.Event()
        threading.Thread(target=made.serve_forever, args=[0.01]).start()
        try:
            yield made
        finally:
            made.closing.set()
            made.shutdown()


@pytest.fixture
def api():
    """Any API. Set `reply`, from a call to `(status, JSON)` or `(status, JSON, headers)`."""
    with serving() as made:
        yield made


@pytest.fixture
def server():
    """TF Serving. Set `answer`, from a list of texts to `(status, JSON)`, and any `versions`."""

    def reply(call):
        if call.method == "GET":
            states = [{"version": str(n), "state": "AVAILABLE"} for n in made.versions]
            return (200, {"model_version_status": states}) if states else (404, {})
        made.requests.append((call.path, call.body))
        return made.answer(call.body["instances"])

    with serving() as made:
        made.requests, made.versions, made.reply = [], [], reply
        yield made
