"""Answers the plugin's events.

An event names its `speaker` and that agent's model. A reply may hold a `prompt` for the agent, a `text`
(a result, or a denial), `failed`, a `folder` to move to, and sub-agents to `stop`.
"""

import os
import re
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path

import yaml

from litloop.errors import InputError, LitloopError
from litloop.hosts.actions import action_of
from litloop.hosts.aftermath import after_host_tool
from litloop.hosts.commands import COMMANDS, open_run, run_command
from litloop.hosts.dsh.models import HostModels, usage_of
from litloop.hosts.dsh.presets import PRESETS
from litloop.hosts.dsh.wire import Message, Wire
from litloop.hosts.toolkit import HOSTED_TOOLS, call_tool
from litloop.project.project import Project
from litloop.report.record import Usage
from litloop.workflows.conversations.benches import Benches
from litloop.workflows.conversations.conversation import Conversation
from litloop.workflows.conversations.seats import Speaker
from litloop.workflows.prompts import SKILLS, skill, skill_names
from litloop.workflows.workbench import Workbench

# dsh has tools of these names itself.
_TAKEN = ("read", "web_search")
_PREFIX = "litloop_"
_SLASH_COMMAND = re.compile(r"\s*/(?:litloop:)?([a-z-]+)(?:\s+(.*))?", re.DOTALL)


class Bridge:
    def __init__(self, wire: Wire, resources: AsyncExitStack) -> None:
        self._wire = wire
        self._resources = resources
        self._benches: dict[tuple[str, str], Benches] = {}

    async def answer(self, event: Message) -> Message:
        if event["event"] == "manifest":
            return _manifest()
        speaker = Speaker(**event["speaker"] | {"cwd": Path(event["speaker"]["cwd"])})
        conversation = Conversation(self._benches_on(event["provider"], event["model"]), speaker, "dsh")
        await conversation.spent(sum(map(usage_of, event.get("usage", [])), Usage()))
        reply = await _ANSWERS[event["event"]](conversation, event)
        return reply | {"stop": await conversation.stopped_subagents()}

    def _benches_on(self, provider: str, model: str) -> Benches:
        if (provider, model) not in self._benches:
            benches = self._benches[provider, model] = Benches(partial(self._bench, provider, model))
            self._resources.push_async_exit(benches)
        return self._benches[provider, model]

    def _bench(self, provider: str, model: str, project: Project) -> Workbench:
        return Workbench(project, HostModels(self._wire, provider, model, project.settings))


def _manifest() -> Message:
    tools = [
        {
            "name": _PREFIX * (name in _TAKEN) + name,
            "description": tool.description,
            "parameters": tool.schema,
        }
        for name, tool in HOSTED_TOOLS.items()
    ]
    commands = [
        {"name": name, "description": command.summary}
        | ({"input": {"hint": command.hint}} if command.hint else {})
        for name, command in COMMANDS.items()
    ]
    return {"tools": tools, "commands": commands, "skills": [_skill(name) for name in skill_names()]}


def _skill(name: str) -> Message:
    front_matter = next(yaml.safe_load_all((SKILLS / name / "SKILL.md").read_text("utf-8")))
    return {
        "name": name,
        "description": front_matter["description"],
        "content": skill(name),
        "source": "bundled",
    }


async def _command(conversation: Conversation, event: Message) -> Message:
    try:
        return (await run_command(conversation, event["name"], event["text"])).to_json()
    except LitloopError as error:
        return {"text": str(error), "failed": True}


async def _step(conversation: Conversation, event: Message) -> Message:
    await conversation.subagents_alive(event["alive"])
    reply = await _typed(conversation, event) if conversation.caller.is_root else {}
    if reply and "prompt" not in reply:
        return reply
    briefing = reply.get("prompt") or (await conversation.started() if event.get("compacted") else None)
    parts = filter(None, [briefing, await conversation.before_step()])
    return {"prompt": "\n\n".join(parts), "folder": reply.get("folder")}


async def _typed(conversation: Conversation, event: Message) -> Message:
    """The user's message may be a preset's first question or, outside the web profile, a command."""
    text, preset = event["text"], event.get("preset") or os.environ.get("LITLOOP_DSH_PRESET")
    if (command := _SLASH_COMMAND.fullmatch(text)) and command[1] in COMMANDS:
        return await _command(conversation, {"name": command[1], "text": command[2] or ""})
    if not (preset and text.strip() and conversation.is_new):
        return {}
    if preset not in PRESETS:
        raise InputError(f"There is no preset {preset!r}. Set LITLOOP_DSH_PRESET to {' or '.join(PRESETS)}.")
    return (await open_run(conversation, text, mode=PRESETS[preset].mode)).to_json()


async def _tool(conversation: Conversation, event: Message) -> Message:
    result = await call_tool(conversation, event["name"].removeprefix(_PREFIX), _arguments(event))
    return {"text": result.text, "failed": result.refused}


async def _before_tool(conversation: Conversation, event: Message) -> Message:
    return {
        "text": await conversation.before_tool(
            action_of(event["name"], _arguments(event), conversation.speaker.cwd)
        )
    }


async def _after_tool(conversation: Conversation, event: Message) -> Message:
    await after_host_tool(conversation, event["name"], _arguments(event), event.get("result"))
    return {}


async def _stopping(conversation: Conversation, event: Message) -> Message:
    stop = await conversation.stopping(event.get("text", ""), will_be_woken=True)
    return {"prompt": conversation.handover(stop.published) if stop.published else stop.nudge}


async def _subagent_started(conversation: Conversation, event: Message) -> Message:
    return {"prompt": await conversation.subagent_started()}


async def _subagent_ended(conversation: Conversation, event: Message) -> Message:
    await conversation.subagent_ended(event["text"])
    return {}


def _arguments(event: Message) -> Message:
    """dsh passes on a model's broken JSON as a string."""
    return given if isinstance(given := event.get("arguments"), dict) else {}


_ANSWERS: dict[str, Callable[[Conversation, Message], Awaitable[Message]]] = {
    "command": _command,
    "step": _step,
    "tool": _tool,
    "before_tool": _before_tool,
    "after_tool": _after_tool,
    "stopping": _stopping,
    "subagent_started": _subagent_started,
    "subagent_ended": _subagent_ended,
}
