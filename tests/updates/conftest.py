import pytest

from tests.support.services import World
from tests.updates.story import CITED, Story


@pytest.fixture(autouse=True)
def world(monkeypatch):
    with World().installed(monkeypatch) as running:
        yield running
    assert running.refused == []


@pytest.fixture
def story(cli, root, world):
    """The services know three papers on lichens, and no report has been written yet."""
    world.add(*CITED)
    return Story(cli, root, world)


@pytest.fixture
def reported(story):
    story.write()
    return story
