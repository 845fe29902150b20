import pytest

from litloop.project.settings import load_settings
from litloop.sources.services import Services
from tests.support.services import World


@pytest.fixture(autouse=True)
def world(monkeypatch):
    """In place before any settings are read."""
    with World().installed(monkeypatch) as running:
        yield running
    assert running.refused == []


@pytest.fixture
def scopus_key(world, monkeypatch):
    monkeypatch.setenv("SCOPUS_API_KEY", world["scopus"].key)
    return world["scopus"].key


@pytest.fixture
async def services(world, scopus_key):
    async with Services(load_settings()) as opened:
        yield opened
