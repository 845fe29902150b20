"""Opening a run, and finding one again."""

from collections.abc import Sequence

from litloop.errors import InputError
from litloop.project.project import Project
from litloop.project.slugs import first_free, slugify
from litloop.report.record import Mode
from litloop.workflows.budget import Budget
from litloop.workflows.knowledge.run import KnowledgeRun
from litloop.workflows.runs.history import fitting_id
from litloop.workflows.runs.run import Run
from litloop.workflows.runs.search_mode import SearchRun
from litloop.workflows.runs.state import RunState
from litloop.workflows.workbench import Workbench

DEFAULT_BUDGETS: dict[Mode, Budget] = {"search": Budget(), "knowledge": Budget(tokens=4_000_000, searches=80)}
LONGEST_QUESTION = 10_000


def check_question(question: str) -> str:
    if not any(character.isalnum() for character in question):
        raise InputError('The question is empty. Ask one, as in: litloop ask "How do lichens grow?"')
    if len(question) > LONGEST_QUESTION:
        raise InputError(
            f"The question is over {LONGEST_QUESTION:,} characters. Shorten it, and add long texts as files."
        )
    return question.strip()


async def open_run(
    bench: Workbench,
    question: str,
    mode: Mode = "search",
    sources: Sequence[str] = (),
    budget: Budget | None = None,
) -> Run:
    project, settings = bench.project, bench.project.settings
    state = RunState(
        question=check_question(question),
        mode=mode,
        sources=(await bench.discovery(sources, "")).sources,
        model=settings.model,
        judge=settings.judge,
        offline=settings.offline,
    )
    project.ensure_study(state.question)
    documents = project.ledger.documents
    with project.ledger.transaction():
        state.id = first_free(
            f"{state.started:%Y%m%dT%H%M}-{slugify(question, 32)}",
            lambda name: bool(documents.get(RunState, name)) or (project.layout.runs / name).exists(),
        )
        documents.put(state.id, state)
        run = load_run(bench, state)
        run.meter.set_budget(budget or DEFAULT_BUDGETS[mode])
    run.log("opened", question=state.question, mode=mode, sources=state.sources)
    return run


def load_run(bench: Workbench, state: RunState) -> Run:
    return (KnowledgeRun if state.mode == "knowledge" else SearchRun)(bench, state.id)


def all_runs(project: Project) -> list[RunState]:
    """Oldest first."""
    return project.ledger.documents.all(RunState)


def find_run(project: Project, name: str) -> RunState:
    runs = {run.id: run for run in all_runs(project)}
    return runs[fitting_id(list(runs), name)]


def restore_flags(project: Project, state: RunState) -> None:
    """Let the flags that opened a run hold again, where the user has not set others since."""
    now = project.settings
    flags = {
        "model": now.model if "model" in now.model_fields_set else state.model,
        "judge": now.judge or state.judge,
        "offline": now.offline or state.offline,
    }
    project.settings = now.model_copy(update=flags)
