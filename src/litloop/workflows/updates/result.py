"""What an update tells its user."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

from litloop.report.record import Usage
from litloop.workflows.updates.affected import Impact
from litloop.workflows.updates.looking import Gap
from litloop.workflows.updates.reading import Place
from litloop.workflows.updates.watch import Edit, Finding, Kind
from litloop.works.record import Work


@dataclass(frozen=True)
class Cause:
    citekey: str
    kind: Kind
    contradicts: bool = False
    """A judge found the sentence contradicted by the new work."""
    passage: str | None = None
    """What the new work says on the matter."""
    page: int | None = None


@dataclass(frozen=True)
class AffectedSentence:
    text: str
    line: int
    citekeys: list[str]
    causes: list[Cause]
    replacement: str | None = None
    """What a model proposes in its place. An empty one deletes it."""
    remark: str = ""
    """The model's reason, or why it has no proposal."""


@dataclass(frozen=True)
class NewWork:
    work: Work
    queries: list[str]
    cites: list[str]
    """The queries that found it, and the report's works that it cites."""
    lines: list[int]
    """Of the sentences that it may affect."""


@dataclass(frozen=True)
class Change:
    kind: Kind
    doi: str | None
    """Of the notice, or of the published version."""
    date: str


@dataclass(frozen=True)
class ChangedWork:
    work: Work
    changes: list[Change]
    lines: list[int]


@dataclass(frozen=True)
class News:
    new_works: list[NewWork] = field(default_factory=list)
    changed_works: list[ChangedWork] = field(default_factory=list)
    affected_sentences: list[AffectedSentence] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.new_works or self.changed_works)

    def to_json(self) -> dict[str, Any]:
        def flat(entry: NewWork | ChangedWork) -> dict[str, Any]:
            return entry.work.to_json() | {name: v for name, v in asdict(entry).items() if name != "work"}

        return {
            "new_works": [*map(flat, self.new_works)],
            "changed_works": [*map(flat, self.changed_works)],
            "affected_sentences": [*map(asdict, self.affected_sentences)],
        }


@dataclass(frozen=True)
class Update:
    id: str
    """Of the run or survey."""
    report: Path
    status: Literal["complete", "partial", "unavailable"]
    """Unless it is complete, an empty list does not mean that nothing is new."""
    news: News
    """What this update found."""
    pending: News
    """What earlier ones found, and nobody has acted on."""
    diff: str | None
    applied: bool
    dismissed: bool
    gaps: list[Gap]
    notes: list[str]
    usage: Usage

    def to_json(self) -> dict[str, Any]:
        data = {name: value for name, value in vars(self).items() if name != "news"}
        return (self.news.to_json() | data) | {
            "report": str(self.report),
            "pending": self.pending.to_json(),
            "gaps": [*map(asdict, self.gaps)],
            "usage": self.usage.model_dump() | {"tokens": self.usage.tokens},
        }


def news_of(
    impact: Impact, findings: Sequence[Finding], edits: Mapping[str, Edit], failures: Mapping[str, str]
) -> News:
    """`edits` and `failures` are by sentence."""
    news = News()
    for key in dict.fromkeys(finding.citekey for finding in findings):
        own = [finding for finding in findings if finding.citekey == key]
        lines = sorted({place.statement.line for finding in own for place in impact.places(finding)})
        if not (work := impact.work(key)):
            continue
        news.new_works.extend(NewWork(work, f.queries, f.cites, lines) for f in own if f.kind == "new")
        if changes := [Change(f.kind, f.doi, f.date) for f in own if f.kind != "new"]:
            news.changed_works.append(ChangedWork(work, changes, lines))
    news.new_works.sort(key=lambda entry: (not entry.lines, -(entry.work.year or 0), entry.work.citekey))
    for affected in impact.of(findings):
        place = affected.place
        edit = edits.get(place.text)
        news.affected_sentences.append(
            AffectedSentence(
                place.text,
                place.statement.line,
                [*place.citekeys],
                [_cause(impact, finding, place) for finding in affected.findings],
                edit.replacement if edit else None,
                _remark(edit) if edit else failures.get(place.text, ""),
            )
        )
    return news


def _remark(edit: Edit) -> str:
    return edit.reason if edit.replacement is not None else f"The model would leave it. {edit.reason}".strip()


def _cause(impact: Impact, finding: Finding, place: Place) -> Cause:
    if finding.kind != "new" or not (passage := impact.nearest(finding.citekey, place)):
        return Cause(finding.citekey, finding.kind)
    return Cause(
        finding.citekey, "new", place.text in (finding.contradicts or ()), passage.text, passage.page
    )
