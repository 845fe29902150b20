"""Text that remembers where each part came from, however much it is rewritten."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from litloop.evidence.references.reference import Place

Edit = tuple[int, int, str]
"""Start, end and replacement."""


@dataclass(frozen=True)
class Located:
    text: str
    offsets: list[int]
    places: list[Place]
    """From `offsets[i]` on, the text comes from `places[i]`."""

    @classmethod
    def of_file(cls, path: Path, text: str) -> "Located":
        offsets = [0, *(newline.end() for newline in re.finditer("\n", text))]
        return cls(text, offsets, [Place(path, number) for number in range(1, len(offsets) + 1)])

    @classmethod
    def at(cls, place: Place, text: str) -> "Located":
        return cls(text, [0], [place])

    @classmethod
    def joined(cls, parts: Iterable["Located"]) -> "Located":
        texts, length = [], 0
        offsets: list[int] = []
        places: list[Place] = []
        for part in parts:
            texts.append(part.text)
            offsets += [length + offset for offset in part.offsets]
            places += part.places
            length += len(part.text)
        return cls("".join(texts), offsets, places)

    def place(self, offset: int) -> Place:
        return self.places[bisect_right(self.offsets, offset) - 1]

    def between(self, start: int, end: int | None = None) -> "Located":
        end = len(self.text) if end is None else end
        inside = slice(bisect_right(self.offsets, start), bisect_left(self.offsets, end))
        offsets = [offset - start for offset in self.offsets[inside]]
        return Located(self.text[start:end], [0, *offsets], [self.place(start), *self.places[inside]])

    def edited(self, edits: Iterable[Edit]) -> "Located":
        """With the edits made. They come in order and do not overlap."""
        parts, position = [], 0
        for start, end, replacement in edits:
            parts += [self.between(position, start), Located.at(self.place(start), replacement)]
            position = end
        return Located.joined([*parts, self.between(position)]) if parts else self

    def sub(
        self, pattern: str | re.Pattern[str], replacement: str | Callable[[re.Match[str]], str]
    ) -> "Located":
        """Like `re.sub`, but a string replacement is taken literally."""
        return self.edited(
            (*found.span(), replacement if isinstance(replacement, str) else replacement(found))
            for found in re.finditer(pattern, self.text)
        )
