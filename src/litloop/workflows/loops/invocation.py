"""One use of a command, and reading it from the text that follows a slash command."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from litloop.errors import InputError
from litloop.workflows.loops.commands import Command, command_named
from litloop.workflows.slash import read_line, unquoted

if TYPE_CHECKING:
    from litloop.workflows.budget import Budget

LONGEST_ARGUMENT = 10_000

_SECTION = re.compile(r"§\s*(\w+(?:\.\w+)*)")


@dataclass(frozen=True)
class Invocation:
    name: str
    argument: str = ""
    root: Path | None = None
    """As typed. The caller resolves it against the user's working folder, and opens the project there."""
    no_init: bool = False
    dry_run: bool = False
    force: bool = False
    next: bool = False
    question: str | None = None
    section: str | None = None
    abort: bool = False
    brief: bool = False
    json: bool = False
    allow_code: bool = False
    sources: tuple[str, ...] = ()
    max_nudges: int | None = None
    budget: "Budget | None" = None
    take_up: bool = False
    """If this very loop is running already, go on with it."""

    @property
    def command(self) -> Command:
        return command_named(self.name)

    def checked(self) -> "Invocation":
        """With its argument tidied, and `§N` read as the section."""
        command, argument, section = self.command, self.argument.strip(), self.section
        if "section" in command.flags and (sign := _SECTION.search(argument)):
            argument, section = unquoted(_SECTION.sub("", argument, 1).strip()), section or sign[1]
        if command.needs_argument and not any(character.isalnum() for character in argument):
            raise InputError(f"{self.name} needs an argument. Usage: {self.name} {command.hint}")
        if len(argument) > LONGEST_ARGUMENT:
            raise InputError(f"The argument is over {LONGEST_ARGUMENT:,} characters. Shorten it.")
        if re.search("[\0\ud800-\udfff]", argument + (self.question or "")):
            raise InputError("The argument holds bytes that are not text. Type it again, in UTF-8.")
        if section is not None and not _SECTION.fullmatch(f"§{section.removeprefix('§')}"):
            raise InputError(f"{section!r} is not a section. Give its number, such as 3 or 2.1.")
        if self.max_nudges is not None and self.max_nudges < 0:
            raise InputError("--max-nudges must be 0 or more.")
        return replace(self, argument=argument, section=section and section.removeprefix("§").strip())


def parse_line(name: str, raw_text: str) -> Invocation:
    """`raw_text` is all that follows `/name`. What is not a flag is the argument, exactly as it was typed."""
    command = command_named(name.removeprefix("/"))
    argument, flags = read_line(command.name, (*command.flags, "root", "json"), raw_text)
    sources = tuple(flags.pop("source", ()))
    fields: dict[str, Any] = {
        flag.replace("-", "_"): Path(values[-1]) if flag == "root" else values[-1] or True
        for flag, values in flags.items()
    }
    return Invocation(command.name, argument, sources=sources, **fields).checked()
