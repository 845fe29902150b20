"""What the check finds."""

from typing import Any, Literal

from pydantic import BaseModel

from litloop.evidence.judge import Support
from litloop.works.text import Extent

Severity = Literal["fault", "warning"]
Role = Literal["quote", "recorded", "passage"]


class Problem(BaseModel):
    code: str
    """Stable, such as `unknown_citekey` or `number_mismatch`."""
    severity: Severity
    message: str
    """What is wrong and how to mend it, for a person or a model."""


class Evidence(BaseModel):
    """The words of a cited work that a sentence was held against."""

    citekey: str
    text: str
    page: int | None = None
    extent: Extent = "full_text"
    role: Role = "passage"
    """Quoted in the sentence, recorded for a claim, or picked as the closest passage."""
    before: str = ""
    after: str = ""
    """A little of what surrounds `text` in the work."""
    guessed: bool = False
    """No word or number ties it to the sentence, nor did a judge. Do not show it as the support."""


class Sentence(BaseModel):
    """A sentence or table row, with its place in the checked text."""

    text: str
    start: int
    end: int
    """Offsets in the checked text. A mark inserted at `end` stays in the sentence's paragraph or row."""
    line: int
    citekeys: list[str] = []
    """As written. Empty for the writer's own reasoning."""
    quote: Literal["found", "missing"] | None = None
    support: Support = "unknown"
    recorded: bool = False
    """`support` was not judged now, but taken from `evidence.json`."""
    problems: list[Problem] = []
    evidence: list[Evidence] = []
    """Best first."""

    def flag(self, code: str, message: str, *, fault: bool) -> None:
        problem = Problem(code=code, severity="fault" if fault else "warning", message=message)
        if problem not in self.problems:
            self.problems.append(problem)

    @property
    def faults(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.severity == "fault"]

    @property
    def warnings(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.severity == "warning"]

    def to_json(self) -> dict[str, Any]:
        return self.model_dump() | {
            "problems": [problem.code for problem in self.problems],
            "details": [problem.model_dump() for problem in self.problems],
        }


class Findings(BaseModel):
    """The result of checking one text."""

    sentences: list[Sentence] = []
    """Every sentence that was checked, cited or not, in order."""
    problems: list[Problem] = []
    """Of the text as a whole, such as a report that cites nothing."""
    judge: str | None = None

    @property
    def cited(self) -> list[Sentence]:
        return [sentence for sentence in self.sentences if sentence.citekeys]

    @property
    def citekeys(self) -> list[str]:
        """In order of first citation."""
        return list(dict.fromkeys(key for sentence in self.sentences for key in sentence.citekeys))

    @property
    def faults(self) -> list[Problem]:
        return self._with("fault")

    @property
    def warnings(self) -> list[Problem]:
        return self._with("warning")

    def _with(self, severity: Severity) -> list[Problem]:
        problems = self.problems + [problem for sentence in self.sentences for problem in sentence.problems]
        return [problem for problem in problems if problem.severity == severity]
