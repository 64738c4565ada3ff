"""As much of LangSmith's API as its client needs for traces, data sets and experiments, on loopback."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qs, urlsplit
from uuid import uuid4

STAMPS = {
    "created_at": "2027-01-01T00:00:00",
    "modified_at": "2027-01-01T00:00:00",
    "tenant_id": str(uuid4()),
}
INGEST = {
    "use_multipart_endpoint": False,
    "size_limit": 100,
    "size_limit_bytes": 20_000_000,
    "scale_up_qsize_trigger": 1000,
    "scale_up_nthreads_limit": 1,
    "scale_down_nempty_trigger": 4,
}


class LangSmith(ThreadingHTTPServer):
    """`requests` has each method and path. `stored` has what was posted, by kind."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.stored = {kind: [] for kind in ("datasets", "examples", "sessions", "runs", "feedback")}

    def __enter__(self):
        Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def answer(self, method, path, query, body):
        kind, _, rest = path.strip("/").partition("/")
        if kind == "info":
            return {"version": "0.11.0", "batch_ingest_config": INGEST}
        if kind not in self.stored:
            return None
        stored = self.stored[kind]
        if method == "POST":
            posted = body.get("post", []) if rest == "batch" else body if rest == "bulk" else [body]
            added = [{"id": str(uuid4()), **STAMPS, "reference_dataset_id": None, **each} for each in posted]
            stored += added
            return added if rest else added[0]
        if rest:
            return next((each for each in stored if each["id"] == rest), None)
        wanted = {
            field: query[key] for key, field in (("name", "name"), ("dataset", "dataset_id")) if key in query
        }
        found = [each for each in stored if all(each[field] in values for field, values in wanted.items())]
        return found[int(query.get("offset", [0])[0]) :][: int(query.get("limit", [100])[0])]


class Handler(BaseHTTPRequestHandler):
    def handle_any(self):
        address = urlsplit(self.path)
        self.server.requests.append((self.command, address.path))
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        answer = self.server.answer(self.command, address.path, parse_qs(address.query), body)
        self.send_response(404 if answer is None else 200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    do_GET = do_POST = do_PATCH = handle_any  # noqa: N815

    def log_message(self, *_):
        pass
