import http.server
import json
import logging
import os
import signal
import threading

import pytest
from hypothesis import settings

# The tests run in two processes, and more threads than cores would slow them badly.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

logging.getLogger("pyragym").setLevel(logging.ERROR)  # which test compiles first is chance

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty working folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def not_under_nohup():
    """For tests of SIGHUP, which this process and its children would otherwise ignore."""
    before = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    yield
    signal.signal(signal.SIGHUP, before)


@pytest.fixture
def chat_server(monkeypatch):
    """The requests that a local server gets. Its models answer with the first legal move."""
    requests = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            requests.append(
                asked := json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            )
            move = asked["messages"][0]["content"].split("Legal moves:\n")[1].splitlines()[0]
            content = None if asked["model"] == "filtered" else f"<answer>{move}</answer>"
            status, reply = 200, {"choices": [{"message": {"content": content}}]}
            if asked["model"] == "missing":
                status, reply = 404, {"error": {"message": "no such model"}}
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", "unused")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        yield requests
        server.shutdown()
