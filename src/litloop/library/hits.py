"""What a search gives back."""

from dataclasses import dataclass, field
from typing import Any

from litloop.project.ledger.searches import SourceOutcome
from litloop.works.record import Work
from litloop.works.text import Passage


@dataclass(frozen=True)
class Hit:
    work: Work
    passages: tuple[Passage, ...] = ()
    """The work's best passages for the query, best first."""
    score: float = 0.0
    relevant: bool = True
    """False when it only shares a stray word with the query."""


@dataclass(frozen=True)
class SearchResult:
    query: str
    hits: list[Hit]
    sources: dict[str, SourceOutcome]
    notes: list[str] = field(default_factory=list)
    """What the reader should know about this result, such as a language gap."""

    @property
    def ran(self) -> bool:
        return any(outcome.answered for outcome in self.sources.values())

    def to_json(self) -> dict[str, Any]:
        return {
            "query": self.query,
            "works": [
                hit.work.to_json() | {"passages": [passage.model_dump() for passage in hit.passages]}
                for hit in self.hits
            ],
            "sources": {name: outcome.model_dump() for name, outcome in self.sources.items()},
            "notes": self.notes,
        }
