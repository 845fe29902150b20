"""/ask and /resume, as typed in the chat or in a host."""

from dataclasses import dataclass
from pathlib import Path
from typing import cast, get_args

from litloop.errors import InputError
from litloop.report.record import Mode
from litloop.workflows.budget import Limits
from litloop.workflows.loops.commands import Command
from litloop.workflows.slash import read_line

_LIMITS = ("max-searches", "max-tokens", "max-cost", "max-minutes")
ASK = Command(
    "ask",
    "Answer a question with a report whose citations are checked.",
    "QUESTION [--mode search|knowledge] [--library PATH] [--source NAME]",
    flags=("mode", "library", "source", "root", *_LIMITS),
)
RESUME = Command(
    "resume", "Take up a run or loop where it stopped.", "[ID]", flags=("root", "allow-code", *_LIMITS)
)


@dataclass(frozen=True)
class Request:
    argument: str
    flags: dict[str, list[str]]

    @classmethod
    def parse(cls, command: Command, line: str) -> "Request":
        return cls(*read_line(command.name, command.flags, line))

    @property
    def root(self) -> Path | None:
        return Path(self.flags["root"][-1]) if "root" in self.flags else None

    @property
    def library(self) -> list[Path]:
        return [Path(path).expanduser() for path in self.flags.get("library", [])]

    @property
    def sources(self) -> list[str]:
        return self.flags.get("source", [])

    @property
    def allow_code(self) -> bool:
        return "allow-code" in self.flags

    @property
    def mode(self) -> Mode:
        if (mode := self.flags.get("mode", ["search"])[-1]) not in get_args(Mode):
            raise InputError(f"There is no mode {mode!r}. Choose search or knowledge.")
        return cast("Mode", mode)

    @property
    def limits(self) -> Limits:
        given = {name.removeprefix("max-"): self.flags[name][-1] for name in _LIMITS if name in self.flags}
        try:
            counts = {name: int(given[name]) for name in ("tokens", "searches") if name in given}
            amounts = {name: float(given[name]) for name in ("cost", "minutes") if name in given}
        except ValueError as error:
            raise InputError("A limit must be a number, as in --max-searches 20.") from error
        return Limits(
            counts.get("tokens"), counts.get("searches"), amounts.get("cost"), amounts.get("minutes")
        )
