"""The conversation: plain words go to the agent, and a slash command opens a run or a loop."""

from contextlib import AsyncExitStack
from dataclasses import replace
from pathlib import Path

from litloop.agent import research
from litloop.agent.bench import workbench
from litloop.agent.commands import carry_out
from litloop.agent.models import ConfiguredModels
from litloop.cli.answers import summary
from litloop.cli.chat.screen import Screen
from litloop.cli.common import as_json
from litloop.cli.loops import ask_at_the_terminal
from litloop.errors import InputError
from litloop.project.clock import now
from litloop.project.ledger.documents import Document
from litloop.project.project import Project
from litloop.project.settings import Settings
from litloop.workflows.budget import Meter
from litloop.workflows.loops.commands import COMMANDS
from litloop.workflows.loops.invocation import parse_line
from litloop.workflows.loops.invoking import Outcome, invoke, take_up
from litloop.workflows.loops.store import Loops
from litloop.workflows.prompts import outside_prompt
from litloop.workflows.runs.request import ASK, RESUME, Request
from litloop.workflows.talk import Talk

SLASH_COMMANDS = {command.name: command.summary for command in (ASK, RESUME, *COMMANDS.values())} | {
    "help": "List the commands.",
    "exit": "Leave the chat (also Ctrl-D).",
}


class LastTalk(Document):
    stored_as = "last talk"

    id: str = ""


class Chat:
    def __init__(self, settings: Settings, sources: list[str], screen: Screen, *, go_on: bool) -> None:
        self._settings = settings
        self._sources = sources
        self._screen = screen
        self._go_on = go_on
        self._open = AsyncExitStack()
        self._news: list[str] = []
        """What commands have done since the agent last spoke."""
        self._unfinished_loop: str | None = None

    async def enter(self, root: Path | None) -> None:
        await self.aclose()
        self.project = self._open.enter_context(Project(root, self._settings))
        self._bench = await self._open.enter_async_context(workbench(self.project))
        await self._bench.discovery(self._sources, "")
        last = self.project.ledger.documents.get(LastTalk, "") if self._go_on else None
        self._talk = Talk(self._bench, last.id if last else f"chat-{now():%Y%m%dT%H%M%S}", self._sources)
        self._unfinished_loop = None

    async def aclose(self) -> None:
        await self._open.aclose()

    async def handle(self, line: str) -> None:
        name, *rest = line.removeprefix("/").split(maxsplit=1) or [""]
        if not line.startswith("/"):
            await self._say(line)
        elif name == "help":
            self._screen.say("\n".join(f"/{name:<16}{summary}" for name, summary in SLASH_COMMANDS.items()))
        elif name not in SLASH_COMMANDS:
            raise InputError(f"There is no command /{name}. /help lists them.")
        elif name == "ask":
            await self._ask(Request.parse(ASK, "".join(rest)))
        elif name == "resume":
            await self._resume(Request.parse(RESUME, "".join(rest)))
        else:
            invocation = parse_line(name, "".join(rest))
            await self._move_to(invocation.root)
            if "source" in invocation.command.flags and not invocation.sources:
                invocation = replace(invocation, sources=tuple(self._sources))
            outcome = await invoke(self._bench, invocation, consent=ask_at_the_terminal)
            await self._carry_out(outcome, as_json(outcome.data) if invocation.json else outcome.text)

    async def _say(self, words: str) -> None:
        """Words typed after Ctrl-C steer the loop that it interrupted."""
        if self._unfinished_loop and Loops(self.project).get(self._unfinished_loop).status == "running":
            outcome = await take_up(self._bench, self._unfinished_loop, consent=ask_at_the_terminal)
            await self._carry_out(outcome, outcome.text, words)
            return
        if self._bench.models is None:
            raise InputError("Talking needs a model: start with --model. /ask works without one.")
        self.project.ledger.documents.put("", LastTalk(id=self._talk.id))
        self._talk.begin_turn()
        news, self._news = self._news, []
        await self._drive("\n\n".join([*news, words]))
        self._screen.verdict(self._talk.findings)
        self._screen.say(self._talk.cut_off and f"Stopped: {self._talk.cut_off}.")

    async def _ask(self, request: Request) -> None:
        await self._move_to(request.root)
        self._unfinished_loop = None
        answer = await research.ask(
            self.project,
            request.argument,
            mode=request.mode,
            library=request.library,
            sources=request.sources or ([] if request.library else self._sources),
            limits=request.limits,
        )
        self._show(answer)

    async def _resume(self, request: Request) -> None:
        await self._move_to(request.root)
        loop = request.argument or self._unfinished_loop
        if not (loop and Loops(self.project).knows(loop)):
            self._show(await research.resume(self.project, request.argument or None, limits=request.limits))
            return
        budget = request.limits.over(Meter(self.project.ledger, loop).account.budget)
        outcome = await take_up(
            self._bench, loop, budget=budget, allow_code=request.allow_code, consent=ask_at_the_terminal
        )
        await self._carry_out(outcome, outcome.text)

    def _show(self, answer: research.Answer) -> None:
        self._screen.say(answer.prompt or summary(answer))
        self._news.append(f"[The user ran the research run {answer.run}. Its report is {answer.report}.]")

    async def _carry_out(self, outcome: Outcome, text: str, message: str | None = None) -> None:
        self._screen.page(text)
        if (loop := outcome.workflow) is None:
            return
        if self._bench.models is None:
            self._screen.say(outside_prompt(outcome.data["prompt"], f"--loop {loop.id}", self.project))
            return
        self._unfinished_loop = loop.id
        done = await carry_out(loop, message=message, on_text=self._screen.stream)
        self._screen.say(done.text)
        self._news.append(f"[The user ran /{loop.record.kind}.\n{done.text}]")

    async def _drive(self, message: str) -> None:
        from litloop.agent.runner import drive

        models = self._bench.models
        if isinstance(models, ConfiguredModels):
            await drive(self._talk, models.client, message=message, on_text=self._screen.stream)

    async def _move_to(self, root: Path | None) -> None:
        if root and root.expanduser().resolve() != self.project.layout.root:
            await self.enter(Project(root, self._settings).layout.root)
            self._screen.say(f"Now in {self.project.layout.root}.")
