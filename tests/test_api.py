"""The Python API, which later releases must keep."""

import inspect
import re
import subprocess
import sys

import pytest

import litloop
from tests.support.needs import REPOSITORY

pytestmark = pytest.mark.anyio


def test_the_documented_signatures_are_the_real_ones():
    page = (REPOSITORY / "docs" / "python.md").read_text(encoding="utf-8")
    documented = dict(re.findall(r"^\| `(\w+)\((.*?)\)`", page, re.MULTILINE))
    assert {name for name in litloop.__all__ if name.islower()} == {*documented, "open_project"}
    for name, parameters in documented.items():
        assert list(inspect.signature(getattr(litloop, name)).parameters) == re.findall(r"\w+", parameters)


def test_importing_the_package_loads_nothing_else():
    code = "import sys; from litloop import errors; sys.exit('pydantic' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_an_unknown_name_or_setting_is_refused():
    assert not hasattr(litloop, "Discovery")
    with pytest.raises(litloop.InputError, match="no setting 'modle'"):
        litloop.open_project(modle="none")
