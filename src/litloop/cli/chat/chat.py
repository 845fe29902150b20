"""The conversation: plain words go to the agent, and a slash command opens a run or a loop."""

from contextlib import AsyncExitStack
from dataclasses import replace
from pathlib import Path

from litloop.agent import research
from litloop.agent.bench import workbench
from litloop.agent.models import ConfiguredModels
from litloop.cli.answers import summary
from litloop.cli.chat.screen import Screen
from litloop.cli.chat.terminal import confirm
from litloop.cli.common import as_json
from litloop.errors import InputError
from litloop.hosts.commands import COMMANDS, _limits, _mode, _parse
from litloop.project.clock import now
from litloop.project.ledger.documents import Document
from litloop.project.project import Project
from litloop.project.settings import Settings
from litloop.workflows.budget import Meter
from litloop.workflows.loops.invocation import Invocation, parse_line
from litloop.workflows.loops.invoking import Outcome, invoke, take_up
from litloop.workflows.loops.store import Loops
from litloop.workflows.prompts import outside_prompt
from litloop.workflows.talk import Talk
from litloop.workflows.workflow import Workflow

SLASH_COMMANDS = {name: command.summary for name, command in COMMANDS.items() if name != "leave"} | {
    "resume": "Go on with the run or loop that was interrupted.",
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
        elif name in ("ask", "resume"):
            await self._research(name, "".join(rest))
        else:
            invocation = parse_line(name, "".join(rest))
            await self._move_to(invocation.root)
            if "source" in invocation.command.flags and not invocation.sources:
                invocation = replace(invocation, sources=tuple(self._sources))
            outcome = await invoke(self._bench, invocation, consent=confirm)
            await self._carry_out(outcome, as_json(outcome.data) if invocation.json else outcome.text)

    async def _say(self, words: str) -> None:
        """Words typed after Ctrl-C steer the loop that it interrupted."""
        if self._unfinished_loop and not Loops(self.project).get(self._unfinished_loop).ended:
            outcome = await take_up(self._bench, self._unfinished_loop, consent=confirm)
            await self._carry_out(outcome, outcome.text, words)
            return
        if self._bench.models is None:
            raise InputError("Talking needs a model: start with --model. /ask works without one.")
        self.project.ledger.documents.put("", LastTalk(id=self._talk.id))
        self._talk.begin_turn()
        news, self._news = self._news, []
        await self._drive(self._talk, "\n\n".join([*news, words]))
        self._screen.verdict(self._talk.findings)
        self._screen.say(self._talk.cut_off and f"Stopped: {self._talk.cut_off}.")

    async def _research(self, name: str, line: str) -> None:
        argument, flags = _parse(COMMANDS[name], line)
        await self._move_to(Path(flags["root"][-1]) if "root" in flags else None)
        limits, loops = _limits(flags), Loops(self.project)
        if name == "resume" and (loop := argument or self._unfinished_loop) and loops.knows(loop):
            budget = limits.over(Meter(self.project.ledger, loop).account.budget)
            outcome = await take_up(
                self._bench, loop, budget=budget, allow_code="allow-code" in flags, consent=confirm
            )
            await self._carry_out(outcome, outcome.text)
            return
        self._unfinished_loop = None
        if name == "resume":
            answer = await research.resume(self.project, argument or None, limits=limits)
        else:
            library, sources = flags.get("library", []), flags.get("source", self._sources)
            answer = await research.ask(
                self.project, argument, mode=_mode(flags), library=library, sources=sources, limits=limits
            )
        self._screen.say(answer.prompt or summary(answer))
        self._news.append(f"[The user ran /{name} {argument}. Its report is {answer.report}.]")

    async def _carry_out(self, outcome: Outcome, text: str, message: str | None = None) -> None:
        self._screen.say(text)
        if (loop := outcome.workflow) is None:
            return
        if self._bench.models is None:
            self._screen.say(outside_prompt(outcome.data["prompt"], f"--loop {loop.id}", self.project))
            return
        self._unfinished_loop = loop.id
        await self._drive(loop, message)
        self._unfinished_loop = None
        ended = await invoke(self._bench, Invocation("status", loop.id, brief=True))
        self._screen.say(ended.text)
        self._news.append(f"[The user ran /{loop.record.kind}.\n{ended.text}]")

    async def _drive(self, workflow: Workflow, message: str | None) -> None:
        from litloop.agent.runner import drive

        models = self._bench.models
        if isinstance(models, ConfiguredModels):
            await drive(workflow, models.client, message=message, on_text=self._screen.stream)

    async def _move_to(self, root: Path | None) -> None:
        if root and root.expanduser().resolve() != self.project.layout.root:
            await self.enter(Project(root, self._settings).layout.root)
            self._screen.say(f"Now in {self.project.layout.root}.")
