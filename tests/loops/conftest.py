import shutil
from datetime import timedelta

import pytest

from litloop.project.clock import now
from tests.support.loops import Desk, stock


@pytest.fixture(scope="session")
def stocked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stocked")
    stock(folder)
    return folder


@pytest.fixture
def desk(cli, root, stocked):
    shutil.copytree(stocked, root, dirs_exist_ok=True)
    return Desk(cli, root)


@pytest.fixture
def later(monkeypatch):
    """Let the loops be read that much later than now: `later(hours=25)`."""

    def move(**span):
        monkeypatch.setattr("litloop.workflows.loops.record.now", lambda: now() + timedelta(**span))

    return move
