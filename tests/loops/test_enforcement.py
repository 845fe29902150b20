"""The reminder, the refusal to let the agent stop, and the guard."""

import asyncio
import json
import re

import pytest

from litloop.project.project import Project
from litloop.workflows.events import Caller
from litloop.workflows.guard import guard_state
from litloop.workflows.loops.commands import LOOP_KINDS
from litloop.workflows.loops.loop import Loop
from litloop.workflows.workbench import Workbench
from tests.support.loops import KEYS, TOPIC, sources
from tests.support.model_server import Fail, call

AGENT = Caller("agent")


def stop(desk, caller=AGENT):
    """The agent ends its turn, in a process that knows only what is on disk."""
    with Project(desk.root) as project:
        return asyncio.run(Loop(Workbench(project), desk.id).stopping(caller))


def idler():
    while True:
        yield "That will do."


def test_an_agent_is_sent_back_so_often_and_then_let_go(desk):
    desk.open("survey-scan")
    assert stop(desk, Caller("helper", depth=1)) is None
    first, second, third = stop(desk), stop(desk), stop(desk)
    assert ("reminder 1 of 2" in first, "scope.md is missing" in first) == (True, True)
    assert ("reminder 2 of 2" in second, third) == (True, None)
    assert json.loads(desk.file.read_bytes())["status"] == "stalled"
    assert "stalled" in desk.tool("search", queries=["lichen"]).json["error"]


def test_nudge_counts_survive_a_restart(desk, model):
    server = model(idler)
    server.before = lambda role, body: Fail(402) if len(server.requests) == 3 else None
    interrupted = desk.cli("paper", KEYS[0], "--offline", "--json")
    assert (interrupted.code, interrupted.json["loop"]["nudges"]) == (3, 2)
    resumed = desk.cli("resume", "--json")
    assert (resumed.code, resumed.json["loop"]["status"]) == (1, "stalled")
    assert re.findall(r"reminder (\d) of 3", json.dumps(server.bodies("agent")[-1])) == ["1", "2", "3"]


def test_a_stalled_loop_that_the_user_resumes_gets_its_nudges_anew(desk):
    desk.id = desk.cli("loop", "new", "review", "--max-nudges", "1").out.strip()
    assert [bool(stop(desk)), bool(stop(desk))] == [True, False]
    assert desk.cli("resume", desk.id).code == 0
    assert "reminder 1 of 1" in stop(desk)


def test_an_ended_loop_neither_reminds_nor_nudges(desk, project):
    desk.finish("write")
    assert (stop(desk), Loop(Workbench(project), desk.id).before_step(AGENT)) == (None, None)


def test_the_reminder_reaches_the_model_when_it_changes(desk, model):
    def agent():
        yield call("loop_status")
        yield call("loop_note", note="Read the abstract.")
        yield call("loop_close", failed=True, reason="There is no full text.")

    server = model(agent)
    assert desk.cli("paper", KEYS[0], "--offline").code == 1
    told = json.dumps(server.bodies("agent")[-1])
    assert re.findall(r"Still missing: [^\"]*?has (\d) of 2 notes", told) == ["0", "1"]


def at_most_tokens(text):
    """A hard count: five letters a token, and one for each digit, mark or Chinese character."""
    return len(re.findall(r"[A-Za-z]{1,5}|\S", text))


@pytest.mark.parametrize("kind", LOOP_KINDS)
@pytest.mark.parametrize("words", ["地衣生长速率与冰碛年代" * 30, "a1-b2 " * 200], ids=["Chinese", "symbols"])
def test_the_reminder_stays_within_a_hundred_tokens(desk, project, kind, words):
    flags = ["--allow-code"] if kind == "derive" else ["--force"] * kind.startswith("survey")
    for path in desk.open(kind, words, *flags)["exit"]["requires"]:
        (desk.root / path).parent.mkdir(exist_ok=True)
        (desk.root / path).write_text(sources(["https://a.example/1"]) + "\n[@ghost2020]", encoding="utf-8")
    assert 3 < at_most_tokens(Loop(Workbench(project), desk.id).reminder()) <= 100


@pytest.mark.parametrize(
    "path",
    [
        "research/loops/x.json",
        "research/Study.JSON",
        "research/ledger.sqlite-wal",
        "knowledge/surveys/地衣/survey.json",
        "knowledge/literature/references.bib",
    ],
)
def test_state_is_guarded_with_no_loop_at_all(project, root, path):
    assert "changes only through litloop's tools" in guard_state(project.layout, root / path)
    assert guard_state(project.layout, root / "outputs" / path) is None


@pytest.mark.parametrize(
    ("path", "refusal"),
    [
        ("survey.json", "project state"),
        ("../../../research/loops/x.json", "project state"),
        ("door/loops/x.json", "project state"),
        ("../../../../outside.md", "outside the project"),
        ("report.md", "belongs to survey-report"),
        ("../../../AGENTS.md", "not this loop's"),
    ],
)
def test_the_file_tools_keep_to_the_loops_own_files(desk, root, path, refusal):
    desk.open("survey-scan", TOPIC)
    (desk.folder / "door").symlink_to(root / "research")
    assert refusal in desk.tool("write_file", path=str(desk.folder / path), content="forged").json["error"]
    assert not (desk.folder / path).exists() or "forged" not in (desk.folder / path).read_text("utf-8")


def test_a_paper_loop_may_rewrite_its_own_note_and_no_other(desk):
    desk.finish("paper")
    note = str(desk.folder / f"{KEYS[0]}.md")
    for key, code in ((KEYS[1], 1), (KEYS[0], 0)):
        desk.open("paper", key)
        assert desk.tool("edit_file", path=note, new="More.").code == code
        desk.loop("abort")


def test_a_scan_reads_no_papers(desk):
    desk.open("survey-scan")
    assert "no tool 'read'" in desk.tool("read", citekey=KEYS[0]).json["error"]
