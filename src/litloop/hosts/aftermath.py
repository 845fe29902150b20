"""What a call of a host's own tool means for the conversation, once it has run."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Any

from litloop.errors import InputError
from litloop.hosts.actions import action_of, litloop_steps
from litloop.hosts.shell import Step
from litloop.hosts.web_results import searches_of
from litloop.project.layout import Layout
from litloop.project.project import Project
from litloop.workflows import registry
from litloop.workflows.conversations.conversation import Conversation
from litloop.workflows.conversations.seats import Hold


async def after_host_tool(
    conversation: Conversation, name: str, arguments: Mapping[str, Any], result: Any
) -> None:
    cwd = conversation.speaker.cwd
    for step in litloop_steps(name, arguments, cwd):
        with suppress(InputError):
            if hold := _worked_on(step):
                conversation.holding.take_up_if_free(await conversation.benches.workflow(hold))
    action = action_of(name, arguments, cwd)
    await conversation.after_tool(action, searches_of(arguments, result) if action.kind == "web" else [])


def _worked_on(step: Step) -> Hold | None:
    """The run or loop that `litloop tool` or `litloop loop note` acted on."""
    words = [
        part
        for word in step.litloop_arguments or []
        for part in (word.split("=", 1) if word.startswith("--") else [word])
    ]
    after = dict(reversed(list(pairwise(words))))
    if {"--list", "--help", "loop_status"} & set(words) or (
        "tool" not in words and after.get("loop") != "note"
    ):
        return None
    root = step.cwd / Path(after["--root"]).expanduser() if "--root" in after else Layout.find(step.cwd).root
    with Project(root) as project:
        loop = after.get("--loop") or after.get("note")
        return Hold(str(project.layout.root), registry.choose(project, run=after.get("--run"), loop=loop))
