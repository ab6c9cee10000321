"""A loopback server that speaks the chat completions protocol, with answers of the test's choosing."""

import json
import re
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from types import SimpleNamespace


def completion(text, *, ending="stop", **more):
    return 200, {"choices": [{"message": {"role": "assistant", "content": text}, "finish_reason": ending}], **more}


def chapters_at(*openings):
    """Answers as a model would that opens a chapter on each line which holds one of these texts."""

    def answer(prompt):
        lines = re.findall(r"^(\d+) (.*)", prompt, re.MULTILINE)
        found = [(1, "Opening"), *((int(n), text) for n, line in lines for text in openings if text in line)]
        chapters = [
            {"line": line, "title": f"On {text}", "summary": f"It tells of {text}.", "commercial": "sponsor" in text}
            for line, text in dict(found).items()
        ]
        return completion(json.dumps({"chapters": chapters}))

    return answer


@contextmanager
def mock_llm(answer):
    """`answer` takes the prompt, and gives a status and a body. Yields the server's `url` and its `requests`."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            prompt = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"][-1]["content"]
            requests.append(SimpleNamespace(prompt=prompt, headers=str(self.headers)))
            status, body = answer(prompt)
            self.send_response(status)
            self.send_header("Content-Type", "text/html" if isinstance(body, str) else "application/json")
            self.send_header("Retry-After-Ms", "1")
            self.end_headers()
            self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield SimpleNamespace(url=f"http://127.0.0.1:{server.server_port}/v1", requests=requests)
        finally:
            server.shutdown()
