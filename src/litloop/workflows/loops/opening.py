"""Opening a loop: the entry contract first, and only then any change to the project."""

import logging
from dataclasses import dataclass

from litloop.errors import InputError
from litloop.project.clock import now
from litloop.project.files import write_atomically
from litloop.project.project import Project
from litloop.project.slugs import first_free, slugify
from litloop.workflows.budget import Budget, Meter
from litloop.workflows.derivations import consent
from litloop.workflows.loops import closing, places
from litloop.workflows.loops.invocation import Invocation
from litloop.workflows.loops.record import Entry, LoopRecord, Original, SurveyPlace
from litloop.workflows.loops.store import Loops
from litloop.workflows.overview.index_page import refresh_index
from litloop.workflows.surveys.store import Surveys
from litloop.workflows.surveys.survey import Survey

logger = logging.getLogger(__name__)

_UNNAMED = {"write": "progress", "review": "unverified"}


@dataclass(frozen=True)
class Plan:
    """A loop that may be opened."""

    record: LoopRecord
    survey: Survey | None
    original: str | None


def plan(project: Project, invocation: Invocation) -> Plan:
    """Check the entry contract, apart from consent. Nothing is changed."""
    command, settings = invocation.command, project.settings
    if "project" in command.entry and invocation.no_init and not project.layout.exists():
        raise InputError(f"{project.layout.root} holds no project. Run study-init, or drop --no-init.")
    loops = Loops(project, read_only=invocation.dry_run)
    if running := loops.running(command.name):
        raise InputError(
            f"The loop {running[0].id} is running, and only one {command.name} loop runs at a time. "
            f"Take it up with `litloop resume {running[0].id}`, or end it with `loop close` or `loop abort`."
        )
    subject = invocation.argument or (f"section {invocation.section}" if invocation.section else "")
    name = f"{command.name}-{slugify(subject or _UNNAMED[command.name], 32)}-{now():%Y%m%dT%H%M}"
    record = LoopRecord(
        id=first_free(name, loops.is_taken),
        kind=command.name,
        arg=invocation.argument,
        title=project.study().title or (subject if command.needs_argument else project.layout.root.name),
        entry=Entry(requires=list(command.entry)),
        max_nudges=command.nudges if invocation.max_nudges is None else invocation.max_nudges,
        section=invocation.section,
        sources=list(invocation.sources),
        model=settings.model,
        judge=settings.judge,
        offline=settings.offline,
    )
    survey = None
    if command.stage:
        survey = Surveys(project).about(invocation.argument)
        if not invocation.force:
            survey.require_turn(command.stage)
        record.survey = SurveyPlace(slug=survey.slug, stage=command.stage)
    original = places.settle(project, record)
    record.exit = record.contract()
    return Plan(record, survey, original)


async def open_loop(project: Project, invocation: Invocation, ask: consent.Consent | None) -> LoopRecord:
    plan(project, invocation)
    if runs_code := "consent" in invocation.command.entry:
        await consent.obtain(project, allowed=invocation.allow_code, ask=ask)
    with project.ledger.transaction():
        # Planned again, since another process may have come first.
        planned = plan(project, invocation)
        record = planned.record
        record.auto_created = not invocation.no_init and project.ensure_study(record.title)
        if record.folder:
            project.layout.inside(record.folder).mkdir(parents=True, exist_ok=True)
        if planned.original is not None:
            project.ledger.documents.put(record.id, Original(text=planned.original))
            content = project.layout.inside(record.target).read_bytes()
            write_atomically(project.layout.inside(places.backup_path(record)), content)
        Meter(project.ledger, record.id).set_budget(invocation.budget or Budget())
        _abort_overtaken(project, record)
        Loops(project).save(record)
        if planned.survey and record.survey:
            _keep_legacy_report(project, planned.survey)
            planned.survey.begin(record.survey.stage, record.id)
            Surveys(project).save(planned.survey)
    if runs_code:
        consent.grant(project, record)
    refresh_index(project)
    return record


def _abort_overtaken(project: Project, new: LoopRecord) -> None:
    """Those of its kind that lost their file, and those of the stages that --force skips or resets."""
    for old in Loops(project).records():
        same_survey = old.survey and new.survey and old.survey.slug == new.survey.slug
        if old.status == "running" and (old.kind == new.kind or same_survey):
            why = "its file was damaged or gone" if old.kind == new.kind else "--force"
            closing.abort(project, old.id, f"replaced by {new.id} ({why})")
            logger.warning("Aborted %s (%s).", old.id, why)


def _keep_legacy_report(project: Project, survey: Survey) -> None:
    folder = project.layout.inside(Surveys(project).folder(survey.slug))
    report, copy = folder / "report.md", folder / "report.legacy.md"
    if survey.legacy and report.is_file() and not report.is_symlink() and not copy.exists():
        write_atomically(copy, report.read_bytes())
        logger.info("The earlier report is kept as %s.", project.layout.relative(copy))
