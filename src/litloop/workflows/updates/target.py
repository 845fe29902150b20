"""The report to be updated, and the searches that it was made from."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from litloop.errors import InputError
from litloop.project.files import read_text
from litloop.project.ledger.searches import Search
from litloop.project.project import Project
from litloop.report.current import find_record
from litloop.report.record import RunRecord
from litloop.workflows.queries import gist
from litloop.workflows.runs.history import past_runs
from litloop.workflows.subjects import Subject, find_subject
from litloop.workflows.surveys.store import Surveys


@dataclass(frozen=True)
class Target:
    id: str
    title: str
    path: Path
    is_survey: bool
    record: RunRecord | None
    searches: list[Search]
    away: bool
    """The searches are known only from `evidence.json`, because the report came without its ledger."""

    @property
    def searched(self) -> datetime:
        """When the research for it ended."""
        written = self.record.run.at if self.record else datetime.fromtimestamp(self.path.stat().st_mtime)
        return max((search.at for search in self.searches), default=written).astimezone()

    @property
    def library_only(self) -> bool:
        asked = {name for search in self.searches for name in search.sources}
        return asked.union(self.record.run.sources if self.record else ()) == {"library"}


def find_target(project: Project, name: str | None) -> Target:
    """By a run's id or question, a survey's topic, or the report's path. By default the latest report."""
    subject = _latest(project) if name is None else _named(project, name)
    path = subject.folder / "report.md"
    if not path.is_file():
        raise InputError(f"{subject.id} has no report to update. Finish it first.")
    record = find_record(project, path, read_text(path))
    logged = subject.searches(project)
    searches = logged or (record.run.searches if record else [])
    is_survey = subject.folder.parent == project.layout.surveys
    return Target(subject.id, subject.title, path, is_survey, record, searches, bool(searches and not logged))


def _subjects(project: Project) -> list[Subject]:
    surveys = Surveys(project)
    runs = [Subject(run.id, run.question, run.folder) for run in past_runs(project)]
    return runs + [Subject(each.slug, each.topic, surveys.folder(each.slug)) for each in surveys.all()]


def _latest(project: Project) -> Subject:
    if not (reported := [each for each in _subjects(project) if (each.folder / "report.md").is_file()]):
        raise InputError(
            "There is no report to update. Write one with `litloop ask`, or name the project with --root."
        )
    # Not by the files' dates, which an edit or a checkout changes. Without searches, the last in the list.
    ended = {each: max((s.at.timestamp() for s in each.searches(project)), default=0) for each in reported}
    return max(reversed(reported), key=ended.__getitem__)


def _named(project: Project, name: str) -> Subject:
    subjects, path = _subjects(project), Path(name).expanduser().resolve()
    if name.strip() and path.exists() and (there := [s for s in subjects if s.folder in (path, path.parent)]):
        return there[0]
    try:
        return find_subject(project, name)
    except InputError:
        about = [each for each in subjects if gist(name) and gist(name) <= gist(each.title)]
        about = about or [each for each in subjects if name.strip() and name in each.title]
        if len(about) != 1:
            raise
        return about[0]
