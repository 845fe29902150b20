"""What a run did and found, as `evidence.json` stores it. Every report is rendered from this."""

from datetime import datetime
from typing import Literal, Self

from pydantic import BaseModel, Field

from litloop.evidence.bundle import Bundle
from litloop.evidence.findings import Problem
from litloop.project.clock import now
from litloop.project.ledger.searches import Search
from litloop.project.study import Claim, ClaimEvidence
from litloop.report.flow import Flow
from litloop.report.links import Link

Mode = Literal["search", "knowledge"]


class Usage(BaseModel):
    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    cost: float | None = None
    """US dollars; None when the price is not known."""
    searches: int = 0
    seconds: float = 0

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    @property
    def running(self) -> str:
        """The running total, for a progress line."""
        spent = [f"{self.tokens:,} tokens"] if self.requests else []
        spent += [f"${self.cost:.4f}"] if self.cost is not None else []
        return ", ".join([*spent, f"{self.searches} search{'' if self.searches == 1 else 'es'}"])

    def __add__(self, other: Self) -> Self:
        sums = {name: (value or 0) + more for name, value in self if (more := getattr(other, name))}
        return self.model_copy(update=sums)


class Statement(BaseModel):
    """Something that the advisor said, and what the literature made of it."""

    id: str
    text: str
    reference: str = ""
    """From the advisor's memory. Never evidence."""
    reference_found: bool = False
    """Whether it names a work that a source returned."""
    verdict: Literal["confirmed", "partly_confirmed", "refuted", "not_found"] | None = None
    evidence: list[ClaimEvidence] = []
    doubted: bool = False
    """The judge did not see the verdict in the quotes."""
    query: str = ""
    """For `not_found`: the search that found nothing."""


class Question(BaseModel):
    text: str
    outcome: Literal["answered", "open"] | None = None
    answer: str = ""
    """The model's words, kept only if they passed the check."""
    evidence: list[ClaimEvidence] = []


class Cycle(BaseModel):
    """One loop of knowledge mode."""

    curiosity: list[str] = []
    """What the advisor was asked."""
    statements: list[Statement] = []
    questions: list[Question] = []


class Override(BaseModel):
    loop: int
    left: str
    entered: str
    reason: str


class Inquiry(BaseModel):
    """The course of a knowledge run."""

    loops: list[Cycle] = Field(default_factory=lambda: [Cycle()])
    overrides: list[Override] = []
    advisor_off: str | None = None
    """Why the advisor was unavailable, if it was."""

    @property
    def statements(self) -> list[Statement]:
        return [statement for loop in self.loops for statement in loop.statements]


class RunSummary(BaseModel):
    id: str
    question: str
    mode: Mode = "search"
    form: Literal["synthesis", "brief"] = "synthesis"
    shortfalls: list[str] = []
    """Why the report is partial."""
    model: str | None = None
    judge: str | None = None
    sources: list[str] = []
    unread: list[str] = []
    """Files of the library that could not be read."""
    skipped: list[str] = []
    """The stages of a survey that were never run."""
    claims: list[Claim] = []
    searches: list[Search] = []
    inquiry: Inquiry | None = None
    usage: Usage = Usage()
    at: datetime = Field(default_factory=now)

    @property
    def status(self) -> Literal["complete", "partial"]:
        return "partial" if self.shortfalls else "complete"


class RunRecord(Bundle):
    run: RunSummary
    body: str = ""
    """The text that `sentences` were found in, so that a later edit can be told from it."""
    respelled: dict[str, str] = {}
    """Lines of a survey's report that name works by bare keys, and those lines as they were checked."""
    problems: list[Problem] = []
    """Of the text as a whole."""
    flow: Flow | None = None
    links: list[Link] = []
