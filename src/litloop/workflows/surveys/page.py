"""The status page of a survey."""

import shlex
from typing import Any

from litloop.project.project import Project
from litloop.workflows.loops.commands import STAGES
from litloop.workflows.surveys.store import Surveys
from litloop.workflows.surveys.survey import Survey


def next_command(survey: Survey) -> str | None:
    stage = survey.next_stage
    return stage and f"survey-{stage} {shlex.quote(survey.topic)}"


def warning(survey: Survey) -> str | None:
    if not survey.skipped:
        return None
    return f"The chain of evidence is incomplete. Skipped: {', '.join(survey.skipped)}."


def describe(survey: Survey) -> dict[str, Any]:
    return survey.to_json() | {"next": next_command(survey), "warning": warning(survey)}


def page(project: Project, survey: Survey) -> str:
    folder = Surveys(project).folder(survey.slug)
    lines = [f"Survey: {survey.topic} ({project.layout.relative(folder)}{', legacy' * survey.legacy})"]
    for stage, state in survey.stages.items():
        files = (template.removeprefix("$folder/") for template in STAGES[stage].artifacts)
        written = ", ".join(name for name in files if (folder / name).is_file())
        reason = f"({state.reason})" if state.reason else ""
        lines.append("  ".join(filter(None, [f"  {stage:<8} {state.status:<8}", written, reason])).rstrip())
    return "\n".join(filter(None, [*lines, warning(survey), _way_on(survey)]))


def _way_on(survey: Survey) -> str:
    if survey.next_stage is None:
        return "No stage is left."
    state = survey.stages[survey.next_stage]
    return f"Running: {state.loop_id}" if state.status == "running" else f"Next: {next_command(survey)}"
