"""The advisor's watchdog, on a clock that jumps, and the reading of its answers."""

import asyncio
import selectors

import pytest

from litloop.workflows.knowledge.consulting import Consulting
from litloop.workflows.knowledge.statements import read_statements
from litloop.workflows.models import ModelUnavailableError, StreamEvent
from litloop.workflows.runs.opening import open_run
from litloop.workflows.workbench import Workbench


class JumpingLoop(asyncio.SelectorEventLoop):
    """Whenever it would wait, its clock jumps ahead instead."""

    def __init__(self):
        self.now = 0.0
        selector = selectors.DefaultSelector()
        select = selector.select

        def jump(timeout=None):
            self.now += timeout or 0
            return select(0)

        selector.select = jump
        super().__init__(selector)

    def time(self):
        return self.now


class Scripted:
    """An advisor that plays steps: an event, seconds of silence, or an error."""

    name = "scripted"

    def __init__(self, steps):
        self.steps = steps

    def advisor(self, meter):
        return self

    async def answer(self, persona, history, question):
        for step in self.steps:
            if isinstance(step, Exception):
                raise step
            if isinstance(step, StreamEvent):
                yield step
            else:
                await asyncio.sleep(step)


def consult(project, steps, times=1):
    async def scenario():
        async with Workbench(project, Scripted(steps)) as bench:
            run = await open_run(bench, "Why?", "knowledge", ["library"])
            replies = [await Consulting(run).consult("Why is that?") for _ in range(times)]
            return run, replies[-1], asyncio.get_running_loop().time()

    with asyncio.Runner(loop_factory=JumpingLoop) as runner:
        return runner.run(scenario())


STARTED, THOUGHT, DONE = (
    StreamEvent("started"),
    StreamEvent("reasoning", "Hm."),
    StreamEvent("finished", "stop"),
)


def test_thirty_minutes_of_reasoning_succeed(project):
    answer = "<think>So.</think>\r\n1.  Because  *of* this. "
    run, reply, seconds = consult(project, [STARTED, *[THOUGHT, 90] * 20, StreamEvent("text", answer), DONE])
    assert (reply["state"], run.pipeline.phase, round(seconds / 60)) == ("answered", "VERIFY", 30)
    assert (run.folder / "advisor/round-01-answer.md").read_bytes() == answer.encode()
    assert (run.folder / "pipeline.log").read_text().count("health check") in (29, 30)


@pytest.mark.parametrize(
    ("steps", "cause", "minutes"),
    [
        ([9999], "not started after 2", 2),
        ([STARTED, THOUGHT, 9999], "silent for 10", 11),
        ([STARTED, THOUGHT, StreamEvent("finished", "length")], "without text (finish reason: length)", 0),
        ([STARTED, StreamEvent("text", "1. Half")], "broke off", 0),
        ([STARTED, 60, ModelUnavailableError("The connection dropped.")], "connection dropped", 1),
    ],
)
def test_each_failure_gives_its_cause(project, steps, cause, minutes):
    run, reply, seconds = consult(project, steps)
    assert cause in reply["cause"]
    assert (run.pipeline.phase, run.pipeline.inquiry.advisor_off, round(seconds / 60)) == (
        "THINK",
        None,
        minutes,
    )


def test_two_failures_degrade(project):
    run, _, _ = consult(project, [9999], times=2)
    assert run.pipeline.phase == "SYNTHESIZE"
    assert "not started" in run.pipeline.inquiry.advisor_off


def test_a_job_whose_process_died_has_failed(project):
    async def scenario():
        run = await open_run(Workbench(project), "Why?", "knowledge", ["library"])
        with run.moving() as pipeline:
            pipeline.begin_consultation("Why?", now=0)
        return await Consulting(run).consult("")

    assert "conversation is gone" in asyncio.run(scenario())["cause"]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("Intro.\n1. A is 1.5 m.\n   Reference: X 2001.\n2) B.", [("A is 1.5 m.", "X 2001."), ("B.", "")]),
        ("**1.** A.\n**Ref:** X\n\n### Next\n\n**2. B.** More.", [("A.", "X"), ("B. More.", "")]),
        (
            "1. A. Source: X\n2. B\n3.5 m long.\n\nReferences:\n1. Y 1999",
            [("A.", "X"), ("B 3.5 m long.", "")],
        ),
        ("1、甲。参考文献：张 2001\n（2）乙。", [("甲。", "张 2001"), ("乙。", "")]),
        ("- A.\n- B.\n\nC.", [("A.", ""), ("B.", ""), ("C.", "")]),
    ],
)
def test_statements_are_split_from_their_references(answer, expected):
    statements = read_statements(answer, 3)
    assert [(statement.text, statement.reference) for statement in statements] == expected
    assert statements[-1].id == f"3.{len(expected)}"
