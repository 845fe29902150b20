"""The one way into the twelve commands, for the command line, the chat and every host."""

from dataclasses import dataclass, replace
from typing import Any

from litloop.errors import InputError
from litloop.project.project import Project
from litloop.workflows.budget import Budget
from litloop.workflows.derivations.consent import Consent, grant, is_granted, obtain
from litloop.workflows.events import Caller
from litloop.workflows.loops import closing, prompting
from litloop.workflows.loops.invocation import Invocation
from litloop.workflows.loops.loop import Loop
from litloop.workflows.loops.opening import open_loop, plan
from litloop.workflows.loops.record import LoopRecord
from litloop.workflows.loops.store import Loops
from litloop.workflows.overview import status
from litloop.workflows.overview.index_page import refresh_index
from litloop.workflows.overview.second_look import second_look
from litloop.workflows.surveys import page
from litloop.workflows.surveys.store import Surveys
from litloop.workflows.workbench import Workbench

_NO_LOOP: dict[str, Any] = {"loop": None, "prompt": None}


@dataclass(frozen=True)
class Outcome:
    text: str
    """For the user."""
    data: dict[str, Any]
    """For `--json`. It always has `loop` and `prompt`."""
    workflow: Loop | None = None
    """The loop that an agent is now to carry out, starting from `data["prompt"]`."""


async def invoke(bench: Workbench, invocation: Invocation, *, consent: Consent | None = None) -> Outcome:
    """Raises `InputError` when the entry contract is not met. `consent` asks the user, where one can be."""
    invocation = invocation.checked()
    if invocation.command.opens_loop:
        return await _open(bench, invocation, consent)
    if invocation.name == "survey":
        return await _survey(bench, invocation)
    if invocation.name == "status":
        return await _status(bench, invocation)
    return _study_init(bench.project, invocation)


async def take_up(
    bench: Workbench,
    id: str,
    *,
    budget: Budget | None = None,
    allow_code: bool = False,
    consent: Consent | None = None,
) -> Outcome:
    """Go on with a running or stalled loop, at the user's wish. A stalled one gets its nudges anew."""
    project, loops = bench.project, Loops(bench.project)
    record = loops.get(id)
    if record.ended:
        raise InputError(f"The loop {id} is {record.status}. Open a new one with `litloop {record.kind}`.")
    if rivals := [other.id for other in loops.running(record.kind) if other.id != id]:
        raise InputError(
            f"{rivals[0]} is running, and only one {record.kind} loop runs at a time. End it first."
        )
    if "consent" in record.command.entry and not is_granted(project, record):
        await obtain(project, allowed=allow_code, ask=consent)
        grant(project, record)
    with loops.editing(id) as record:
        record.nudges = 0 if record.status == "stalled" else record.nudges
        loops.revive(record)
    loop = Loop(bench, id)
    loop.meter.set_budget(budget or loop.meter.account.budget)
    return _handed_over(loop, f"Took up loop {id}.")


async def _open(bench: Workbench, invocation: Invocation, consent: Consent | None) -> Outcome:
    project = bench.project
    if invocation.sources:
        discovery = await bench.discovery(invocation.sources, "")
        invocation = replace(invocation, sources=tuple(discovery.sources))
    if invocation.dry_run:
        text = prompting.briefing(project, plan(project, invocation).record)
        return Outcome(text, _NO_LOOP | {"prompt": text})
    if invocation.take_up and not invocation.force:
        for running in Loops(project).running(invocation.name):
            if _is_same(project, running, invocation):
                return await take_up(
                    bench,
                    running.id,
                    budget=invocation.budget,
                    allow_code=invocation.allow_code,
                    consent=consent,
                )
    record = await open_loop(project, invocation, consent)
    created = f"Created the project “{record.title}”. " if record.auto_created else ""
    return _handed_over(Loop(bench, record.id), f"{created}Opened loop {record.id}.")


def _is_same(project: Project, loop: LoopRecord, invocation: Invocation) -> bool:
    if loop.survey:
        return loop.survey.slug == Surveys(project).about(invocation.argument).slug
    return (loop.arg, loop.section) == (invocation.argument, invocation.section)


def _handed_over(loop: Loop, news: str) -> Outcome:
    record = loop.record
    data = {"loop": record.to_json(), "prompt": loop.briefing(Caller(loop.id))}
    return Outcome(f"{news}\nIt closes with {record.command.exit}.", data, loop)


async def _survey(bench: Workbench, invocation: Invocation) -> Outcome:
    project = bench.project
    # Reading the loops stalls the idle ones, which their stages then show.
    Loops(project, read_only=invocation.dry_run).records()
    store = Surveys(project)
    surveys = [store.about(invocation.argument)] if invocation.argument else store.all()
    if invocation.next:
        candidates = [survey for survey in surveys if survey.next_stage] or surveys
        if len(candidates) != 1:
            topics = "".join(f" “{survey.topic}”" for survey in candidates)
            raise InputError(
                f"Name the survey to go on with: survey TOPIC --next.{topics and ' There are'}{topics}"
            )
        (survey,) = candidates
        if stage := survey.next_stage or next(iter(survey.skipped * invocation.force), None):
            topic = invocation.argument or survey.topic
            return await _open(bench, replace(invocation, name=f"survey-{stage}", argument=topic), None)
    described = [page.describe(survey) for survey in surveys]
    text = "\n\n".join(page.page(project, survey) for survey in surveys)
    data = _NO_LOOP | (described[0] if len(described) == 1 else {}) | {"surveys": described}
    return Outcome(text or "There is no survey yet. Begin one with: survey-scan TOPIC", data)


async def _status(bench: Workbench, invocation: Invocation) -> Outcome:
    project, loops = bench.project, Loops(bench.project, read_only=invocation.dry_run)
    if invocation.abort:
        record = loops.find(invocation.argument) if invocation.argument else _only_running(loops)
        if invocation.dry_run:
            return Outcome(f"Would abort loop {record.id}.", _NO_LOOP | {"loop": record.to_json()})
        return Outcome(
            f"Aborted loop {record.id}.", _NO_LOOP | {"loop": closing.abort(project, record.id).to_json()}
        )
    if invocation.argument:
        loop = loops.find(invocation.argument)
        missing = closing.still_missing(project, loop)
        text, data = status.loop_page(loop, missing), {"loop": loop.to_json(), "missing": missing}
    else:
        standing = status.Standing.of(project, loops)
        text, data = standing.page(), standing.to_json()
    wanted = project.layout.exists() and not (invocation.brief or invocation.json or invocation.dry_run)
    if wanted and (look := await second_look(bench, text)):
        text += f"\n\nSecond look, by a model:\n{look}"
    return Outcome(text, _NO_LOOP | data)


def _only_running(loops: Loops) -> LoopRecord:
    running = loops.running()
    if len(running) != 1:
        cause = (
            f"Several loops are running: {', '.join(r.id for r in running)}"
            if running
            else "No loop is running"
        )
        raise InputError(f"{cause}. Name the one to abort: status LOOP --abort.")
    return running[0]


def _study_init(project: Project, invocation: Invocation) -> Outcome:
    existed = project.layout.study.exists()
    if invocation.no_init and not existed:
        raise InputError(
            f"{project.layout.root} holds no project, and --no-init forbids making one. Drop it."
        )
    study = project.study()
    changes = {
        "title": " ".join(invocation.argument.split())
        or study.title
        or project.layout.root.name
        or "Untitled",
        "question": study.question if invocation.question is None else invocation.question.strip(),
        "auto_created": False,
    }
    if invocation.dry_run:
        study, verb = study.model_copy(update=changes), "Would update" if existed else "Would create"
    else:
        with project.editing_study() as study:
            for name, value in changes.items():
                setattr(study, name, value)
        verb = "Updated" if existed else "Created"
        refresh_index(project)
    lines = [f"{verb} the project “{study.title}” in {project.layout.root}."]
    lines += [f"Question: {study.question}"] * bool(study.question)
    return Outcome("\n".join(lines), _NO_LOOP | {"study": study.model_dump(mode="json", by_alias=True)})
