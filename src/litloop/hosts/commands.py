"""The slash commands of a host: the twelve, and three that open, take up and leave a piece of work."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from litloop.agent import research
from litloop.errors import InputError
from litloop.project.layout import Layout
from litloop.project.project import Project
from litloop.workflows import registry
from litloop.workflows.budget import Limits
from litloop.workflows.conversations.conversation import Conversation, published
from litloop.workflows.conversations.holding import hold_on
from litloop.workflows.conversations.seats import Hold
from litloop.workflows.loops import commands as twelve
from litloop.workflows.loops.commands import Command
from litloop.workflows.loops.invocation import parse_line
from litloop.workflows.loops.invoking import invoke, take_up
from litloop.workflows.runs.request import ASK, RESUME, Request
from litloop.workflows.runs.run import Run

_LEAVE = Command("leave", "Free this conversation; its run or loop stays open.", "", flags=())
COMMANDS = {command.name: command for command in (ASK, RESUME, _LEAVE)} | twelve.COMMANDS


@dataclass(frozen=True)
class Shown:
    text: str
    """For the user."""
    prompt: str | None = None
    """For the agent, when there is work to do."""
    folder: Path | None = None
    """Where `--root` has led."""

    def to_json(self) -> dict[str, Any]:
        return {name: str(value) for name, value in vars(self).items() if value}


async def run_command(conversation: Conversation, name: str, line: str, *, by_agent: bool = False) -> Shown:
    """`line` is what follows the command's name. `by_agent` says that a model chose it, not a person."""
    if name not in COMMANDS:
        raise InputError(f"There is no command {name!r}. Choose from: {', '.join(COMMANDS)}.")
    if name in twelve.COMMANDS:
        return await _one_of_the_twelve(conversation, name, line, by_agent)
    request = Request.parse(COMMANDS[name], line)
    if by_agent:
        await conversation.before_agents_command(request.flags, only_looks=False)
    if name == "leave":
        return await _leave(conversation)
    root = _root(conversation, request.root)
    if name == "resume":
        shown = await _resume(conversation, root, request.argument, request.limits, request.allow_code)
    else:
        library = [conversation.speaker.cwd / path for path in request.library]
        options = {"library": library, "sources": request.sources, "limits": request.limits}
        shown = await open_run(conversation, request.argument, root=root, mode=request.mode, **options)
    return replace(shown, folder=root if request.root else None)


async def open_run(
    conversation: Conversation, question: str, *, root: Path | None = None, **options: Any
) -> Shown:
    """`options` are those of `research.ask`."""
    with Project(root or _root(conversation, None)) as project:
        answer = await research.ask(project, question, no_agent=True, **options)
    run = await conversation.benches.workflow(Hold(str(project.layout.root), answer.run))
    return Shown(f"Opened run {run.id}.", conversation.opened(run))


async def _one_of_the_twelve(conversation: Conversation, name: str, line: str, by_agent: bool) -> Shown:
    invocation = parse_line(name, line)
    if by_agent:
        flags = [field.replace("_", "-") for field, value in vars(invocation).items() if value]
        only_looks = name in ("status", "survey") and not (invocation.next or invocation.abort)
        await conversation.before_agents_command(flags, only_looks=only_looks or invocation.dry_run)
    root = _root(conversation, invocation.root)
    outcome = await invoke(await conversation.benches.at(root), invocation)
    loop = outcome.workflow and await conversation.benches.workflow(hold_on(outcome.workflow))
    return Shown(
        json.dumps(outcome.data, ensure_ascii=False, indent=2) if invocation.json else outcome.text,
        conversation.opened(loop) if loop else None,
        root if invocation.root and root.is_dir() and not invocation.dry_run else None,
    )


async def _resume(
    conversation: Conversation, root: Path, name: str, limits: Limits, allow_code: bool
) -> Shown:
    with Project(root) as project:
        id = registry.choose(project, run=name or None)
        workflow = await conversation.benches.workflow(Hold(str(root), id))
        if isinstance(workflow, Run):
            await research.resume(project, id, limits=limits, no_agent=True)
            if workflow.finished:
                return Shown(published(workflow))
        else:
            budget = limits.over(workflow.meter.account.budget)
            await take_up(workflow.bench, id, budget=budget, allow_code=allow_code)
    return Shown(f"Took up {id}.", conversation.resumed(workflow))


async def _leave(conversation: Conversation) -> Shown:
    if not (workflow := await conversation.holding.current()):
        return Shown("This conversation holds no run or loop.")
    conversation.holding.let_go(workflow)
    return Shown(f"Left {workflow.id}. It stays open; `resume {workflow.id}` takes it up again.")


def _root(conversation: Conversation, given: Path | None) -> Path:
    cwd = conversation.speaker.cwd
    return (cwd / given.expanduser()).resolve() if given else Layout.find(cwd).root
