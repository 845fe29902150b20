"""Talk between commands. It has no contract, but its answers go through the check like any other."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from litloop.evidence.check import check_text
from litloop.evidence.corpus import LedgerCorpus
from litloop.evidence.findings import Findings
from litloop.workflows.budget import Budget
from litloop.workflows.events import Caller
from litloop.workflows.prompts import prompt
from litloop.workflows.workbench import Workbench
from litloop.workflows.workflow import Workflow


class Talk(Workflow):
    def __init__(self, bench: Workbench, id: str, sources: Sequence[str] = ()) -> None:
        super().__init__(bench, id)
        self._sources = sources
        self._earlier: list[Findings] = []
        self.findings = Findings()
        """Of the latest answer."""
        self.cut_off: str | None = None

    def begin_turn(self) -> None:
        """Each of the user's messages gets a whole budget and one repair."""
        usage, fresh = self.meter.account.usage, Budget()
        self.meter.set_budget(
            Budget(tokens=usage.tokens + fresh.tokens, searches=usage.searches + fresh.searches)
        )
        self._earlier, self.findings, self.cut_off = [], Findings(), None

    @property
    def finished(self) -> bool:
        return False

    @property
    def sources(self) -> Sequence[str]:
        return self._sources

    @property
    def journal(self) -> Path:
        return self.project.layout.cache / f"{self.id}.jsonl"

    def instructions(self, caller: Caller) -> str:
        return prompt("talk", evidence=prompt("evidence"))

    def task(self) -> str:
        return "Say in a line what you can do."

    def tools(self, caller: Caller) -> Sequence[str]:
        return (*self.research_tools, "read_file", "load_skill")

    def status(self) -> dict[str, Any]:
        return {"searches_left": self.meter.searches_left}

    def reminder(self) -> str | None:
        return None

    async def stopping(self, caller: Caller, answer: str = "") -> str | None:
        corpus = LedgerCorpus(self.project)
        self.findings = await check_text(
            answer, corpus, judge=self.judge, by_model=True, earlier=self._earlier
        )
        faults = [f"- “{s.text}”: {fault.message}" for s in self.findings.sentences for fault in s.faults]
        if not faults or self._earlier:
            return None
        self._earlier.append(self.findings)
        return "\n".join(
            ["The user has seen that answer. Say that you are correcting it, and mend these:", *faults]
        )

    async def cut_short(self, reason: str) -> None:
        self.cut_off = reason
