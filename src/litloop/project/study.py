"""`research/study.json`: what the project asks, and what it has claimed and reviewed."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from litloop.project.clock import now
from litloop.works.text import Extent

Confidence = Literal["high", "medium", "low"]
Stance = Literal["for", "against"]
ReviewVerdict = Literal["sound", "revise", "unsound"]


class ClaimEvidence(BaseModel):
    """A quote that code located in the work."""

    citekey: str
    quote: str
    page: int | None = None
    extent: Extent = "full_text"
    stance: Stance = "for"


class Claim(BaseModel):
    id: str
    scope: str
    """The run or loop that made it."""
    statement: str
    confidence: Confidence = "low"
    evidence: list[ClaimEvidence] = []
    theory: str = ""
    challenges: list[str] = []
    """New queries that really ran in search of evidence against it."""
    withdrawn: bool = False
    at: datetime = Field(default_factory=now)

    @property
    def missing(self) -> list[str]:
        """What the claim still needs to count as verified."""
        needs = {
            "a located quote": any(item.stance == "for" for item in self.evidence),
            "a theory note": bool(self.theory.strip()),
            "a new search against it": bool(self.challenges),
        }
        return [need for need, met in needs.items() if not met]

    @property
    def verified(self) -> bool:
        return not (self.missing or self.withdrawn)


class Review(BaseModel):
    id: str
    scope: str
    """The loop that made it."""
    subject: str
    verdict: ReviewVerdict
    summary: str = ""
    """What was examined, and how."""
    findings: list[str] = []
    path: str = ""
    """Of the page that people read."""
    at: datetime = Field(default_factory=now)


class Study(BaseModel):
    # People add their own fields to this file, and those survive our writes.
    model_config = ConfigDict(extra="allow", populate_by_name=True)

    version: int = 1
    title: str = ""
    question: str = ""
    auto_created: bool = Field(default=False, alias="autoCreated")
    claims: list[Claim] = []
    reviews: list[Review] = []

    def claims_of(self, scope: str) -> list[Claim]:
        return [claim for claim in self.claims if claim.scope == scope and not claim.withdrawn]
