"""A strict, scripted Chat Completions server on loopback.

A script is a generator. It yields what the model says, and is sent what came back: the parsed result of
its tool call, or the text of the next user message. So it can only quote what it was really given.
"""

import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

from rapidfuzz import fuzz

_KNOWN_FIELDS = {"model", "messages", "tools", "tool_choice", "stream", "stream_options"}
_call_ids = count(1)


@dataclass
class Say:
    """One reply. `calls` are (name, arguments) pairs; arguments given as a string are sent as they are."""

    text: str = ""
    calls: list = field(default_factory=list)
    reasoning: str = ""
    finish: str | None = None


@dataclass
class Fail:
    """An HTTP error; status 0 drops the connection halfway through a reply."""

    status: int
    message: str = "scripted failure"
    code: str | None = None


def call(name, /, **arguments):
    return Say(calls=[(name, arguments)])


def overlap_judge(sentence, passages):
    """Supports a sentence that is close to a passage's wording, or is in another script."""
    close = max(fuzz.token_set_ratio(sentence.lower(), passage.lower()) for passage in passages) >= 60
    return "supported" if close or any("\u4e00" <= c <= "\u9fff" for c in sentence) else "unsupported"


class ModelServer:
    """`agent()` and `miner(task)` make scripts; `advisor` and `other` answer one request's messages."""

    def __init__(self, agent=None, *, miner=None, advisor=None, other=None, judge=overlap_judge):
        self.agent, self.miner, self.advisor, self.other, self.judge = agent, miner, advisor, other, judge
        self.requests = []
        self.latency = 0
        self.before = lambda role, body: None
        """May return a `Fail`, which is sent in place of the script's next reply."""
        self.thinking_mode = False
        """As DeepSeek does, refuse a history that leaves out the reasoning of earlier tool calls."""
        self.streams = True
        self._scripts, self._replies = {}, {}
        self._lock = threading.Lock()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), type("Handler", (_Handler,), {"model": self}))
        self._http.handle_error = lambda *_: None
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"
        self.errors = []

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()
        if self.errors:
            raise self.errors[0]

    @property
    def environment(self):
        return {"LITLOOP_MODEL_URL": self.url, "LITLOOP_MODEL": "scripted"}

    def bodies(self, role):
        return [body for seen, body, _ in self.requests if seen == role]

    def reply(self, body, headers):
        role = _role(body)
        self.requests.append((role, body, headers))
        time.sleep(self.latency)
        if failure := self._violation(body) or self.before(role, body):
            return failure
        if role == "judge":
            cases = json.loads(body["messages"][-1]["content"])["cases"]
            verdicts = [{"id": c["id"], "support": self.judge(c["sentence"], c["passages"])} for c in cases]
            return Say(json.dumps({"verdicts": verdicts}))
        if role in ("advisor", "other"):
            return getattr(self, role)(body["messages"])
        # A request whose reply was lost gets the same reply again, as from a deterministic model.
        with self._lock:
            fingerprint = json.dumps(body["messages"])
            if fingerprint not in self._replies:
                self._replies[fingerprint] = self._advance(role, body["messages"])
            return self._replies[fingerprint]

    def _advance(self, role, messages):
        task = messages[1]["content"]
        try:
            if task not in self._scripts:
                self._scripts[task] = self.miner(task) if role == "miner" else self.agent()
                return next(self._scripts[task])
            return self._scripts[task].send(_feedback(messages))
        except StopIteration:
            return Fail(400, "the script has ended")

    def _violation(self, body):
        if unknown := set(body) - _KNOWN_FIELDS:
            return Fail(400, f"unknown fields {unknown}")
        if body.get("tool_choice", "auto") != "auto":
            return Fail(400, "Thinking mode does not support this tool_choice")
        waiting = []
        for message in body["messages"]:
            if message["role"] == "tool":
                if message["tool_call_id"] not in waiting:
                    return Fail(400, "a tool message answers no call")
                waiting.remove(message["tool_call_id"])
                continue
            if waiting:
                break
            waiting = [made["id"] for made in message.get("tool_calls", [])]
            for made in message.get("tool_calls", []):
                json.loads(made["function"]["arguments"])
            if waiting and self.thinking_mode and not message.get("reasoning_content"):
                return Fail(400, "reasoning_content must be passed back")
        return Fail(400, "a tool call has no result") if waiting else None


def _role(body):
    system = body["messages"][0]["content"]
    openings = {
        "You are a citation judge": "judge",
        "You are a senior scientist": "advisor",
        "You are a miner": "miner",
    }
    named = (role for opening, role in openings.items() if system.startswith(opening))
    return next(named, "agent" if body.get("tools") else "other")


def _feedback(messages):
    last = max((index for index, message in enumerate(messages) if message["role"] == "assistant"), default=0)
    results = [message["content"] for message in messages[last:] if message["role"] == "tool"]
    if not results:
        return "\n".join(message["content"] for message in messages[last + 1 :])
    parsed = [json.loads(result) if result.startswith("{") else result for result in results]
    return parsed[0] if len(parsed) == 1 else parsed


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        try:
            reply = self.model.reply(body, self.headers)
        except Exception as error:  # noqa: BLE001
            self.model.errors.append(error)
            reply = Fail(400, repr(error))
        if isinstance(reply, str):
            reply = Say(reply)
        if isinstance(reply, Say) and self.model.streams:
            self._send(200, "text/event-stream", _stream(reply, body))
        elif isinstance(reply, Say):
            self._send(200, "application/json", _whole(reply, body))
        elif reply.status:
            error = {"error": {"message": reply.message, "code": reply.code}}
            self._send(reply.status, "application/json", json.dumps(error))
        else:
            self._send(200, "text/event-stream", _stream(Say("Half of an answer"), body), cut=True)

    def _send(self, status, kind, text, cut=False):
        payload = text.encode()
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(payload)))
        self.end_headers()
        self.wfile.write(payload[: len(payload) // 2] if cut else payload)
        self.close_connection = cut


def _tool_calls(reply):
    return [
        {
            "id": f"call_{next(_call_ids)}",
            "type": "function",
            "function": {"name": name, "arguments": given if isinstance(given, str) else json.dumps(given)},
        }
        for name, given in reply.calls
    ]


def _whole(reply, body):
    message = {"role": "assistant", "content": reply.text or None, "tool_calls": _tool_calls(reply) or None}
    choice = {"index": 0, "message": message, "finish_reason": "tool_calls" if reply.calls else "stop"}
    head = {"id": "reply", "object": "chat.completion", "created": 1, "model": body["model"]}
    usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
    return json.dumps(head | {"choices": [choice], "usage": usage})


def _stream(reply, body):
    deltas = [{"role": "assistant"}]
    deltas += [{"reasoning_content": reply.reasoning}] * bool(reply.reasoning)
    deltas += [{"content": reply.text[start : start + 40]} for start in range(0, len(reply.text), 40)]
    deltas += [{"tool_calls": [{"index": index} | made]} for index, made in enumerate(_tool_calls(reply))]
    finish = reply.finish or ("tool_calls" if reply.calls else "stop")
    read, written = len(json.dumps(body)) // 4, len(json.dumps(deltas)) // 8
    chunks = [{"choices": [{"index": 0, "delta": delta, "finish_reason": None}]} for delta in deltas]
    chunks.append({"choices": [{"index": 0, "delta": {}, "finish_reason": finish}]})
    chunks.append(
        {
            "choices": [],
            "usage": {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written},
        }
    )
    head = {"id": "reply", "object": "chat.completion.chunk", "created": 1, "model": body["model"]}
    return (
        ": keep-alive\n\n"
        + "".join(f"data: {json.dumps(head | chunk)}\n\n" for chunk in chunks)
        + "data: [DONE]\n\n"
    )
