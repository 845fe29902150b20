from litloop.cli.common import Common
from litloop.cli.loops import AgentFlags, LoopFlags, run
from litloop.workflows.loops.invocation import Invocation


async def command(
    *title: str,
    question: str | None = None,
    no_init: bool = False,
    dry_run: bool = False,
    no_agent: bool = False,
    common: Common = Common(),
) -> int:
    """Create the project, or change its title and question.

    Args:
        title: Default: the title that it has, or else the folder's name.
        question: What the study sets out to answer.
        no_init: Only change a project that exists.
        dry_run: Say what would happen and change nothing.
        no_agent: Has no effect, since this command needs no agent.
    """
    invocation = Invocation("study-init", " ".join(title), question=question)
    return await run(invocation, LoopFlags(no_init, dry_run), AgentFlags(no_agent=no_agent), common)
