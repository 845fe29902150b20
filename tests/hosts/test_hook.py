"""`litloop hook`: what Claude Code and Codex are told at each event."""

import io
import json
import shutil
import subprocess
import sys

import pytest

from litloop.hosts.hook import STAMP
from tests.support.host_scripts import NOTE, TEXT, the_loop
from tests.support.lichens import GROWTH, QUESTION

ADVISOR = {"agent_id": "adviser", "agent_type": "litloop:advisor"}
MINER = {"agent_id": "digger", "agent_type": "general-purpose"}


@pytest.fixture
def denial(hook):
    def ask(tool, arguments=None, **fields):
        return hook("PreToolUse", tool_name=tool, tool_input=arguments or {}, **fields).get(
            "permissionDecisionReason", ""
        )

    return ask


def test_with_nothing_open_it_says_nothing_and_loads_only_the_standard_library(cli, root):
    cli("study-init", "Lichens")
    probe = (
        "import sys; before = set(sys.modules); from litloop.cli.main import main; main(['hook']); "
        "print({m.partition('.')[0] for m in set(sys.modules) - before} - sys.stdlib_module_names)"
    )
    events = [
        {
            "hook_event_name": "PreToolUse",
            "tool_name": "Bash",
            "tool_input": {"command": "rm -r build > log"},
        },
        {"hook_event_name": "UserPromptSubmit", "prompt": "/review my code"},
        {"hook_event_name": "Stop"},
    ]
    for event in events:
        given = json.dumps(event | {"session_id": "one", "cwd": str(root)})
        assert (
            subprocess.check_output([sys.executable, "-c", probe], input=given, text=True) == "{'litloop'}\n"
        )


def test_state_is_guarded_in_projects_only(cli, denial, root):
    arguments = {"file_path": "research/study.json"}
    assert not denial("Write", arguments)
    cli("study-init", "Lichens")
    (root / "shortcut").symlink_to(root / "research")
    assert "project state" in denial("Write", arguments)
    assert "project state" in denial(
        "Edit", {"file_path": str(root / "shortcut/loops/a.json")}, cwd=str(root.parent)
    )
    assert not denial("Read", arguments)


def test_a_loop_binds_only_its_conversation_and_stalls_after_its_nudges(hook, root):
    opened = hook("UserPromptSubmit", prompt=f"/litloop:write {NOTE}")
    assert the_loop(root)[1]["id"] in opened["systemMessage"]
    assert str(root) in opened["additionalContext"]
    assert hook("Stop", session="two") == hook("Stop", **MINER) == {}
    assert [hook("Stop").get("decision") for _ in range(5)] == ["block"] * 3 + [None] * 2
    assert the_loop(root)[1]["status"] == "stalled"


def test_a_reminder_comes_when_it_changes_and_the_briefing_after_compaction(hook, root):
    hook("UserPromptSubmit", prompt=f"$litloop-write {NOTE}")
    wrote = {"tool_name": "Write", "tool_input": {"file_path": NOTE}}
    assert "Still missing" in hook("PostToolUse", **wrote)["additionalContext"]
    assert hook("PostToolUse", **wrote) == {}
    (root / NOTE).parent.mkdir(exist_ok=True)
    (root / NOTE).write_text(TEXT)
    assert "loop_close" in hook("PostToolUse", **wrote)["additionalContext"]
    assert NOTE in hook("SessionStart", source="compact")["additionalContext"]


@pytest.mark.parametrize(
    ("prompt", "shown"),
    [
        ("/litloop:survey-map lichens", "survey-scan first"),
        ("/litloop:paper", "needs an argument"),
        ("/litloop:derive 1 + 1 = 2", "--allow-code"),
        ("/litloop:survey-scan Crohn's disease --dry-run", "Crohn's disease"),
        ("/litloop:ask", "question is empty"),
        ("/litloop:ask Why? --mode psychic", "search or knowledge"),
        ("/litloop:ask Why? --max-searches many", "must be a number"),
        ("/litloop:ask Why? --colour red", "has no --colour"),
        ("/litloop:ask Why? --mode", "needs a value"),
        ("/litloop:resume", "No run or loop is open"),
        ("/litloop:leave", "holds no run or loop"),
    ],
)
def test_a_command_that_starts_no_work_is_answered_without_the_model(hook, prompt, shown):
    answer = hook("UserPromptSubmit", prompt=prompt)
    assert (answer["decision"], shown in answer["reason"]) == ("block", True), answer
    assert hook("Stop") == {}


def test_root_leads_to_another_project_and_a_deleted_one_frees_the_conversation(hook, root):
    hook("UserPromptSubmit", prompt='/litloop:review --root "../other study"')
    assert the_loop(root.parent / "other study")[1]["kind"] == "review"
    assert (hook("Stop")["decision"], list(root.iterdir())) == ("block", [])
    shutil.rmtree(root.parent / "other study")
    assert hook("Stop") == {}


def test_resume_moves_a_loop_between_conversations_and_leave_frees_them(hook, root):
    hook("UserPromptSubmit", prompt="/litloop:review")
    assert (
        "already begun"
        in hook("UserPromptSubmit", session="two", prompt="/litloop:resume")["additionalContext"]
    )
    assert (hook("Stop"), hook("Stop", session="two")["decision"]) == ({}, "block")
    hook("UserPromptSubmit", session="two", prompt="/litloop:leave")
    assert (hook("Stop", session="two"), the_loop(root)[1]["status"]) == ({}, "running")


def test_an_earlier_loop_is_in_force_again_when_a_later_one_ends(hook, cli):
    hook("UserPromptSubmit", prompt="/litloop:review")
    hook("UserPromptSubmit", prompt=f"/litloop:write {NOTE}")
    later = hook("Stop")["reason"].split()[2]
    assert later.startswith("write-")
    cli("loop", "abort", later)
    assert hook("Stop")["reason"].startswith("The loop review-")


def test_working_on_a_loop_through_the_shell_takes_it_up_and_looking_does_not(hook, cli):
    id = cli("review", "--no-agent", "--json").json["loop"]["id"]

    def stops_after(command, session="one"):
        hook("PostToolUse", session=session, tool_name="Bash", tool_input={"command": command})
        return hook("Stop", session=session) == {}

    assert stops_after(f"litloop loop show {id}; litloop tool loop_status")
    assert not stops_after(f"litloop loop note {id} 'Read the claims.'")
    assert stops_after(f"litloop tool --loop={id} loop_note '{{}}'", session="two")


def test_what_the_hosts_web_tools_return_counts_for_the_contract(hook, cli):
    hook("UserPromptSubmit", prompt="/litloop:survey-scan lichens")
    results = [{"content": [{"title": "A", "url": "https://a.example/1"}]}, "See https://invented.example/"]
    hook(
        "PostToolUse",
        tool_name="WebSearch",
        tool_input={"query": "lichen atlas"},
        tool_response={"results": results},
    )
    for url, code in {"https://b.example/2": 200, "https://gone.example/": 404}.items():
        hook(
            "PostToolUse",
            tool_name="WebFetch",
            tool_input={"url": url},
            tool_response={"code": code, "url": url},
            **MINER,
        )
    hook("PostToolUse", session="two", tool_name="WebFetch", tool_input={"url": "https://other.example/"})
    status = cli("tool", "loop_status").json
    assert status["urls_that_count"] == ["https://a.example/1", "https://b.example/2"]
    assert "lichen atlas" in status["queries_run"]


def test_think_denies_the_hosts_own_ways_to_search(hook, denial, library):
    assert (
        "THINK"
        in hook("UserPromptSubmit", prompt=f"/litloop:ask {QUESTION} --mode=knowledge")["additionalContext"]
    )
    for tool in ("WebSearch", "WebFetch", "Agent", "spawn_agent", "Bash", "mcp__exa__web_search_exa"):
        assert "denied until" in denial(tool, {"command": "litloop search lichen"})
        assert not denial(tool, {"command": "litloop search lichen"}, session="two")
    assert not denial("ToolSearch")
    assert not denial("Bash", {"command": "litloop tool consult_advisor '{}'"})
    assert "No question is waiting" in denial("Agent", {"subagent_type": "litloop:advisor"})
    assert "no tools" in denial("Read", **ADVISOR)


def test_miners_are_briefed_limited_awaited_and_stay_stopped_after_the_report(
    hook, denial, cli, library, project
):
    hook("UserPromptSubmit", prompt=f"/litloop:ask {QUESTION}")
    assert "You are a miner" in hook("SubagentStart", **MINER)["additionalContext"]
    assert "writes only under" in denial("Write", {"file_path": "notes.md"}, **MINER)
    assert "cannot call" in denial("Bash", {"command": "litloop tool submit_report -"}, **MINER)
    assert not denial("Bash", {"command": "grep -r lichen . 2>/dev/null"}, **MINER)
    assert hook("Stop", last_assistant_message="Waiting.", background_tasks=[{"id": "digger"}]) == {}
    assert "not finished" in hook("Stop", last_assistant_message="Waiting.")["reason"]

    key = cli("search", "thallus granite", "--json").json[0]["works"][0]["citekey"]
    for _ in range(2):
        cli("tool", "submit_report", json.dumps({"markdown": f"“{GROWTH}” [@{key}]"}))
    assert "report.md" in hook("Stop")["systemMessage"]
    assert "has ended" in denial("WebSearch", **MINER)
    assert (denial("WebSearch"), hook("Stop", last_assistant_message="Anything else?")) == ("", {})


def test_a_miner_that_went_down_with_its_host_is_not_waited_for(hook, cli, library):
    hook("UserPromptSubmit", prompt=f"/litloop:ask {QUESTION}")
    hook("SubagentStart", **MINER)
    hook("SessionStart", source="compact")
    assert cli("tool", "loop_status").json["miners_working"] == ["digger"]
    hook("SessionStart", source="resume")
    assert cli("tool", "loop_status").json["miners_working"] == []


def test_a_note_revives_a_stalled_loop_and_binds_the_conversation_again(hook, cli, root):
    hook("UserPromptSubmit", prompt="/litloop:review")
    assert [hook("Stop") for _ in range(4)][-1] == {}
    command = f"litloop loop note {the_loop(root)[1]['id']} Again."
    cli(*command.split()[1:])
    after = hook("PostToolUse", tool_name="Bash", tool_input={"command": command})
    assert "Still missing" in after["additionalContext"]


def test_a_plain_answer_is_checked_as_the_report(hook, library):
    hook("UserPromptSubmit", prompt=f"/litloop:ask {QUESTION}")
    assert "unknown_citekey" in hook("Stop", last_assistant_message="They grow fast [@nobody2031].")["reason"]


def test_our_own_tools_are_stamped_with_the_true_caller(hook):
    arguments = {"queries": ["moss"], STAMP: {"agent": ""}}
    given = hook("PreToolUse", tool_name="mcp__litloop__search", tool_input=arguments, **MINER)[
        "updatedInput"
    ]
    assert (given["queries"], given[STAMP]["conversation"], given[STAMP]["agent"]) == (
        ["moss"],
        "one",
        "digger",
    )


@pytest.mark.parametrize("event", [b"", b"{", b"[]", b"{}", b"\xff\xfe\xfd"])
def test_a_bad_event_fails_without_blocking_the_host(cli, monkeypatch, event):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(event)))
    outcome = cli("hook")
    assert (outcome.code, outcome.out, outcome.err.count("\n")) == (1, "", 1)


def test_odd_fields_are_taken_as_they_come(hook):
    assert hook("Notification", session="../../\ud83d", tool_input=7, prompt=None) == {}
    assert hook("PreToolUse", tool_name="Write", tool_input={"file_path": "a\0b"}) == {}
