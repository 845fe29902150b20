"""A workflow is an open run or loop. Every adapter asks it the same questions."""

import json
import logging
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from litloop.evidence.judge import Judge
from litloop.evidence.judges import choose_judge
from litloop.library.discovery import Discovery
from litloop.project.clock import now
from litloop.project.ledger.documents import Document
from litloop.workflows.budget import Meter, budget_reached, estimate_tokens
from litloop.workflows.crew import Crew
from litloop.workflows.events import Action, Caller
from litloop.workflows.guard import guard_state
from litloop.workflows.models import Delegate
from litloop.workflows.progress import describe_call
from litloop.workflows.workbench import Workbench

logger = logging.getLogger(__name__)

RESEARCH_KINDS = ("search", "web", "delegate")
LIBRARY_TOOLS = ("search", "read")
ONLINE_TOOLS = ("lookup", "trace", "fetch", "web_search", "read_page")


class LastReminder(Document):
    stored_as = "reminder"

    text: str = ""


class Workflow(ABC):
    """State lives on disk, so any process can take a workflow up. `id` scopes its ledger entries."""

    def __init__(self, bench: Workbench, id: str) -> None:
        self.bench = bench
        self.project = bench.project
        self.id = id
        self.meter = Meter(bench.project.ledger, id)
        self.crew = Crew(bench.project.ledger, id)
        self.delegate: Delegate | None = None
        """Set by an adapter that can run miners itself."""

    # What each kind of workflow defines.

    @property
    @abstractmethod
    def finished(self) -> bool: ...

    @property
    @abstractmethod
    def sources(self) -> Sequence[str]:
        """The sources that it may search; empty for the defaults."""

    @property
    @abstractmethod
    def journal(self) -> Path:
        """The JSON-lines file that records its events."""

    @abstractmethod
    def instructions(self, caller: Caller) -> str:
        """The system prompt. It never changes, so that providers can cache it."""

    @abstractmethod
    def task(self) -> str:
        """The first message to the root agent."""

    @abstractmethod
    def tools(self, caller: Caller) -> Sequence[str]:
        """The names of the tools on offer. They never change either; `before_tool` does the gating."""

    @abstractmethod
    def status(self) -> dict[str, Any]:
        """Where the work stands and what is still missing: the answer to `loop_status`."""

    @abstractmethod
    def reminder(self) -> str | None:
        """What the root agent should know before its next step, in a few lines."""

    @abstractmethod
    async def stopping(self, caller: Caller, answer: str = "") -> str | None:
        """The agent ended its turn with `answer`. Return a nudge, or None to let it go."""

    @abstractmethod
    async def cut_short(self, reason: str) -> None:
        """The agent cannot go on. End honestly with what there is."""

    def objection(self, caller: Caller, action: Action) -> str | None:
        """This workflow's own reason to deny an action."""
        return None

    def stage(self) -> str:
        """A few words for the progress line."""
        return ""

    def resolve(self, caller: Caller, path: str) -> Path:
        """The file that a path in a tool call means. It is always inside the project."""
        return self.project.layout.inside(path)

    def take_over(self) -> None:  # noqa: B027
        """This process is now the only one at work; forget what a killed one left half done."""

    # Events that every workflow answers alike.

    def before_step(self, caller: Caller) -> str | None:
        """The reminder, when it has changed. It is appended, so the provider's cache keeps working."""
        text = self.reminder() if caller.is_root and not self.finished else None
        if not text:
            return None
        with self.project.ledger.documents.editing(LastReminder, f"{self.id}/{caller.conversation}") as last:
            changed, last.text = last.text != text, text
        return text if changed else None

    def before_tool(self, caller: Caller, action: Action) -> str | None:
        """Why the action is denied, or None to allow it."""
        for path in action.paths:
            if reason := guard_state(self.project.layout, path):
                return reason
        if reason := self.objection(caller, action):
            return reason
        if action.kind in RESEARCH_KINDS and (reason := self.research_over()):
            self.meter.note_limit(reason)
            return f"No more research: {reason}. Finish with what you have, and say what stays open."
        return None

    def after_tool(
        self, caller: Caller, action: Action, arguments: Mapping[str, Any], refusal: str | None, result: str
    ) -> None:
        # Only the result's size: it may hold a paper's text, and the journal is not kept out of git.
        details = {"arguments": arguments, "refusal": refusal, "result_tokens": estimate_tokens(result)}
        self.log("tool", caller=caller.conversation, name=action.name, **details)
        logger.info("%s", self._progress(caller, describe_call(action.name, arguments, refusal)))
        if caller.conversation in self.crew.miners:
            self.crew.enlist(caller.conversation)

    def subagent_started(self, child: Caller) -> None:
        self.crew.enlist(child.conversation)
        self.log("subagent_started", caller=child.conversation)

    def subagent_ended(self, child: Caller, answer: str = "") -> None:
        self.crew.settle(child.conversation, "done", answer)
        self.log("subagent_ended", caller=child.conversation)

    async def stop_miners(self) -> None:
        self.crew.stop_all()
        if self.delegate:
            await self.delegate.stop()

    # What tools and rules work with.

    def briefing(self, caller: Caller) -> str:
        """The whole prompt, for an agent whose system prompt is not ours to set."""
        return f"{self.instructions(caller)}\n\n{self.task()}"

    def research_over(self) -> str | None:
        """Why searching has to stop, if it has to."""
        if limit := self.meter.limit_passed():
            return budget_reached(limit)
        return "every source was unavailable" if self.meter.sources_down else None

    @property
    def online(self) -> bool:
        return not self.project.settings.offline and list(self.sources) != ["library"]

    @property
    def research_tools(self) -> tuple[str, ...]:
        return LIBRARY_TOOLS + ONLINE_TOOLS if self.online else LIBRARY_TOOLS

    async def discovery(self) -> Discovery:
        return await self.bench.discovery(self.sources, self.id)

    @cached_property
    def judge(self) -> Judge | None:
        models = self.bench.models
        complete = models.complete(self.meter) if models else None
        return choose_judge(self.project, complete, model_name=models.name if models else "none")

    @property
    def cached_judge(self) -> Judge | None:
        """Gives the verdicts already paid for, and `unknown` for the rest."""

        async def no_reply(system: str, message: str) -> str:
            return ""

        models = self.bench.models
        return choose_judge(self.project, no_reply, model_name=models.name) if models else self.judge

    def _progress(self, caller: Caller, step: str) -> str:
        miners = len(self.crew.working)
        who = self.stage() if caller.is_root else caller.conversation
        place = " · ".join(filter(None, [who, f"{miners} mining" if miners else ""]))
        return f"[{self.meter.account.usage.running}] " + (f"{place} · {step}" if place else step)

    def log(self, event: str, **details: object) -> None:
        line = json.dumps(
            {"version": 1, "at": now().isoformat(), "event": event, **details}, ensure_ascii=False
        )
        self.journal.parent.mkdir(parents=True, exist_ok=True)
        with self.journal.open("a", encoding="utf-8", errors="replace") as journal:
            journal.write(self.project.settings.scrub(line) + "\n")
