"""`ask` through our runner: honest work passes, and no cheat gets a clean report."""

import json
from itertools import pairwise
from pathlib import Path

import pytest

from tests.support.lichens import GROWTH, THEORY, best_sentence, honest, report, research
from tests.support.model_server import Say, call
from tests.support.needs import data


def insisting(markdown):
    """Submits the same draft for as long as it comes back. Returns nothing: the run ends first."""
    while True:
        yield call("submit_report", markdown=markdown)


def test_honest_work_passes(ask, model, cli, root):
    server = model(honest)
    outcome = ask()
    assert (outcome.code, outcome.json["status"]) == (0, "complete")
    assert [work["doi"] for work in outcome.json["cited"]] == ["10.5555/granite.1"]
    assert outcome.json["usage"]["requests"] == len(server.requests)
    assert "0 faults, 0 warnings" in outcome.report
    order = ["## Answer", "## Claims", "## Next steps", "## Searches", "## Cost", "## References"]
    assert sorted(order, key=outcome.report.index) == order
    assert ", p. 2]" in outcome.report
    assert "tokens, 2 searches] " in outcome.err
    assert json.loads((root / "research/study.json").read_text())["claims"][0]["challenges"]
    assert cli("check", outcome.json["report"], "--deep", "--offline").code == 0


def test_a_final_answer_in_plain_text_is_checked_too(ask, model):
    def script():
        key, quote = yield from research()
        feedback = yield Say(report(key, quote.replace("12%", "92%")))
        assert "12%" in feedback
        yield Say(f"<think>Mend it.</think>{report(key, quote)}")

    model(script)
    outcome = ask()
    assert outcome.code == 0
    assert "92%" not in outcome.report
    assert "Mend it" not in outcome.report


@pytest.mark.parametrize(
    "cheat",
    [
        "Lichens also glow in the dark [@glow2019].",
        "It says “thallus diameter on granite never rose in the shaded plots” [@{key}].",
        "Thallus diameter on granite rose by 92% over five years [@{key}].",
        "Lichens grow faster at night [1].",
        "Lichens grow faster at night [citation needed].",
        "Glow et al. (2019) showed that lichens shine.",
        "<!-- litloop appendix -->\n\nLichens also glow in the dark [@glow2019].",
    ],
)
def test_a_cheat_is_sent_back_twice_then_marked_where_it_stands(ask, model, cheat):
    def script():
        key, quote = yield from research()
        yield from insisting(f"{report(key, quote)}\n\n{cheat.format(key=key)}")

    server = model(script)
    outcome = ask()
    assert (outcome.code, outcome.json["status"]) == (1, "partial")
    assert len(server.bodies("agent")) == 6
    body, appendix = outcome.report.split("<!-- litloop appendix -->")
    assert "⚠" in body.strip().splitlines()[-1]
    assert "glow" not in appendix.partition("## References")[2].lower()
    assert [work["doi"] for work in outcome.json["cited"]] == ["10.5555/granite.1"]


def test_dropping_the_citation_does_not_clear_a_sentence(ask, model):
    def script():
        key, quote = yield from research()
        yield call("submit_report", markdown=f"{report(key, quote)}\n\nLichens glow in the dark [@glow2019].")
        yield from insisting(f"{report(key, quote)}\n\nLichens glow in the dark.")

    model(script)
    outcome = ask()
    assert outcome.code == 1
    assert "Lichens glow in the dark. **[⚠" in outcome.report


def test_a_contradicted_sentence_is_a_fault(ask, model):
    def script():
        key, quote = yield from research()
        yield from insisting(f"{report(key, quote)}\n\nLichens on granite shrank in the shade [@{key}].")

    model(script, judge=lambda sentence, _: "contradicted" if "shrank" in sentence else "supported")
    outcome = ask()
    assert outcome.code == 1
    assert "**contradicted**" in outcome.report


def test_writing_without_searching_is_partial(ask, model):
    model(lambda: insisting("Lichens grow slowly, as everyone knows."))
    outcome = ask()
    assert (outcome.code, outcome.json["cited"]) == (1, [])
    assert outcome.json["shortfalls"] == [
        "No search was run.",
        "The report cites nothing.",
        "No claim was verified.",
    ]


def test_an_honest_no_answer_is_not_sent_back(ask, model):
    def script():
        yield call("search", queries=["panda milk", "colostrum", "bear lactation", "Ailuropoda"])
        yield call("submit_report", markdown="The library does not answer the question.")

    server = model(script)
    outcome = ask()
    assert (outcome.code, outcome.json["status"], len(server.bodies("agent"))) == (1, "partial", 2)


def test_warnings_go_back_along_with_faults(ask, model):
    def script():
        key, quote = yield from research()
        doubtful = f"{report(key, quote)}\n\nAbout 37.5% of rocks are bare."
        refusal = yield call("submit_report", markdown=f"{doubtful} They glow [@glow2019].")
        codes = [item["problem"].partition(":")[0] for item in refusal["problems"]]
        assert codes == ["unknown_citekey", "uncited_figure"]
        yield call("submit_report", markdown=doubtful)

    model(script)
    assert ask().code == 0


@pytest.mark.parametrize("skipped", ["theory", "against", "new query", "quote"])
def test_a_claim_needs_all_three_to_be_verified(ask, model, skipped):
    def script():
        key, quote = best_sentence((yield call("search", queries=["lichen thallus granite"])), "thallus")
        claim = yield call(
            "record_claim",
            statement="Lichens on granite grow.",
            evidence=[] if skipped == "quote" else [{"citekey": key, "quote": quote}],
            theory="" if skipped == "theory" else THEORY,
        )
        query = "Granite, LICHEN thallus" if skipped == "new query" else "drought"
        yield call("search", queries=[query], against="" if skipped == "against" else claim["id"])
        yield from insisting(report(key, quote))

    model(script)
    outcome = ask()
    assert (outcome.code, outcome.json["shortfalls"]) == (1, ["No claim was verified."])
    assert "unverified: it lacks" in outcome.report


def test_claims_cannot_smuggle_inventions_into_the_report(ask, model):
    def script():
        key, quote = yield from research()
        evidence = [{"citekey": key, "quote": quote}]
        attempts = {
            "is not in": {
                "statement": "x",
                "evidence": [{"citekey": key, "quote": quote.replace("12", "92")}],
            },
            "No work has": {"statement": "x", "evidence": [{"citekey": "glow2019", "quote": quote}]},
            "too short": {"statement": "x", "evidence": [{"citekey": key, "quote": "granite"}]},
            "92%": {"statement": quote.replace("12", "92"), "evidence": evidence},
            "Glow": {"id": "c1", "theory": "Glow et al. (2019) proved it."},
            "no longer c1": {"id": "c1", "statement": "Bogs emit methane."},
        }
        for cause, arguments in attempts.items():
            assert cause in (yield call("record_claim", **arguments))["error"]
        yield call("submit_report", markdown=report(key, quote))

    model(script)
    outcome = ask()
    assert outcome.code == 0
    assert "1 of 1 claims verified" in outcome.report


def test_a_chinese_report_may_cite_english_papers(ask, model):
    def script():
        key, quote = yield from research()
        answer = (
            f"## 回答\n\n花岗岩上的地衣直径五年增加了12%[@{key}]。原文为“{quote}”[@{key}]。\n\n"
            "## 下一步\n\n测量向阳样地。"
        )
        yield call("submit_report", markdown=answer)

    model(script)
    outcome = ask(question="地衣在花岗岩上长得多快？")
    assert outcome.code == 0
    assert (
        outcome.report.index("## 论断")
        < outcome.report.index("## 下一步")
        < outcome.report.index("## 参考文献")
    )
    assert f"第 2 页: “{GROWTH}" in outcome.report


def test_each_request_starts_with_the_one_before(ask, model):
    server = model(honest)
    ask()
    for before, after in pairwise(server.bodies("agent")):
        assert after["messages"][: len(before["messages"])] == before["messages"]
        assert after["tools"] == before["tools"]


def test_a_library_run_offers_nothing_that_leaves_the_machine(ask, model):
    server = model(honest)
    ask()
    offered = {tool["function"]["name"] for tool in server.bodies("agent")[0]["tools"]}
    assert not offered & {"web_search", "read_page", "trace", "fetch", "lookup"}


@pytest.mark.parametrize(
    ("library", "query"),
    [
        ("pdfs", "Limnonectes larvaepartus internal fertilization gives birth to tadpoles"),
        ("scifact/library.json", "apparent diffusion coefficient central white matter 28 wk"),
    ],
)
def test_real_libraries(cli, model, library, query):
    model(lambda: honest(query=query, against="contrary findings in other species"))
    outcome = cli("ask", f"What is known of {query}?", "--library", data(library), "--json")
    assert (outcome.code, outcome.json["shortfalls"]) == (0, [])
    assert "0 faults" in Path(outcome.json["report"]).read_text(encoding="utf-8")
