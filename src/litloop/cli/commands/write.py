import os
from dataclasses import replace
from pathlib import Path

from litloop.cli.common import Common
from litloop.cli.loops import AGENT_DEFAULTS, LOOP_DEFAULTS, AgentFlags, LoopFlags, run
from litloop.project.layout import Layout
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
    invocation = Invocation("write", " ".join(target), section=section).checked()
    # In a subfolder of the project, a file is named as the shell would name it.
    if os.path.isfile(invocation.argument) and not common.root:  # noqa: PTH113 (`Path` raises on long words)
        root = Layout.find(Path.cwd()).root
        invocation = replace(invocation, argument=os.path.relpath(invocation.argument, root))
    return await run(invocation, flags, agent, common)
