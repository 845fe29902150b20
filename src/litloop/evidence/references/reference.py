"""One entry of a manuscript's bibliography, and what the audit finds about it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from litloop.evidence.findings import Problem
from litloop.works.record import Work

Status = Literal["verified", "mismatch", "not_found", "retracted", "unknown"]


@dataclass(frozen=True)
class Place:
    """Where something stands in the user's files."""

    file: Path
    number: int | None = None
    unit: Literal["line", "page", "paragraph"] = "line"

    def __str__(self) -> str:
        if self.number is None:
            return str(self.file)
        # Editors and CI logs turn `file:line` into a link.
        return (
            f"{self.file}:{self.number}" if self.unit == "line" else f"{self.file}, {self.unit} {self.number}"
        )

    def to_json(self) -> dict[str, Any]:
        return {"file": str(self.file), "line": None, self.unit: self.number}


@dataclass(frozen=True, eq=False)
class Reference:
    """What the manuscript says about a work."""

    key: str
    work: Work
    place: Place
    typed: str = ""
    """The entry as it was typed, when `work` is only our reading of it."""
    files: tuple[Path, ...] = ()
    """Copies of the paper that the bibliography links to."""


@dataclass(frozen=True)
class Record:
    """What someone other than the manuscript says about a work."""

    work: Work
    source: str
    trusted: bool = False
    """The user vouches for it, so even a small difference counts."""


class Difference(Problem):
    """A problem that sets the manuscript's value beside a source's."""

    cited: str
    found: str
    source: str


@dataclass
class Checked:
    """The verdict on one reference."""

    reference: Reference
    status: Status
    problems: list[Problem] = field(default_factory=list)
    record: Record | None = None
    """The record that the entry was taken to mean."""

    @property
    def faults(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.severity == "fault"]

    def has(self, code: str) -> bool:
        return any(problem.code == code for problem in self.problems)

    def to_json(self) -> dict[str, Any]:
        return {
            "key": self.reference.key,
            "status": self.status,
            "problems": [problem.code for problem in self.problems],
            "details": [problem.model_dump() for problem in self.problems],
            **self.reference.place.to_json(),
            "title": self.reference.work.title,
            "typed": self.reference.typed or None,
            "cited": self.reference.work.to_json(),
            "record": self.record.work.to_json() if self.record else None,
            "source": self.record.source if self.record else None,
        }


def fault(code: str, message: str) -> Problem:
    return Problem(code=code, severity="fault", message=message)


def warning(code: str, message: str) -> Problem:
    return Problem(code=code, severity="warning", message=message)
