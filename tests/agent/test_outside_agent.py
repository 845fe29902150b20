"""`--no-agent` and `litloop tool`: the same rules for an agent that is not ours."""

import json
import shutil

import pytest

from tests.support.lichens import honest


def play(cli, script):
    """Carry a script out with `litloop tool`, until the run has ended."""
    reply = next(script)
    while True:
        ((name, arguments),) = reply.calls
        result = cli("tool", name, json.dumps(arguments)).json
        if "report" in result:
            return result
        reply = script.send(result)


def test_an_outside_agent_gets_the_prompt_and_finishes_the_run(ask, cli):
    opened = ask("--no-agent")
    assert (opened.code, opened.json["status"]) == (0, "open")
    assert f"--run {opened.json['run']}" in opened.json["prompt"]
    assert play(cli, honest())["status"] == "complete"
    assert [run["status"] for run in cli("runs", "--json").json] == ["complete"]
    late = cli("tool", "search", '{"queries": ["more"]}', "--run", opened.json["run"])
    assert late.code == 1
    assert "has ended" in late.json["error"]


def test_resume_prints_the_prompt_again(ask, cli):
    assert cli("resume").code == 2
    assert ask("--no-agent").json["prompt"] == cli("resume", "--json").json["prompt"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["search", "{queries"], "not valid JSON"),
        (["search", '{"queries": ["\\ud800"]}'], "not valid JSON"),
        (["search", "[]"], "JSON object"),
        (["search", '{"query": "x"}'], "queries"),
        (["web_search", '{"query": "x"}'], "no tool"),
        (["read", '{"citekey": "nobody"}'], "nobody"),
        (["load_skill", '{"name": "../prompts/report"}'], "no skill"),
        (["loop_status", "--run", "zzz"], "No run fits"),
    ],
)
def test_a_bad_call_is_explained(ask, cli, arguments, cause):
    ask("--no-agent")
    outcome = cli("tool", *arguments)
    assert outcome.code == 2
    assert cause in outcome.out + outcome.err


def test_with_two_runs_open_one_must_be_named(ask, cli):
    first, second = ask("--no-agent").json["run"], ask("--no-agent").json["run"]
    assert first != second
    assert "--run" in cli("tool", "loop_status").err
    assert cli("tool", "loop_status", "--run", first).json["run"] == first


@pytest.mark.parametrize("mode", ["search", "knowledge"])
def test_the_tools_are_few_and_short(cli, model, mode):
    server = model(lambda: iter([]))
    cli("ask", "Why?", "--mode", mode, "--source", "openalex")
    tools = server.bodies("agent")[0]["tools"]
    assert 10 <= len(tools) <= 18
    assert len(json.dumps(tools)) / 3.5 <= 3000


def test_a_clone_without_the_ledger_still_lists_its_runs(ask, cli, root, tmp_path):
    run = ask().json["run"]
    clone = shutil.copytree(root, tmp_path / "clone", ignore=shutil.ignore_patterns("ledger.*", "cache"))
    assert [(past["run"], past["status"]) for past in cli("runs", "--root", clone, "--json").json] == [
        (run, "complete")
    ]
