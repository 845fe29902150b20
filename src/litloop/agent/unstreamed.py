"""Chat Completions servers that do not stream, made to look like those that do."""

import json
from typing import Any

import httpx2

_EVENTS = "text/event-stream"
_STREAM_FIELDS = ("stream", "stream_options")
_SHOWN = 120


class ChatHttp(httpx2.AsyncClient):
    """A whole reply becomes a stream of one chunk. Asking again without streaming would pay for it twice."""

    _refused_to_stream = False

    async def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        if not request.url.path.endswith("/chat/completions"):
            return await super().send(request, **options)
        response = await super().send(_unstreamed(request) if self._refused_to_stream else request, **options)
        if response.status_code in (400, 422, 501) and b"stream" in (await response.aread()).lower():
            response = await super().send(_unstreamed(request), **options)
            self._refused_to_stream |= response.is_success
        if not response.is_success or _EVENTS in response.headers.get("content-type", ""):
            return response
        await response.aread()
        if "\ndata:" in f"\n{response.text}":
            return response
        events = f"data: {json.dumps(_as_chunk(response.text))}\n\ndata: [DONE]\n\n"
        return httpx2.Response(200, headers={"content-type": _EVENTS}, text=events, request=request)


def _unstreamed(request: httpx2.Request) -> httpx2.Request:
    body = {name: value for name, value in json.loads(request.content).items() if name not in _STREAM_FIELDS}
    headers = {name: value for name, value in request.headers.items() if name != "content-length"}
    return httpx2.Request("POST", request.url, headers=headers, json=body, extensions=request.extensions)


def _as_chunk(text: str) -> dict[str, Any]:
    try:
        reply = json.loads(text)
        choice = reply["choices"][0]
        message = choice["message"]
        calls = [call | {"index": index} for index, call in enumerate(message.get("tool_calls") or ())]
    except (ValueError, LookupError, TypeError, AttributeError):
        return {"error": {"message": f"this is no chat completion: {' '.join(text.split())[:_SHOWN]}"}}
    delta = message | {"tool_calls": calls}
    return {**reply, "choices": [{"index": 0, "delta": delta, "finish_reason": choice.get("finish_reason")}]}
