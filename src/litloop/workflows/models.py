"""What a workflow needs a model for. Our runner and each host implement these protocols."""

import re
from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from litloop.errors import UnavailableError
from litloop.evidence.judge import Complete
from litloop.workflows.budget import Meter


class ModelUnavailableError(UnavailableError):
    """A model call failed for good. What it was part of can be taken up again later."""


@dataclass(frozen=True)
class Exchange:
    question: str
    answer: str


@dataclass(frozen=True)
class StreamEvent:
    kind: Literal["started", "reasoning", "text", "finished"]
    text: str = ""
    """A piece of the answer; for `finished`, the provider's finish reason."""


class Advisor(Protocol):
    def answer(self, persona: str, history: Sequence[Exchange], question: str) -> AsyncGenerator[StreamEvent]:
        """One turn of a conversation that is offered no tools. Raises `LitloopError` with the cause."""


class Models(Protocol):
    """The model behind the judge, the reviewer and the advisor. Each call is charged to `meter`."""

    @property
    def name(self) -> str: ...

    def complete(self, meter: Meter) -> Complete: ...

    def advisor(self, meter: Meter) -> Advisor: ...


class Delegate(Protocol):
    """Runs miners. It reports each one's end to the workflow's crew."""

    def start(self, miner: str) -> None: ...

    async def wait(self) -> None:
        """Return when no miner is left working."""

    async def stop(self) -> None:
        """End every miner; after this, none writes or spends anything."""


def without_thinking(text: str) -> str:
    """Some servers leave the reasoning in the text, and some drop one of its two tags."""
    return re.sub(r"<think>.*?(?:</think>|\Z)|\A.*?</think>", "", text, flags=re.DOTALL).strip()
