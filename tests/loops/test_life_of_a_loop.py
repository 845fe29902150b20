"""A loop's file, its states, and what happens when several processes or a text editor get at it."""

import json
import multiprocessing
import re
import shutil
from datetime import datetime, timedelta

import pytest

from litloop.cli.main import main
from tests.support.loops import KEYS, TOPIC

FIELDS = {"id", "kind", "arg", "title", "autoCreated", "openedAt", "lastActivity", "baseline", "status"}
FIELDS |= {"survey", "entry", "work", "exit", "nudges", "maxNudges", "closedAt", "failReason"}


def statuses(desk, *flags):
    return [loop["status"] for loop in desk.cli("loop", "list", *flags, "--json").json]


def at_once(*commands):
    """Each command line in a process of its own. They are forked, to spare each the imports."""
    context = multiprocessing.get_context(multiprocessing.get_all_start_methods()[-1])
    context.set_forkserver_preload(["litloop.cli.commands.loop", "litloop.cli.dispatch", __name__])
    start = context.Barrier(len(commands))
    processes = [context.Process(target=_run, args=(start, command)) for command in commands]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    return sorted(process.exitcode for process in processes)


def _run(start, command):
    start.wait(120)
    raise SystemExit(main([str(word) for word in command]))


def test_the_file_holds_the_loop_and_its_contract(desk):
    opened = desk.open("survey-scan", "PINN 求解器")
    assert json.loads(desk.file.read_text(encoding="utf-8")) == opened
    assert re.fullmatch(r"survey-scan-pinn-求解器-\d{8}T\d{4}", opened["id"])
    assert set(opened) >= FIELDS
    assert opened["survey"] == {"slug": "pinn-求解器", "stage": "scan"}
    assert "min-links:knowledge/surveys/pinn-求解器/sources.md:8" in opened["exit"]["checks"]


@pytest.mark.parametrize(
    ("kind", "notes", "nudges"),
    [
        ("survey-scan", 2, 2),
        ("survey-scholar", 3, 3),
        ("survey-map", 3, 3),
        ("survey-papers", 2, 2),
        ("survey-report", 3, 3),
        ("paper", 2, 3),
        ("derive", 3, 5),
        ("write", 0, 3),
        ("review", 0, 3),
    ],
)
def test_each_kind_has_its_notes_and_nudges(desk, kind, notes, nudges):
    opened = desk.open(kind)
    assert (opened["exit"]["workMin"], opened["maxNudges"]) == (notes, nudges)


def test_an_id_that_is_taken_gets_a_number(desk, monkeypatch):
    monkeypatch.setattr("litloop.workflows.loops.opening.now", lambda: datetime(2026, 1, 2, 3, 4))
    desk.open("review")
    desk.loop("abort")
    assert desk.open("review")["id"] == "review-unverified-20260102T0304-2"


def test_one_loop_of_a_kind_runs_at_a_time(desk):
    desk.open("paper")
    refused = desk.cli("paper", KEYS[1], "--no-agent")
    assert (refused.code, desk.id in refused.err) == (2, True)
    assert desk.cli("loop", "new", "review").code == 0
    desk.loop("abort")
    assert desk.cli("loop", "new", "paper", KEYS[1]).code == 0
    assert statuses(desk) == ["aborted", "running", "running"]


def test_of_processes_that_open_the_same_kind_at_once_one_wins(cli, root):
    assert at_once(*(["loop", "new", "review", f"part {n}", "--root", root] for n in range(4))) == [
        0,
        2,
        2,
        2,
    ]
    assert len(cli("loop", "list", "--json").json) == 1


def test_twenty_processes_writing_notes_at_once_lose_none(desk, root):
    desk.open("paper")
    notes = [f"note {n}" for n in range(20)]
    assert at_once(*(["loop", "note", desk.id, note, "--root", root] for note in notes)) == [0] * 20
    stored = json.loads(desk.file.read_text(encoding="utf-8"))
    assert sorted(entry["note"] for entry in stored["work"]) == sorted(notes)
    assert "edited outside" not in desk.refusal()


def test_a_loop_stalls_when_it_is_read_after_a_day(desk, later):
    desk.open("survey-scan")
    later(hours=23)
    assert statuses(desk) == ["running"]
    later(hours=25)
    assert '"running"' in desk.file.read_text(encoding="utf-8")
    assert statuses(desk, "--status", "stalled") == ["stalled"]
    assert '"stalled"' in desk.file.read_text(encoding="utf-8")
    assert desk.stages()[0] == "failed"


def test_a_note_revives_a_stalled_loop_unless_another_of_its_kind_runs(desk):
    first = desk.open("survey-scan")["id"]
    desk.edit(lastActivity=(datetime.now().astimezone() - timedelta(hours=25)).isoformat())
    desk.open("survey-scan", "mosses")
    assert desk.cli("loop", "note", first, "still here", "--json").json["status"] == "stalled"
    assert desk.cli("resume", first).code == 2
    desk.loop("abort")
    assert desk.cli("loop", "note", first, "still here", "--json").json["status"] == "running"
    assert desk.stages()[0] == "running"


def test_an_honest_failure_needs_only_its_reason(desk):
    desk.open("survey-scan")
    assert desk.loop("close", "--failed").code == 2
    failed = desk.loop("close", "--failed", "--reason", "网上没有资料")
    assert (failed.code, failed.json["status"], failed.json["failReason"]) == (0, "failed", "网上没有资料")


@pytest.mark.parametrize("action", [["note", "more"], ["close"], ["abort"]])
def test_an_ended_loop_stays_as_it_is(desk, action):
    desk.finish("write")
    before = desk.file.read_bytes()
    assert desk.loop(*action).code == desk.cli("resume", desk.id).code == 2
    assert desk.file.read_bytes() == before


@pytest.mark.parametrize("note", ["", " ... ", "x" * 5000])
def test_a_note_that_says_nothing_or_too_much_is_refused(desk, note):
    desk.open("paper")
    assert desk.loop("note", note).code == 2


def test_a_good_close_names_the_next_command(desk):
    desk.open("survey-scan")
    desk.work()
    assert f"Next: survey-scholar '{TOPIC}'" in desk.cli("loop", "close", "scan").out


@pytest.mark.parametrize(
    "content", [b"", b'{"id": "pap', b"[]", b"\xff\xfe", b'{"version": 99}', b"[" * 9999]
)
def test_a_damaged_file_is_named_and_blocks_no_other(desk, content):
    desk.open("paper")
    damaged = desk.file
    damaged.write_bytes(content)
    desk.open("write")
    listed = desk.cli("loop", "list", "--json")
    assert (listed.code, [loop["id"] for loop in listed.json]) == (0, [desk.id])
    assert damaged.name in listed.err
    assert damaged.name in desk.cli("status").out
    desk.work()
    assert desk.loop("close").code == 0
    assert desk.finish("paper")["status"] == "closed"


def test_a_copy_without_the_ledger_goes_on_with_its_survey(desk, root):
    desk.finish("survey-scan")
    desk.open("survey-scholar", TOPIC)
    shutil.rmtree(root / "research" / "cache")
    for path in root.glob("research/ledger.sqlite*"):
        path.unlink()
    assert desk.stages()[:2] == ["done", "running"]
    assert "Abort it" in desk.loop("close").err
    assert desk.loop("abort").json["status"] == "aborted"
    assert desk.stages()[:2] == ["done", "pending"]
    assert desk.open("survey-scholar", TOPIC)["status"] == "running"
