"""Rough sizes in tokens, for decisions that must be made before a provider has counted."""

import json
from collections.abc import Sequence

from pydantic_ai.messages import ModelMessage, ToolCallPart
from pydantic_ai.tools import ToolDefinition

from litloop.workflows.budget import estimate_tokens


def message_tokens(message: ModelMessage) -> int:
    contents = (
        part.args if isinstance(part, ToolCallPart) else getattr(part, "content", "")
        for part in message.parts
    )
    return sum(estimate_tokens(str(content)) for content in contents)


def request_tokens(messages: Sequence[ModelMessage], tools: Sequence[ToolDefinition] = ()) -> int:
    schemas = json.dumps([(tool.description, tool.parameters_json_schema) for tool in tools])
    return sum(map(message_tokens, messages)) + estimate_tokens(schemas)
