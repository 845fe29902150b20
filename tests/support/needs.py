"""What a test may need beyond the package. A user's run skips without it; CI fails."""

import os
import shutil
from pathlib import Path

import pytest

from benchmarks.data import DATA

REPOSITORY = Path(__file__).parents[2]


def missing(what):
    if os.environ.get("CI"):
        pytest.fail(f"CI must provide {what}")
    pytest.skip(f"needs {what}", allow_module_level=True)


def data(relative):
    """A file or folder of the third-party evaluation data, which is not part of the repository."""
    path = DATA / relative
    if not path.exists():
        missing(f"the evaluation data ({relative}); point LITLOOP_TEST_DATA at it")
    return path


def program(name):
    return shutil.which(name) or missing(f"the program {name}")
