"""litloop in the real DeepSeek Harness, against a scripted model."""

import os
import signal
import subprocess
import threading

import pytest

from litloop.hosts.dsh.presets import PRESETS
from litloop.hosts.health import check_hosts
from litloop.workflows.loops.commands import COMMANDS
from tests.support.host_programs import Dsh, wait_until
from tests.support.host_scripts import ADVICE, NOTE, TEXT, nudged_refused_closed, parsing, reported, the_loop
from tests.support.lichens import QUESTION, report, research
from tests.support.model_server import Say, call

# Stands in for a search provider, and tells the test dsh's process id.
HELPER = """
import { writeFileSync } from 'node:fs'
export const inject = ['web']
export function apply(ctx, { pidFile }) {
  writeFileSync(pidFile, String(process.pid))
  const sources = [{ url: 'https://example.org/lichens', title: 'Lichens' }]
  const content = 'See https://example.org/made-up'
  const search = async () => ({ content, sources, truncated: false })
  ctx.web.registerSearchProvider({ id: 'deepseek-official', available: () => true, search })
}
"""


@pytest.fixture
def dsh(cli, root, host_model, tmp_path):
    def start(scripts, **roles):
        model = host_model(scripts, **roles)
        program = Dsh(root, model.url)
        (tmp_path / "helper.mjs").write_text(HELPER)
        program.add_rows(
            {
                "insert": [
                    {"id": "helper", "name": "./helper.mjs", "config": {"pidFile": str(tmp_path / "pid")}}
                ]
            }
        )
        assert cli("install", "dsh").code == 0
        return program, model

    return start


def write(path, text):
    return call("write", file_path=str(path), content=text)


def test_a_loop_is_nudged_refused_and_closed_and_outlives_the_python_process(dsh, root, tmp_path, cli):
    def script():
        children = subprocess.check_output(
            ["pgrep", "-P", (tmp_path / "pid").read_text(), "-f", "litloop.hosts.dsh"]
        )
        os.kill(int(children), signal.SIGKILL)
        yield from nudged_refused_closed(root, write)()

    program, model = dsh({NOTE: script})
    ran = program.headless(f"/write {NOTE}")
    assert (ran.returncode, ran.stdout.strip(), model.ended) == (0, "Done.", {NOTE}), ran.stderr
    assert (the_loop(root)[1]["status"], the_loop(root)[1]["nudges"]) == ("closed", 1)
    assert (root / NOTE).read_text() == TEXT
    assert "Still missing" in model.requests[NOTE][0].news

    asked = len(model.requests[NOTE])
    shown, refused = program.headless("/status --brief"), program.headless("/survey-map lichens")
    assert (shown.returncode, "closed" in shown.stdout) == (0, True), shown.stderr
    assert (refused.returncode, "survey-scan" in refused.stderr) == (1, True)
    assert (list(model.requests), len(model.requests[NOTE])) == ([NOTE], asked)
    assert [health.detail for health in check_hosts()] == ["in use"]
    cli("uninstall", "dsh")
    dumped = program.run(program.program, "--profile", "headless", "--dump-config")
    assert (dumped.returncode, "litloop" in dumped.stdout) == (0, False)


def test_the_web_profile_lists_everything_and_keeps_conversations_apart(dsh, root, project, library):
    elsewhere = root / "other study"

    def scanning():
        assert "example.org/lichens" in (yield call("web_search", queries=["lichen atlas"]))
        assert str(elsewhere) in (yield call("working_directory"))
        assert "Scopus" in (yield call("skill", name="scopus-search"))
        assert (yield call("loop_status")).json["urls_that_count"] == ["https://example.org/lichens"]
        yield call("loop_close", failed=True, reason="One source is all that there is.")

    def answering():
        assert "run" in (yield call("loop_status")).json
        key, quote = yield from parsing(research())
        assert "Call `present`" in (yield Say(report(key, quote)))

    program, model = dsh({"tundra": scanning, QUESTION: answering})
    with program.web() as web:
        presets = {preset["id"]: preset for preset in web.ask("agentPresets/list")["presets"]}
        for id, preset in PRESETS.items():
            assert (presets[id]["name"], presets[id].get("broken")) == (preset.name, None)
            listed = web.ask("commands/list", agentId=web.conversation(id))
            assert len(set(COMMANDS) & {command["name"] for command in listed}) == 12
        first, second = web.conversation("scopus-scholar"), web.conversation("scopus-scholar")
        assert web.command(first, "/survey-map lichens")["kind"] == "error"
        assert "Opened loop" in web.command(first, '/survey-scan tundra --root "other study"')["text"]
        web.say(second, QUESTION)
        wait_until(lambda: model.done)
    assert not model.errors
    assert the_loop(elsewhere)[1]["status"] == "failed"
    assert not project.layout.loops.exists()
    assert "search-driven mode" in model.requests[QUESTION][0].system
    assert "Still missing" not in str(model.requests[QUESTION][-1].turns)


def test_a_knowledge_run_on_the_hosts_model(dsh, cli, root, library):
    may_end = threading.Event()

    def miner():
        assert "A miner cannot call consult_advisor" in (yield call("consult_advisor", question="Why?"))
        assert "A miner writes only under" in (yield write(root / "notes.md", "Mine."))
        assert (yield call("search", queries=["sphagnum"])).json["results"][0]["works"]
        assert may_end.wait(120)
        return "Moss holds water."

    def agent():
        for denied in (
            call("search", queries=["lichen"]),
            call("web_search", queries=["lichen"]),
            call("subagent", description="Dig", prompt="Dig."),
        ):
            assert "denied until the advisor has been consulted" in (yield denied)
        assert "Phase VERIFY" in (yield call("consult_advisor", question="Why do lichens grow slowly?"))
        assert (yield call("consult_advisor", question="And in a drought?")).json["statements"][0][
            "id"
        ] == "2.1"
        yield call("subagent", description="Dig", prompt="Dig into mosses.")
        assert "Miners are still working" in (
            yield call("pipeline_override", phase="REPORT", reason="Enough.")
        )
        may_end.set()
        heard = yield Say("I am waiting for the miner.")
        assert ("Moss holds water" in heard, "not finished" in heard) == (True, False)
        heard = yield from reported()
        assert "Call `present`" in heard
        assert "Presented" in (yield call("present", files=[{"path": heard.json["report"]}]))
        assert (yield call("search", queries=["moss"])).json["results"]

    program, model = dsh(
        {"Dig into mosses": miner, QUESTION: agent}, advisor=lambda request: ADVICE[len(request.turns) // 2]
    )
    with program.web() as web:
        web.say(web.conversation("scopus-knowledge"), QUESTION)
        wait_until(lambda: model.done)
        may_end.set()
    assert not model.errors
    assert "Phase THINK" in model.requests[QUESTION][0].news
    assert "You are a miner" in model.requests["Dig into mosses"][0].opening
    second = model.requests["advisor"][1]
    assert ([text for _, text in second.turns], second.tools) == (
        ["Why do lichens grow slowly?", ADVICE[0], "And in a drought?"],
        {},
    )
    assert model.requests["judge"]
    (listed,) = cli("runs", "--json").json
    run = cli("runs", listed["run"], "--json").json
    assert (run["status"], [exchange["answer"] for exchange in run["advisor"]]) == ("complete", ADVICE)
    assert run["usage"]["input_tokens"] == 100 * run["usage"]["requests"] > 1500


def test_the_report_stops_a_miner_that_is_still_at_work(dsh, library):
    at_work, released = threading.Event(), threading.Event()

    def miner():
        at_work.set()
        released.wait(120)
        yield call("search", queries=["too late"])

    def agent():
        yield call("subagent", description="Dig", prompt="Dig into mosses.")
        assert at_work.wait(120)
        key, quote = yield from parsing(research())
        assert (yield call("submit_report", markdown=report(key, quote))).json["status"] == "complete"

    program, model = dsh({"Dig into mosses": miner, QUESTION: agent})
    ran = program.headless(QUESTION, LITLOOP_DSH_PRESET="scopus-scholar")
    released.set()
    assert (ran.returncode, model.ended, len(model.requests["Dig into mosses"])) == (0, {QUESTION}, 1), (
        ran.stderr
    )
