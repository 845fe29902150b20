"""What the ledger remembers of a report's updates."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from litloop.evidence.findings import Sentence
from litloop.project.clock import now
from litloop.project.ledger.documents import Document

Kind = Literal["new", "retraction", "concern", "correction", "published"]


class Finding(BaseModel):
    """A work that is new to the report, or something that has happened to a work that it rests on."""

    citekey: str
    kind: Kind
    doi: str | None = None
    """Of the notice, or of the published version."""
    date: str = ""
    """Of the notice."""
    queries: list[str] = []
    cites: list[str] = []
    """The queries that found a new work, and the report's works that it cites."""
    at: datetime = Field(default_factory=now)
    contradicts: list[str] | None = None
    """The sentences that a judge found contradicted by it. None until one has looked."""
    settled: list[str] = []
    """The sentences that were revised for it."""
    closed: bool = False

    @property
    def id(self) -> str:
        # A work can be corrected many times; all else happens to it once.
        return f"{self.kind}:{self.citekey}:{self.doi if self.kind == 'correction' else ''}"


class Edit(BaseModel):
    """A model's answer for one sentence, which has passed the check."""

    sentence: str
    findings: list[str]
    """The ids of those that it answers."""
    replacement: str | None = None
    """None leaves the sentence as it is, and nothing deletes it."""
    reason: str = ""
    model: str = ""
    checked: list[Sentence] = []


class Watch(Document):
    stored_as = "watch"

    findings: list[Finding] = []
    listed: list[str] = []
    """The citekeys that any update's searches have listed."""
    looked: datetime | None = None
    """When every source last answered."""
    missed: list[str] = []
    """The queries and traces that went unanswered last time."""
    edits: list[Edit] = []
    users_own: list[str] = []
    """The user's sentences, which the record of the check takes in when a revision is applied."""
