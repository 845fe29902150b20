import io
import json
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.support.host_models import HostModel
from tests.support.host_programs import OPT_IN
from tests.support.lichens import write_library

# These need programs from npm. Set LITLOOP_TEST_HOSTS to their folder to run them.
collect_ignore = [] if os.environ.get(OPT_IN) else ["test_programs_from_npm.py"]


@pytest.fixture(autouse=True)
def homes(isolated, tmp_path, monkeypatch):
    """Every host's home is a scratch folder with an awkward name."""
    home = tmp_path / "my home 家"
    home.mkdir()
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("LITLOOP_OFFLINE", "1")
    for variable, name in {"DSH_HOME": "dsh", "CLAUDE_CONFIG_DIR": "claude", "CODEX_HOME": "codex"}.items():
        monkeypatch.setenv(variable, str(home / name))
    return home


@pytest.fixture
def library(cli, tmp_path):
    assert cli("add", write_library(tmp_path / "papers")).code == 0


@pytest.fixture
def host_model():
    with ExitStack() as servers:
        yield lambda scripts, **roles: servers.enter_context(HostModel(scripts, **roles))


@pytest.fixture
def hook(cli, root, monkeypatch):
    """Send one event to `litloop hook`, and get its answer with the nesting taken out."""

    def send(event, session="one", **fields):
        fields = {"hook_event_name": event, "session_id": session, "cwd": str(root)} | fields
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(json.dumps(fields).encode())))
        # On a thread, because the hook starts an event loop and a test may be running one.
        with ThreadPoolExecutor(1) as thread:
            outcome = thread.submit(cli, "hook", "--host", "claude").result()
        assert outcome.code == 0, outcome.err
        answer = outcome.json if outcome.out else {}
        return answer.pop("hookSpecificOutput", {}) | answer

    return send
