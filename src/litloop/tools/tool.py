"""Declaring a tool: a typed function whose signature and docstring are what the model sees."""

import inspect
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Generic, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, create_model

from litloop.workflows.events import ActionKind, Caller
from litloop.workflows.workflow import Workflow

Reply = dict[str, Any]
Handler = Callable[..., Awaitable[Reply]]
Flow = TypeVar("Flow", bound=Workflow)
Item = TypeVar("Item")

Many = Annotated[
    list[Item], BeforeValidator(lambda value: [value] if isinstance(value, str | dict) else value)
]
"""A list that also accepts a single item, which is what models often send."""


@dataclass(frozen=True)
class Call(Generic[Flow]):
    """A handler's first argument. A tool is only ever called in a workflow that offers it."""

    workflow: Flow
    caller: Caller


@dataclass(frozen=True)
class Tool:
    handler: Handler
    kind: ActionKind

    @property
    def name(self) -> str:
        return self.handler.__name__

    @property
    def description(self) -> str:
        return " ".join((self.handler.__doc__ or "").split())

    @cached_property
    def arguments(self) -> type[BaseModel]:
        _, *parameters = inspect.signature(self.handler).parameters.values()
        fields: dict[str, Any] = {
            p.name: (p.annotation, ... if p.default is p.empty else p.default) for p in parameters
        }
        config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)
        return create_model(self.name, __config__=config, **fields)

    @cached_property
    def schema(self) -> dict[str, Any]:
        schema = self.arguments.model_json_schema()
        return dict(_plain(schema, schema.pop("$defs", {})))


def tool(kind: ActionKind) -> Callable[[Handler], Tool]:
    """A tool of kind `write` takes a `path`, which the workflow vets before the call."""
    return lambda handler: Tool(handler, kind)


def _plain(node: Any, definitions: dict[str, Any]) -> Any:
    """The schema without references, titles or nullable unions: shorter, and read by every provider."""
    if isinstance(node, list):
        return [_plain(item, definitions) for item in node]
    if not isinstance(node, dict):
        return node
    node = dict(node)
    if "$ref" in node:
        node |= definitions[node.pop("$ref").rpartition("/")[2]]
    if "anyOf" in node:
        return _plain(node.pop("anyOf")[0] | node, definitions)
    properties = {name: _plain(field, definitions) for name, field in node.pop("properties", {}).items()}
    noise = {"title", "additionalProperties"} | (set() if node.get("default") else {"default"})
    kept = {key: _plain(value, definitions) for key, value in node.items() if key not in noise}
    return kept | {"properties": properties} if kept.get("type") == "object" else kept
