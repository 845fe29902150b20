"""Finding the run or loop that a tool call is meant for."""

from litloop.errors import InputError
from litloop.project.project import Project
from litloop.workflows.runs.opening import all_runs, find_run, load_run, restore_flags
from litloop.workflows.workbench import Workbench
from litloop.workflows.workflow import Workflow


def open_ids(project: Project) -> list[str]:
    return [state.id for state in all_runs(project) if state.status == "open"]


def choose(project: Project, *, run: str | None = None, loop: str | None = None) -> str:
    """The id of the workflow named, or else of the only one open. A run's own flags hold again."""
    name = run or loop or _only_open(project)
    state = find_run(project, name)
    restore_flags(project, state)
    return state.id


def load(bench: Workbench, id: str) -> Workflow:
    return load_run(bench, find_run(bench.project, id))


def _only_open(project: Project) -> str:
    ids = open_ids(project)
    if not ids:
        raise InputError('No run or loop is open. Open one, as with: litloop ask "..." --no-agent')
    if len(ids) > 1:
        raise InputError(f"Several are open: {', '.join(ids)}. Choose one with --run or --loop.")
    return ids[0]
