from litloop.cli.common import Common
from litloop.cli.loops import AGENT_DEFAULTS, LOOP_DEFAULTS, AgentFlags, LoopFlags, run
from litloop.workflows.loops.invocation import Invocation


async def command(
    *subject: str,
    flags: LoopFlags = LOOP_DEFAULTS,
    agent: AgentFlags = AGENT_DEFAULTS,
    common: Common = Common(),
) -> int:
    """Look for what is wrong, in a fresh context.

    Args:
        subject: A file, a claim or anything else. Default: all that is unverified.
    """
    return await run(Invocation("review", " ".join(subject)), flags, agent, common)
