"""A loopback chat-completions server whose replies a test scripts. It proves mechanics, never quality."""

import json
import sys
import threading
import time
from collections import deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    """What to send. `content` is text, or an object to send as JSON."""

    content: object = ""
    finish: str = "stop"
    status: int = 200
    delay: float = 0
    drop: bool = False
    prompt_tokens: int | None = None
    headers: dict = field(default_factory=dict)
    message: dict = field(default_factory=dict)
    usage: dict = field(default_factory=dict)
    # The whole body, in place of the usual one.
    body: object = None


@dataclass
class Seen:
    """One request, as it arrived."""

    body: dict
    headers: dict
    path: str

    @property
    def prompt(self):
        return "\n".join(str(message["content"]) for message in self.body["messages"])

    @property
    def question(self):
        """The last message: the inputs, without the instructions and demos."""
        return self.body["messages"][-1]["content"]

    @property
    def schema(self):
        if "tools" in self.body:
            return self.body["tools"][0]["function"]["parameters"]
        return self.body.get("response_format", {}).get("json_schema", {}).get("schema", {})

    @property
    def fields(self):
        """The names of the outputs asked for, which tell the stages apart."""
        return list(self.schema.get("properties", {}))


class ScriptedServer:
    """Queued replies go first, then `answer(seen)` if it is set. An unscripted request gets HTTP 418."""

    def __init__(self):
        self.requests = []
        self.unscripted = []
        self.tokens = {"prompt_tokens": 0, "completion_tokens": 0}
        self.answer = None
        self._queue = deque()
        self._lock = threading.Lock()
        self._http = _Http(("127.0.0.1", 0), _Handler)
        self._http.script = self
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"

    @property
    def model(self):
        """The arguments that send a job here: `finalize(text, **server.model)`."""
        return {"model": "openai/scripted", "base_url": self.url}

    def reply(self, *replies, **outputs):
        """Queue replies (a `Reply`, text or an object each), or one object given as keywords."""
        self._queue.extend([*replies, outputs] if outputs else replies)

    def close(self):
        self._http.shutdown()
        self._http.server_close()

    def next_reply(self, seen):
        with self._lock:
            self.requests.append(seen)
            reply = self._queue.popleft() if self._queue else None
        if reply is None and self.answer:
            reply = self.answer(seen)
        if reply is None:
            self.unscripted.append(seen)
            return Reply("no reply was scripted", status=418)
        return reply if isinstance(reply, Reply) else Reply(reply)

    def completion(self, seen, reply):
        text = reply.content if isinstance(reply.content, str) else json.dumps(reply.content)
        if reply.status != 200:
            return {"error": {"message": text}}
        message, finish = {"role": "assistant", "content": text}, reply.finish
        if "tools" in seen.body:
            call = {"id": "call_1", "type": "function", "function": {"name": "reply", "arguments": text}}
            message = {"role": "assistant", "content": None, "tool_calls": [call]}
            finish = "tool_calls" if finish == "stop" else finish
        usage = {"prompt_tokens": reply.prompt_tokens or len(seen.prompt) // 4, "completion_tokens": len(text) // 4}
        with self._lock:
            self.tokens = {name: count + usage[name] for name, count in self.tokens.items()}
        choice = {"index": 0, "message": message | reply.message, "finish_reason": finish}
        return {
            "id": "1",
            "object": "chat.completion",
            "model": seen.body["model"],
            "choices": [choice],
            "usage": usage | reply.usage,
        }


class _Http(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        """A client that gave up on a slow reply is part of the script. Any other error is the test's own."""
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        seen = Seen(body, {name.lower(): value for name, value in self.headers.items()}, self.path)
        reply = self.server.script.next_reply(seen)
        time.sleep(reply.delay)
        if reply.drop:
            self.close_connection = True
        else:
            self._send(reply.status, reply.body or self.server.script.completion(seen, reply), reply.headers)

    def do_GET(self):
        self._send(200, {"object": "list", "data": [{"id": "scripted", "object": "model"}]}, {})

    def _send(self, status, payload, headers):
        data = json.dumps(payload).encode()
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(data), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *args):
        pass
