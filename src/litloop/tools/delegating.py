"""The tool that sends miners out."""

from typing import Annotated

from pydantic import Field

from litloop.tools.tool import Call, Many, Reply, tool
from litloop.workflows.events import RefusedError
from litloop.workflows.workflow import Workflow


@tool("delegate")
async def delegate(
    call: Call[Workflow],
    tasks: Annotated[Many[str], Field(max_length=8)] = [],  # noqa: B006
    wait: Annotated[bool, Field(description="If false, call again without tasks to wait.")] = True,
) -> Reply:
    """Send a miner after each self-contained task, side by side, and get their findings. They spend your
    budget, so use them only for broad, independent lines of search."""
    workflow, crew = call.workflow, call.workflow.crew
    if workflow.delegate is None:
        raise RefusedError("No miners can be started here. Do the searches yourself.")
    for task in dict.fromkeys(tasks):
        # A resumed call must not send a second miner after the same thing.
        if not any(
            miner.task == task and miner.status in ("working", "done") for miner in crew.miners.values()
        ):
            name = f"miner-{len(crew.miners) + 1}"
            crew.enlist(name, task)
            workflow.delegate.start(name)
    if wait:
        await workflow.delegate.wait()
    ended = {miner.id: miner for miner in crew.collect()}
    ended |= {m.id: m for m in crew.miners.values() if m.task in tasks and m.status == "done"}
    return {
        "ended": [miner.model_dump(include={"id", "task", "status", "findings"}) for miner in ended.values()],
        "working": crew.working,
    }
