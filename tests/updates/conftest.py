import pytest

from tests.sources.conftest import world
from tests.updates.story import CITED, Story

__all__ = ["world"]


@pytest.fixture
def story(cli, root, world):
    """The services know three papers on lichens, and no report has been written yet."""
    world.add(*CITED)
    return Story(cli, root, world)


@pytest.fixture
def reported(story):
    story.write()
    return story
