"""The judge: decides whether passages bear a sentence out, and sees nothing else."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

Support = Literal["supported", "contradicted", "unsupported", "unknown"]

Complete = Callable[[str, str], Awaitable[str]]
"""One tool-less model call, from system prompt and user message to text. Raises `LitloopError`."""


@dataclass(frozen=True)
class Case:
    sentence: str
    passages: tuple[str, ...]


@dataclass(frozen=True)
class Verdict:
    support: Support
    reason: str = ""
    passage: int | None = None
    """Index of the passage that decided it."""
    lasting: bool = True
    """False when asking again may give a real answer."""


class Judge(Protocol):
    @property
    def name(self) -> str:
        """Names the model; verdicts are cached under it."""

    async def judge(self, cases: Sequence[Case]) -> list[Verdict]:
        """One verdict a case, in order."""
