"""Which works a survey includes or excludes, and why."""

from collections.abc import Collection, Iterable
from datetime import datetime
from typing import Literal

from pydantic import Field

from litloop.project.clock import now
from litloop.project.ledger.database import Database
from litloop.project.ledger.documents import Document, Documents
from litloop.project.ledger.works import Works

Author = Literal["model", "user"]


class Decision(Document):
    stored_as = "screening"

    survey: str
    """A survey's slug, or the id of whatever else is screened."""
    citekey: str
    include: bool
    reason: str
    by: Author
    at: datetime = Field(default_factory=now)

    @property
    def word(self) -> str:
        return "include" if self.include else "exclude"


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

    def change_users(self, survey: str, decisions: Iterable[Decision], withdrawn: Collection[str]) -> None:
        """`withdrawn` are present citekeys; a decision may have been made under an earlier one."""
        with self._db.transaction():
            for old in self.all(survey) if withdrawn else ():
                work = self._works.get(old.citekey)
                if old.by == "user" and work and work.citekey in withdrawn:
                    self._documents.delete(Decision, _key(old))
            for decision in decisions:
                self.record(decision)

    def all(self, survey: str) -> list[Decision]:
        """Every decision as it was recorded, overridden ones too."""
        return self._documents.all(Decision, f"{survey}/")

    def by(self, survey: str, author: Author) -> dict[str, Decision]:
        """One author's latest decision on each work, by its present key."""
        latest: dict[str, Decision] = {}
        for decision in sorted(
            self._documents.all(Decision, f"{survey}/{author}/"), key=lambda each: each.at
        ):
            if work := self._works.get(decision.citekey):
                latest[work.citekey] = decision.model_copy(update={"citekey": work.citekey})
        return latest

    def of(self, survey: str) -> list[Decision]:
        """The decision in force for each work. The user's overrides the model's."""
        return list((self.by(survey, "model") | self.by(survey, "user")).values())


def _key(decision: Decision) -> str:
    return f"{decision.survey}/{decision.by}/{decision.citekey}"
