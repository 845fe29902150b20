"""The state machine. It does no I/O: each move changes the state, or is refused with the next legal step."""

from collections.abc import Sequence
from typing import Literal, get_args

from pydantic import BaseModel

from litloop.project.ledger.documents import Document
from litloop.report.record import Cycle, Inquiry, Override, Question, Statement
from litloop.workflows.events import RefusedError

Phase = Literal["THINK", "VERIFY", "SYNTHESIZE", "SEARCH", "DECIDE", "REPORT"]
PHASES: tuple[Phase, ...] = get_args(Phase)
MOST_LOOPS = 12
MOST_FAILURES = 2


class Consultation(BaseModel):
    question: str
    round: int
    state: Literal["thinking", "answered", "failed"] = "thinking"
    heartbeat: float = 0
    """When the process that carries it out was last known to be alive."""
    cause: str = ""
    delivered: bool = False


class Pipeline(Document):
    stored_as = "pipeline"

    phase: Phase = "THINK"
    inquiry: Inquiry = Inquiry()
    consultation: Consultation | None = None
    """The latest one."""
    rounds: int = 0
    """How many the advisor has answered."""
    failures: int = 0
    """In a row."""

    @property
    def loop(self) -> int:
        return len(self.inquiry.loops)

    @property
    def cycle(self) -> Cycle:
        return self.inquiry.loops[-1]

    @property
    def thinking(self) -> bool:
        return self.consultation is not None and self.consultation.state == "thinking"

    @property
    def tried(self) -> bool:
        return bool(self.rounds or self.failures)

    @property
    def unverified(self) -> list[Statement]:
        return [statement for statement in self.cycle.statements if statement.verdict is None]

    @property
    def unanswered(self) -> list[int]:
        return [number for number, question in enumerate(self.cycle.questions, 1) if question.outcome is None]

    def next_step(self) -> str:
        if self.thinking:
            return "The advisor is thinking. To wait, call consult_advisor with no question."
        onward = "propose_next_questions" if self.inquiry.advisor_off else "consult_advisor"
        statements = ", ".join(statement.id for statement in self.unverified) or "none are left"
        return {
            "THINK": "Call consult_advisor with a question of scientific curiosity.",
            "VERIFY": f"Search on each statement ({statements}), then call submit_verification.",
            "SYNTHESIZE": "Work out the corrected picture, then call propose_next_questions with 3 to 5.",
            "SEARCH": "Research each question, record and verify claims, then call submit_loop_answer.",
            "DECIDE": "Call declare_ready_report"
            + (f", or {onward} to begin the next loop." if self.loop < MOST_LOOPS else "; no loop is left."),
            "REPORT": "Write the report and call submit_report.",
        }[self.phase]

    def refuse(self, reason: str) -> RefusedError:
        return RefusedError(f"{reason} Phase {self.phase}, loop {self.loop}. {self.next_step()}")

    def expect(self, tool: str, *phases: Phase) -> None:
        if self.thinking or self.phase not in phases:
            raise self.refuse(f"{tool} is out of order.")

    def begin_consultation(self, question: str, now: float) -> None:
        self.expect("consult_advisor", "THINK", "VERIFY", "DECIDE")
        if self.inquiry.advisor_off:
            raise self.refuse("The advisor is switched off for this run.")
        if self.phase == "DECIDE":
            self._need_another_loop()
        if not question:
            raise self.refuse("consult_advisor needs a question.")
        self.consultation = Consultation(question=question, round=self.rounds + 1, heartbeat=now)

    def advisor_answered(self, consultation: Consultation, statements: Sequence[Statement]) -> None:
        consultation.state = "answered"
        self.rounds, self.failures = consultation.round, 0
        if self.phase == "DECIDE":
            self.inquiry.loops.append(Cycle())
        self.cycle.curiosity.append(consultation.question)
        self.cycle.statements += statements
        self.phase = "VERIFY"

    def advisor_failed(self, consultation: Consultation, cause: str, *, for_good: bool = False) -> None:
        consultation.state, consultation.cause = "failed", cause
        self.failures += 1
        if for_good or self.failures >= MOST_FAILURES:
            self.inquiry.advisor_off = cause
            if self.phase == "THINK":
                self.phase = "SYNTHESIZE"

    def finish_verification(self) -> None:
        self.expect("submit_verification", "VERIFY")
        if self.unverified:
            raise self.refuse("Every statement needs a verdict.")
        self._enter("SYNTHESIZE")

    def propose(self, questions: Sequence[str]) -> None:
        from_decide = self.phase == "DECIDE" and self.inquiry.advisor_off
        self.expect("propose_next_questions", "DECIDE" if from_decide else "SYNTHESIZE")
        distinct = dict.fromkeys(filter(None, map(str.strip, questions)))
        if not 3 <= len(distinct) <= 5:
            raise self.refuse(f"Give 3 to 5 different questions, not {len(distinct)}.")
        if from_decide:
            self._begin_loop()
        self.cycle.questions += [Question(text=text) for text in distinct]
        self._enter("SEARCH")

    def finish_search(self) -> None:
        self.expect("submit_loop_answer", "SEARCH")
        if self.unanswered:
            numbers = ", ".join(map(str, self.unanswered))
            raise self.refuse(f"Answer question {numbers} with evidence, or declare it open.")
        self._enter("DECIDE")

    def declare_ready(self, miners: Sequence[str]) -> None:
        self.expect("declare_ready_report", "DECIDE")
        self._need_idle(miners)
        self._enter("REPORT")

    def override(self, phase: Phase, reason: str, miners: Sequence[str]) -> None:
        self.expect("pipeline_override", *PHASES)
        if not reason.strip():
            raise self.refuse("An override needs a reason, which the report will show.")
        if phase == self.phase:
            raise self.refuse(f"The phase is {phase} already.")
        if not self.tried:
            raise self.refuse("THINK cannot be left before a consultation was tried.")
        if phase == "THINK" and self.inquiry.advisor_off:
            raise self.refuse("The advisor is switched off, so THINK leads nowhere.")
        if phase == "REPORT":
            self._need_idle(miners)
        move = Override(loop=self.loop, left=self.phase, entered=phase, reason=reason.strip())
        # Going back to research after deciding is a new loop, whatever the route.
        if PHASES.index(phase) < PHASES.index("DECIDE") <= PHASES.index(self.phase):
            self._begin_loop()
        self.inquiry.overrides.append(move)
        self._enter(phase)

    def force_report(self, reason: str) -> None:
        """Code's own override, for when research cannot go on."""
        if self.phase != "REPORT":
            self.inquiry.overrides.append(
                Override(loop=self.loop, left=self.phase, entered="REPORT", reason=reason)
            )
            self._enter("REPORT")

    def _enter(self, phase: Phase) -> None:
        self.phase, self.consultation = phase, None

    def _begin_loop(self) -> None:
        self._need_another_loop()
        self.inquiry.loops.append(Cycle())

    def _need_another_loop(self) -> None:
        if self.loop >= MOST_LOOPS:
            raise self.refuse(f"Loop {MOST_LOOPS} was the last.")

    def _need_idle(self, miners: Sequence[str]) -> None:
        if miners:
            raise RefusedError(
                f"Miners are still working ({', '.join(miners)}). Wait for them, then call this again."
            )
