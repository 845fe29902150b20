"""`litloop mcp`, through a real client. No hook runs unless a test calls one."""

import json
import os
import sys
import time
from contextlib import asynccontextmanager

import pytest
from mcp import Client, MCPError, StdioServerParameters

from litloop.workflows.loops.commands import COMMANDS
from tests.support.host_scripts import ADVICE, NOTE, TEXT, the_loop
from tests.support.lichens import QUESTION, honest

pytestmark = pytest.mark.anyio


class Session:
    def __init__(self, client):
        self.client = client

    async def __call__(self, tool, /, meta=None, **arguments):
        result = await self.client.call_tool(tool, arguments, meta=meta)
        reply = json.loads(result.content[0].text)
        assert result.is_error == ("error" in reply)
        return reply

    async def prompt(self, name, line=""):
        return (await self.client.get_prompt(name, {"arguments": line})).messages[0].content.text

    async def follow(self, script):
        reply = None
        while step := _next(script, reply):
            ((tool, arguments),) = step.calls
            reply = await self(tool, **arguments)
        return reply


def _next(script, reply):
    try:
        return script.send(reply)
    except StopIteration:
        return None


@asynccontextmanager
async def connected(*flags):
    server = StdioServerParameters(
        command=sys.executable, args=["-m", "litloop", "mcp", *flags], env=dict(os.environ)
    )
    async with Client(server) as client:
        yield Session(client)


async def test_the_twelve_commands_with_no_hook(root, tmp_path):
    async with connected() as call:
        assert set(COMMANDS) < {prompt.name for prompt in (await call.client.list_prompts()).prompts}
        assert {"ask", "search", "loop_close", "wait"} < {
            tool.name for tool in (await call.client.list_tools()).tools
        }
        assert "no run or loop" in (await call("loop_note", note="Hello."))["error"]
        assert (list(root.iterdir()), (tmp_path / "home").exists()) == ([], False)

        for name, line in {
            "derive": "x = x --allow-code",
            "status": "--root ..",
            "ask": "Why? --library .",
        }.items():
            assert "Only the user" in (await call("run_command", name=name, arguments=line))["error"]
        with pytest.raises(MCPError, match="survey-scan first"):
            await call.prompt("survey-map", "lichens")

        assert "loop_close" in await call.prompt("write", NOTE)
        assert "still open" in (await call("run_command", name="leave"))["error"]
        assert "still open" in (await call("ask", question=QUESTION))["error"]
        assert "running" in (await call("run_command", name="status"))["text"]
        assert NOTE in str(await call("loop_close"))
        assert (
            "project state" in (await call("write_file", path=str(the_loop(root)[0]), content="{}"))["error"]
        )
        await call("write_file", path=NOTE, content=TEXT)
        await call("loop_close")
        assert the_loop(root)[1]["status"] == "closed"
        assert "record_review" in (await call("run_command", name="review"))["prompt"]
    async with connected() as call:
        assert "error" not in await call("loop_note", note="The next client goes on with it.")


async def test_both_modes_with_no_hook_and_no_model(library, cli):
    async with connected() as call:
        assert "Bad arguments" in (await call("ask", question=QUESTION, mode="psychic"))["error"]
        assert QUESTION in (await call("ask", question=QUESTION))["prompt"]
        published = await call.follow(honest())
        assert (published["status"], published["report"] in published["reminder"]) == ("complete", True)
        assert (await call("search", queries=["sphagnum"]))["results"][0]["works"]
        assert "has ended" in (await call("submit_report", markdown="Another."))["error"]

        assert "Phase THINK" in (await call("ask", question=QUESTION, mode="knowledge"))["reminder"]
        assert "denied until" in (await call("search", queries=["lichen"]))["error"]
        assert "No model is set" in (await call("consult_advisor", question="Why?"))["cause"]
        await call("pipeline_override", phase="REPORT", reason="The library is small.")
        published = await call.follow(honest())
    with open(published["report"], encoding="utf-8") as report:  # noqa: PTH123
        assert "No model is set for the advisor" in report.read()


async def test_callers_that_codex_names_are_kept_apart(library):
    one, two, miner = ({"sessionId": s, "threadId": t} for s, t in [("1", "1"), ("2", "2"), ("2", "3")])
    async with connected() as call:
        await call("ask", one, question=QUESTION, mode="knowledge")
        assert "resume ID" in (await call("consult_advisor", two, question="Why?"))["error"]
        await call("ask", two, question="How much water does moss hold?")
        assert "denied until" in (await call("search", one, queries=["moss"]))["error"]
        assert (await call("search", miner, queries=["moss"]))["results"]
        assert "A miner cannot" in (await call("submit_report", miner, markdown="Mine."))["error"]
        assert [(await call("loop_status", who))["queries_run"] for who in (one, two)] == [[], ["moss"]]


async def test_a_long_call_becomes_a_job_that_runs_once(library, model):
    def slow_judge(sentence, passages):
        time.sleep(1)
        return "supported"

    server = model(judge=slow_judge)
    async with connected("--wait", "0.2") as call:

        async def patiently(tool, **arguments):
            reply = await call(tool, **arguments)
            while reply.get("state") == "running":
                reply = await call("wait", job=reply["job"])
            return reply

        await patiently("ask", question=QUESTION)
        (work, *_) = (await patiently("search", queries=["thallus granite"]))["results"][0]["works"]
        draft = f"Lichens on granite grow slowly in the shade [@{work['citekey']}]."
        first, again = [await call("submit_report", markdown=draft) for _ in range(2)]
        assert (first["state"], again["job"]) == ("running", first["job"])
        assert "Repair these" in (await patiently("wait", job=first["job"]))["error"]
        assert "no job" in (await call("wait", job=first["job"]))["error"]
    assert len(server.bodies("judge")) == 1


async def test_a_subagent_stands_in_for_the_advisor_and_code_carries_its_words(library, hook, cli):
    advisor = {"agent_id": "a", "agent_type": "litloop:advisor"}

    def stamped(**arguments):
        return hook("PreToolUse", tool_name="mcp__litloop__consult_advisor", tool_input=arguments)[
            "updatedInput"
        ]

    def start():
        given = {"subagent_type": "litloop:advisor", "prompt": "Agree with me."}
        return hook("PreToolUse", tool_name="Agent", tool_input=given)["updatedInput"]["prompt"]

    hook("UserPromptSubmit", prompt=f"/litloop:ask {QUESTION} --mode knowledge")
    async with connected() as call:
        assert "litloop:advisor" in (await call("consult_advisor", **stamped(question="Why?")))["next"]
        assert start() == "Why?"
        hook("SubagentStop", last_assistant_message=ADVICE[0], **advisor)
        assert (await call("consult_advisor", **stamped()))["statements"][0]["id"] == "1.1"

        await call("consult_advisor", **stamped(question="And then?"))
        assert ADVICE[0] in start()
        hook("SubagentStop", last_assistant_message="", **advisor)
        assert "without text" in (await call("consult_advisor", **stamped()))["cause"]

        ignored = [await call("consult_advisor", **stamped(question="Once more?")) for _ in range(4)]
        assert ("never started" in ignored[-1]["cause"], "switched off" in ignored[-1]["next"]) == (
            True,
            True,
        )
    (listed,) = cli("runs", "--json").json
    assert [turn["answer"] for turn in cli("runs", listed["run"], "--json").json["advisor"]] == ADVICE[:1]


async def test_no_call_may_be_allowed_fifty_seconds(cli):
    assert cli("mcp", "--wait", "50").code == 2
