"""A scripted OpenAI-compatible server on loopback."""

import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from zlib import crc32

USAGE = {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15}


class Endpoint(ThreadingHTTPServer):
    """Give it `replies`, used in turn, the last one for good. `requests` has each body that it received.

    A reply is text, an HTTP status, a status with its message, an assistant message (for tool calls), or a
    function from the request to one of those.
    Text that ends in `Endpoint.BREAK` drops the connection there.
    """

    BREAK = "<connection lost>"
    daemon_threads = True
    running_usage = None  # For every chunk of a stream, as Gemini gives it.

    def __init__(self, *replies):
        super().__init__(("127.0.0.1", 0), Handler)
        self.replies, self.requests, self.keys = list(replies), [], []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"

    def __enter__(self):
        Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def model(self, **settings):
        from tutor_app.chat_model import build_model
        from tutor_app.settings import Settings

        return build_model(Settings(model="scripted", model_url=self.url, **settings))


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.keys.append(self.headers["Authorization"])
        if self.path.endswith("/embeddings"):
            data = [{"index": i, "embedding": word_vector(text)} for i, text in enumerate(request["input"])]
            return self.send(200, json.dumps({"data": data, "usage": USAGE}))
        replies = self.server.replies
        reply = replies.pop(0) if len(replies) > 1 else replies[0]
        reply = reply(request) if callable(reply) else reply
        if isinstance(reply, int | tuple):
            status, said = (reply, "scripted failure") if isinstance(reply, int) else reply
            return self.send(status, json.dumps({"error": {"message": said}}))
        message = {"role": "assistant", **({"content": reply} if isinstance(reply, str) else reply)}
        if self.path.endswith("/responses"):
            return self.respond(message, request.get("stream"))
        finish = "tool_calls" if message.get("tool_calls") else "stop"
        if request.get("stream"):
            return self.stream(message, finish)
        choice = {"index": 0, "message": message, "finish_reason": finish}
        return self.send(200, json.dumps(completion("chat.completion", [choice], USAGE)))

    def stream(self, message, finish):
        text = message.pop("content", None) or ""
        if "tool_calls" in message:
            message["tool_calls"] = [{"index": i, **call} for i, call in enumerate(message["tool_calls"])]
        words = re.findall(r"\s*\S+", text.removesuffix(Endpoint.BREAK))
        choices = [
            {"index": 0, "delta": delta} for delta in [message, *({"content": word} for word in words)]
        ]
        events = [
            completion("chat.completion.chunk", [choice], self.server.running_usage) for choice in choices
        ]
        broken = text.endswith(Endpoint.BREAK)
        if not broken:
            events.append(
                completion("chat.completion.chunk", [{"index": 0, "delta": {}, "finish_reason": finish}])
            )
            events.append(completion("chat.completion.chunk", [], USAGE))
        body = "".join(f"data: {json.dumps(event)}\n\n" for event in events) + "data: [DONE]\n\n" * (
            not broken
        )
        self.send(200, body, "text/event-stream", missing=100 * broken)

    def respond(self, message, as_stream):
        """OpenAI's Responses API."""
        output = [
            {"type": "function_call", "id": "fc_1", "call_id": call["id"], **call["function"]}
            for call in message.get("tool_calls", ())
        ]
        if text := message.get("content"):
            content = [{"type": "output_text", "text": text, "annotations": []}]
            output = [{"type": "message", "id": "msg_1", "role": "assistant", "content": content}]
        usage = {"input_tokens": 10, "output_tokens": 5, "total_tokens": 15}
        response = {
            "id": "resp_1",
            "model": "scripted",
            "status": "completed",
            "output": output,
            "usage": usage,
        }
        if not as_stream:
            return self.send(200, json.dumps(response))
        place = {"output_index": 0, "content_index": 0, "item_id": "msg_1"}
        first = (
            {"type": "response.output_text.delta", "delta": text}
            if text
            else {"type": "response.output_item.added", "item": output[0]}
        )
        events = [first | place, {"type": "response.completed", "response": response}]
        return self.send(
            200, "".join(f"data: {json.dumps(each)}\n\n" for each in events), "text/event-stream"
        )

    def send(self, status, body, kind="application/json", missing=0):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body.encode()) + missing))
        self.send_header("Retry-After-Ms", "1")
        self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


def completion(kind, choices, usage=None):
    return {"id": "1", "object": kind, "created": 0, "model": "scripted", "choices": choices, "usage": usage}


def word_vector(text):
    vector = [0.0] * 64
    for word in re.findall(r"\w+", text.lower()):
        vector[crc32(word.encode()) % 64] += 1
    return vector
