"""Finding the run or loop that a tool call is meant for."""

from litloop.errors import InputError
from litloop.project.project import Project
from litloop.workflows.loops.loop import Loop
from litloop.workflows.loops.store import Loops
from litloop.workflows.runs.opening import all_runs, find_run, load_run, restore_flags
from litloop.workflows.runs.state import RunState
from litloop.workflows.workbench import Workbench
from litloop.workflows.workflow import Workflow


def open_ids(project: Project) -> list[str]:
    runs = [state.id for state in all_runs(project) if state.status == "open"]
    return runs + [loop.id for loop in Loops(project).running()]


def choose(project: Project, *, run: str | None = None, loop: str | None = None) -> str:
    """The id of the workflow named, or else of the only one open. Its own flags hold again."""
    if run and loop:
        raise InputError("Give --run or --loop, not both.")
    name = run or loop or _only_open(project)
    if loop or Loops(project).knows(name):
        record = Loops(project).find_own(name)
        state = RunState(id=record.id, model=record.model, judge=record.judge, offline=record.offline)
    else:
        state = find_run(project, name)
    restore_flags(project, state)
    return state.id


def load(bench: Workbench, id: str) -> Workflow:
    if Loops(bench.project).knows(id):
        return Loop(bench, id)
    return load_run(bench, find_run(bench.project, id))


def _only_open(project: Project) -> str:
    ids = open_ids(project)
    if len(ids) > 1:
        raise InputError(f"Several are open: {', '.join(ids)}. Choose one with --run or --loop.")
    if ids:
        return ids[0]
    if stalled := [loop.id for loop in Loops(project).records() if loop.status == "stalled"]:
        raise InputError(f"No run or loop is open. To take up the stalled loop, add --loop {stalled[-1]}")
    raise InputError('No run or loop is open. Open one, as with: litloop ask "..." --no-agent')
