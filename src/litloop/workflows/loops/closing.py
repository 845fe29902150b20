"""Notes, and the ways in which a loop ends."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from litloop.errors import InputError
from litloop.evidence.judge import Judge
from litloop.project.clock import now
from litloop.project.project import Project
from litloop.workflows.derivations import consent
from litloop.workflows.loops.contracts.inspection import Inspection
from litloop.workflows.loops.contracts.language import all_lacks, quick_lacks
from litloop.workflows.loops.delivery import deliver
from litloop.workflows.loops.record import LoopFile, LoopRecord, LoopStatus, Note
from litloop.workflows.loops.store import Loops
from litloop.workflows.overview.index_page import refresh_index
from litloop.workflows.surveys.page import next_command
from litloop.workflows.surveys.store import Surveys

LONGEST_NOTE = 4_000


@dataclass(frozen=True)
class Closing:
    """What came of a request to close."""

    loop: LoopRecord
    missing: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    next: str | None = None
    """The command that usually follows."""

    def to_json(self) -> dict[str, Any]:
        return self.loop.to_json() | {"missing": self.missing, "warnings": self.warnings, "next": self.next}

    def page(self) -> str:
        loop = self.loop
        verb = "is still" if loop.status == "running" else "is"
        lines = [
            f"The loop {loop.id} {verb} {loop.status}"
            + (f": {loop.fail_reason}" if loop.fail_reason else ".")
        ]
        lines += [f"  {artifact.path}" for artifact in loop.artifacts]
        lines += [f"  Checked: {what}" for what in loop.exit.checked]
        lines += [f"  Missing: {lack}" for lack in self.missing]
        lines += [f"  Warning: {warning}" for warning in self.warnings]
        return "\n".join(lines + [f"Next: {self.next}"] * bool(self.next))


def add_note(project: Project, id: str, text: str) -> LoopRecord:
    text = _words(project, text, "A note says what was done. This one is empty.")
    with _editing_open(project, id) as record:
        record.work.append(Note(at=now().isoformat(), note=text))
        Loops(project).revive(record)
    return record


async def close(project: Project, id: str, judge: Judge | None) -> Closing:
    """Close the loop if its contract is met. If not, it goes on, and the result lists all that is missing."""
    with _editing_open(project, id) as record:
        inspection = Inspection(project, record, judge)
    missing = await all_lacks(inspection)
    with _editing_open(project, id) as record:
        if record.tampered:
            missing.append(
                f"The loop file was edited outside litloop ({', '.join(record.tampered)}). "
                "It has been restored, and the contract is as it was."
            )
        record.tampered, record.last_activity = [], now()
        record.folder = record.folder if missing else inspection.loop.folder
        record.exit = record.contract()
        record.exit.done, record.exit.last_failure = not missing, missing or None
        if not missing:
            record.exit.checked, record.exit.warnings = inspection.checked, inspection.warnings
            record.artifacts = deliver(inspection)
            _end(project, record, "closed", None)
    refresh_index(project)
    return Closing(record, missing, inspection.warnings, None if missing else following(project, record))


def still_missing(project: Project, loop: LoopFile) -> list[str]:
    """What can be seen to be missing at a glance. The script and the judge run only at the close."""
    return quick_lacks(Inspection(project, loop)) if isinstance(loop, LoopRecord) and not loop.ended else []


def fail(project: Project, id: str, reason: str) -> LoopRecord:
    reason = _words(project, reason, "Say why the loop failed: give a reason.")
    return _give_up(project, id, "failed", reason)


def abort(project: Project, id: str, reason: str | None = None) -> LoopFile:
    """This is all that can be done with a loop that came with a copy of the project."""
    loops = Loops(project)
    if isinstance(loop := loops.find(id), LoopRecord):
        return _give_up(project, loop.id, "aborted", reason)
    _require_open(loop)
    loop.status, loop.fail_reason, loop.closed_at = "aborted", reason, now()
    loops.save(loop)
    return loop


def stall(project: Project, id: str, reason: str) -> None:
    with Loops(project).editing(id) as record:
        if record.status == "running":
            record.status, record.fail_reason = "stalled", reason


def following(project: Project, loop: LoopRecord) -> str:
    """The command that usually follows a closed loop."""
    survey = Surveys(project).get(loop.survey.slug) if loop.survey else None
    if survey and (stage := next_command(survey)):
        return stage
    if loop.kind in ("paper", "review"):
        return "write" if loop.kind == "paper" else "status"
    return f"review {shlex.quote(loop.target or loop.folder)}"


def _give_up(project: Project, id: str, status: LoopStatus, reason: str | None) -> LoopRecord:
    with _editing_open(project, id) as record:
        _end(project, record, status, reason)
    refresh_index(project)
    return record


def _end(project: Project, record: LoopRecord, status: LoopStatus, reason: str | None) -> None:
    record.status, record.fail_reason = status, reason
    record.closed_at = record.last_activity = now()
    consent.revoke(project, record)


@contextmanager
def _editing_open(project: Project, id: str) -> Iterator[LoopRecord]:
    with Loops(project).editing(id) as record:
        _require_open(record)
        yield record


def _require_open(loop: LoopFile) -> None:
    if loop.ended:
        raise InputError(f"The loop {loop.id} is {loop.status}. Open a new one with `litloop {loop.kind}`.")


def _words(project: Project, text: str, if_empty: str) -> str:
    if not any(character.isalnum() for character in text):
        raise InputError(if_empty)
    if len(text) > LONGEST_NOTE:
        raise InputError(f"That is over {LONGEST_NOTE:,} characters. Put long texts into the loop's files.")
    return project.settings.scrub(text.strip().encode(errors="replace").decode())
