"""The tools that keep a loop's log and end it, and those of single commands."""

from typing import Annotated

from pydantic import Field

from litloop.project.study import ReviewVerdict
from litloop.tools.tool import Call, Many, Reply, tool
from litloop.workflows.derivations.trial import try_script
from litloop.workflows.events import RefusedError
from litloop.workflows.loops import closing, reviews
from litloop.workflows.loops.contracts.inspection import Inspection
from litloop.workflows.loops.loop import Loop

_OUTPUT_SHOWN = 4_000
_LISTED = 30


@tool("other")
async def loop_note(call: Call[Loop], note: str) -> Reply:
    """Log a step that you have finished: what you did, and what came of it."""
    loop = closing.add_note(call.workflow.project, call.workflow.id, note)
    return {"notes": len(loop.work), "needed": loop.command.notes, "status": loop.status}


@tool("protocol")
async def loop_close(
    call: Call[Loop],
    failed: Annotated[bool, Field(description="The work cannot be done honestly; give the reason.")] = False,
    reason: str = "",
) -> Reply:
    """Close the loop. Code checks the exit contract; if that is not met, you get all that is missing."""
    if failed:
        loop = closing.fail(call.workflow.project, call.workflow.id, reason)
        return {"loop": loop.id, "status": loop.status, "missing": []}
    result = await call.workflow.close()
    reply: Reply = {"loop": result.loop.id, "status": result.loop.status, "missing": result.missing[:_LISTED]}
    if result.missing:
        raise RefusedError("The exit contract is not met. Mend what is missing, and close again.", **reply)
    artifacts = [artifact.path for artifact in result.loop.artifacts]
    found = {"checked": result.loop.exit.checked, "warnings": result.warnings[:_LISTED]}
    return reply | {"artifacts": artifacts, **found, "next": result.next}


@tool("code")
async def run_derivation(call: Call[Loop]) -> Reply:
    """Run this loop's derive.py as the close will, and get its output and the checks that it executed."""
    project = call.workflow.project
    inspection = Inspection(project, call.workflow.record)
    trial = await try_script(project, inspection.loop, inspection.text(f"{inspection.loop.folder}/derive.py"))
    if trial.execution is None:
        raise RefusedError(str(trial.problem))
    reply: Reply = {
        "exit_code": trial.execution.exit_code,
        "checks_passed_in_lines": sorted(trial.execution.passed),
        "output": project.settings.scrub(trial.execution.output)[-_OUTPUT_SHOWN:],
    }
    return reply | {"problem": trial.problem} if trial.problem else reply


@tool("other")
async def record_review(
    call: Call[Loop],
    verdict: ReviewVerdict,
    summary: Annotated[
        str, Field(description="What you examined, how you tried to break it, and the upshot.")
    ],
    findings: Annotated[
        Many[str], Field(description="Worst first; each says where, what, and the fix.")
    ] = [],  # noqa: B006
) -> Reply:
    """Hand in your review. It goes into study.json and research/reviews/."""
    review = reviews.record_review(call.workflow.project, call.workflow.id, verdict, summary, findings)
    return {"review": review.id, "path": review.path}
