"""A scripted stand-in for a vision-language model at an OpenAI-compatible address, on loopback."""

import base64
import json
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        picture, question = body["messages"][-1]["content"]
        jpeg = base64.b64decode(picture["image_url"]["url"].partition(",")[2])
        self.server.asked.append((question["text"], jpeg))
        self.server.may_answer.wait(120)
        self.send_response(self.server.status)
        self.end_headers()
        answer = {"choices": [{"message": {"content": self.server.says}}]}
        self.wfile.write(json.dumps(answer).encode())

    def log_message(self, *args):
        pass


@contextmanager
def picture_server():
    """It keeps what it was `asked`, and answers what it `says`, while `may_answer` is set."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.says, server.status, server.may_answer = [], "Yes.", 200, Event()
        url = f"http://127.0.0.1:{server.server_port}/v1"
        server.settings = {"answers.url": url, "answers.model": "scripted"}
        server.overrides = [f"{key}={value}" for key, value in server.settings.items()]
        server.may_answer.set()
        Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.may_answer.set()
            server.shutdown()
