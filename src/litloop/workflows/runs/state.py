"""What the ledger keeps of a run."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from litloop.evidence.findings import Findings
from litloop.project.clock import now
from litloop.project.ledger.documents import Document
from litloop.project.settings import JudgeName
from litloop.report.record import Mode


class RunState(Document):
    stored_as = "run"

    id: str = ""
    question: str = ""
    mode: Mode = "search"
    sources: list[str] = []
    started: datetime = Field(default_factory=now)

    # The flags that it was opened with, which hold for later commands too.
    model: str = "none"
    judge: JudgeName | None = None
    offline: bool = False
    outside: bool = False
    """It was opened for an agent that is not ours."""
    unread: list[str] = []
    """Files of the library that could not be read."""

    status: Literal["open", "complete", "partial"] = "open"
    nudges: int = 0
    draft: str = ""
    """The report as it was last submitted."""
    repairs: int = 0
    sent_back: list[Findings] = []
    """The findings of each draft that went back for repair."""
    interrupted: bool = False
    """The report was put together by code, because the agent could not go on."""
    shortfalls: list[str] = []
    cited: list[str] = []

    @property
    def unfinished(self) -> bool:
        return self.status == "open" or self.interrupted
