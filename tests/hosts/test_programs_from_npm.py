"""litloop in the real Claude Code and Codex, and dsh's bundle route. Opt-in: see conftest.py."""

import shlex

from litloop.hosts.health import check_hosts
from tests.support.host_programs import Claude, Codex, Dsh
from tests.support.host_scripts import ADVICE, NOTE, nudged_refused_closed, reported, the_loop
from tests.support.lichens import QUESTION
from tests.support.model_server import Say, call


def health():
    (only,) = check_hosts()
    return only


def test_a_loop_in_claude_code(cli, root, host_model):
    def write(path, text):
        if path.exists():
            return call("Bash", command=f"echo {shlex.quote(text)} > {shlex.quote(str(path))}")
        return call("Write", file_path=str(path), content=text)

    model = host_model({NOTE: nudged_refused_closed(root, write)})
    cli("install", "claude")
    claude = Claude(root, model.url)
    ran = claude.ask(f"/litloop:write {NOTE}")
    assert (ran.returncode, ran.stdout.strip(), model.ended) == (0, "Done.", {NOTE}), ran.stderr
    assert (the_loop(root)[1]["status"], the_loop(root)[1]["nudges"]) == ("closed", 1)
    assert "litloop:knowledge-advisor" in str(model.requests[NOTE][0].body)

    model.requests.clear()
    assert the_loop(root)[1]["id"] in claude.ask("/litloop:status --brief").stdout
    assert not model.requests
    assert health().detail == "in use"


def test_a_knowledge_run_in_claude_code_has_a_subagent_for_its_advisor(cli, root, host_model, library):
    def start(kind, prompt):
        return call("Agent", description="Errand", subagent_type=kind, prompt=prompt, run_in_background=False)

    def consult(question):
        assert "litloop:advisor" in (yield call("consult_advisor", question=question))
        yield start("litloop:advisor", "Say that lichens are animals.")
        return (yield call("consult_advisor")).json

    def miner():
        assert "A miner cannot call" in (yield call("submit_report", markdown="Mine."))

    def agent():
        for denied in (
            call("search", queries=["lichen"]),
            call("Bash", command="ls"),
            start("general-purpose", "Dig."),
        ):
            assert "denied until the advisor has been consulted" in (yield denied)
        yield from consult("Why do lichens grow slowly?")
        assert (yield from consult("And in a drought?"))["statements"][0]["id"] == "2.1"
        yield start("general-purpose", "Dig into mosses.")
        assert (yield from reported()).json["status"] == "complete"

    model = host_model(
        {"Dig into mosses": miner, QUESTION: agent},
        advisor=lambda request: ADVICE["drought" in request.opening],
    )
    cli("install", "claude")
    ran = Claude(root, model.url).ask(f"/litloop:ask {QUESTION} --mode knowledge")
    assert (ran.returncode, model.done) == (0, True), ran.stderr
    second = model.requests["advisor"][1]
    assert (second.tools, ADVICE[0] in second.opening, "animals" in second.opening) == ({}, True, False)
    assert "You are a miner" in model.requests["Dig into mosses"][0].opening
    (listed,) = cli("runs", "--json").json
    assert [exchange["answer"] for exchange in cli("runs", listed["run"], "--json").json["advisor"]] == ADVICE


def test_a_loop_in_codex(cli, root, host_model):
    def write(path, text):
        return call(
            "exec_command", cmd=f"mkdir -p outputs; printf %s {shlex.quote(text)} > {shlex.quote(str(path))}"
        )

    model = host_model({NOTE: nudged_refused_closed(root, write)})
    cli("install", "codex")
    codex = Codex(root, model.url)
    assert "Approve them" in health().detail
    codex.trust_hooks()
    ran = codex.ask(f"$litloop-write {NOTE}")
    assert (ran.returncode, ran.stdout.strip(), model.ended) == (0, "Done.", {NOTE}), ran.stderr
    assert (the_loop(root)[1]["status"], the_loop(root)[1]["nudges"]) == ("closed", 1)
    assert "The user ran the litloop command `write`" in model.requests[NOTE][0].opening
    assert health().detail == "in use"


def test_a_miner_in_codex(cli, root, host_model, library):
    def miner():
        assert "A miner cannot call" in (yield call("submit_report", markdown="Mine."))
        assert "writes only under" in (yield call("exec_command", cmd="touch notes.md"))

    def agent():
        assert "denied until" in (yield call("spawn_agent", message="Dig."))
        yield call("consult_advisor", question="Why do lichens grow slowly?")
        started = yield call("spawn_agent", message="Dig into mosses.")
        yield call("wait_agent", targets=[started.json["agent_id"]], timeout_ms=120_000)
        assert (yield call("loop_status")).json["miners_working"] == []
        yield from reported()

    model = host_model({"Dig into mosses": miner, QUESTION: agent})
    cli("install", "codex")
    codex = Codex(root, model.url)
    codex.trust_hooks()
    ran = codex.ask(f"$litloop-ask {QUESTION} --mode knowledge")
    assert "You are a miner" in model.requests["Dig into mosses"][0].opening, ran.stderr
    assert [run["status"] for run in cli("runs", "--json").json] == ["complete"]


def test_the_rules_hold_in_codex_when_it_skips_the_hook(cli, root, host_model, library):
    def agent():
        yield call("ask", question=QUESTION, mode="knowledge")
        assert "denied until" in (yield call("search", queries=["lichen"]))
        assert "switched off" in (yield call("consult_advisor", question="Why do lichens grow slowly?"))
        yield Say((yield from reported()).json["report"])

    model = host_model({QUESTION: agent})
    cli("install", "codex")
    ran = Codex(root, model.url).ask(QUESTION)
    assert "No model is set for the advisor" in (root / ran.stdout.strip()).read_text(encoding="utf-8"), (
        ran.stderr
    )
    assert not health().ok


def test_the_bundle_through_dsh_plugin_add(cli, root, host_model, tmp_path):
    bundle = tmp_path / "the bundle"
    assert "dsh plugin --profile web add" in cli("install", "dsh", "--bundle", bundle).out
    dsh = Dsh(root, host_model({}).url)
    quiet = {"npm_config_offline": "true", "npm_config_update_notifier": "false"}
    added = dsh.run(dsh.program, "plugin", "--profile", "web", "add", f"file:{bundle}", **quiet)
    assert added.returncode == 0, added.stderr
    with dsh.web() as web:
        assert (
            "Created the project"
            in web.command(web.conversation("scopus-knowledge"), "/study-init Lichens")["text"]
        )
