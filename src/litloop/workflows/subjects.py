"""The run or survey that a user names."""

import re
from dataclasses import dataclass
from pathlib import Path

from litloop.errors import InputError
from litloop.project.files import read_text
from litloop.project.ledger.searches import Search
from litloop.project.project import Project
from litloop.workflows.loops.record import LoopRecord
from litloop.workflows.runs.history import fitting_id, past_runs
from litloop.workflows.surveys.store import Surveys


@dataclass(frozen=True)
class Subject:
    id: str
    """A run's id or a survey's slug."""
    title: str
    folder: Path

    def searches(self, project: Project) -> list[Search]:
        loops = project.ledger.documents.all(LoopRecord)
        scopes = {self.id, *(loop.id for loop in loops if loop.survey and loop.survey.slug == self.id)}
        # A person who works through a survey searches outside any loop, and lists the queries.
        listing = self.folder / "queries.md"
        listed = read_text(listing) if listing.is_file() else ""
        return [
            search
            for search in project.ledger.searches.of()
            if search.scope in scopes or (not search.scope and _is_listed(search.query, listed))
        ]


def _is_listed(query: str, listing: str) -> bool:
    return bool(re.search(rf"(?m)(?:^|[`|:：*.-])\s*{re.escape(query)}\s*(?:$|[`|(（*])", listing))


def find_subject(project: Project, name: str, *, others: str = "") -> Subject:
    """A survey by its topic or slug, or a run by its id or a part of that. `others` may also be meant."""
    surveys = Surveys(project)
    if name.strip() and (survey := surveys.get(surveys.about(name).slug)):
        return Subject(survey.slug, survey.topic, surveys.folder(survey.slug))
    runs = {run.id: run for run in past_runs(project)}
    if not name.strip() or not any(name in id for id in runs):
        kinds = ", ".join(filter(None, [others, "run or survey"]))
        raise InputError(f"There is no {kinds} {name!r}. `litloop runs` and `litloop survey` list them.")
    run = runs[fitting_id(list(runs), name)]
    return Subject(run.id, run.question, run.folder)
