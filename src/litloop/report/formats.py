"""The formats that an export can have, and the files that each consists of."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, get_args

from litloop.errors import InputError

Format = Literal["html", "docx", "latex", "pdf", "bib", "ris", "csl", "csv"]
Sheet = Literal["evidence", "searches", "references"]

TYPESET: tuple[Format, ...] = ("docx", "latex", "pdf")
SUFFIXES: dict[Format, str] = {name: f".{name}" for name in get_args(Format)} | {
    "latex": ".tex",
    "csl": ".json",
}


@dataclass
class Rendered:
    files: dict[Path, str | bytes]
    """The one that was asked for comes first."""
    warnings: list[str] = field(default_factory=list)


def choose_format(to: str | None, out: Path) -> Format:
    for name, suffix in SUFFIXES.items():
        if to == name or (to is None and out.suffix.lower() == suffix):
            return name
    cause = f"There is no format {to!r}" if to else f"The suffix of {out} names no format"
    raise InputError(f"{cause}. Give --to {'|'.join(SUFFIXES)}.")
