"""`ask` without a model."""

import json
from pathlib import Path

import pytest

from tests.support.lichens import GROWTH
from tests.support.needs import REPOSITORY, data


def test_the_brief_quotes_the_best_passages_with_pages(ask, cli):
    outcome = ask()
    assert (outcome.code, outcome.json["status"]) == (0, "complete")
    assert outcome.json["cited"][0]["doi"] == "10.5555/granite.1"
    assert "not a synthesis" in outcome.report
    assert GROWTH in outcome.report
    assert ", p. 2]" in outcome.report
    assert "Sphagnum" not in outcome.report
    assert cli("check", outcome.json["report"], "--deep", "--offline").code == 0


def test_the_run_folder_holds_references_and_evidence(ask, root):
    folder = Path(ask().json["report"]).parent
    assert "10.5555/granite.1" in (folder / "references.bib").read_text()
    evidence = (folder / "evidence.json").read_text()
    assert json.loads(evidence)["run"]["searches"][0]["sources"]["library"]["status"] == "ok"
    assert str(root.parent) not in evidence


def test_an_off_topic_question_finds_nothing(ask):
    outcome = ask(question="Which quarks make up a neutron?")
    assert (outcome.code, outcome.json["cited"]) == (1, [])
    assert "Nothing relevant was found" in outcome.report


def test_a_language_gap_is_named(ask):
    outcome = ask(question="地衣在花岗岩上长得多快？")
    assert "未找到相关内容" in outcome.report
    assert "English" in outcome.report


def test_an_unreadable_file_costs_one_line(ask, library):
    (library / "broken.pdf").write_bytes(b"%PDF-1.4 and no more")
    outcome = ask()
    assert outcome.code == 0
    assert len([line for line in outcome.err.splitlines() if "broken.pdf" in line]) == 1
    assert "Could not be read: broken.pdf" in outcome.report


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["  "], "question is empty"),
        (["why " * 5000], "Shorten it"),
        (["Why?", "--library", "nowhere"], "nowhere"),
        (["Why?", "--source", "scholar"], "no source 'scholar'"),
        (["Why?", "--max-tokens", "0"], "--max-tokens"),
        (["Why?", "--mode", "knowledge"], "needs a model"),
        (["Why?", "--model", "gpt"], "provider:name"),
        (["Why?", "--model", "deepseek:deepseek-flash"], "DEEPSEEK_API_KEY"),
        (["Why?", "--model", "ollama:qwen3", "--max-cost", "1"], "--max-tokens"),
    ],
)
def test_bad_input_is_explained_and_leaves_nothing(cli, root, arguments, cause):
    outcome = cli("ask", *arguments, "--offline")
    assert outcome.code == 2
    assert cause in outcome.err
    assert list(root.iterdir()) == []


def test_the_example_library_answers_its_question(cli):
    outcome = cli(
        "ask", "How does panda milk change after birth?", "--library", REPOSITORY / "examples/library"
    )
    assert outcome.code == 0
    assert "about 30 days" in outcome.out
    assert "Example summary" in outcome.out


@pytest.mark.parametrize(
    ("library", "question", "title"),
    [
        ("pdfs", "Do weaned grey seal pups recognise familiar individuals?", "Conspecific recognition"),
        ("pdfs", "汉语学习者文本纠错有哪些赛道？", "汉语学习者文本纠错"),
        (
            "scifact/library.json",
            "Does diffusion tensor MRI show white matter development in newborns?",
            "Microstructural",
        ),
    ],
)
def test_real_libraries(cli, library, question, title):
    outcome = cli("ask", question, "--library", data(library), "--json")
    assert outcome.code == 0
    assert any(title in work["title"] for work in outcome.json["cited"][:3])
    assert cli("check", outcome.json["report"], "--deep", "--offline").code == 0
