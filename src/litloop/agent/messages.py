"""Making messages for a model, and mending the ones that it sends back."""

import json
import re
from collections.abc import Collection
from dataclasses import replace
from typing import Any

import json_repair
from pydantic_ai.messages import (
    ModelRequest,
    ModelResponse,
    ModelResponsePart,
    SystemPromptPart,
    TextPart,
    ToolCallPart,
    UserPromptPart,
)

from litloop.workflows.models import without_thinking

_WRITTEN_CALL = re.compile(
    r"<tool_call>(.*?)(?:</tool_call>|\Z)|\A(?:```\w*)?\s*(\{.*\})\s*(?:```)?\Z", re.DOTALL
)


def opening(system: str, message: str) -> ModelRequest:
    return ModelRequest(parts=[SystemPromptPart(system), UserPromptPart(message)])


def said(message: str) -> ModelRequest:
    return ModelRequest(parts=[UserPromptPart(message)])


def spoken(response: ModelResponse) -> str:
    """What the model said, without its thinking."""
    return without_thinking("".join(part.content for part in response.parts if isinstance(part, TextPart)))


def mend(response: ModelResponse, tool_names: Collection[str]) -> ModelResponse:
    """With valid JSON as arguments, and calls that were written as text made into real ones."""
    if written := [] if response.tool_calls else _written_calls(spoken(response), tool_names):
        kept = [part for part in response.parts if not isinstance(part, TextPart)]
        return replace(response, parts=[*kept, *written])
    return replace(response, parts=[_with_valid_arguments(part) for part in response.parts])


def _with_valid_arguments(part: ModelResponsePart) -> ModelResponsePart:
    if not isinstance(part, ToolCallPart):
        return part
    call: ToolCallPart = part
    return replace(call, args=_as_object(call.args))


def _as_object(value: object) -> dict[str, Any]:
    # Twice, because some models encode the object as a JSON string.
    for _ in range(2):
        if isinstance(value, str):
            value = json_repair.loads(value)
    if not isinstance(value, dict):
        return {}
    # An escaped half of a surrogate pair is valid JSON, but cannot be stored or sent.
    return dict(json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace")))


def _written_calls(text: str, tool_names: Collection[str]) -> list[ToolCallPart]:
    candidates = (_as_object(tagged or bare) for tagged, bare in _WRITTEN_CALL.findall(text))
    return [
        ToolCallPart(call["name"], _as_object(call.get("arguments", call.get("parameters"))))
        for call in candidates
        if str(call.get("name")) in tool_names
    ]
