from litloop.cli.common import Common
from litloop.cli.loops import AGENT_DEFAULTS, LOOP_DEFAULTS, AgentFlags, LoopFlags, run
from litloop.workflows.loops.invocation import Invocation


async def command(
    *topic: str,
    next: bool = False,
    force: bool = False,
    flags: LoopFlags = LOOP_DEFAULTS,
    agent: AgentFlags = AGENT_DEFAULTS,
    common: Common = Common(),
) -> int:
    """Show a survey's stages, or go on to the next.

    Args:
        topic: Default: every survey; with --next, the only one that is unfinished.
        next: Run the first stage that is neither done nor skipped.
        force: With --next, go back to a skipped stage when no other is left.
    """
    return await run(Invocation("survey", " ".join(topic), next=next, force=force), flags, agent, common)
