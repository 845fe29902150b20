import json
import logging
import os
import re
import socket
from contextlib import ExitStack
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings

from litloop.cli.main import main
from litloop.project.project import Project
from litloop.works.record import Author, Work
from tests.support.model_server import ModelServer

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")

_USERS_OWN = re.compile(
    r"LITLOOP_(?!TEST_)|DSH_|SCOPUS_|OPENALEX_|OPENAI_|ANTHROPIC_|DEEPSEEK_|OLLAMA_|CLAUDE|CODEX_|.*_API_KEY$|.*_PROXY$",
    re.IGNORECASE,
)


def pytest_configure(config):
    config.addinivalue_line("markers", "hub: may download a model from Hugging Face")


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch, request):
    """No test sees the user's settings or reaches beyond loopback."""
    for name in filter(_USERS_OWN.match, list(os.environ)):
        monkeypatch.delenv(name)
    monkeypatch.setenv("LITLOOP_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("LITLOOP_EMBEDDER", "none")
    monkeypatch.setenv("LITLOOP_LOCAL_JUDGE", "none")
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    if not request.node.get_closest_marker("hub"):
        monkeypatch.setattr(socket, "getaddrinfo", _loopback_only(socket.getaddrinfo))
    yield
    logger = logging.getLogger("litloop")
    logger.handlers, logger.propagate = [], True


def _loopback_only(resolve):
    def guarded(host, *arguments, **options):
        if host not in (None, "localhost", "127.0.0.1", "::1", b"localhost", b"127.0.0.1"):
            pytest.fail(f"a test tried to reach {host}")
        return resolve(host, *arguments, **options)

    return guarded


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def root(tmp_path):
    """The project folder, which is also the working folder."""
    return tmp_path / "project"


@pytest.fixture
def project(root):
    with Project(root) as opened:
        yield opened


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    """Run `litloop` in this process: `cli("list", "--json").json`."""

    def run(*arguments):
        capsys.readouterr()
        code = main([str(argument) for argument in arguments])
        return Outcome(code, *capsys.readouterr())

    return run


@pytest.fixture
def work():
    return Work(
        citekey="reed2020",
        title="Lichen growth on coastal granite",
        authors=(Author(family="Reed", given="A."),),
        year=2020,
        abstract="Thallus diameter rose by 12% over five years on north-facing rock.",
    )


@pytest.fixture
def model(monkeypatch):
    """Start a scripted model on loopback and make it the configured one: `model(script)`."""
    monkeypatch.setattr("litloop.agent.client.RETRY_WAITS", (0, 0, 0))
    with ExitStack() as servers:

        def start(agent=None, **roles):
            server = servers.enter_context(ModelServer(agent, **roles))
            for name, value in server.environment.items():
                monkeypatch.setenv(name, value)
            return server

        yield start
