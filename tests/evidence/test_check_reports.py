"""A run's folder, checked by someone who has no ledger, network or model."""

import json
import shutil
from pathlib import Path

import pytest

from tests.support import lichens
from tests.support.model_server import call

PARAPHRASE = "Lichen thallus diameter on granite rose by 12% over five years"


def agent():
    key, quote = yield from lichens.research()
    text = lichens.report(key, quote).replace("Slowly.", f"{PARAPHRASE} [@{key}].")
    yield call("submit_report", markdown=text)


@pytest.fixture
def report(cli, root, model, monkeypatch, tmp_path):
    """`report.md`, with only `evidence.json` beside it in the working folder."""
    model(agent)
    library = lichens.write_library(root / "papers")
    written = Path(cli("ask", lichens.QUESTION, "--library", library, "--json").json["report"])
    (elsewhere := tmp_path / "elsewhere").mkdir()
    for name in ("report.md", "evidence.json"):
        shutil.copy(written.with_name(name), elsewhere)
    monkeypatch.delenv("LITLOOP_MODEL")
    monkeypatch.delenv("LITLOOP_MODEL_URL")
    monkeypatch.chdir(elsewhere)
    return elsewhere / "report.md"


def test_it_says_what_it_could_and_could_not_confirm(cli, report):
    outcome = cli("check", "report.md", "--json")
    sentences = outcome.json["sentences"]
    assert outcome.code == 0
    assert {(s["support"], s["recorded"], *s["problems"]) for s in sentences} == {("supported", True)}
    assert "found" in {sentence["quote"] for sentence in sentences}
    shown = cli("check", "report.md").out
    assert f"Confirmed: {len(sentences)} of {len(sentences)} citing sentences" in shown
    assert "Could not be confirmed: that the excerpts are faithful" in shown
    assert sorted(path.name for path in report.parent.iterdir()) == ["evidence.json", "report.md"]


def test_an_edit_costs_only_its_own_sentence_its_verdict(cli, report):
    original = report.read_text(encoding="utf-8")
    key = json.loads(report.with_name("evidence.json").read_text(encoding="utf-8"))["works"][0]["citekey"]

    def after(text):
        report.write_text(text, encoding="utf-8")
        outcome = cli("check", "report.md", "--json")
        return outcome.code, [
            (s["support"], *s["problems"]) for s in outcome.json["sentences"] if s["problems"]
        ]

    def reworded(old, new):
        return after(original.replace(PARAPHRASE, PARAPHRASE.replace(old, new), 1))

    assert after(original.replace("## Answer", "## Answer\n\nMy own remark.").replace("\n", "\r\n")) == (
        0,
        [],
    )
    assert reworded("rose", "fell") == (0, [("unknown", "edited")])
    assert reworded("12%", "92%") == (1, [("unknown", "number_mismatch", "edited")])
    assert after(original.replace("shaded", "sunny", 1)) == (1, [("unknown", "quote_missing", "edited")])
    assert after(f"{original}Moss is\nslower [@invented].\n") == (
        1,
        [("unknown", "unknown_citekey", "edited")],
    )
    code, [(_, *found)] = after(f"{original}\n“Nobody has ever counted all of the island's gulls” [@{key}].")
    assert (code, found) == (0, ["quote_unchecked", "edited"])


def test_in_its_own_project_the_texts_are_used(cli, root, report):
    assert "against the texts at hand" in cli("check", "report.md", "--root", root).out


@pytest.mark.parametrize(("content", "advice"), [('{"version": 99}', "Upgrade"), ("{", "is damaged")])
def test_unusable_evidence_is_refused(cli, root, content, advice):
    (root / "report.md").write_text("It grows [@reed].", encoding="utf-8")
    (root / "evidence.json").write_text(content, encoding="utf-8")
    outcome = cli("check", "report.md")
    assert (outcome.code, advice in outcome.err) == (2, True)
