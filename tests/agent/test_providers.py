"""Each provider's own wire format and settings."""

from dataclasses import replace

import pytest

from tests.support.host_models import HostModel
from tests.support.lichens import QUESTION, honest
from tests.support.model_server import Fail


def reasoning(script):
    reply = next(script)
    while True:
        reply = script.send((yield replace(reply, reasoning="Let me think.")))


@pytest.fixture
def provider(model, monkeypatch):
    def start(name, script=honest):
        server, prefix = model(script), name.partition(":")[0].upper()
        monkeypatch.delenv("LITLOOP_MODEL_URL")
        monkeypatch.setenv("LITLOOP_MODEL", name)
        monkeypatch.setenv(f"LITLOOP_{prefix}_URL", server.url)
        monkeypatch.setenv(f"{prefix}_API_KEY", f"key-for-{prefix}")
        return server

    return start


def test_deepseek_gets_its_reasoning_back_and_the_cost_is_shown(ask, provider):
    server = provider("deepseek:deepseek-flash", lambda: reasoning(honest()))
    server.thinking_mode = True
    outcome = ask()
    assert outcome.code == 0
    assert 0 < outcome.json["usage"]["cost"] < 0.02
    assert " tokens, $0.0" in outcome.err
    assert {headers["Authorization"] for *_, headers in server.requests} == {"Bearer key-for-DEEPSEEK"}


@pytest.mark.parametrize("name", ["openai:gpt-4.1", "ollama:qwen3:8b"])
def test_chat_completions_providers(ask, provider, name):
    server = provider(name)
    assert ask().code == 0
    assert {body["model"] for _, body, _ in server.requests} == {name.partition(":")[2]}


def test_a_server_that_answers_in_one_piece_is_asked_once_and_its_tokens_count(ask, model):
    server = model(honest)
    server.streams = False
    outcome = ask()
    assert (outcome.code, outcome.json["status"]) == (0, "complete")
    assert outcome.json["usage"]["output_tokens"] == 10 * len(server.requests)


def test_a_server_that_refuses_to_stream_is_not_asked_to_again(ask, model):
    server = model(honest)
    server.streams = False
    server.before = lambda role, body: Fail(400, "stream is not supported") if "stream" in body else None
    assert ask().code == 0
    asked_to_stream = ["stream" in body for body in server.bodies("agent")]
    assert asked_to_stream[0]
    assert not any(asked_to_stream[1:])


def reading_json(script):
    reply = next(script)
    while True:
        reply = script.send((yield reply).json)


@pytest.mark.parametrize(
    ("name", "path", "wanted"),
    [
        ("anthropic:claude-sonnet-5-5", "", {"cache_control": {"type": "ephemeral", "ttl": "5m"}}),
        ("openai:gpt-6.1-sol", "/v1", {"store": False}),
    ],
)
def test_providers_with_a_wire_format_of_their_own(ask, monkeypatch, name, path, wanted):
    prefix = name.partition(":")[0].upper()
    with HostModel({QUESTION: lambda: reading_json(honest())}) as server:
        monkeypatch.setenv(f"LITLOOP_{prefix}_URL", server.url + path)
        monkeypatch.setenv(f"{prefix}_API_KEY", "key")
        outcome = ask("--model", name)
    assert (outcome.code, outcome.json["status"]) == (0, "complete")
    assert outcome.json["usage"]["cost"] > 0
    assert server.requests["judge"]
    assert all(wanted.items() <= request.body.items() for request in server.requests[QUESTION])


def test_max_cost_holds(ask, provider):
    provider("openai:gpt-4.1")
    outcome = ask("--max-cost", 0.006)
    assert outcome.code == 1
    assert 0 < outcome.json["usage"]["cost"] <= 0.006
    assert "0.006 was reached" in outcome.report


def test_a_local_server_gets_every_role_and_no_cloud_key(ask, model, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "cloud-key")
    monkeypatch.setenv("HTTP_PROXY", "http://proxy.invalid")
    server = model(honest)
    assert ask("--model", "openai:gpt-4.1").code == 0
    assert {role for role, *_ in server.requests} == {"agent", "judge"}
    assert not [headers for *_, headers in server.requests if "cloud-key" in str(headers)]


def test_resume_uses_the_model_that_the_run_began_with(ask, cli, model, monkeypatch):
    server = model(honest)
    monkeypatch.delenv("LITLOOP_MODEL")
    assert ask("--model", "flagged", "--max-tokens", 3000).code == 1
    assert cli("resume", "--max-tokens", 100_000).code == 0
    assert {body["model"] for _, body, _ in server.requests} == {"flagged"}
