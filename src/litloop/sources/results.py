"""What services give back, and how they fail. Nothing here needs the HTTP layer."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from typing import Literal, TypeVar

from litloop.errors import UnavailableError
from litloop.project.ledger.searches import SourceOutcome
from litloop.works.record import Work

Direction = Literal["cited_by", "references"]
Failure = Literal["not_entitled", "out_of_budget", "rejected", "unreachable"]
Cursor = TypeVar("Cursor")

MAX_WORKS = 10_000
"""The most that one query or trace returns. Few services page further."""
UNKNOWN_WORK = "It does not know this work."


class SourceError(UnavailableError):
    """A service gave no usable answer. This never means that it found nothing."""

    def __init__(self, status: Failure, detail: str) -> None:
        super().__init__(detail)
        self.status = status

    @property
    def passing(self) -> bool:
        """Whether the same request may succeed later."""
        return self.status in ("unreachable", "out_of_budget")

    @property
    def outcome(self) -> SourceOutcome:
        return SourceOutcome(status=self.status, detail=str(self))


class NotFoundError(Exception):
    """The service answered that it has no such record."""


@dataclass(frozen=True)
class Found:
    """One service's works, best first, and the failure if one cut the list short."""

    works: list[Work] = field(default_factory=list)
    total: int | None = None
    sent: str = ""
    notes: tuple[str, ...] = ()
    failure: SourceError | None = None

    def noting(self, *notes: str) -> "Found":
        return replace(self, notes=(*self.notes, *notes))

    @property
    def outcome(self) -> SourceOutcome:
        if self.failure and not self.works:
            return self.failure.outcome.model_copy(update={"sent": self.sent})
        cut = [f"Stopped after {len(self.works)} works. {self.failure}"] if self.failure else []
        return SourceOutcome(
            status="ok" if self.works else "empty",
            total=len(self.works) if self.total is None else self.total,
            fetched=len(self.works),
            sent=self.sent,
            detail=" ".join([*self.notes, *cut]),
            partial=bool(cut),
        )


async def collect(
    page: Callable[[Cursor], Awaitable[tuple[Found, Cursor | None]]],
    first: Cursor,
    limit: int,
    sent: str = "",
) -> Found:
    """Up to `limit` works, each once, from pages that each name the next. A failure keeps what came."""
    works: dict[object, Work] = {}
    total, failure = None, None
    cursor: Cursor | None = first
    while cursor is not None and len(works) < limit:
        try:
            found, cursor = await page(cursor)
        except SourceError as error:
            failure = error
            break
        except NotFoundError:
            return Found(sent=sent, notes=(UNKNOWN_WORK,))
        before, total = len(works), found.total if total is None else total
        for work in found.works:
            # Pages overlap when the index changes between two requests.
            works.setdefault(work.openalex or work.scopus or work, work)
        if len(works) == before or (total is not None and len(works) >= total):
            break
    return Found(list(works.values())[:limit], total, sent, failure=failure)


@dataclass(frozen=True)
class WebResult:
    title: str
    url: str
    snippet: str


@dataclass(frozen=True)
class WebSearch:
    results: list[WebResult]
    outcome: SourceOutcome


@dataclass(frozen=True)
class Page:
    """The readable text of a web page. It is never evidence."""

    url: str
    title: str
    text: str
