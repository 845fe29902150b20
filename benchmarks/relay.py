"""A Chat Completions server on loopback that is answered through files, by a model with no API.

    python -m benchmarks.relay FOLDER PORT

Request N appears as FOLDER/N.request.md, and its answer is streamed once FOLDER/N.reply.md exists.
"""

import json
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path

_numbers = count(1)


class Relay(BaseHTTPRequestHandler):
    folder: Path

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if body.get("tools"):
            return self.send_error(400, "The relay offers no tools.")
        number = next(_numbers)
        asked = "\n\n".join(f"# {message['role']}\n\n{message['content']}" for message in body["messages"])
        (self.folder / f"{number}.request.md").write_text(asked, encoding="utf-8")
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        reply = self.folder / f"{number}.reply.md"
        while not (reply.exists() and reply.stat().st_size):
            self._send({"role": "assistant", "reasoning_content": "."})
            time.sleep(1)
        self._send({"role": "assistant", "content": reply.read_text(encoding="utf-8")}, "stop")
        self.wfile.write(b"data: [DONE]\n\n")
        return None

    def _send(self, delta: dict[str, str], finish: str | None = None) -> None:
        head = {"id": "relay", "object": "chat.completion.chunk", "created": 1, "model": "relay"}
        chunk = head | {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}
        self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())


if __name__ == "__main__":
    Relay.folder = Path(sys.argv[1])
    Relay.folder.mkdir(parents=True, exist_ok=True)
    ThreadingHTTPServer(("127.0.0.1", int(sys.argv[2])), Relay).serve_forever()
