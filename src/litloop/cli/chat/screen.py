"""Writing to the user: streamed text, with progress lines kept off its line."""

import logging
import sys

from litloop.cli.common import printable
from litloop.cli.loops import print_page
from litloop.evidence.findings import Findings


class Screen(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self._mid_line = False

    def stream(self, text: str) -> None:
        print(printable(text), end="", flush=True)
        self._mid_line = not text.endswith("\n") if text else self._mid_line

    def say(self, text: str | None = None) -> None:
        if self._mid_line:
            self.stream("\n")
        if text:
            print(printable(text), flush=True)

    def page(self, text: str) -> None:
        self.say()
        print_page(text)

    def emit(self, record: logging.LogRecord) -> None:
        self.say()
        line = printable(record.getMessage())
        dim = record.levelno < logging.WARNING and sys.stderr.isatty()
        print(f"\x1b[2m{line}\x1b[0m" if dim else line, file=sys.stderr)

    def verdict(self, findings: Findings) -> None:
        """What the check made of an answer that has just been streamed."""
        for sentence in findings.sentences:
            for problem in sentence.problems:
                if problem.code != "unknown":
                    self.say(f"⚠ {sentence.text}\n  {problem.code}: {problem.message}")
        if cited := findings.cited:
            passed = sum(not sentence.faults for sentence in cited)
            self.say(f"Checked: {passed} of {len(cited)} cited sentences have no fault.")
