from litloop.cli.common import Common
from litloop.cli.loops import AGENT_DEFAULTS, LOOP_DEFAULTS, AgentFlags, LoopFlags, run
from litloop.workflows.loops.invocation import Invocation


async def command(
    *reference: str,
    flags: LoopFlags = LOOP_DEFAULTS,
    agent: AgentFlags = AGENT_DEFAULTS,
    common: Common = Common(),
) -> int:
    """Read one paper closely and write a note on it, with a quotation for each core claim.

    Args:
        reference: A DOI, arXiv id, title or citekey.
    """
    return await run(Invocation("paper", " ".join(reference)), flags, agent, common)
