"""Models that misbehave, providers that fail, and budgets that run out."""

import json
import socket

import pytest

from tests.support.lichens import GROWTH, best_sentence, honest, report, research
from tests.support.model_server import Fail, Say, call

SEARCH = '{"queries": ["lichen thallus granite"]}'


@pytest.mark.parametrize(
    "reply",
    [
        Say(calls=[("search", "{'queries': ['lichen thallus granite',],}")]),
        Say(calls=[("search", f"Here you go:\n```json\n{SEARCH}\n```")]),
        Say(calls=[("search", json.dumps(SEARCH))]),
        Say(calls=[("search", '{"queries": "lichen thallus granite", "against": null}')]),
        Say(f'<think>Hm.</think><tool_call>{{"name": "search", "arguments": {SEARCH}}}</tool_call>'),
        Say(f'{{"name": "search", "parameters": {SEARCH}}}'),
    ],
)
def test_a_nearly_valid_call_is_mended(ask, model, reply):
    def script():
        assert best_sentence((yield reply), "thallus")[1] == GROWTH
        yield from honest()

    model(script)
    assert ask().code == 0


@pytest.mark.parametrize(
    ("reply", "advice"),
    [
        (Say(calls=[("search", "please look for lichens")]), "queries"),
        (Say(calls=[("google", SEARCH)]), "no tool 'google'"),
    ],
)
def test_an_unusable_call_is_explained(ask, model, reply, advice):
    def script():
        assert advice in (yield reply)["error"]
        yield from honest()

    model(script)
    assert ask().code == 0


@pytest.mark.parametrize(
    "reply",
    [
        Say(),
        Say("<think>Only thoughts.</think>"),
        Say(calls=[("submit_report", '{"markdown": "Ha')], finish="length"),
    ],
)
def test_empty_and_cut_off_replies_are_retried_a_bounded_number_of_times(ask, model, reply):
    def script():
        yield reply
        yield from research()
        while True:
            yield reply

    server = model(script)
    outcome = ask()
    assert (outcome.code, outcome.json["status"]) == (3, "partial")
    assert "3 times in a row" in outcome.err
    assert len(server.bodies("agent")) == 7
    assert GROWTH in outcome.report


def test_a_model_that_goes_in_circles_is_stopped(ask, model):
    def script():
        while True:
            yield call("search", queries=["lichen thallus granite"])

    server = model(script)
    outcome = ask()
    assert outcome.code == 1
    assert "repeated calls" in outcome.report
    assert outcome.json["usage"]["searches"] == 1
    assert len(server.requests) < 15


@pytest.mark.parametrize(
    ("status", "attempts"), [(429, 4), (500, 4), (503, 4), (0, 4), (400, 1), (401, 1), (402, 1), (422, 1)]
)
def test_only_passing_failures_are_retried(ask, model, monkeypatch, root, status, attempts):
    monkeypatch.setenv("LITLOOP_MODEL_KEY", "sk-very-secret")
    server = model(honest)
    server.before = lambda *_: Fail(status, "bad key sk-very-secret")
    outcome = ask()
    assert (outcome.code, len(server.requests)) == (3, attempts)
    assert f"litloop resume {outcome.json['run']}" in outcome.err
    assert "sk-very-secret" not in outcome.err
    assert not [path for path in root.rglob("*") if path.is_file() and b"sk-very-secret" in path.read_bytes()]


def test_a_server_that_is_not_there_is_named(ask, model, monkeypatch):
    model(honest)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("LITLOOP_MODEL_URL", url := f"http://127.0.0.1:{closed.getsockname()[1]}/v1")
        outcome = ask()
    assert outcome.code == 3
    assert url in outcome.err


@pytest.mark.parametrize("failing", range(6))
def test_resume_pays_for_nothing_twice(ask, cli, model, failing):
    def script():
        key, quote = yield from research()
        yield call(
            "submit_report", markdown=f"{report(key, quote)}\n\nLichen thallus diameter rose [@{key}]."
        )

    server = model(script)
    server.before = lambda *_: Fail(402) if len(server.requests) == failing + 1 else None
    assert ask().code == 3
    resumed = cli("resume", "--json")
    assert (resumed.code, resumed.json["usage"]["searches"]) == (0, 2)
    answered = [json.dumps(body) for index, (_, body, _) in enumerate(server.requests) if index != failing]
    assert len(answered) == len(set(answered)) == resumed.json["usage"]["requests"]
    assert cli("resume", "--json").json == resumed.json


def restless():
    """Researches until it is told to stop, then reports."""
    key, quote = yield from research()
    for number in range(1000):
        if "error" in (yield call("search", queries=[f"lichen growth {number}"])):
            break
    yield call("submit_report", markdown=report(key, quote))


@pytest.mark.parametrize(("flag", "limit"), [("--max-tokens", 150_000), ("--max-searches", 4)])
def test_a_spent_budget_ends_in_the_models_own_partial_report(ask, model, flag, limit):
    model(restless)
    outcome = ask(flag, limit)
    assert (outcome.code, outcome.json["status"]) == (1, "partial")
    assert outcome.json["usage"][flag.removeprefix("--max-")] <= limit
    assert "Slowly." in outcome.report
    assert f"budget of {limit:,}" in outcome.report


def test_a_tiny_budget_ends_in_a_brief_and_can_be_raised(ask, cli, model):
    model(honest)
    outcome = ask("--max-tokens", 3000)
    assert (outcome.code, outcome.json["usage"]["requests"]) == (1, 1)
    assert "not a synthesis" in outcome.report
    assert GROWTH in outcome.report
    assert cli("resume").code == 1
    assert cli("resume", "--max-tokens", 100_000).code == 0


def test_a_report_that_the_budget_cut_short_can_be_taken_further(ask, cli, model):
    def script():
        yield from restless()
        yield from honest(query="crustose lichens drought", against="limestone growth stops")

    model(script)
    assert ask("--max-searches", 3).code == 1
    assert cli("resume", "--json").json["status"] == "partial"
    resumed = cli("resume", "--max-searches", 10, "--json")
    assert (resumed.code, len(resumed.json["cited"])) == (0, 2)


def test_the_time_limit_ends_a_call_that_hangs(ask, model):
    model(honest).latency = 20
    outcome = ask("--max-minutes", 0.01)
    assert outcome.code == 1
    assert "0.01 minutes" in outcome.report


@pytest.mark.parametrize("known", [True, False])
def test_old_results_leave_a_full_context_and_stay_in_the_ledger(ask, model, monkeypatch, known):
    def script():
        key, _ = yield from research()
        for number in range(25):
            yield call("search", queries=[f"lichen growth granite drought {number}"])
        status = yield call("loop_status")
        yield call("submit_report", markdown=report(key, status["claims"][0]["evidence"][0]["quote"]))

    if known:
        monkeypatch.setenv("LITLOOP_CONTEXT_TOKENS", "5000")
    server = model(script)
    too_long = Fail(400, "This model's maximum context length is 5000 tokens.", "context_length_exceeded")
    server.before = lambda _, body: too_long if not known and len(json.dumps(body)) > 24_000 else None
    assert ask().code == 0
    last = server.bodies("agent")[-1]
    assert len(json.dumps(last)) < 24_000
    assert "How fast is lichen growth" in last["messages"][1]["content"]
