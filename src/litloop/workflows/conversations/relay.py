"""The advisor as a host's tool-less sub-agent, for when no model of ours can be reached.

The agent only starts it. Code writes its prompt and archives its answer, so neither is retyped.
"""

import asyncio
from contextlib import AbstractContextManager
from typing import Any

from litloop.project.ledger.documents import Document
from litloop.workflows.events import RefusedError
from litloop.workflows.knowledge.consulting import Consulting
from litloop.workflows.knowledge.run import KnowledgeRun
from litloop.workflows.models import without_thinking
from litloop.workflows.prompts import prompt

ADVISOR_AGENT = "litloop:advisor"
NO_TOOLS = "The advisor has no tools. Answer from memory."
_MOST_REQUESTS = 3


class Errand(Document):
    """The pending question's way to the sub-agent."""

    stored_as = "relay"

    requests: int = 0
    """How often the agent has been asked to start it."""
    started: bool = False
    waited: float = 0


class Relay:
    def __init__(self, run: KnowledgeRun) -> None:
        self._run = run
        self._consulting = Consulting(run)

    async def consult(self, question: str) -> dict[str, Any]:
        """What `consult_advisor` answers."""
        if self._consulting.begin(question):
            self._run.project.ledger.documents.put(self._run.id, Errand())
        if not self._run.pipeline.thinking:
            return self._consulting.outcome()
        with self._errand() as errand:
            errand.requests += not errand.started
        if errand.started:
            await self._wait()
        elif errand.requests <= _MOST_REQUESTS:
            return {"state": "waiting", "next": prompt("hosts/advisor-start", agent=ADVISOR_AGENT)}
        else:
            self._consulting.fail("The advisor's sub-agent was never started.")
        return self._consulting.outcome()

    def message(self) -> str:
        """The sub-agent's prompt: the conversation so far, then the pending question."""
        pipeline = self._run.pipeline
        if not (pipeline.thinking and pipeline.consultation):
            raise RefusedError("No question is waiting for the advisor. Call consult_advisor with one first.")
        with self._errand() as errand:
            errand.started = True
        earlier = self._consulting.archive.conversation(pipeline.rounds)
        turns = [
            prompt("hosts/advisor-earlier", question=turn.question, answer=turn.answer) for turn in earlier
        ]
        return "\n\n".join([*turns, pipeline.consultation.question])

    def answered(self, answer: str) -> None:
        if without_thinking(answer):
            self._consulting.deliver(answer)
        else:
            self._consulting.fail("The advisor's turn ended without text.")

    async def _wait(self) -> None:
        """A sub-agent shows no signs of life, so it gets as long as a silent advisor would."""
        settings, clock = self._run.project.settings, asyncio.get_running_loop().time
        began = clock()
        while self._run.pipeline.thinking and (left := began + (self._run.bench.patience or 0) - clock()) > 0:
            await asyncio.sleep(min(left, settings.advisor_poll_ms / 1000))
        with self._errand() as errand:
            errand.waited += clock() - began
        if errand.waited * 1000 > settings.advisor_health_ms * settings.advisor_max_silent_ticks:
            self._consulting.fail(f"The advisor's sub-agent had not answered after {errand.waited:.0f} s.")

    def _errand(self) -> AbstractContextManager[Errand]:
        return self._run.project.ledger.documents.editing(Errand, self._run.id)
