"""Tools that turn findings into claims, and claims into the report."""

from typing import Annotated

from pydantic import Field

from litloop.project.study import Confidence
from litloop.tools.tool import Call, Many, Reply, tool
from litloop.workflows import claims
from litloop.workflows.quoting import Offered
from litloop.workflows.runs.run import Run
from litloop.workflows.workflow import Workflow


@tool("other")
async def record_claim(
    call: Call[Workflow],
    statement: Annotated[str, Field(description="One sentence, without citations.")] = "",
    evidence: Many[Offered] = [],  # noqa: B006
    theory: Annotated[str, Field(description="Your check from first principles, without citations.")] = "",
    confidence: Confidence | None = None,
    id: Annotated[str, Field(description="To update a claim; evidence is added to what it has.")] = "",
    withdraw: bool = False,
) -> Reply:
    """Record a claim with verbatim quotes for or against it. Code locates each quote and its page."""
    if withdraw:
        claims.withdraw(call.workflow, id or statement)
        return {"withdrawn": id or statement}
    claim, warnings = await claims.record(
        call.workflow, id=id, statement=statement, evidence=evidence, theory=theory, confidence=confidence
    )
    reply: Reply = {
        "id": claim.id,
        "verified": claim.verified,
        "located": [
            item.model_dump(include={"citekey", "page"}, exclude_none=True) for item in claim.evidence
        ],
        "lacks": claim.missing,
        "warnings": [warning.message for warning in warnings],
    }
    return {name: value for name, value in reply.items() if value != []}


@tool("protocol")
async def submit_report(call: Call[Run], markdown: str) -> Reply:
    """Hand in the whole report. It is checked, and either published or sent back with what to repair."""
    return await call.workflow.submit_report(markdown)


@tool("protocol")
async def loop_status(call: Call[Workflow]) -> Reply:
    """Where the work stands, what is still missing, and the next step."""
    return call.workflow.status()
