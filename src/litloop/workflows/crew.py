"""The miners of a run: who is working, and what each brought back."""

from datetime import datetime, timedelta
from typing import Literal

from pydantic import BaseModel, Field

from litloop.project.clock import now
from litloop.project.ledger import Ledger
from litloop.project.ledger.documents import Document

# A host may never tell us that its sub-agent died, and that must not block the report for good.
_PRESUMED_GONE_AFTER = timedelta(minutes=30)

MinerStatus = Literal["working", "done", "failed", "stopped"]


class Miner(BaseModel):
    id: str
    task: str = ""
    status: MinerStatus = "working"
    findings: str = ""
    seen: datetime = Field(default_factory=now)
    collected: bool = False


class Roster(Document):
    stored_as = "crew"

    miners: dict[str, Miner] = {}


class Crew:
    def __init__(self, ledger: Ledger, scope: str) -> None:
        self._documents = ledger.documents
        self._scope = scope

    @property
    def miners(self) -> dict[str, Miner]:
        return (self._documents.get(Roster, self._scope) or Roster()).miners

    @property
    def working(self) -> list[str]:
        recent = now() - _PRESUMED_GONE_AFTER
        return [m.id for m in self.miners.values() if m.status == "working" and m.seen > recent]

    def was_stopped(self, miner: str) -> bool:
        return miner in (miners := self.miners) and miners[miner].status == "stopped"

    def enlist(self, miner: str, task: str = "") -> None:
        """Record that a miner has started, or is still at work."""
        with self._documents.editing(Roster, self._scope) as roster:
            roster.miners.setdefault(miner, Miner(id=miner, task=task)).seen = now()

    def settle(self, miner: str, status: MinerStatus, findings: str = "") -> None:
        with self._documents.editing(Roster, self._scope) as roster:
            if (entry := roster.miners.get(miner)) and entry.status == "working":
                entry.status, entry.findings = status, findings

    def stop_all(self) -> None:
        for miner in self.miners:
            self.settle(miner, "stopped")

    def collect(self) -> list[Miner]:
        """The miners that have ended since the last call."""
        with self._documents.editing(Roster, self._scope) as roster:
            ended = [m for m in roster.miners.values() if m.status != "working" and not m.collected]
            for miner in ended:
                miner.collected = True
            return ended
