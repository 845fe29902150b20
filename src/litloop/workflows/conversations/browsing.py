"""What a conversation may do when it holds no run or loop: search and read, and hand nothing in."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from litloop.workflows.events import Action, Caller
from litloop.workflows.workflow import LIBRARY_TOOLS, ONLINE_TOOLS, Workflow

BROWSING_TOOLS = (*LIBRARY_TOOLS, *ONLINE_TOOLS, "load_skill")


class Browsing(Workflow):
    @property
    def finished(self) -> bool:
        return False

    @property
    def sources(self) -> Sequence[str]:
        return ()

    @property
    def journal(self) -> Path:
        return self.project.layout.cache / "browsing.jsonl"

    def instructions(self, caller: Caller) -> str:
        return ""

    def task(self) -> str:
        return ""

    def tools(self, caller: Caller) -> Sequence[str]:
        return (*self.research_tools, "load_skill")

    def status(self) -> dict[str, Any]:
        return {}

    def reminder(self) -> None:
        return None

    def after_tool(
        self, caller: Caller, action: Action, arguments: Mapping[str, Any], refusal: str | None, result: str
    ) -> None:
        """No journal, so that loading a skill leaves nothing in a folder that is no project."""

    async def stopping(self, caller: Caller, answer: str = "") -> None:
        return None

    async def cut_short(self, reason: str) -> None:
        return None
