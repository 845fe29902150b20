"""One budget for the agent, the judge, the advisor and the miners of a run."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from pydantic import BaseModel, PositiveFloat, PositiveInt

from litloop.errors import InputError, LitloopError
from litloop.project.ledger import Ledger
from litloop.project.ledger.documents import Document
from litloop.report.record import Usage
from litloop.workflows.events import RefusedError
from litloop.works.script import count_cjk

RESEARCH_SHARE = 0.85
"""The rest is kept for the report and its check."""

_COUNTED_SEARCHES = ("search", "cited_by", "references", "web")
_OUTAGES_BEFORE_GIVING_UP = 4


class Budget(BaseModel):
    tokens: PositiveInt = 1_000_000
    searches: PositiveInt = 40
    cost: PositiveFloat | None = None
    """US dollars."""
    minutes: PositiveFloat | None = None


@dataclass(frozen=True)
class Limits:
    """The limits that a user sets. None leaves a limit as it is."""

    max_tokens: int | None = None
    """Tokens read and written by the agent, the judge, the advisor and the miners together."""
    max_searches: int | None = None
    """Queries, traces and web searches."""
    max_cost: float | None = None
    """US dollars; needs a model whose price is known."""
    max_minutes: float | None = None
    """Minutes of work."""

    def over(self, budget: Budget) -> Budget:
        given = {name.removeprefix("max_"): value for name, value in vars(self).items() if value is not None}
        for name, value in given.items():
            if not 0 < value < math.inf:
                raise InputError(f"--max-{name} must be a number above 0, not {value}.")
        return budget.model_copy(update=given)


class Account(Document):
    stored_as = "account"

    budget: Budget = Budget()
    usage: Usage = Usage()
    limit_met: str | None = None
    """What first kept the agent from going on."""
    earlier_searches: int = 0
    """How many were logged when the budget was last set. Their outages are forgiven."""


class BudgetSpentError(LitloopError):
    """The next model call would pass a limit."""


def estimate_tokens(text: str) -> int:
    """About four characters a token, and one a Chinese character."""
    cjk = count_cjk(text)
    return cjk + (len(text) - cjk) // 4


def budget_reached(limit: str) -> str:
    return f"the budget of {limit} was reached"


class Meter:
    """Counts what one run or loop spends. The account is in the ledger, so every process shares it."""

    def __init__(self, ledger: Ledger, scope: str) -> None:
        self._ledger = ledger
        self._scope = scope
        self._clock_read: float | None = None
        self._promised = 0
        self._searching = 0

    @property
    def account(self) -> Account:
        account = self._ledger.documents.get(Account, self._scope) or Account()
        searches = self._ledger.searches.of(self._scope)
        account.usage.searches = sum(search.kind in _COUNTED_SEARCHES for search in searches)
        if self._clock_read is not None:
            account.usage.seconds += time.monotonic() - self._clock_read
        return account

    def set_budget(self, budget: Budget) -> None:
        with self._editing() as account:
            account.budget, account.limit_met = budget, None
            account.earlier_searches = len(self._ledger.searches.of(self._scope))

    def charge(self, usage: Usage) -> None:
        with self._editing() as account:
            account.usage += usage

    def note_limit(self, limit: str) -> None:
        with self._editing() as account:
            account.limit_met = account.limit_met or limit

    @contextmanager
    def timing(self) -> Iterator[None]:
        """Count the time of this block. A run that lies interrupted overnight spends none."""
        self._clock_read = time.monotonic()
        try:
            yield
        finally:
            self.charge(Usage())
            self._clock_read = None

    @contextmanager
    def reserving(self, tokens: int, share: float = 1.0) -> Iterator[None]:
        """Hold room for one model call, so that calls made side by side cannot overrun together."""
        if limit := self.limit_passed(share, tokens):
            self.note_limit(budget_reached(limit))
            raise BudgetSpentError(budget_reached(limit))
        self._promised += tokens
        try:
            yield
        finally:
            self._promised -= tokens

    @contextmanager
    def searching(self, count: int) -> Iterator[None]:
        """Hold room for `count` searches, which the search log then counts."""
        left = self.searches_left - self._searching
        if left <= 0:
            reason = budget_reached(f"{self.account.budget.searches} searches")
            self.note_limit(reason)
            raise RefusedError(f"No more searches: {reason}. Finish with what you have; `read` still works.")
        if count > left:
            raise RefusedError(f"Only {left} more searches are in the budget. Send at most {left}.")
        self._searching += count
        try:
            yield
        finally:
            self._searching -= count

    def limit_passed(self, share: float = RESEARCH_SHARE, more_tokens: int = 0) -> str | None:
        """The limit of which more than `share` is used, if `more_tokens` are spent too."""
        account = self.account
        budget, usage = account.budget, account.usage
        tokens = usage.tokens + self._promised + more_tokens
        cost = usage.cost * tokens / usage.tokens if usage.cost and usage.tokens else 0
        if tokens > budget.tokens * share:
            return f"{budget.tokens:,} tokens"
        if budget.cost and cost > budget.cost * share:
            return f"${budget.cost:g}"
        if budget.minutes and usage.seconds > budget.minutes * 60 * share:
            return f"{budget.minutes:g} minutes"
        return None

    @property
    def searches_left(self) -> int:
        account = self.account
        return max(0, account.budget.searches - account.usage.searches)

    @property
    def sources_down(self) -> bool:
        """Whether so many searches in a row met an outage that more would only waste the budget."""
        searches = self._ledger.searches.of(self._scope)[self.account.earlier_searches :]
        latest = [search for search in searches if search.kind == "search"][-_OUTAGES_BEFORE_GIVING_UP:]
        statuses = {outcome.status for search in latest for outcome in search.sources.values()}
        return len(latest) == _OUTAGES_BEFORE_GIVING_UP and not statuses & {"ok", "empty", "rejected"}

    @property
    def seconds_left(self) -> float | None:
        account = self.account
        return account.budget.minutes * 60 - account.usage.seconds if account.budget.minutes else None

    @contextmanager
    def _editing(self) -> Iterator[Account]:
        with self._ledger.documents.editing(Account, self._scope) as account:
            if self._clock_read is not None:
                earlier, self._clock_read = self._clock_read, time.monotonic()
                account.usage.seconds += self._clock_read - earlier
            yield account
