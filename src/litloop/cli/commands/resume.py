from litloop.agent.research import resume
from litloop.cli.answers import LimitFlags, show_answer
from litloop.cli.common import Common
from litloop.project.settings import JudgeName


async def command(
    run: str | None = None,
    /,
    *,
    model: str | None = None,
    judge: JudgeName | None = None,
    no_agent: bool = False,
    limits: LimitFlags = None,
    common: Common = Common(),
) -> int:
    """Continue a run after Ctrl-C, a crash, a provider error or a spent budget.

    Nothing that was finished is paid for again. A limit given here is the run's new total.

    Args:
        run: Its id, or a part of it. Default: the latest unfinished run.
        model: Default: the model that is set, else the one that the run began with.
        judge: Who decides whether a source supports a sentence.
        no_agent: Print the prompt, to be carried out with `litloop tool`.
    """
    with common.project(model=model, judge=judge) as project:
        answer = await resume(project, run, limits=limits, no_agent=no_agent)
    return show_answer(common, answer)
