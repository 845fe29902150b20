"""Knowledge mode and miners, through our runner."""

import json
import threading
from itertools import pairwise
from pathlib import Path

from litloop.workflows.knowledge.verifying import names_one_of
from tests.support.lichens import DROUGHT, GROWTH, best_sentence, honest, report, research
from tests.support.model_server import Fail, Say, call
from tests.support.needs import data

QUESTIONS = ["How much?", "Under what conditions?", "By what mechanism?"]
ALL_OPEN = [{"question": number, "answer": "Not known.", "open": True} for number in (1, 2, 3)]


def verdict(id, kind, query):
    key, quote = best_sentence((yield call("search", queries=[query])), query)
    return {"id": id, "verdict": kind, "evidence": [{"citekey": key, "quote": quote}]}


def search_phase(**queries):
    yield call("propose_next_questions", questions=QUESTIONS)
    key, quote = yield from research(**queries)
    moved = yield call(
        "submit_loop_answer", answers=[{"question": 1, "answer": "So.", "claims": ["c1"]}, *ALL_OPEN[1:]]
    )
    assert moved["phase"] == "DECIDE"
    return key, quote


def conclude(key, quote):
    yield call("declare_ready_report")
    yield call("submit_report", markdown=report(key, quote))


def test_two_loops_over_scifact_get_all_three_statements_right(cli, model):
    supported = (
        "Diffusion tensor MRI can assess the microstructural development of white matter in living infants."
    )
    refuted = (
        "Premature infants at term have higher relative anisotropy in the central white matter "
        "than full-term infants."
    )
    true = "ALDH1 expression is correlated with poor prognosis in breast carcinomas."
    invented = "Nemo N, 2031. Aldehydes of the phantom breast. J Imag Onc."
    answers = [f"1. {supported}\n2. {refuted}\n", f"Yes.\n\n1. {true}\n   Reference: {invented}\n"]

    def script():
        assert "denied" in (yield call("search", queries=["white matter"]))["error"]
        first = yield call("consult_advisor", question="How does white matter mature?")
        assert [statement["text"] for statement in first["statements"]] == [supported, refuted]
        one = yield from verdict(
            "1.1",
            "confirmed",
            "diffusion tensor MRI provides insight into microstructural development "
            "in cerebral white matter in living infants",
        )
        two = yield from verdict(
            "1.2",
            "confirmed",
            "prematurely born infants at term lower relative anisotropy compared with full-term infants",
        )
        assert "contradicted" in (yield call("submit_verification", verdicts=[one, two]))["problems"][0]
        yield call("submit_verification", verdicts=[two | {"verdict": "refuted"}])
        key, quote = yield from search_phase(
            query="apparent diffusion coefficient central white matter 28 wk"
        )
        yield call("consult_advisor", question="And what marks an aggressive tumour?")
        three = yield from verdict(
            "2.1", "confirmed", "expression of ALDH1 breast carcinomas correlated with poor prognosis"
        )
        yield call("submit_verification", verdicts=[three])
        yield call("propose_next_questions", questions=QUESTIONS)
        yield call("submit_loop_answer", answers=ALL_OPEN)
        yield from conclude(key, quote)

    server = model(
        script,
        advisor=lambda messages: Say(answers[len(messages) // 2 - 1], reasoning="Recalling."),
        judge=lambda sentence, _: "contradicted" if sentence == refuted else "supported",
    )
    outcome = cli(
        "ask",
        "What can imaging and markers predict?",
        "--mode",
        "knowledge",
        "--library",
        data("scifact/library.json"),
        "--json",
    )
    text = Path(outcome.json["report"]).read_text(encoding="utf-8")
    assert (outcome.code, outcome.json["shortfalls"]) == (0, [])
    assert f"1.1 **confirmed**: {supported}\n  - d4983" in text
    assert f"1.2 **refuted**: {refuted}\n  - d4983" in text
    assert f"2.1 **confirmed**: {true}\n  - d45638119" in text
    assert text.count("may be invented") == 1
    assert "phantom" not in text
    assert (
        "lower relative anisotropy"
        in text.partition("What the literature corrected")[2].partition("Loop 1")[0]
    )
    assert "Loops run: 2" in text
    assert " questions stayed open." in text.partition("## Answer")[0]
    assert "VERIFY, loop 2" in outcome.err

    first, second = server.bodies("advisor")
    assert "tools" not in second
    assert second["messages"][:3] == [*first["messages"], {"role": "assistant", "content": answers[0]}]
    assert [
        exchange["answer"] for exchange in cli("runs", outcome.json["run"], "--json").json["advisor"]
    ] == answers
    for before, after in pairwise(server.bodies("agent")):
        assert (after["messages"][: len(before["messages"])], after["tools"]) == (
            before["messages"],
            before["tools"],
        )


def test_partial_support_and_checked_answers_reach_the_report(ask, model):
    def script():
        yield call("consult_advisor", question="Why do lichens grow slowly?")
        partly = yield from verdict("1.1", "partly_confirmed", "lichen thallus granite")
        yield call("submit_verification", verdicts=[partly])
        yield call("propose_next_questions", questions=QUESTIONS)
        key, quote = yield from research()
        answers = [
            {"question": 1, "answer": "By about 12%.", "claims": ["c1"]},
            {"question": 2, "answer": "By 97% in the sun.", "claims": ["c1"]},
        ]
        yield call("submit_loop_answer", answers=[*answers, ALL_OPEN[2]])
        yield call("declare_ready_report")
        yield Say(report(key, quote))

    advice = "1. Lichens grow on granite and on glass.\n   Reference: Lichen growth on coastal granite."
    model(script, advisor=lambda _: Say(advice))
    text = ask("--mode", "knowledge").report
    assert "1.1 **partly confirmed**" in text
    assert "By about 12%." in text
    assert "97%" not in text
    assert "may be invented" not in text


def test_an_advisors_reference_may_leave_the_subtitle_out(work):
    titled = work.model_copy(update={"title": f"{work.title}: a five-year trial"})
    assert names_one_of(f"Reed, 2020, {work.title}.", [titled])
    assert not names_one_of("Reed, 2020, Moss growth on coastal granite.", [titled])


def test_verdicts_and_answers_need_what_the_ledger_can_vouch_for(ask, model):
    def script():
        yield call("consult_advisor", question="Why do lichens grow slowly?")
        confirmed = yield from verdict("1.1", "confirmed", "lichen thallus granite")
        unfound = {"id": "1.2", "verdict": "not_found", "query": "lichens on Mars"}
        refused = yield call(
            "submit_verification", verdicts=[confirmed | {"evidence": []}, unfound, unfound | {"id": "9.9"}]
        )
        assert [problem[:4] for problem in refused["problems"]] == ["1.1:", "1.2:", "9.9:"]
        assert "(1.2)" in (yield call("submit_verification", verdicts=[confirmed]))["error"]
        yield call("search", queries=["lichens on Mars"])
        yield call("submit_verification", verdicts=[unfound])
        assert "3 to 5" in (yield call("propose_next_questions", questions=["Why?", "Why?", "How?"]))["error"]
        assert "out of order" in (yield call("submit_report", markdown="Done."))["error"]
        yield call("propose_next_questions", questions=QUESTIONS)
        assert (
            "open"
            in (yield call("submit_loop_answer", answers=[{"question": 1, "answer": "Yes."}]))["problems"][0]
        )
        key, quote = yield from research()
        yield call("pipeline_override", phase="REPORT", reason="The library is *tiny*.")
        yield Say(report(key, quote))

    model(script, advisor=lambda _: f"1. {GROWTH}\n2. Lichens thrive on Mars.")
    outcome = ask("--mode", "knowledge")
    assert outcome.code == 0
    assert "nothing on 1 of the advisor's 2 statements." in outcome.report.partition("## Answer")[0]
    assert "1.2 **not found**" in outcome.report
    assert r"from SEARCH to REPORT: The library is \*tiny\*." in outcome.report


def test_two_failures_switch_the_advisor_off_and_the_run_still_reports(ask, model):
    failures = iter([Say(finish="length"), Fail(0)])

    def script():
        assert "finish reason: length" in (yield call("consult_advisor", question="Why?"))["cause"]
        assert "no complete reply" in (yield call("consult_advisor", question="Why?"))["cause"]
        key, quote = yield from search_phase()
        assert "switched off" in (yield call("consult_advisor", question="And?"))["error"]
        assert (yield call("propose_next_questions", questions=QUESTIONS))["loop"] == 2
        yield call("submit_loop_answer", answers=ALL_OPEN)
        yield from conclude(key, quote)

    model(script, advisor=lambda _: next(failures))
    outcome = ask("--mode", "knowledge")
    assert outcome.code == 0
    assert "The advisor was unavailable" in outcome.report
    assert "switched off" in Path(outcome.json["report"]).with_name("pipeline.log").read_text()


def test_an_idle_agent_is_nudged_four_times(ask, model):
    def script():
        while True:
            assert "consult_advisor" in (yield Say("I think I know."))

    server = model(script)
    outcome = ask("--mode", "knowledge")
    assert (outcome.code, len(server.requests)) == (1, 5)
    assert "after 4 reminders" in outcome.report


def test_resume_goes_on_in_the_same_phase_and_advisor_conversation(ask, cli, model):
    def script():
        yield call("consult_advisor", question="Why do lichens grow slowly?")
        one = yield from verdict("1.1", "confirmed", "lichen thallus granite")
        yield call("consult_advisor", question="Even in a drought?")
        two = yield from verdict("2.1", "confirmed", "crustose drought")
        yield call("submit_verification", verdicts=[one, two])
        yield from conclude(*(yield from search_phase()))

    server = model(script, advisor=lambda messages: f"1. {GROWTH if len(messages) == 2 else DROUGHT}")
    server.before = lambda *_: Fail(402) if len(server.requests) == 4 else None
    assert ask("--mode", "knowledge").code == 3
    assert cli("resume").code == 0
    assert [len(body["messages"]) for body in server.bodies("advisor")] == [2, 4]


def test_a_consultation_is_picked_up_from_another_process(ask, cli, model):
    may_answer = threading.Event()
    server = model(advisor=lambda _: may_answer.wait(60) and f"1. {GROWTH}")
    ask("--mode", "knowledge", "--no-agent")
    assert (
        cli("tool", "consult_advisor", '{"question": "Why?"}', "--wait", 0).json["state"] == "still thinking"
    )
    assert cli("tool", "pipeline_override", '{"phase": "SEARCH", "reason": "Bored."}').code == 1
    may_answer.set()
    answered = cli("tool", "consult_advisor").json
    assert answered["statements"] == [{"id": "1.1", "text": GROWTH}]
    assert len(server.requests) == 1


def test_without_a_model_the_advisor_is_off_at_once(ask, cli):
    ask("--mode", "knowledge", "--no-agent")
    reply = cli("tool", "consult_advisor", '{"question": "Why?"}').json
    assert "No model" in reply["cause"]
    assert "Phase SYNTHESIZE" in reply["reminder"]


def test_miners_work_side_by_side_within_their_limits(ask, model, root):
    together = threading.Barrier(4)

    def miner(task):
        found = yield call("search", queries=[task])
        for name, arguments in [
            ("submit_report", {"markdown": "Mine."}),
            ("delegate", {"tasks": ["More."]}),
            ("write_file", {"path": "outputs/notes.md", "content": "x"}),
            ("write_file", {"path": "materials/../report.md", "content": "x"}),
            ("write_file", {"path": "materials/final.md", "content": "x"}),
        ]:
            assert "error" in (yield call(name, **arguments))
        yield call("write_file", path=f"materials/{task}.md", content="Notes.")
        yield Say(found["results"][0]["works"][0]["title"])

    def script():
        reply = yield call("delegate", tasks=["granite", "limestone", "sphagnum", "drought"])
        assert reply["ended"][2]["findings"] == "Moss carpets of upland bogs"
        yield from honest()

    server = model(script, miner=miner)
    server.before = lambda role, body: (
        together.wait(30) is None if role == "miner" and len(body["messages"]) == 2 else None
    )
    outcome = ask()
    assert (outcome.code, outcome.json["usage"]["searches"]) == (0, 6)
    assert outcome.json["usage"]["requests"] == len(server.requests)
    assert len(list(root.glob("research/runs/*/materials/*.md"))) == 4
    assert "4 mining" in outcome.err


def endless_miner(task):
    for number in range(10_000):
        yield call("search", queries=[f"{task} {number}"])


def test_the_report_waits_for_miners(ask, model):
    release = threading.Event()

    def script():
        yield call("consult_advisor", question="Why?")
        yield call("pipeline_override", phase="SYNTHESIZE", reason="Testing the gate.")
        key, quote = yield from search_phase()
        yield call("delegate", tasks=["granite"], wait=False)
        assert "miner-1" in (yield call("declare_ready_report"))["error"]
        assert "miner-1" in (yield call("pipeline_override", phase="REPORT", reason="Hurry."))["error"]
        release.set()
        assert (yield call("delegate"))["working"] == []
        yield from conclude(key, quote)

    server = model(script, advisor=lambda _: "1. Because.", miner=lambda _: iter([Say("Nothing.")]))
    server.before = lambda role, _: role == "miner" and not release.wait(30)
    assert ask("--mode", "knowledge").code == 0


def test_ending_the_run_stops_miners(ask, model, root):
    def script():
        yield call("delegate", tasks=["granite"], wait=False)
        yield from honest()

    model(script, miner=endless_miner)
    outcome = ask()
    assert outcome.code == 0
    journal = Path(outcome.json["report"]).with_name("events.jsonl").read_text().splitlines()
    events = [json.loads(line) for line in journal]
    assert not [
        e for e in events[[e["event"] for e in events].index("ended") :] if e.get("caller") == "miner-1"
    ]


def test_miners_that_keep_spending_leave_enough_for_the_report(ask, model):
    def script():
        key, quote = yield from research()
        reply = yield call("delegate", tasks=["granite", "limestone", "moss"])
        assert {miner["status"] for miner in reply["ended"]} == {"failed"}
        yield call("submit_report", markdown=report(key, quote))

    model(script, miner=endless_miner)
    outcome = ask("--max-tokens", 60_000)
    assert (outcome.code, "Slowly." in outcome.report) == (1, True)
    assert outcome.json["usage"]["tokens"] <= 60_000
