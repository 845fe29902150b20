"""The runs of a project, including those that came in a clone and are not in this ledger."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from litloop.errors import InputError
from litloop.project.files import read_document
from litloop.project.project import Project
from litloop.report.record import RunRecord, Usage
from litloop.workflows.budget import Meter
from litloop.workflows.runs.state import RunState


@dataclass(frozen=True)
class PastRun:
    id: str
    question: str
    mode: str
    status: str
    shortfalls: list[str]
    at: datetime
    usage: Usage
    folder: Path

    @property
    def report(self) -> Path | None:
        path = self.folder / "report.md"
        return path if path.exists() else None


def past_runs(project: Project) -> list[PastRun]:
    """Oldest first."""
    folder = project.layout.runs
    runs = {
        s.id: PastRun(
            s.id,
            s.question,
            s.mode,
            s.status,
            s.shortfalls,
            s.started,
            Meter(project.ledger, s.id).account.usage,
            folder / s.id,
        )
        for s in project.ledger.documents.all(RunState)
    }
    for path in folder.glob("*/evidence.json"):
        if path.parent.name not in runs:
            r = read_document(path, RunRecord).run
            runs[path.parent.name] = PastRun(
                path.parent.name, r.question, r.mode, r.status, r.shortfalls, r.at, r.usage, path.parent
            )
    return sorted(runs.values(), key=lambda run: run.at)


def find_past_run(project: Project, name: str) -> PastRun:
    runs = {run.id: run for run in past_runs(project)}
    return runs[fitting_id(list(runs), name)]


def fitting_id(ids: list[str], name: str) -> str:
    """The run that has this id, or the only one whose id contains it."""
    fitting = [name] if name in ids else [id for id in ids if name in id]
    if len(fitting) != 1:
        cause = f"{len(fitting)} runs fit" if fitting else "No run fits"
        raise InputError(f"{cause} {name!r}. `litloop runs` lists their ids.")
    return fitting[0]
