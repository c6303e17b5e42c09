"""A stand-in for TF Serving on the loopback interface, which answers as each test tells it to."""

import http.server
import json
import threading

import pytest


class Handler(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, body))
        if reply := self.server.answer(body["instances"]):
            self.send_response(reply[0])
            self.send_header("Location", f"{self.server.address}/moved")
            self.end_headers()
            self.wfile.write(json.dumps(reply[1]).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as made:
        made.address = f"http://127.0.0.1:{made.server_port}"
        made.requests, made.closing = [], threading.Event()
        threading.Thread(target=made.serve_forever, args=[0.01]).start()
        yield made
        made.closing.set()
        made.shutdown()
