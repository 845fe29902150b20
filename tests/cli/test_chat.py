"""`litloop chat`, from a pipe and in a real terminal."""

import io
import os
import select
import subprocess
import sys
import threading

import pytest

from tests.support.lichens import QUESTION, best_sentence, honest, write_library
from tests.support.model_server import Say, call
from tests.support.needs import missing


@pytest.fixture
def chat(cli, monkeypatch, tmp_path):
    cli("add", write_library(tmp_path / "papers"))

    def run(*lines, flags=()):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        return cli("--offline") if not flags else cli("chat", "--offline", *flags)

    return run


def test_commands_work_without_a_model_and_errors_do_not_end_the_chat(chat):
    outcome = chat(
        "/nonsense", "hello", "/study-init Lichens", f"/ask {QUESTION}", "/derive 1 + 1 = 2", "/help"
    )
    assert outcome.code == 0
    for expected in (
        "no command /nonsense",
        "needs a model",
        "project “Lichens”",
        "not a synthesis",
        "your consent",
        "/survey-map",
    ):
        assert expected in outcome.out


def test_an_answer_is_checked_and_the_conversation_can_be_continued(chat, model):
    def script():
        key, quote = best_sentence((yield call("search", queries=["lichen thallus granite"])), "thallus")
        assert "glow2019" in (yield Say("They glow [@glow2019]."))
        assert (yield Say(f"Correction: “{quote}” [@{key}]")) == "Sure?"
        yield Say("They glow [@glow2019].")
        yield Say("They really glow [@glow2019].")

    model(script)
    assert "Checked: 1 of 1" in chat("How do they grow?").out
    assert "⚠ They really glow" in chat("Sure?", flags=["--continue"]).out


def test_ask_runs_the_agent(chat, model):
    model(honest)
    assert "Complete (" in chat(f"/ask {QUESTION}").out


class RealTerminal:
    def __init__(self):
        if not hasattr(os, "openpty"):
            missing("a pseudo-terminal")
        self.fd, child = os.openpty()
        environment = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
        command = [sys.executable, "-m", "litloop", "chat", "--offline"]
        self.process = subprocess.Popen(
            command, env=environment, preexec_fn=lambda: os.login_tty(child), pass_fds=[child]
        )
        os.close(child)

    def type(self, keys, *, until):
        os.write(self.fd, keys.encode())
        shown = b""
        for expected in until:
            while expected.encode() not in shown:
                assert select.select([self.fd], [], [], 60)[0], f"no {expected!r} in {shown!r}"
                shown += os.read(self.fd, 4096)
            shown = shown.partition(expected.encode())[2]


def test_completion_consent_ctrl_c_and_history_in_a_real_terminal(model, cli):
    def script():
        yield call("loop_note", note="Set up the problem.")
        yield call("loop_close", failed=True, reason="Told to give up.")

    server = model(script)
    thinking = threading.Event()

    def hang_once(role, body):
        if len(server.requests) == 2:
            thinking.set()
            threading.Event().wait()

    server.before = hang_once
    terminal = RealTerminal()
    try:
        terminal.type("", until=["›"])
        terminal.type("/der", until=["Test a statement"])
        terminal.type("\t", until=["ive"])
        terminal.type(" 1 + 1 = 2\r", until=["[y/N]"])
        terminal.type("n\r", until=["needs your consent", "›"])
        terminal.type("\x1b[A", until=["1 + 1 = 2"])
        terminal.type("\r", until=["[y/N]"])
        terminal.type("y\r", until=["Set up the problem."])
        assert thinking.wait(60)
        terminal.type("\x03", until=["all work is kept", "›"])
        terminal.type("Give up.\r", until=["failed", "›"])
        os.write(terminal.fd, b"\x04")
        assert terminal.process.wait(60) == 0
    finally:
        terminal.process.kill()
        os.close(terminal.fd)
    assert "Give up." in [message["content"] for message in server.bodies("agent")[-1]["messages"]]
    (loop,) = cli("loop", "list", "--json").json
    assert (loop["status"], [entry["note"] for entry in loop["work"]]) == ("failed", ["Set up the problem."])
