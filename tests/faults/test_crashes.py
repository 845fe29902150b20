"""A sample of what `python -m benchmarks.faults` does in full."""

import pytest

from tests.faults.processes import FAULTS
from tests.faults.scenarios import SCENARIOS, AskAdvisor, CloseLoop, disturbed, points, undisturbed


@pytest.mark.parametrize("name", SCENARIOS)
def test_the_command_reaches_the_same_end_whatever_strikes_it(tmp_path, name):
    steps, expected = undisturbed(SCENARIOS[name], tmp_path / "undisturbed")
    for fault in FAULTS:
        for at in points(steps, 2 if fault == "kill" else 1, f"{name} {fault}"):
            outcome = disturbed(SCENARIOS[name], tmp_path / f"{fault} {at}", fault, at)
            assert outcome == expected, f"{fault} before {steps[at]} (step {at})"


def test_a_kill_between_the_loop_file_and_the_ledger_is_not_taken_for_tampering(tmp_path):
    steps, expected = undisturbed(CloseLoop, tmp_path / "undisturbed")
    assert disturbed(CloseLoop, tmp_path / "killed", "kill", steps.index("replace survey.json")) == expected


def test_a_move_whose_result_was_lost_is_explained_to_the_model(tmp_path):
    steps, expected = undisturbed(AskAdvisor, tmp_path / "undisturbed")
    last_move = max(at for at, step in enumerate(steps) if step == "write pipeline.log")
    assert disturbed(AskAdvisor, tmp_path / "killed", "kill", last_move) == expected
