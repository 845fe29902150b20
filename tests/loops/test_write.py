"""`write` on a text of the user's own: only what changes is checked, and nothing is lost."""

import pytest

from tests.support.loops import KEYS, finding

THESIS = """\\documentclass{article}
\\begin{document}
The author's own claim has a broken citation \\cite{ghost2020}.

MORE
\\end{document}
"""


@pytest.fixture
def revise(desk, root):
    def close(name, before, after):
        (root / name).write_text(before, encoding="utf-8")
        desk.open("write", name)
        (root / name).write_text(after, encoding="utf-8")
        return desk.loop("close").json

    return close


def test_only_the_sentences_that_changed_are_checked(revise):
    old = "The author's own claim has a broken citation [@ghost2020].\n\n"
    closed = revise("draft.md", old, f"{old}{finding(1)} [@{KEYS[1]}].\n")
    assert (closed["missing"], "Sentences that cite: 1." in closed["exit"]["checked"][0]) == ([], True)


def test_latex_is_read_as_latex(revise):
    more = f"% as in Smith (2020)\nDiameter rose by 12\\%~\\citep{{{KEYS[0]}}}, see Fig.~\\ref{{fig:7}}."
    assert revise("thesis.tex", THESIS, THESIS.replace("MORE", more))["missing"] == []


def test_a_false_quotation_in_latex_is_named_by_its_line(revise):
    more = f"They ``grow best on the far side of the moon'' \\cite{{{KEYS[0]}}}."
    (missing,) = revise("thesis.tex", THESIS, THESIS.replace("MORE", more))["missing"]
    assert missing.startswith("thesis.tex, line 5: quote")


@pytest.mark.parametrize("text", ["Years of my own work. " * 20, "多年的心血之作。" * 20])
def test_a_text_that_the_agent_cut_down_is_kept(revise, root, text):
    (warning,) = revise("thesis.md", text, "Lichens are slow to grow.")["warnings"]
    assert (root / warning.rpartition(" ")[2].rstrip(".")).read_text(encoding="utf-8") == text
