"""One use of a command, and reading it from the text that follows a slash command."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from litloop.errors import InputError
from litloop.workflows.loops.commands import Command, command_named

if TYPE_CHECKING:
    from litloop.workflows.budget import Budget

LONGEST_ARGUMENT = 10_000

# A mark quotes only if it opens a word and its partner ends one, so that `Crohn's` and `5"` stay text.
_QUOTED = r"""(?:"[^"]*"|'[^']*'|“[^“”]*”)(?!\S)"""
_WORD = re.compile(rf"(?:--[a-z-]+=)?{_QUOTED}|\S+")
_FLAG = re.compile(r"--([a-z][a-z-]*)(?:=(.*))?", re.DOTALL)
_SECTION = re.compile(r"§\s*(\w+(?:\.\w+)*)")
_WITH_VALUE = ("root", "question", "section", "source")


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
            argument, section = _unquoted(_SECTION.sub("", argument, 1).strip()), section or sign[1]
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
    argument, flags = _split(raw_text)
    fields: dict[str, Any] = {}
    for flag, value in flags:
        if flag not in (known := (*command.flags, "root", "json")):
            raise InputError(
                f"{command.name} has no --{flag}. Its flags are --{', --'.join(known)}. "
                "If that was meant as text, put the text in quotation marks."
            )
        if bool(value) != (flag in _WITH_VALUE):
            raise InputError(f"--{flag} takes no value." if value else f"--{flag} needs a value.")
        if flag == "source":
            fields["sources"] = (*fields.get("sources", ()), value)
        else:
            fields[flag.replace("-", "_")] = Path(value) if flag == "root" else value or True
    return Invocation(command.name, argument, **fields).checked()


def _split(text: str) -> tuple[str, list[tuple[str, str]]]:
    """The argument, and each flag with its value. --question takes the words up to the next flag."""
    words = list(_WORD.finditer(text))
    marks = [(word, flag) for word in words if (flag := _FLAG.fullmatch(word[0]))]
    starts = [word.start() for word, _ in marks] + [len(text)]
    pieces, flags = [text[: starts[0]]], []
    for (word, flag), end in zip(marks, starts[1:], strict=True):
        value, rest = flag[2] or "", text[word.end() : end].strip()
        if flag[1] in _WITH_VALUE and not value and (first := _WORD.match(rest)):
            value = rest if flag[1] == "question" and not re.match(_QUOTED, rest) else first[0]
            rest = rest[len(value) :]
        flags.append((flag[1], _unquoted(value)))
        pieces.append(rest)
    return _unquoted(" ".join(piece.strip() for piece in pieces if piece.strip())), flags


def _unquoted(text: str) -> str:
    return text[1:-1] if re.fullmatch(_QUOTED, text) else text
