from litloop.cli.common import Common
from litloop.cli.loops import AGENT_DEFAULTS, LOOP_DEFAULTS, AgentFlags, LoopFlags, run
from litloop.workflows.loops.invocation import Invocation


async def command(
    *target: str,
    section: str | None = None,
    flags: LoopFlags = LOOP_DEFAULTS,
    agent: AgentFlags = AGENT_DEFAULTS,
    common: Common = Common(),
) -> int:
    """Write or revise a text until every sentence that changed passes the check.

    Args:
        target: A file of the project, or words for a new one in outputs/. Default: today's progress log.
        section: The section to work on, also written §N. Without a target, it is outputs/section-N.md.
    """
    return await run(Invocation("write", " ".join(target), section=section), flags, agent, common)
