"""A consultation as a background job. Its state is in the ledger, so any process can pick it up."""

import asyncio
import logging
import time
from typing import TYPE_CHECKING, Any

from litloop.errors import LitloopError
from litloop.workflows.budget import BudgetSpentError, budget_reached
from litloop.workflows.knowledge.archive import Archive
from litloop.workflows.knowledge.pipeline import Consultation, Pipeline
from litloop.workflows.knowledge.statements import read_statements
from litloop.workflows.knowledge.watch import ConsultationError, listen
from litloop.workflows.models import Exchange, without_thinking
from litloop.workflows.prompts import prompt

if TYPE_CHECKING:
    from litloop.workflows.knowledge.run import KnowledgeRun

logger = logging.getLogger(__name__)

_HEARTBEAT_GRACE_SECONDS = 45


class Consulting:
    def __init__(self, run: "KnowledgeRun") -> None:
        self._run = run
        self._settings = run.project.settings
        self.archive = Archive(run.folder)

    async def consult(self, question: str) -> dict[str, Any]:
        """Ask, or go on waiting for what was asked. Waits as long as the adapter's patience allows."""
        job = self._start() if self.begin(question) else None
        await self._wait(job)
        return self.outcome()

    def begin(self, question: str) -> bool:
        """Record a new consultation, unless this call only picks up the last one."""
        question = question.strip()
        with self._run.moving() as pipeline:
            last = pipeline.consultation
            repeated = last and last.state == "answered" and question in ("", last.question)
            if last and (repeated or not last.delivered):
                return False
            pipeline.begin_consultation(question, time.time())
        self.archive.log(f"round {pipeline.rounds + 1}: asked")
        return True

    async def carry_out(self) -> None:
        """The job itself, in whichever process has the model."""
        pipeline, models = self._run.pipeline, self._run.bench.models
        if not (pipeline.thinking and (asked := pipeline.consultation)):
            return
        if models is None:
            self.fail("No model is set for the advisor.", for_good=True)
        elif (saved := self.archive.get(asked.round)) and saved.question == asked.question:
            # The process was killed between archiving the answer and recording it.
            self.deliver(saved.answer)
        else:
            history = self.archive.conversation(pipeline.rounds)
            turn = models.advisor(self._run.meter).answer(prompt("advisor"), history, asked.question)
            try:
                self.deliver(await listen(turn, self._settings, self._on_poll, self._on_health_check))
            except LitloopError as error:
                self.fail(str(error))

    def deliver(self, answer: str) -> None:
        """Archive the answer to the pending question, and only then let the agent have it."""
        with self._run.moving() as pipeline:
            if pipeline.thinking and (asked := pipeline.consultation):
                self.archive.save(asked.round, Exchange(asked.question, answer))
                pipeline.advisor_answered(asked, read_statements(without_thinking(answer), asked.round))
                self.archive.log(f"round {asked.round}: answered, {len(answer)} characters")

    def fail(self, cause: str, *, for_good: bool = False) -> None:
        with self._run.moving() as pipeline:
            if pipeline.thinking and (asked := pipeline.consultation):
                pipeline.advisor_failed(asked, cause, for_good=for_good)
                off = " The advisor is switched off." if pipeline.inquiry.advisor_off else ""
                self.archive.log(f"round {asked.round}: failed: {cause}{off}")

    def outcome(self) -> dict[str, Any]:
        with self._run.moving() as pipeline:
            asked = pipeline.consultation
            if asked is None or asked.state == "thinking":
                return {"state": "still thinking" if asked else "abandoned", "next": pipeline.next_step()}
            asked.delivered = True
        return self._answered(pipeline, asked) if asked.state == "answered" else self._failed(pipeline, asked)

    def _answered(self, pipeline: Pipeline, asked: Consultation) -> dict[str, Any]:
        statements = [
            statement.model_dump(include={"id", "text", "reference"}, exclude_defaults=True)
            for statement in pipeline.cycle.statements
            if statement.id.startswith(f"{asked.round}.")
        ]
        return {"state": "answered", "statements": statements, "next": pipeline.next_step()}

    def _failed(self, pipeline: Pipeline, asked: Consultation) -> dict[str, Any]:
        off = "The advisor is switched off for this run; go on from your own knowledge."
        advice = off if pipeline.inquiry.advisor_off else "You may ask again."
        return {"state": "failed", "cause": asked.cause, "next": f"{advice} {pipeline.next_step()}"}

    def _start(self) -> asyncio.Task[None] | None:
        bench = self._run.bench
        if bench.detach and bench.models:
            bench.detach(self._run.id)
            return None
        return bench.in_background(self.carry_out())

    async def _wait(self, job: asyncio.Task[None] | None) -> None:
        poll, patience = self._settings.advisor_poll_ms / 1000, self._run.bench.patience
        clock = asyncio.get_running_loop().time
        deadline = clock() + (float("inf") if patience is None else patience)
        while (pipeline := self._run.pipeline).thinking and pipeline.consultation:
            if job and job.done():
                job.result()
            if time.time() - pipeline.consultation.heartbeat > _HEARTBEAT_GRACE_SECONDS + poll and not job:
                self.fail("The advisor's conversation is gone: the process that held it has ended.")
            elif (left := deadline - clock()) <= 0:
                return
            elif job:
                await asyncio.wait([job], timeout=min(poll, left))
            else:
                await asyncio.sleep(min(poll, left))

    def _on_poll(self, tokens: int) -> None:
        if limit := self._run.meter.limit_passed(more_tokens=tokens):
            self._run.meter.note_limit(budget_reached(limit))
            raise BudgetSpentError(budget_reached(limit))
        with self._run.moving() as pipeline:
            if not (pipeline.thinking and pipeline.consultation):
                raise ConsultationError("The consultation was abandoned.")
            pipeline.consultation.heartbeat = time.time()

    def _on_health_check(self, line: str) -> None:
        self.archive.log(line)
        logger.info("The advisor is thinking (%s).", line)
