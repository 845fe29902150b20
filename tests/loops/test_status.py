"""`status`, the records of artifacts, and INDEX.md."""

import asyncio

import pytest

from litloop.agent.commands import run_command
from litloop.project.project import Project
from litloop.workflows.loops.invocation import Invocation
from litloop.workflows.overview.second_look import shortened
from tests.support.loops import KEYS, finding
from tests.support.model_server import Fail


def standing(desk):
    return desk.cli("status", "--json").json


def test_a_stalled_loop_is_red_and_no_other_line(desk, later, monkeypatch):
    desk.finish("write")
    desk.open("paper")
    later(hours=25)
    assert "\x1b" not in desk.cli("status").out
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.delenv("NO_COLOR", raising=False)
    (red,) = [line for line in desk.cli("status").out.splitlines() if line.startswith("\x1b[31m")]
    assert f"stalled  {desk.id}" in red


def test_one_loop_is_shown_with_what_it_lacks_and_can_be_aborted(desk):
    desk.open("survey-scan")
    desk.loop("note", "Framed the question.")
    page = desk.cli("status", "scan").out
    assert ("Framed the question." in page, "sources.md is missing" in page) == (True, True)
    desk.open("review")
    assert "Several loops are running" in desk.cli("status", "--abort").err
    assert desk.cli("status", "scan", "--abort").code == desk.cli("status", "--abort").code == 0
    assert [loop["status"] for loop in standing(desk)["loops"]] == ["aborted", "aborted"]


def test_an_artifact_is_followed_after_its_loop_has_closed(desk, root):
    desk.finish("write")
    assert [(a["path"], a["state"]) for a in standing(desk)["artifacts"]] == [("draft.md", "unchanged")]
    (root / "draft.md").write_text("Lichens are immortal.")
    assert standing(desk)["artifacts"][0]["state"] == "changed"
    assert "draft.md was changed after it was checked" in desk.cli("review", "--dry-run").out
    (root / "draft.md").unlink()
    assert standing(desk)["artifacts"][0]["state"] == "missing"


def test_an_unverified_claim_is_counted_and_is_up_for_review(desk):
    desk.open("paper")
    desk.tool("record_claim", statement="Shade helps.", evidence={"citekey": KEYS[0], "quote": finding(0)})
    assert "0 verified\n  c1 (unverified, on abstracts only): Shade helps." in desk.cli("status").out
    assert "lacks a theory note and a new search against it: Shade" in desk.cli("review", "--dry-run").out


def test_the_index_follows_the_project(desk, root):
    index = root / "research/INDEX.md"
    desk.cli("study-init", "Lichens <b>")
    desk.finish("survey-scan", "地衣")
    assert standing(desk)["index"] == "fresh"
    assert "# Lichens \\<b\\>" in index.read_text(encoding="utf-8")
    assert "(../knowledge/surveys/%E5%9C%B0%E8%A1%A3/scope.md)" in index.read_text(encoding="utf-8")
    (root / "outputs").mkdir()
    (root / "outputs/talk.md").write_text("A talk.")
    assert standing(desk)["index"] == standing(desk)["index"] == "stale"
    desk.cli("study-init")
    assert standing(desk)["index"] == "fresh"
    index.write_text("My own map.")
    desk.finish("paper")
    assert (standing(desk)["index"], index.read_text()) == ("handwritten", "My own map.")


def test_a_model_adds_a_short_second_look_unless_told_not_to(desk, model):
    desk.open("paper")
    server = model(other=lambda messages: "Finish the note.\n" * 9)
    for flag in ("--brief", "--json"):
        assert desk.cli("status", flag).code == 0
    with Project(desk.root) as project:
        for flag in ("brief", "json"):
            asyncio.run(run_command(project, Invocation("status", **{flag: True})))
    assert server.requests == []
    assert desk.cli("status").out.count("Finish the note.") == 5
    assert desk.id in server.bodies("other")[0]["messages"][-1]["content"]
    server.before = lambda role, body: Fail(402)
    failed = desk.cli("status")
    assert (failed.code, desk.id in failed.out, "no second look" in failed.err) == (0, True, True)


@pytest.mark.parametrize(("piece", "most"), [("word ", 60), ("字", 120)])
def test_the_second_look_is_cut_to_its_length(piece, most):
    assert shortened(piece * most) == (piece * most).strip()
    assert shortened(piece * 500) == (piece * most).strip() + "…"
