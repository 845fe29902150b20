"""The tools that move knowledge mode from phase to phase."""

from litloop.tools.tool import Call, Many, Reply, tool
from litloop.workflows.knowledge.consulting import Consulting
from litloop.workflows.knowledge.pipeline import Phase
from litloop.workflows.knowledge.run import KnowledgeRun
from litloop.workflows.knowledge.verifying import Answer, Verdict, answer_questions, verify


@tool("protocol")
async def consult_advisor(call: Call[KnowledgeRun], question: str = "") -> Reply:
    """Ask the advisor about a scientific fact; it remembers earlier rounds. If it is still thinking, call
    again without a question."""
    return await Consulting(call.workflow).consult(question)


@tool("protocol")
async def submit_verification(call: Call[KnowledgeRun], verdicts: Many[Verdict]) -> Reply:
    """Give the literature's verdict on every statement of the advisor."""
    await verify(call.workflow, verdicts)
    doubted = [statement.id for statement in call.workflow.pipeline.cycle.statements if statement.doubted]
    return _moved(call.workflow) | ({"doubted_by_the_judge": doubted} if doubted else {})


@tool("protocol")
async def propose_next_questions(
    call: Call[KnowledgeRun], questions: Many[str], understanding: str = ""
) -> Reply:
    """State your corrected understanding, and the 3 to 5 questions that the literature must answer next."""
    with call.workflow.moving() as pipeline:
        pipeline.propose(questions)
    return _moved(call.workflow) | {
        "questions": {n: pipeline.cycle.questions[n - 1].text for n in pipeline.unanswered}
    }


@tool("protocol")
async def submit_loop_answer(call: Call[KnowledgeRun], answers: Many[Answer]) -> Reply:
    """Answer each of this loop's questions with claims or quotes, or declare it open."""
    await answer_questions(call.workflow, answers)
    return _moved(call.workflow)


@tool("protocol")
async def declare_ready_report(call: Call[KnowledgeRun], reason: str = "") -> Reply:
    """Decide that enough is known, and go on to the report."""
    await call.workflow.declare_ready()
    return _moved(call.workflow)


@tool("protocol")
async def pipeline_override(call: Call[KnowledgeRun], phase: Phase, reason: str) -> Reply:
    """Move to another phase when this one cannot be completed. The report shows your reason."""
    await call.workflow.override(phase, reason)
    return _moved(call.workflow)


def _moved(run: KnowledgeRun) -> Reply:
    pipeline = run.pipeline
    return {"phase": pipeline.phase, "loop": pipeline.loop}
