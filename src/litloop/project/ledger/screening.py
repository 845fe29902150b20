"""Which works a survey includes or excludes, and why."""

from collections.abc import Iterable
from datetime import datetime
from typing import Literal

from pydantic import Field

from litloop.project.clock import now
from litloop.project.ledger.database import Database
from litloop.project.ledger.documents import Document, Documents
from litloop.project.ledger.works import Works


class Decision(Document):
    stored_as = "screening"

    survey: str
    """The survey's slug."""
    citekey: str
    include: bool
    reason: str
    by: Literal["model", "user"]
    at: datetime = Field(default_factory=now)


class Screening:
    def __init__(self, database: Database, works: Works) -> None:
        self._db = database
        self._works = works
        self._documents = Documents(database)

    def record(self, decision: Decision) -> None:
        """It replaces an earlier decision of the same author on the same work."""
        self._documents.put(_key(decision), decision)

    def replace_models(self, survey: str, decisions: Iterable[Decision]) -> None:
        """The model has screened anew. The user's decisions stay."""
        with self._db.transaction():
            for old in self.all(survey):
                if old.by == "model":
                    self._documents.delete(Decision, _key(old))
            for decision in decisions:
                self.record(decision)

    def all(self, survey: str) -> list[Decision]:
        """Every decision as it was recorded, overridden ones too."""
        return self._documents.all(Decision, f"{survey}/")

    def of(self, survey: str) -> list[Decision]:
        """The decision in force for each work, under its present key. The user's overrides the model's."""
        in_force: dict[str, Decision] = {}
        for decision in sorted(self.all(survey), key=lambda each: (each.by == "user", each.at)):
            if work := self._works.get(decision.citekey):
                in_force[work.citekey] = decision.model_copy(update={"citekey": work.citekey})
        return list(in_force.values())


def _key(decision: Decision) -> str:
    return f"{decision.survey}/{decision.by}/{decision.citekey}"
