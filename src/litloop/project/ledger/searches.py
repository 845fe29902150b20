"""The search log: what was asked, of whom, when, and what came back."""

import json
from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from litloop.project.clock import now
from litloop.project.files import parse_document
from litloop.project.ledger.database import Database
from litloop.project.ledger.works import Works

SourceStatus = Literal["ok", "empty", "not_entitled", "out_of_budget", "rejected", "unreachable"]


class SourceOutcome(BaseModel):
    """How one source answered one query."""

    status: SourceStatus
    total: int | None = None
    """How many hits the source says it has."""
    fetched: int = 0
    sent: str = ""
    """The query exactly as this source received it."""
    detail: str = ""
    """The cause of a failure and its fix, or the part of the query that the source cannot express."""
    partial: bool = False
    """It answered at first and then failed, so fewer works came than were asked for."""
    budget: str = ""
    """What is left of a metered source's allowance."""

    @property
    def answered(self) -> bool:
        return self.status in ("ok", "empty")

    @property
    def whole(self) -> bool:
        return self.answered and not self.partial


class Search(BaseModel):
    """One query, with all that is needed to run it again."""

    version: int = 1
    scope: str = ""
    kind: Literal["search", "cited_by", "references", "lookup", "web", "page", "fetch"] = "search"
    query: str
    """The query; the identifier that was traced, looked up or fetched; or the URL that was read."""
    raw: bool = False
    count: int | None = None
    from_year: int | None = None
    to_year: int | None = None
    against: str | None = None
    """The id of the claim that it tried to refute."""
    sources: dict[str, SourceOutcome] = {}
    citekeys: list[str] = []
    """The works that came back, best first."""
    urls: list[str] = []
    at: datetime = Field(default_factory=now)

    @property
    def ran(self) -> bool:
        """Whether any source answered. An outage is not a search."""
        return any(outcome.answered for outcome in self.sources.values())


class Searches:
    def __init__(self, database: Database, works: Works) -> None:
        self._db = database
        self._works = works

    def log(self, search: Search) -> None:
        with self._db.transaction():
            data = search.model_dump_json(exclude={"citekeys"})
            search_id = self._db.insert(
                "INSERT INTO searches (scope, data) VALUES (?, ?)", search.scope, data
            )
            for rank, key in enumerate(search.citekeys):
                self._db.execute(
                    "INSERT INTO search_hits VALUES (?, ?, ?)", search_id, rank, self._works.id_of(key)
                )

    def of(self, scope: str | None = None) -> list[Search]:
        """The searches of one run or loop, or all of them, oldest first."""
        rows = self._db.execute(
            "SELECT id, data FROM searches WHERE ? OR scope = ? ORDER BY id", scope is None, scope
        ).fetchall()
        return [
            parse_document(
                json.loads(data) | {"citekeys": self._hits(search_id)}, Search, "The ledger's search log"
            )
            for search_id, data in rows
        ]

    def _hits(self, search_id: int) -> list[str]:
        rows = self._db.execute(
            "SELECT json_extract(works.data, '$.citekey') FROM search_hits "
            "JOIN works ON works.id = work WHERE search = ? ORDER BY rank",
            search_id,
        )
        return [key for (key,) in rows]
