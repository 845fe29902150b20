"""A loop as a workflow: its tools, its reminder, its refusal to let the agent stop, and its guard."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from litloop.project.clock import now
from litloop.workflows.events import Action, Caller
from litloop.workflows.loops import closing, prompting
from litloop.workflows.loops.commands import STAGES
from litloop.workflows.loops.contracts.inspection import Inspection
from litloop.workflows.loops.contracts.language import left_to_the_close
from litloop.workflows.loops.contracts.links import found_links
from litloop.workflows.loops.contracts.notes import notes_asked_for
from litloop.workflows.loops.record import LoopRecord
from litloop.workflows.loops.store import Loops
from litloop.workflows.surveys.survey import ORDER
from litloop.workflows.workflow import Workflow

_REMINDER_TOKENS = 100
# Citekeys, URLs and numbers take far more tokens than the four characters of a word's.
_TOKEN = re.compile(r"[A-Za-z]{1,5}|\S")
_LINKS_SHOWN = 40
_BOOKKEEPING = ("loop_status", "loop_note", "loop_close")
_NOT_YET_IN_A_SCAN = ("read", "lookup", "trace", "fetch")


class Loop(Workflow):
    """It answers whoever asks. Which conversation it binds is for the adapter to remember."""

    @property
    def record(self) -> LoopRecord:
        return Loops(self.project).get(self.id)

    @cached_property
    def _opened(self) -> LoopRecord:
        """For what never changes."""
        return self.record

    @property
    def finished(self) -> bool:
        return self.record.status != "running"

    @property
    def sources(self) -> Sequence[str]:
        return self._opened.sources

    @property
    def journal(self) -> Path:
        return self.project.layout.loops / f"{self.id}.jsonl"

    def instructions(self, caller: Caller) -> str:
        return prompting.instructions(self._opened)

    def task(self) -> str:
        return prompting.task(self.project, self._opened)

    def briefing(self, caller: Caller) -> str:
        return prompting.briefing(self.project, self._opened)

    def tools(self, caller: Caller) -> Sequence[str]:
        loop = self._opened
        barred = _NOT_YET_IN_A_SCAN if loop.kind == "survey-scan" else ()
        research = [name for name in self.research_tools if name not in barred]
        return (*research, "read_file", *loop.command.tools, "load_skill", *_BOOKKEEPING)

    def stage(self) -> str:
        return self._opened.kind

    def objection(self, caller: Caller, action: Action) -> str | None:
        loop = self.record
        if loop.ended and action.name != "loop_status":
            return f"The loop is {loop.status}."
        if loop.status == "stalled" and action.name not in _BOOKKEEPING:
            return "The loop is stalled. A loop_note takes it up again."
        if action.name == "loop_close" and not caller.is_root:
            return "Only the agent that opened the loop closes it. Report back to it."
        return next(filter(None, (self._objection_to_writing(action, path) for path in action.paths)), None)

    def _objection_to_writing(self, action: Action, path: Path) -> str | None:
        loop, root = self._opened, self.project.layout.root
        for later in ORDER[ORDER.index(loop.survey.stage) + 1 :] if loop.survey else ():
            if path in (root / loop.place(template) for template in STAGES[later].artifacts):
                return f"{path.name} belongs to survey-{later}. Finish this stage; the user starts the next."
        # A host asks its user before it changes a file. Our tools do not, so they keep to the loop's own.
        if action.name in loop.command.tools and not self._is_own(path):
            return (
                f"{path.name} is not this loop's to write. Write only {loop.target or f'in {loop.folder}'}."
            )
        return None

    def _is_own(self, path: Path) -> bool:
        loop, layout = self._opened, self.project.layout
        name = layout.relative(path)
        if loop.kind == "paper" and name in loop.baseline:
            return name in dict(notes_asked_for(Inspection(self.project, loop)))
        return name == loop.target or bool(loop.folder and path.is_relative_to(layout.root / loop.folder))

    def after_tool(
        self, caller: Caller, action: Action, arguments: Mapping[str, Any], refusal: str | None, result: str
    ) -> None:
        super().after_tool(caller, action, arguments, refusal, result)
        if not self.finished:
            with Loops(self.project).editing(self.id) as loop:
                loop.last_activity = now()

    def missing(self) -> list[str]:
        return closing.still_missing(self.project, self.record)

    def status(self) -> dict[str, Any]:
        loop = self.record
        status = {
            "loop": self.id,
            "status": loop.status,
            "contract": loop.command.exit,
            "files": loop.contract().requires,
            "missing": self.missing(),
            "checked_only_at_close": left_to_the_close(Inspection(self.project, loop)),
            "last_close_lacked": loop.exit.last_failure,
            "notes": [entry.note for entry in loop.work],
            "queries_run": [
                search.query for search in self.project.ledger.searches.of(self.id) if search.ran
            ],
            "searches_left": self.meter.searches_left,
        }
        if loop.kind == "survey-scan":
            return status | {"urls_that_count": found_links(Inspection(self.project, loop))[-_LINKS_SHOWN:]}
        return status

    def reminder(self) -> str | None:
        folder = f"{self._opened.folder}/" if self._opened.folder else "\0"
        lacks = [lack.replace(folder, "").partition(". ")[0].rstrip(".") for lack in self.missing()]
        text = f"Still missing: {'; '.join(lacks)}." if lacks else "Call loop_close once the work is done."
        if reason := self.research_over():
            text = f"Stop searching: {reason}. {text}"
        shown = text
        while len(_TOKEN.findall(shown)) > _REMINDER_TOKENS:
            text = text[: len(text) * 9 // 10]
            shown = f"{text}… (loop_status has the rest)"
        return shown

    async def stopping(self, caller: Caller, answer: str = "") -> str | None:
        if not caller.is_root or self.finished:
            return None
        with Loops(self.project).editing(self.id) as loop:
            if nudge := loop.nudges < loop.max_nudges:
                loop.nudges += 1
        if not nudge:
            closing.stall(self.project, self.id, f"the agent stopped after {loop.nudges} reminders")
            return None
        self.log("nudge", count=loop.nudges)
        lacks = "".join(f"\n- {lack}" for lack in self.missing() or loop.exit.last_failure or ())
        return (
            f"The loop {self.id} is not closed (reminder {loop.nudges} of {loop.max_nudges}).{lacks}\n"
            "Finish and call loop_close. If it cannot be done, call loop_close with failed and the reason."
        )

    async def close(self) -> closing.Closing:
        return await closing.close(self.project, self.id, self.judge)

    async def cut_short(self, reason: str) -> None:
        """Stalled rather than failed, so that it can be taken up with a larger budget."""
        closing.stall(self.project, self.id, reason)
