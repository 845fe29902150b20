"""The page that `status` shows."""

from dataclasses import dataclass
from typing import Any, Self

from litloop.project.project import Project
from litloop.project.study import Claim, Study
from litloop.workflows.loops.record import LoopFile, LoopRecord
from litloop.workflows.loops.store import Listing, Loops
from litloop.workflows.overview.artifacts import ArtifactRecord, artifact_records
from litloop.workflows.overview.index_page import IndexState, index_state
from litloop.workflows.surveys import page as survey_page
from litloop.workflows.surveys.store import Surveys
from litloop.workflows.surveys.survey import Survey

ALERT = "! "
"""Begins each line that a terminal shows in red."""

_ENDED_LOOPS_SHOWN = 10
_CLAIMS_SHOWN = 5
_INDEX_ADVICE: dict[IndexState, str] = {
    "fresh": "fresh",
    "stale": "stale (study-init, or the end of any loop, writes it anew)",
    "missing": "missing (study-init writes it)",
    "handwritten": "your own, so it is left alone",
}


@dataclass(frozen=True)
class Standing:
    study: Study | None
    listing: Listing
    surveys: list[Survey]
    artifacts: list[ArtifactRecord]
    index: IndexState

    @classmethod
    def of(cls, project: Project, loops: Loops) -> Self:
        listing = loops.listing()
        study = project.study() if project.layout.study.exists() else None
        artifacts = artifact_records(project, listing.loops)
        return cls(study, listing, Surveys(project).all(), artifacts, index_state(project))

    def to_json(self) -> dict[str, Any]:
        return {
            "study": self.study and self.study.model_dump(mode="json", by_alias=True),
            "loops": [loop.to_json() for loop in self.listing.loops],
            "damaged": self.listing.damaged,
            "surveys": [survey_page.describe(survey) for survey in self.surveys],
            "artifacts": [vars(artifact) | {"at": artifact.at.isoformat()} for artifact in self.artifacts],
            "index": self.index,
        }

    def page(self) -> str:
        loops = self.listing.loops
        hidden = {loop.id for loop in [loop for loop in loops if loop.ended][:-_ENDED_LOOPS_SHOWN]}
        sections = {
            "Surveys": [_survey_line(survey) for survey in self.surveys],
            "Loops": [f"  and {len(hidden)} earlier ones (litloop loop list)"] * bool(hidden)
            + [loop_line(loop) for loop in loops if loop.id not in hidden]
            + [ALERT + problem for problem in self.listing.damaged],
            "Artifacts": [f"  {artifact.state:<9}  {artifact.path}" for artifact in self.artifacts],
        }
        parts = [self._study_lines(), *([title, *lines] for title, lines in sections.items() if lines)]
        parts += [[f"INDEX.md: {_INDEX_ADVICE[self.index]}"]] * bool(self.study)
        return "\n\n".join("\n".join(lines) for lines in parts)

    def _study_lines(self) -> list[str]:
        if not (study := self.study):
            return ["There is no study here yet. Begin one with: study-init TITLE"]
        claims = [claim for claim in study.claims if not claim.withdrawn]
        latest = "".join(f", the latest with the verdict {review.verdict}" for review in study.reviews[-1:])
        return [
            f"Study: {study.title}",
            f"Question: {study.question or 'none yet'}",
            f"Claims: {len(claims)}, of which {sum(claim.verified for claim in claims)} verified",
            *map(_claim_line, claims[-_CLAIMS_SHOWN:]),
            f"Reviews: {len(study.reviews)}{latest}",
        ]


def loop_line(loop: LoopFile) -> str:
    remarks = [
        ""
        if loop.ended
        else f"notes {len(loop.work)}/{loop.exit.work_min}, nudges {loop.nudges}/{loop.max_nudges}",
        " ".join((loop.fail_reason or "").split()),
        "" if isinstance(loop, LoopRecord) else "not in this ledger",
    ]
    details = "; ".join(filter(None, remarks))
    start = ALERT if loop.status == "stalled" else "  "
    return f"{start}{loop.status:<7}  {loop.id}" + (f"  ({details})" if details else "")


def loop_page(loop: LoopFile, missing: list[str]) -> str:
    sections = {
        "Subject": [loop.arg] * bool(loop.arg),
        "Notes": [f"{entry.at}  {entry.note}" for entry in loop.work],
        "Missing": missing,
        "The last close lacked": [lack for lack in loop.exit.last_failure or () if lack not in missing],
        "Checked": loop.exit.checked,
        "Warnings": loop.exit.warnings,
        "Artifacts": [f"{artifact.path}  sha256 {artifact.sha256[:12]}" for artifact in loop.artifacts],
    }
    parts = ["\n  ".join([title, *lines]) for title, lines in sections.items() if lines]
    return "\n\n".join([loop_line(loop).lstrip(), *parts])


def _claim_line(claim: Claim) -> str:
    standing = "verified" if claim.verified else "unverified"
    if claim.evidence and all(item.extent != "full_text" for item in claim.evidence):
        standing += ", on abstracts only"
    words = " ".join(claim.statement.split())
    return f"  {claim.id} ({standing}): {words[:100]}{'…' * (len(words) > 100)}"


def _survey_line(survey: Survey) -> str:
    stages = ", ".join(f"{stage} {state.status}" for stage, state in survey.stages.items())
    return f"  {survey.topic}: {stages}. {survey_page.warning(survey) or ''}".rstrip()
