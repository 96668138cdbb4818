"""The loopback web: one real HTTP server that stands in for pages and remote services."""

import json
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    method: str
    target: str
    headers: object
    body: bytes

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.target).query))

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Reply:
    """A dict or list is sent as JSON, and an iterator of bytes as an event stream.

    `fault` is "reset", "stall", "drip" or "truncate".
    """

    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0
    fault: str = ""


class Web(ThreadingHTTPServer):
    daemon_threads = True
    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.routes = {}
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def serve(self, path, *replies):
        """Answer with each reply in turn, then keep to the last. Returns the path's URL.

        A reply is a Reply, a body, or a function from a Request to either.
        """
        self.routes[path] = list(replies)
        return self.url + path

    def received(self, path):
        return [request for request in self.requests if request.path == path]

    def answer(self, request):
        self.requests.append(request)
        replies = self.routes.get(request.path, [Reply("not found", 404)])
        reply = replies.pop(0) if len(replies) > 1 else replies[0]
        reply = reply(request) if callable(reply) else reply
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        is_chat = isinstance(reply.body, dict) and reply.body.get("object") == "chat.completion"
        if is_chat and not reply.fault and request.json.get("stream"):
            return replace(reply, body=streamed(reply.body, request))
        return reply


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = self.server.answer(Request(self.command, self.path, self.headers, body))
        self.server.closing.wait(600 if reply.fault == "stall" else reply.delay)
        self.close_connection = bool(reply.fault) or self.close_connection
        if isinstance(reply.body, Iterator):
            self._stream(reply)
        elif reply.fault not in ("reset", "stall"):
            self._send(reply)

    do_POST = do_CONNECT = do_HEAD = do_GET

    def _stream(self, reply):
        self.send_response(reply.status)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        for piece in reply.body:
            self.wfile.write(b"%x\r\n%b\r\n" % (len(piece), piece))
        self.wfile.write(b"0\r\n\r\n")

    def _send(self, reply):
        body, kind = reply.body, "application/octet-stream"
        if isinstance(body, dict | list):
            body, kind = json.dumps(body).encode(), "application/json"
        elif isinstance(body, str):
            body, kind = body.encode(), "text/html; charset=utf-8"
        length = len(body) + 10_000 * bool(reply.fault)
        self.send_response(reply.status)
        for name, value in {
            "Content-Type": kind,
            "Content-Length": length,
            **reply.headers,
        }.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else body)
        while reply.fault == "drip" and not self.server.closing.is_set():
            self.wfile.write(b" ")
            time.sleep(0.05)

    def handle(self):
        try:
            super().handle()
        except ConnectionError:
            self.close_connection = True  # the client gave up, as many tests mean it to

    def log_message(self, *_):
        pass


def article(title, *paragraphs, head=""):
    """A small, ordinary web page."""
    text = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    return (
        f"<!doctype html><html><head><title>{title}</title>{head}</head><body>"
        '<nav><a href="/">Home</a> <a href="/about">About</a></nav>'
        f"<article><h1>{title}</h1>{text}</article></body></html>"
    )


def completion(content, finish_reason="stop", **message):
    """An OpenAI-style chat reply. A dict is sent as its JSON text."""
    text = json.dumps(content, ensure_ascii=False) if isinstance(content, dict) else content
    return {
        "id": "c1",
        "object": "chat.completion",
        "choices": [
            {
                "index": 0,
                "finish_reason": finish_reason,
                "message": {"role": "assistant", "content": text, **message},
            }
        ],
        "usage": {"prompt_tokens": 20, "completion_tokens": 9, "total_tokens": 29},
    }


def event(chunk):
    return b"data: %b\n\n" % json.dumps(chunk).encode()


def streamed(reply, request):
    """A completion as the events of a stream. Usage comes last, and only if it is asked for."""
    [choice] = reply["choices"]
    usual = {"system_fingerprint": reply.get("system_fingerprint")}
    for name, text in choice["message"].items():
        text = text or ""
        for part in (text[: len(text) // 2], text[len(text) // 2 :]):
            yield event({**usual, "choices": [{"delta": {name: part}, "finish_reason": None}]})
    yield event({**usual, "choices": [{"delta": {}, "finish_reason": choice["finish_reason"]}]})
    if request.json.get("stream_options", {}).get("include_usage"):
        yield event({**usual, "choices": [], "usage": reply["usage"]})
    yield b"data: [DONE]\n\n"
