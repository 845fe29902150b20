from litloop.cli.common import Common
from litloop.cli.loops import AGENT_DEFAULTS, LOOP_DEFAULTS, AgentFlags, LoopFlags, run
from litloop.workflows.loops.invocation import Invocation


async def command(
    *statement: str,
    allow_code: bool = False,
    flags: LoopFlags = LOOP_DEFAULTS,
    agent: AgentFlags = AGENT_DEFAULTS,
    common: Common = Common(),
) -> int:
    """Test a statement with a script that runs, and validate it by a second route.

    Args:
        statement: A formula, a procedure or an argument. Put `--` before one that starts with a minus sign.
        allow_code: Consent to running the code that the model writes for this loop.
    """
    return await run(Invocation("derive", " ".join(statement), allow_code=allow_code), flags, agent, common)
