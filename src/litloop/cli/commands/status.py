from litloop.cli.common import Common
from litloop.cli.loops import AgentFlags, LoopFlags, run
from litloop.workflows.loops.invocation import Invocation


async def command(
    loop: str = "",
    /,
    *,
    abort: bool = False,
    brief: bool = False,
    model: str | None = None,
    no_init: bool = False,
    dry_run: bool = False,
    no_agent: bool = False,
    common: Common = Common(),
) -> int:
    """Show the study, its loops and its artifacts. A model, if one is set, adds a short second look.

    Args:
        loop: Show this loop, with what it still lacks. Its id, or a part of it.
        abort: Abort that loop, or the only one that is running.
        brief: Leave the second look out.
        model: provider:name, such as deepseek:deepseek-flash, or none.
        no_init: Has no effect, since this command never creates a project.
        dry_run: Change nothing.
        no_agent: The same as --brief.
    """
    invocation = Invocation("status", loop, abort=abort, brief=brief or no_agent or common.json)
    return await run(invocation, LoopFlags(no_init, dry_run), AgentFlags(model=model), common)
