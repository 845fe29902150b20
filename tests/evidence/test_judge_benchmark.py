from collections import Counter

import pytest

from benchmarks import judge
from benchmarks.judge_cases import examples
from tests.support import needs


def test_unknown_is_never_right():
    table = Counter({(label, label): 1 for label in judge.LABELS})
    assert judge.macro_f1(table) == 1
    table["unsupported", "unknown"] = 1
    table["contradicted", "supported"] = 3
    assert judge.macro_f1(table) == pytest.approx((2 / 5 + 2 / 5 + 2 / 3) / 3)
    assert judge.precision(table, "supported") == 1 / 4


def test_no_claim_or_abstract_is_on_both_sides():
    needs.data("scifact")
    sides = {True: set(), False: set()}
    for example in examples("scifact"):
        sides[example.for_calibration] |= {example.claim, example.work.abstract}
    assert all(sides.values())
    assert not sides[True] & sides[False]


@pytest.mark.parametrize("name", judge.DATA_SETS)
def test_a_configured_model_is_scored(name, model, capsys):
    needs.data(name)
    model(judge=lambda sentence, passages: "supported")
    judge.main(["--judge", "model", "--data", name, "--limit", "12"])
    due = [example.label for example in examples(name) if not example.for_calibration][:12].count("supported")
    assert f" supported: right in {due} of 12," in capsys.readouterr().out
