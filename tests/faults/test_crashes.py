"""A sample of what `python -m benchmarks.faults` does in full."""

import pytest

from tests.faults.scenarios import SCENARIOS, disturbed, points, undisturbed


@pytest.mark.parametrize(
    ("name", "faults", "narrow_gap"),
    [
        ("add", ["full disk"], "replace references.bib"),
        ("ask", ["kill", "interrupt", "full disk"], "replace report.md"),
        # The pipeline has moved, and the model has not been told.
        ("ask --mode knowledge", [], "write pipeline.log"),
        # The loop's file is ahead of the ledger, as if someone had edited it.
        ("loop close", ["full disk"], "replace survey.json"),
    ],
)
def test_the_command_reaches_the_same_end_whatever_strikes_it(tmp_path, name, faults, narrow_gap):
    steps, expected = undisturbed(SCENARIOS[name], tmp_path / "undisturbed")
    strikes = [(fault, *points(steps, 1, f"{name} {fault}")) for fault in faults]
    strikes.append(("kill", max(at for at, step in enumerate(steps) if step == narrow_gap)))
    for number, (fault, at) in enumerate(strikes):
        outcome = disturbed(SCENARIOS[name], tmp_path / str(number), fault, at)
        assert outcome == expected, f"{fault} before {steps[at]} (step {at})"
