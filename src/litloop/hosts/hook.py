"""`litloop hook`, which Claude Code and Codex run at every event.

A conversation that holds no run or loop is answered here, with the standard library alone.
The modules on that path also do without `dataclasses`, which would take a third of the time.
"""

import json
import os
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from litloop.errors import InputError, LitloopError
from litloop.hosts.actions import action_of, litloop_steps
from litloop.hosts.heartbeat import beat
from litloop.workflows.conversations.seats import Speaker, guard_projects, read_seat

STAMP = "_litloop_caller"
"""The argument by which the hook tells the MCP server who is calling."""

Answer = dict[str, Any] | None

_OUR_TOOL = re.compile(r"mcp__(?:plugin_litloop_)?litloop__\w+")
_COMMAND = re.compile(r"\s*(?:/litloop:|\$litloop[:-])([a-z-]+)(?:\s+(.*))?", re.DOTALL)


class HookEvent:
    def __init__(self, fields: Mapping[str, Any], root: Path | None = None) -> None:
        self.fields = fields
        self.name, self.tool = self.text("hook_event_name"), self.text("tool_name")
        given = fields.get("tool_input")
        self.arguments: dict[str, Any] = given if isinstance(given, dict) else {"command": given}
        agent, cwd = self.text("agent_id"), root or Path(self.text("cwd") or Path.cwd())
        self.speaker = Speaker(self.text("session_id"), cwd, agent, depth=int(bool(agent)))
        self.action = action_of(self.tool, self.arguments, cwd)
        self.command = None if agent else _COMMAND.fullmatch(self.text("prompt"))

    def text(self, field: str) -> str:
        return str(self.fields.get(field) or "")

    def answer(self, **fields: Any) -> Answer:
        return {"hookSpecificOutput": {"hookEventName": self.name, **fields}}

    def tell(self, context: str | None) -> Answer:
        return self.answer(additionalContext=context) if context else None

    def deny(self, reason: str | None) -> Answer:
        return self.answer(permissionDecision="deny", permissionDecisionReason=reason) if reason else None

    def allow_with(self, changes: Mapping[str, Any]) -> Answer:
        return self.answer(permissionDecision="allow", updatedInput={**self.arguments, **changes})


def run_hook(host: str | None = None, root: Path | None = None) -> int:
    """Exit code 2 would block the host's agent, so a failure of ours is always 1."""
    if host:
        beat(host)
    try:
        answer = _answer(HookEvent(_read_fields(), root), host)
    except (LitloopError, OSError) as error:
        print(f"litloop hook: {error}", file=sys.stderr)
        return 1
    if answer:
        print(json.dumps(answer))
    return 0


def _read_fields() -> dict[str, Any]:
    try:
        # Through UTF-8 and back, since a host may cut a text between the halves of a surrogate pair.
        text = json.dumps(json.loads(sys.stdin.buffer.read()), ensure_ascii=False)
        fields = json.loads(text.encode(errors="replace"))
    except ValueError as error:
        raise InputError(f"The event is not JSON ({error}). A host passes one on standard input.") from error
    if not (isinstance(fields, dict) and fields.get("hook_event_name")):
        raise InputError("The event must be a JSON object with `hook_event_name`, `session_id` and `cwd`.")
    return fields


def _answer(event: HookEvent, host: str | None) -> Answer:
    if _OUR_TOOL.fullmatch(event.tool):
        stamp = event.speaker._asdict() | {"cwd": os.fspath(event.speaker.cwd), "host": host}
        stamp["role"] = event.text("agent_type")
        return event.allow_with({STAMP: stamp}) if event.name == "PreToolUse" else None
    if event.name == "PreToolUse" and (denial := event.deny(guard_projects(event.action))):
        return denial
    if not _needs_the_rules(event):
        return None

    import asyncio

    from litloop.hosts.hook_events import answer

    return asyncio.run(answer(event))


def _needs_the_rules(event: HookEvent) -> bool:
    speaker = event.speaker
    # No rule bears on the root agent's reading and planning, and loading the rules takes a second.
    if event.tool and event.action.kind == "other" and speaker.caller.is_root:
        return False
    steered = event.name == "PostToolUse" and litloop_steps(event.tool, event.arguments, speaker.cwd)
    return bool(event.command or steered) or read_seat(speaker.conversation).concerns(speaker)
