import shutil

import pytest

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
