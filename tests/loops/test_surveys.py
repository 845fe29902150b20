"""The five stages: their order, --force, --next and folders from before there were stages."""

import json

import pytest

from tests.support.loops import TOPIC

STAGES = ["scan", "scholar", "map", "papers", "report"]
OLD_REPORT = "# Lichens\n\nWritten by hand, long ago.\n"


@pytest.fixture
def state(root):
    return root / "knowledge/surveys/lichen-growth/survey.json"


def stored(state):
    return json.loads(state.read_text(encoding="utf-8"))["stages"]


@pytest.mark.parametrize("stage", STAGES[1:])
def test_a_stage_waits_for_the_one_before(desk, state, stage):
    refused = desk.cli(f"survey-{stage}", TOPIC)
    assert (refused.code, "Finish survey-scan first" in refused.err) == (2, True)
    assert not state.parent.exists()


def test_a_running_or_failed_stage_holds_the_next_one_up(desk):
    desk.open("survey-scan")
    assert "is running" in desk.cli("survey-scholar", TOPIC).err
    desk.loop("close", "--failed", "--reason", "no web")
    assert "is failed" in desk.cli("survey-scholar", TOPIC).err
    assert desk.cli("survey-scan", TOPIC).code == 0


@pytest.mark.parametrize(
    ("action", "status"),
    [(["close"], "done"), (["abort"], "pending"), (["close", "--failed", "--reason", "no web"], "failed")],
)
def test_the_end_of_a_loop_is_written_back(desk, state, action, status):
    desk.open("survey-scan")
    assert stored(state)["scan"] == {"status": "running", "loopId": desk.id}
    desk.work()
    desk.loop(*action)
    assert stored(state)["scan"]["status"] == status


def test_next_takes_the_stages_in_order(desk):
    for stage in STAGES:
        assert desk.open("survey", TOPIC, "--next")["kind"] == f"survey-{stage}"
        desk.work()
        assert desk.loop("close").code == 0
    finished = desk.cli("survey", "--next")
    assert (finished.code, "No stage is left" in finished.out) == (0, True)
    assert "incomplete" not in finished.out


def test_next_needs_the_topic_only_when_several_are_unfinished(desk):
    desk.finish("survey-scan")
    assert desk.cli("survey", "--next", "--dry-run", "--json").json["prompt"].count("# /survey-scholar") == 1
    desk.finish("survey-scan", "mosses")
    refused = desk.cli("survey", "--next")
    assert (refused.code, "mosses" in refused.err) == (2, True)


def test_force_skips_what_is_unfinished_and_the_page_warns(desk, state):
    desk.finish("survey-scan")
    scholar = desk.open("survey-scholar", TOPIC)["id"]
    desk.open("survey-papers", TOPIC, "--force")
    assert desk.stages() == ["done", "skipped", "skipped", "running", "pending"]
    assert stored(state)["map"] == {"status": "skipped", "reason": "forced"}
    assert desk.cli("loop", "show", scholar, "--json").json["status"] == "aborted"
    for page in (desk.cli("survey", TOPIC), desk.cli("status")):
        assert "The chain of evidence is incomplete. Skipped: scholar, map." in page.out


def test_a_stage_is_done_again_only_by_force_which_resets_the_later_ones(desk, state):
    desk.finish("survey-scan")
    desk.finish("survey-scholar", TOPIC)
    assert desk.cli("survey-scan", TOPIC).code == 2
    desk.open("survey-scan", TOPIC, "--force")
    assert desk.stages() == ["running", *["pending"] * 4]
    assert state.with_name("candidates.md").exists()


def test_a_stalled_loop_cannot_close_a_stage_that_another_has_taken(desk):
    first = desk.open("survey-scan")["id"]
    desk.work()
    desk.edit(lastActivity="2020-01-01T00:00:00Z")
    desk.open("survey-scan", TOPIC)
    assert "no longer gives this stage" in desk.cli("loop", "close", first).out


def test_a_stage_is_not_done_because_its_file_says_so(desk, state):
    desk.open("survey-scan")
    desk.edit(state, stages={"scan": {"status": "done", "loopId": desk.id}, "scholar": {"status": "done"}})
    assert desk.stages()[:2] == ["running", "pending"]
    assert desk.cli("survey-map", TOPIC).code == 2


def test_a_damaged_state_is_named_and_comes_back_once_it_is_removed(desk, state):
    desk.finish("survey-scan")
    state.write_text("{")
    assert "survey.json is damaged" in desk.cli("survey", TOPIC).err
    assert desk.cli("survey-scan", "mosses").code == 0
    state.unlink()
    assert desk.stages()[0] == "done"


@pytest.mark.parametrize(("folder", "topic"), [("lichen-growth", TOPIC), ("PINN 求解器", "PINN 求解器")])
def test_a_folder_with_only_a_report_is_legacy_and_loses_nothing(desk, root, folder, topic):
    report = root / "knowledge/surveys" / folder / "report.md"
    report.parent.mkdir(parents=True)
    report.write_text(OLD_REPORT)
    assert desk.cli("survey", topic, "--json").json["legacy"]
    assert desk.stages(topic) == [*["skipped"] * 4, "done"]
    assert [desk.cli(f"survey-{stage}", topic).code for stage in ("scan", "report")] == [2, 2]
    assert list(report.parent.iterdir()) == [report]
    desk.finish("survey-report", topic, "--force")
    assert report.with_name("report.legacy.md").read_text() == OLD_REPORT


@pytest.mark.parametrize(("other", "is_same"), [("c++  Parsers!", True), ("C# parsers", False)])
def test_topics_that_share_a_slug_are_kept_apart(desk, other, is_same):
    desk.finish("survey-scan", "C++ parsers")
    assert (desk.stages(other)[0] == "done") == is_same


def test_a_prompt_names_the_earlier_files_that_there_are(desk):
    desk.finish("survey-scan")
    prompt = desk.cli("survey-map", TOPIC, "--force", "--dry-run").out
    assert "Earlier files: knowledge/surveys/lichen-growth/scope.md, " in prompt
    assert "Never written: queries.md, candidates.md." in prompt


def test_the_report_gets_a_page_with_its_references_and_the_close_says_what_it_checked(desk):
    (checked,) = desk.finish("survey-report")["exit"]["checked"]
    assert ("Sentences that cite: 5." in checked, "meaning was not checked" in checked) == (True, True)
    page = (desk.folder / "report.html").read_text(encoding="utf-8")
    assert "Growth of crustose lichens on slate" in page
    assert "were skipped: scan, scholar, map, papers." in page
