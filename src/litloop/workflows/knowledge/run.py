"""Knowledge mode as a workflow: the pipeline's gates, applied to host-neutral events."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from litloop.report.record import Inquiry
from litloop.workflows.events import Action, Caller
from litloop.workflows.knowledge.archive import Archive
from litloop.workflows.knowledge.pipeline import MOST_LOOPS, Phase, Pipeline
from litloop.workflows.knowledge.verifying import names_one_of
from litloop.workflows.runs.run import Run

PROTOCOL_TOOLS = (
    "consult_advisor",
    "submit_verification",
    "propose_next_questions",
    "submit_loop_answer",
    "declare_ready_report",
    "pipeline_override",
)


class KnowledgeRun(Run):
    @property
    def pipeline(self) -> Pipeline:
        return self.project.ledger.documents.get(Pipeline, self.id) or Pipeline()

    @contextmanager
    def moving(self) -> Iterator[Pipeline]:
        """The pipeline, saved unless the move is refused."""
        with self.project.ledger.documents.editing(Pipeline, self.id) as pipeline:
            before = pipeline.phase, pipeline.loop
            yield pipeline
        if (pipeline.phase, pipeline.loop) != before:
            Archive(self.folder).log(f"{before[0]} -> {pipeline.phase}, loop {pipeline.loop}")
            self.log("phase", phase=pipeline.phase, loop=pipeline.loop)

    @property
    def ready_to_report(self) -> bool:
        return self.pipeline.phase == "REPORT"

    @property
    def inquiry(self) -> Inquiry:
        inquiry, works = self.pipeline.inquiry, self.project.ledger.works.all()
        for statement in inquiry.statements:
            statement.reference_found = bool(statement.reference) and names_one_of(statement.reference, works)
        return inquiry

    def tools(self, caller: Caller) -> Sequence[str]:
        return (*super().tools(caller), *(PROTOCOL_TOOLS if caller.is_root else ()))

    def stage(self) -> str:
        pipeline = self.pipeline
        return f"{pipeline.phase}, loop {pipeline.loop}"

    def next_step(self) -> str:
        if self.research_over() and not self.ready_to_report:
            return "Call declare_ready_report, then submit_report."
        return self.pipeline.next_step()

    def reminder(self) -> str:
        pipeline = self.pipeline
        state = f"Phase {pipeline.phase}, loop {pipeline.loop} of at most {MOST_LOOPS}."
        return f"{state} {super().reminder() or pipeline.next_step()}"

    def status(self) -> dict[str, Any]:
        pipeline = self.pipeline
        return super().status() | {
            "phase": pipeline.phase,
            "loop": pipeline.loop,
            "advisor": "off"
            if pipeline.inquiry.advisor_off
            else "thinking"
            if pipeline.thinking
            else "ready",
            "statements": [
                s.model_dump(include={"id", "text", "verdict"}) for s in pipeline.cycle.statements
            ],
            "questions": [q.model_dump(include={"text", "outcome"}) for q in pipeline.cycle.questions],
        }

    def objection(self, caller: Caller, action: Action) -> str | None:
        if reason := super().objection(caller, action):
            return reason
        pipeline = self.pipeline
        researches = action.kind in ("search", "web", "code", "delegate") or action.name == "read"
        if researches and (pipeline.phase == "THINK" or not pipeline.tried):
            return f"{action.name} is denied until the advisor has been consulted. {self.next_step()}"
        if action.kind == "delegate" and pipeline.phase == "REPORT":
            return f"No miner starts once the report is being written. {self.next_step()}"
        if action.name == "submit_report" and pipeline.phase != "REPORT":
            return f"submit_report is out of order in phase {pipeline.phase}. {self.next_step()}"
        return None

    def subagent_started(self, child: Caller) -> None:
        super().subagent_started(child)
        # A host may start one without asking first.
        if self.ready_to_report:
            self.crew.stop_all()

    def take_over(self) -> None:
        with self.moving() as pipeline:
            if pipeline.thinking:
                pipeline.consultation = None

    async def declare_ready(self) -> None:
        if reason := self.research_over():
            self.meter.note_limit(reason)
            await self.stop_miners()
        with self.moving() as pipeline:
            if reason and pipeline.phase != "DECIDE":
                pipeline.force_report(reason)
            else:
                pipeline.declare_ready(self.crew.working)
        await self.stop_miners()

    async def override(self, phase: Phase, reason: str) -> None:
        with self.moving() as pipeline:
            pipeline.override(phase, reason, self.crew.working)
        if phase == "REPORT":
            await self.stop_miners()

    def reopen(self) -> None:
        """An interrupted run goes on in its phase. One that has reported decides anew."""
        reported = not self.state.unfinished
        super().reopen()
        with self.moving() as pipeline:
            if reported and pipeline.phase == "REPORT":
                pipeline.phase = "DECIDE" if pipeline.tried else "THINK"
