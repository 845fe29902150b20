"""No sequence of calls, from the root or a miner, breaks a rule of knowledge mode."""

import asyncio
import tempfile

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from litloop.project.project import Project
from litloop.project.settings import Settings
from litloop.tools.toolbox import Toolbox
from litloop.workflows.events import Action, Caller
from litloop.workflows.knowledge.pipeline import PHASES
from litloop.workflows.models import StreamEvent
from litloop.workflows.runs.opening import open_run
from litloop.workflows.workbench import Workbench

ROOT = Caller("root")
MINERS = [Caller("a", 1), Caller("b", 1)]
callers = st.sampled_from([ROOT, ROOT, ROOT, *MINERS])
QUESTIONS = {"questions": ["A?", "B?", "C?"]}


class FickleAdvisor:
    name = "fickle"
    works = True
    asked = 0

    def advisor(self, meter):
        return self

    def complete(self, meter):
        return None

    async def answer(self, persona, history, question):
        self.asked += 1
        yield StreamEvent("text", "1. It is so." if self.works else "")
        yield StreamEvent("finished", "stop")


class Knowledge(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder, self.runner, self.advisor = (
            tempfile.TemporaryDirectory(),
            asyncio.Runner(),
            FickleAdvisor(),
        )
        self.project = Project(self.folder.name, Settings(judge="none", embedder="none"))
        self.run = self.runner.run(
            open_run(Workbench(self.project, self.advisor), "Why?", "knowledge", ["library"])
        )
        self.project.ledger.database.execute("PRAGMA synchronous = OFF")
        self.nudges = 0

    def call(self, caller, name, **arguments):
        before, working = self.run.pipeline, self.run.crew.working
        result = self.runner.run(Toolbox(self.run, caller).call(name, arguments))
        if not caller.is_root:
            assert self.run.pipeline == before
        if before.phase != "REPORT" == self.run.pipeline.phase:
            assert not working
        return result

    def legal_move(self):
        """The step that the pipeline names, taken properly. It is never refused."""
        pipeline = self.run.pipeline
        if pipeline.phase == "VERIFY":
            self.call(ROOT, "search", queries=["so"])
        if pipeline.phase == "DECIDE":
            for miner in self.run.crew.working:
                self.run.subagent_ended(Caller(miner, 1))
        name, arguments = {
            "THINK": ("consult_advisor", {"question": f"Why {self.advisor.asked}?"}),
            "VERIFY": (
                "submit_verification",
                {
                    "verdicts": [
                        {"id": s.id, "verdict": "not_found", "query": "so"} for s in pipeline.unverified
                    ]
                },
            ),
            "SYNTHESIZE": ("propose_next_questions", QUESTIONS),
            "SEARCH": (
                "submit_loop_answer",
                {"answers": [{"question": n, "answer": "?", "open": True} for n in pipeline.unanswered]},
            ),
            "DECIDE": ("declare_ready_report", {}),
            "REPORT": ("submit_report", {"markdown": "Nothing is known."}),
        }[pipeline.phase]
        assert name in self.run.next_step()
        result = self.call(ROOT, name, **arguments)
        assert not result.refused or "Repair" in result.data["error"], result

    @initialize(loops=st.sampled_from([0, 0, 10, 11]))
    def fast_forward(self, loops):
        for _ in range(loops):
            self.consult(ROOT, True)
            self.call(ROOT, "pipeline_override", phase="DECIDE", reason="Onward.")

    @rule()
    def advance(self):
        if not self.run.finished:
            self.legal_move()

    @rule(caller=callers, works=st.booleans())
    def consult(self, caller, works):
        self.advisor.works = works
        self.call(caller, "consult_advisor", question=f"Why {self.advisor.asked}?")

    @rule(caller=callers, phase=st.sampled_from(PHASES))
    def override(self, caller, phase):
        self.call(caller, "pipeline_override", phase=phase, reason="Because.")

    @rule(
        caller=callers,
        step=st.sampled_from(
            [
                ("search", {"queries": ["lichen"]}),
                ("submit_verification", {"verdicts": []}),
                ("propose_next_questions", QUESTIONS),
                ("submit_loop_answer", {"answers": []}),
                ("declare_ready_report", {}),
                ("submit_report", {"markdown": "Done."}),
                ("loop_status", {}),
            ]
        ),
    )
    def any_call(self, caller, step):
        self.call(caller, step[0], **step[1])

    @rule(caller=callers, kind=st.sampled_from(["search", "web", "code", "delegate"]))
    def host_tool(self, caller, kind):
        assert self.advisor.asked or self.run.before_tool(caller, Action("of the host", kind))

    @rule(miner=st.sampled_from(MINERS), starts=st.booleans())
    def miner(self, miner, starts):
        (self.run.subagent_started if starts else self.run.subagent_ended)(miner)

    @rule(caller=callers, times=st.integers(1, 3))
    def go_idle(self, caller, times):
        for _ in range(times):
            if self.runner.run(self.run.stopping(caller)):
                assert caller.is_root
                self.nudges += 1

    @invariant()
    def the_rules_hold(self):
        pipeline = self.run.pipeline
        assert self.advisor.asked or (pipeline.phase == "THINK" and not self.project.ledger.searches.of())
        assert not (pipeline.phase == "REPORT" and self.run.crew.working)
        assert pipeline.loop <= 12
        assert self.nudges <= 4

    def teardown(self):
        """Wherever the sequence ended, legal moves lead to a report."""
        for _ in range(12):
            self.advance()
        assert self.run.report_path.exists()
        self.project.close()
        self.runner.close()
        self.folder.cleanup()


TestKnowledge = Knowledge.TestCase
TestKnowledge.settings = settings(max_examples=60, stateful_step_count=30)
