from pathlib import Path

import pytest

from tests.support.lichens import QUESTION, write_library


@pytest.fixture
def library(tmp_path):
    return write_library(tmp_path / "my papers 论文")


@pytest.fixture
def ask(cli, library):
    """`litloop ask` over the lichen library. The outcome also has the report's text."""

    def run(*flags, question=QUESTION):
        outcome = cli("ask", question, "--library", library, "--json", *flags)
        path = outcome.json.get("report")
        outcome.report = Path(path).read_text(encoding="utf-8") if path else None
        return outcome

    return run
