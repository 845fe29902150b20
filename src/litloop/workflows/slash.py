"""Reading the text that follows a slash command. What is not a flag stays exactly as it was typed."""

import re
from collections.abc import Sequence

from litloop.errors import InputError

# A mark quotes only if it opens a word and its partner ends one, so that `Crohn's` and `5"` stay text.
_QUOTED = r"""(?:"[^"]*"|'[^']*'|“[^“”]*”)(?!\S)"""
_WORD = re.compile(rf"(?:--[a-z-]+=)?{_QUOTED}|\S+")
_FLAG = re.compile(r"--([a-z][a-z-]*)(?:=(.*))?", re.DOTALL)
_WITH_VALUE = ("root", "question", "section", "source", "library", "mode")


def read_line(command: str, known: Sequence[str], text: str) -> tuple[str, dict[str, list[str]]]:
    """The argument, and the values given to each flag. A switch has the value ""."""
    argument, given = _split(text)
    flags: dict[str, list[str]] = {}
    for flag, value in given:
        if flag not in known:
            listed = f"Its flags are --{', --'.join(known)}. " if known else ""
            raise InputError(
                f"{command} has no --{flag}. {listed}"
                "If that was meant as text, put the text in quotation marks."
            )
        if bool(value) != _takes_value(flag):
            raise InputError(f"--{flag} takes no value." if value else f"--{flag} needs a value.")
        flags.setdefault(flag, []).append(value)
    return argument, flags


def unquoted(text: str) -> str:
    return text[1:-1] if re.fullmatch(_QUOTED, text) else text


def _takes_value(flag: str) -> bool:
    return flag in _WITH_VALUE or flag.startswith("max-")


def _split(text: str) -> tuple[str, list[tuple[str, str]]]:
    """--question takes the words up to the next flag."""
    words = list(_WORD.finditer(text))
    marks = [(word, flag) for word in words if (flag := _FLAG.fullmatch(word[0]))]
    starts = [word.start() for word, _ in marks] + [len(text)]
    pieces, flags = [text[: starts[0]]], []
    for (word, flag), end in zip(marks, starts[1:], strict=True):
        value, rest = flag[2] or "", text[word.end() : end].strip()
        if _takes_value(flag[1]) and not value and (first := _WORD.match(rest)):
            value = rest if flag[1] == "question" and not re.match(_QUOTED, rest) else first[0]
            rest = rest[len(value) :]
        flags.append((flag[1], unquoted(value)))
        pieces.append(rest)
    return unquoted(" ".join(piece.strip() for piece in pieces if piece.strip())), flags
