"""What an audit found."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, get_args

from litloop.evidence.findings import Problem, Sentence
from litloop.evidence.references.reference import Checked, Place, Status


@dataclass
class Audit:
    references: list[Checked] = field(default_factory=list)
    sentences: list[tuple[Place, Sentence]] = field(default_factory=list)
    """Those that cite, and any other with a problem."""
    problems: list[tuple[Place, Problem]] = field(default_factory=list)
    """Of a file as a whole, such as an entry that could not be read."""
    notes: list[str] = field(default_factory=list)
    """What could not be confirmed, and why."""
    deep: bool = False
    judge: str | None = None
    unavailable: bool = False
    """No service answered about the entries, or the judge did not."""

    @property
    def statuses(self) -> dict[str, int]:
        counts = Counter(entry.status for entry in self.references)
        return {status: counts[status] for status in get_args(Status)}

    def count(self, severity: str) -> int:
        problems = [problem for _, problem in self.problems]
        problems += [problem for entry in self.references for problem in entry.problems]
        problems += [problem for _, sentence in self.sentences for problem in own_problems(sentence)]
        return sum(problem.severity == severity for problem in problems)

    def to_json(self) -> dict[str, Any]:
        return {
            "references": [entry.to_json() for entry in self.references],
            "sentences": [_sentence(place, sentence) for place, sentence in self.sentences],
            "problems": [problem.model_dump() | place.to_json() for place, problem in self.problems],
            "notes": self.notes,
            "judge": self.judge,
            "summary": self.statuses | {"faults": self.count("fault"), "warnings": self.count("warning")},
        }


def own_problems(sentence: Sentence) -> list[Problem]:
    """Without a key that has no entry, which is reported once, among the references."""
    return [problem for problem in sentence.problems if problem.code != "unknown_citekey"]


def _sentence(place: Place, sentence: Sentence) -> dict[str, Any]:
    # The offsets are those of the converted text, which the user never sees.
    fields = {name: value for name, value in sentence.to_json().items() if name not in ("start", "end")}
    return fields | place.to_json()
