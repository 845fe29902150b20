from litloop.agent.commands import resume_loop
from litloop.agent.research import resume
from litloop.cli.answers import LimitFlags, show_answer
from litloop.cli.common import Common
from litloop.cli.loops import ask_at_the_terminal, show
from litloop.project.project import Project
from litloop.project.settings import JudgeName
from litloop.workflows.loops.store import Loops
from litloop.workflows.runs.opening import all_runs


async def command(
    run: str | None = None,
    /,
    *,
    model: str | None = None,
    judge: JudgeName | None = None,
    no_agent: bool = False,
    allow_code: bool = False,
    limits: LimitFlags = None,
    common: Common = Common(),
) -> int:
    """Continue a run or a loop after Ctrl-C, a crash, a provider error or a spent budget.

    Nothing that was finished is paid for again. A limit given here is the new total.

    Args:
        run: Its id, or a part of it. Default: the latest unfinished run, or else loop.
        model: Default: the model that is set, else the one that the run began with.
        judge: Who decides whether a source supports a sentence.
        no_agent: Print the prompt, to be carried out with `litloop tool`.
        allow_code: For a derive loop: consent to running its script.
    """
    with common.project(model=model, judge=judge) as project:
        if loop := _loop_meant(project, run):
            done = await resume_loop(
                project,
                loop,
                limits=limits,
                no_agent=no_agent,
                allow_code=allow_code,
                consent=ask_at_the_terminal,
            )
            return show(common, done)
        answer = await resume(project, run, limits=limits, no_agent=no_agent)
    return show_answer(common, answer)


def _loop_meant(project: Project, name: str | None) -> str | None:
    """Where both fit, what is unfinished comes first, and then a run."""
    runs = [run for run in all_runs(project) if (name or "") in run.id]
    loops = [loop for loop in Loops(project).records() if (name or "") in loop.id]
    unfinished = [loop.id for loop in loops if not loop.ended]
    if any(run.unfinished or run.id == name for run in runs):
        return None
    if unfinished:
        return name or unfinished[-1]
    return name if loops and not runs else None
