"""The rules that both research modes share: miners' limits, nudges, and the way to the report."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from litloop.report.record import Inquiry
from litloop.workflows.events import Action, Caller, RefusedError
from litloop.workflows.prompts import prompt
from litloop.workflows.runs import ending
from litloop.workflows.runs.state import RunState
from litloop.workflows.workflow import Workflow

MOST_NUDGES = 4

_REPORT_NAME = re.compile(r"report|final|报告", re.IGNORECASE)


class Run(Workflow):
    @property
    def state(self) -> RunState:
        return self.project.ledger.documents.get(RunState, self.id) or RunState()

    def editing(self) -> AbstractContextManager[RunState]:
        return self.project.ledger.documents.editing(RunState, self.id)

    @property
    def folder(self) -> Path:
        return self.project.layout.runs / self.id

    @property
    def materials(self) -> Path:
        return self.folder / "materials"

    @property
    def report_path(self) -> Path:
        return self.folder / "report.md"

    @property
    def journal(self) -> Path:
        return self.folder / "events.jsonl"

    @property
    def finished(self) -> bool:
        return self.state.status != "open"

    @property
    def sources(self) -> Sequence[str]:
        return self.state.sources

    @property
    def inquiry(self) -> Inquiry | None:
        return None

    @property
    @abstractmethod
    def ready_to_report(self) -> bool:
        """Whether a final answer in plain text is to be taken as the report."""

    @abstractmethod
    def next_step(self) -> str:
        """The legal way forward, in a sentence or two."""

    def instructions(self, caller: Caller) -> str:
        if not caller.is_root:
            materials = self.project.layout.relative(self.materials)
            return prompt(
                "miner", question=self.state.question, materials=materials, evidence=prompt("evidence")
            )
        return prompt(f"{self.state.mode}-mode", evidence=prompt("evidence"), report=prompt("report"))

    def task(self) -> str:
        budget = self.meter.account.budget
        library = len(self.project.ledger.works.library()) if "library" in self.sources else 0
        sources = ", ".join(
            f"library ({library} works)" if name == "library" else name for name in self.sources
        )
        return prompt(
            "question",
            question=self.state.question,
            sources=sources,
            searches=budget.searches,
            tokens=f"{budget.tokens:,}",
        )

    def tools(self, caller: Caller) -> Sequence[str]:
        if not caller.is_root:
            return (*self.research_tools, "record_claim", "write_file")
        optional = ["delegate"] * bool(self.bench.delegates) + ["load_skill"]
        return (*self.research_tools, "record_claim", "submit_report", "loop_status", *optional)

    def resolve(self, caller: Caller, path: str) -> Path:
        return super().resolve(caller, str(self.folder / path) if path.startswith("materials/") else path)

    def objection(self, caller: Caller, action: Action) -> str | None:
        if self.finished:
            return (
                None
                if action.name == "loop_status"
                else f"The run has ended. Its report is {self.report_path}."
            )
        return None if caller.is_root else self._miner_objection(caller, action)

    def _miner_objection(self, miner: Caller, action: Action) -> str | None:
        if self.crew.was_stopped(miner.conversation):
            return "You have been stopped, because the report is being written. End your turn."
        if action.kind in ("protocol", "delegate"):
            return f"A miner cannot call {action.name}. Collect evidence and put it in your final message."
        if any(not path.is_relative_to(self.materials) for path in action.paths):
            return f"A miner writes only under {self.project.layout.relative(self.materials)}/."
        if any(_REPORT_NAME.search(path.name) for path in action.paths):
            return "A miner writes notes, never a report. Name the file after its subject."
        return None

    def status(self) -> dict[str, Any]:
        claims = self.project.study().claims_of(self.id)
        return {
            "run": self.id,
            "status": self.state.status,
            "next": "Nothing; the run has ended." if self.finished else self.next_step(),
            "claims": [
                claim.model_dump(include={"id", "statement", "confidence", "evidence"}, exclude_defaults=True)
                | {"lacks": claim.missing}
                for claim in claims
            ],
            "queries_run": [s.query for s in self.project.ledger.searches.of(self.id) if s.ran],
            "searches_left": self.meter.searches_left,
            "miners_working": self.crew.working,
        }

    def reminder(self) -> str | None:
        if reason := self.research_over():
            self.meter.note_limit(reason)
            return f"Stop researching: {reason}. {self.next_step()}"
        return None

    async def stopping(self, caller: Caller, answer: str = "") -> str | None:
        if not caller.is_root or self.finished:
            return None
        if answer.strip() and self.ready_to_report:
            try:
                await self.submit_report(answer)
            except RefusedError as refusal:
                return ending.as_message(refusal)
            return None
        with self.editing() as state:
            if nudge := state.nudges < MOST_NUDGES:
                state.nudges += 1
        if nudge:
            self.log("nudge", count=self.state.nudges)
            return f"The run is not finished. {self.next_step()}"
        await self.cut_short(f"the agent stopped without a report after {MOST_NUDGES} reminders")
        return None

    async def submit_report(self, markdown: str) -> dict[str, Any]:
        """Check the draft, and either publish it or refuse it with what to repair."""
        await ending.submit(self, markdown)
        state = self.state
        return {"status": state.status, "report": str(self.report_path), "shortfalls": state.shortfalls}

    async def cut_short(self, reason: str) -> None:
        if not self.finished:
            await ending.salvage(self, reason)

    def reopen(self) -> None:
        """Take a partial run up again. Its report stands until the next one replaces it."""
        with self.editing() as state:
            reported = not state.unfinished
            if state.status != "open":
                state.status, state.nudges = "open", 0
            if reported:
                # Only the count of repairs starts anew; what failed before is still remembered.
                state.repairs, state.draft = 0, ""
            state.interrupted = False
        self.log("reopened")
