"""JSON lines between the plugin and this process.

The plugin sends `{id, event, ...}` and gets `{id, reply}` or `{id, error}`; `{cancel: id}` withdraws an
event. We send `{stream, request}` to call dsh's model and get `{stream, chunk}` until the chunk `closed`;
`{stream}` alone ends the call early.
"""

import asyncio
import json
import logging
import threading
from collections.abc import AsyncGenerator, Awaitable, Callable
from typing import Any, BinaryIO
from uuid import uuid4

from litloop.errors import LitloopError

logger = logging.getLogger(__name__)

Message = dict[str, Any]


class Wire:
    def __init__(self, incoming: BinaryIO, outgoing: BinaryIO) -> None:
        self._incoming = incoming
        self._outgoing = outgoing
        self._answering: dict[int, asyncio.Task[None]] = {}
        self._streams: dict[str, asyncio.Queue[Message]] = {}

    async def serve(self, answer: Callable[[Message], Awaitable[Message]]) -> None:
        """Answer events side by side until the plugin closes its end."""
        lines: asyncio.Queue[bytes] = asyncio.Queue()
        threading.Thread(target=self._read, args=(asyncio.get_running_loop(), lines), daemon=True).start()
        while line := await lines.get():
            message = json.loads(line)
            if "id" in message:
                self._answering[message["id"]] = asyncio.create_task(self._reply(answer, message))
            elif task := self._answering.get(message.get("cancel")):
                task.cancel()
            elif chunks := self._streams.get(message.get("stream")):
                chunks.put_nowait(message["chunk"])
        for task in self._answering.values():
            task.cancel()
        await asyncio.gather(*self._answering.values(), return_exceptions=True)

    async def stream(self, request: Message) -> AsyncGenerator[Message]:
        """The chunks of one call to dsh's model; the last is `closed`."""
        name, chunk = uuid4().hex, {"type": "opened"}
        chunks = self._streams[name] = asyncio.Queue()
        self._send(stream=name, request=request)
        try:
            while chunk["type"] != "closed":
                yield (chunk := await chunks.get())
        finally:
            del self._streams[name]
            self._send(stream=name)

    def _read(self, loop: asyncio.AbstractEventLoop, lines: asyncio.Queue[bytes]) -> None:
        for line in self._incoming:
            loop.call_soon_threadsafe(lines.put_nowait, line)
        loop.call_soon_threadsafe(lines.put_nowait, b"")

    async def _reply(self, answer: Callable[[Message], Awaitable[Message]], event: Message) -> None:
        try:
            self._send(id=event["id"], reply=await answer(event))
        except asyncio.CancelledError:
            self._send(id=event["id"], error="Cancelled.")
        except LitloopError as error:
            self._send(id=event["id"], error=f"litloop: {error}")
        except Exception as error:
            # Whatever went wrong, the plugin must not be left waiting.
            logger.exception("The event %s failed.", event["event"])
            self._send(id=event["id"], error=f"litloop failed: {error!r}")
        finally:
            del self._answering[event["id"]]

    def _send(self, **message: Any) -> None:
        try:
            self._outgoing.write(json.dumps(message).encode() + b"\n")
            self._outgoing.flush()
        except BrokenPipeError:
            logger.debug("dsh has gone.")
