"""The third-party evaluation data, which is not part of the repository."""

import os
import sys
from pathlib import Path

DATA = Path(os.environ.get("LITLOOP_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))


def data(relative: str) -> Path:
    path = DATA / relative
    if not path.exists():
        sys.exit(f"{path} is missing. Point LITLOOP_TEST_DATA at the evaluation data.")
    return path
