"""A scripted model on loopback in two more wire formats: Anthropic Messages and OpenAI Responses.

A script is a generator, as in `model_server`. It is sent all the text that the host has added since the
script's last reply: tool results, reminders and nudges. A conversation gets the script whose marker stands
in its opening messages.
"""

import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

from tests.support.model_server import Say, call, overlap_judge

_ids = count(1)
_TOKENS = {"input_tokens": 100, "output_tokens": 10}


@dataclass
class Request:
    body: dict
    system: str
    turns: list
    """(role, text) pairs."""
    tools: dict
    """Each name, with its namespace if it has one."""

    @property
    def opening(self):
        roles = [role for role, _ in self.turns]
        return "\n".join(text for _, text in self.turns[: [*roles, "assistant"].index("assistant")])

    @property
    def news(self):
        last = max((place for place, (role, _) in enumerate(self.turns) if role == "assistant"), default=-1)
        return "\n".join(text for _, text in self.turns[last + 1 :])


class Heard(str):
    @property
    def json(self):
        """The first JSON object in it, which is a litloop tool's reply."""
        return json.JSONDecoder().raw_decode(self, self.index('{"'))[0]


class HostModel:
    def __init__(self, scripts, *, advisor=None):
        self.scripts, self.advisor = scripts, advisor
        self.requests, self.errors, self.ended = {}, [], set()
        self._running, self._put_off = {}, {}
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), type("Handler", (_Handler,), {"model": self}))
        self._http.handle_error = lambda *_: None
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()
        if self.errors:
            raise self.errors[0]

    @property
    def done(self):
        return bool(self.errors) or self.ended == set(self.scripts)

    def reply(self, request):
        if "You are a citation judge" in request.system:
            self.requests.setdefault("judge", []).append(request)
            cases = Heard(request.news).json["cases"]
            verdicts = [
                {"id": c["id"], "support": overlap_judge(c["sentence"], c["passages"])} for c in cases
            ]
            return Say(json.dumps({"verdicts": verdicts}))
        if "You are a senior scientist" in request.system:
            self.requests.setdefault("advisor", []).append(request)
            return Say(self.advisor(request))
        marker = next(
            (marker for marker in self.scripts if request.tools and marker in request.opening), None
        )
        self.requests.setdefault(marker, []).append(request)
        if not marker:
            return Say("Nothing to add.")
        reply = self._put_off.pop(marker, None) or self._advance(marker, request)
        # Claude Code offers an MCP tool only once the model has looked it up.
        unloaded = [name for name, _ in reply.calls if _offered(name, request) not in request.tools]
        if unloaded and "ToolSearch" in request.tools:
            self._put_off[marker] = reply
            return call("ToolSearch", query=f"select:mcp__plugin_litloop_litloop__{unloaded[0]}")
        return reply

    def _advance(self, marker, request):
        """A script's return value is its last word, and stands for any later request too."""
        try:
            if marker not in self._running:
                self._running[marker] = self.scripts[marker]()
                return next(self._running[marker])
            return self._running[marker].send(Heard(request.news))
        except StopIteration as end:
            self.ended.add(marker)
            return Say(end.value or "Done.")


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        formats = {"messages": (_read_messages, _messages), "responses": (_read_responses, _responses)}
        if (route := self.path.partition("?")[0].rpartition("/")[2]) not in formats:
            return self.send_error(404)
        read, write = formats[route]
        try:
            request = read(body)
            events = list(write(self.model.reply(request), request))
        except BaseException as error:  # noqa: BLE001
            self.model.errors.append(error)
            return self.send_error(400, "the script failed")
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write("".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events).encode())
        return None


def _text(content):
    if isinstance(content, list):
        return "\n".join(filter(None, map(_text, content)))
    if isinstance(content, dict):
        return _text(content.get("text") or content.get("content") or content.get("output"))
    return content or ""


def _offered(name, request):
    """A script names a tool without the prefix that a host gives it."""
    fitting = [
        offered for offered in request.tools if offered == name or offered.endswith(f"litloop__{name}")
    ]
    return fitting[0] if fitting else name


def _read_messages(body):
    turns = [(message["role"], _text(message)) for message in body["messages"]]
    return Request(
        body, _text(body.get("system")), turns, {tool["name"]: None for tool in body.get("tools", [])}
    )


def _messages(reply, request):
    head = {"id": f"msg_{next(_ids)}", "type": "message", "role": "assistant", "model": request.body["model"]}
    yield {"type": "message_start", "message": head | {"content": [], "usage": _TOKENS}}
    blocks = [({"type": "text", "text": ""}, {"type": "text_delta", "text": reply.text})] * bool(reply.text)
    for name, arguments in reply.calls:
        use = {"type": "tool_use", "id": f"toolu_{next(_ids)}", "name": _offered(name, request), "input": {}}
        blocks.append((use, {"type": "input_json_delta", "partial_json": json.dumps(arguments)}))
    for index, (block, delta) in enumerate(blocks):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    ending = {"stop_reason": "tool_use" if reply.calls else "end_turn"}
    yield {"type": "message_delta", "delta": ending, "usage": _TOKENS}
    yield {"type": "message_stop"}


def _read_responses(body):
    def role(item):
        return "assistant" if item.get("type", "").endswith("_call") else item.get("role", "tool")

    tools = {}
    for tool in body.get("tools", []):
        inner = {member["name"]: tool["name"] for member in tool.get("tools", [])}
        tools |= inner or {tool.get("name", tool["type"]): None}
    turns = [(role(item), _text(item)) for item in body["input"]]
    system = [body.get("instructions") or "", *(text for who, text in turns if who == "system")]
    return Request(body, "\n".join(system), [turn for turn in turns if turn[0] != "system"], tools)


def _responses(reply, request):
    response = {"id": f"resp_{next(_ids)}", "model": request.body["model"], "created_at": 1, "output": []}
    yield {"type": "response.created", "response": response | {"status": "in_progress"}}
    said = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": reply.text}]}
    items = [said] * bool(reply.text)
    for name, arguments in reply.calls:
        made = {"type": "function_call", "call_id": f"call_{next(_ids)}", "name": _offered(name, request)}
        namespace = {"namespace": request.tools[name]} if request.tools.get(name) else {}
        items.append(made | namespace | {"arguments": json.dumps(arguments)})
    for index, item in enumerate(items):
        yield from _streamed_item(item | {"id": f"item_{next(_ids)}"}, index)
    ending = {"status": "completed", "usage": _TOKENS | {"total_tokens": 110}}
    yield {"type": "response.completed", "response": response | ending}


def _streamed_item(item, index):
    if item["type"] == "message":
        empty, kind, delta = {"content": []}, "output_text", _text(item)
    else:
        empty, kind, delta = {"arguments": ""}, "function_call_arguments", item["arguments"]
    place = {"output_index": index, "item_id": item["id"], "content_index": 0}
    yield {"type": "response.output_item.added", "output_index": index, "item": item | empty}
    yield {"type": f"response.{kind}.delta", "delta": delta} | place
    yield {"type": "response.output_item.done", "output_index": index, "item": item}
