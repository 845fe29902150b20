"""A manuscript, whatever it was written in, as the check reads it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from litloop.evidence.citations import cite
from litloop.evidence.manuscripts.located import Located
from litloop.evidence.references.reference import Place, Reference

_MARKUP = re.compile(r"(?P<cited>\[@[^][\n]+\])|(?<!\w)@|`")


@dataclass(frozen=True)
class Dangling:
    """A typed citation that no entry of the list answers to."""

    key: str
    typed: str
    place: Place
    sure: bool = True
    """False when it may be no citation at all, such as `Germany (2019)`."""
    hint: str = ""


@dataclass
class Manuscript:
    body: Located | None = None
    """Markdown with Pandoc citations. A bare bibliography has none."""
    references: list[Reference] = field(default_factory=list)
    """The entries that the file itself holds."""
    bibliographies: list[Path] = field(default_factory=list)
    """The files that it names for the others."""
    dangling: list[Dangling] = field(default_factory=list)
    listed: set[str] = field(default_factory=set)
    """Keys that belong in the list without being cited, as by `\\nocite`; `*` is all of them."""
    is_report: bool = False
    """Whether litloop wrote it."""
    unread: list[tuple[Place, str]] = field(default_factory=list)
    """Parts that could not be read, each with its cause."""


def citation(keys: Iterable[str]) -> str:
    return f"[{'; '.join(map(cite, dict.fromkeys(keys)))}]"


def as_prose(text: Located) -> Located:
    """Plain text, made safe to read as Markdown: no code or indentation, and only `[@key]` cites."""
    return text.sub(r"(?m)^[ \t]+", "").sub(_MARKUP, lambda found: found["cited"] or f"\\{found[0]}")
