"""Calling a tool under a workflow's rules. Every adapter goes through here, since a host may skip a hook."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from litloop.errors import InputError, LitloopError
from litloop.tools.catalogue import TOOLS
from litloop.tools.tool import Call, Reply, Tool
from litloop.workflows.budget import BudgetSpentError
from litloop.workflows.events import Action, Caller, RefusedError
from litloop.workflows.models import ModelUnavailableError
from litloop.workflows.workflow import Workflow


@dataclass(frozen=True)
class Result:
    data: Reply
    exit_code: int = 0

    @property
    def refused(self) -> bool:
        return self.exit_code != 0

    @property
    def text(self) -> str:
        return json.dumps(self.data, ensure_ascii=False, separators=(",", ":"))


class Toolbox:
    def __init__(self, workflow: Workflow, caller: Caller) -> None:
        self._workflow = workflow
        self._caller = caller

    @property
    def tools(self) -> list[Tool]:
        return [TOOLS[name] for name in self._workflow.tools(self._caller)]

    async def call(self, name: str, arguments: Mapping[str, Any]) -> Result:
        """A refusal is a result. Only a failed model or a spent budget raises: the call can be made again."""
        action = Action(name, TOOLS[name].kind if name in TOOLS else "other")
        try:
            result = Result(await self._run(action, arguments))
        except (ModelUnavailableError, BudgetSpentError):
            raise
        except RefusedError as error:
            result = Result({"error": str(error), **error.details}, error.exit_code)
        except LitloopError as error:
            result = Result({"error": str(error)}, error.exit_code)
        self._workflow.after_tool(
            self._caller, action, dict(arguments), result.data.get("error"), result.text
        )
        return result

    async def _run(self, action: Action, arguments: Mapping[str, Any]) -> Reply:
        workflow, caller = self._workflow, self._caller
        if action.kind == "write" and isinstance(path := arguments.get("path"), str):
            action = Action(action.name, action.kind, (workflow.resolve(caller, path),))
        if reason := workflow.before_tool(caller, action):
            raise RefusedError(reason)
        if action.name not in (offered := workflow.tools(caller)):
            raise InputError(f"There is no tool {action.name!r} here. Use one of: {', '.join(offered)}.")
        tool = TOOLS[action.name]
        try:
            given = tool.arguments.model_validate({k: v for k, v in arguments.items() if v is not None})
        except ValidationError as error:
            raise InputError(_explain(tool, error)) from error
        return await tool.handler(Call(workflow, caller), **dict(given))


def _explain(tool: Tool, error: ValidationError) -> str:
    problems = "; ".join(f"{'.'.join(map(str, item['loc']))}: {item['msg']}" for item in error.errors()[:6])
    fields = ", ".join(tool.arguments.model_fields) or "no fields"
    return f"Bad arguments ({problems}). Call {tool.name} again with a JSON object that has: {fields}."
