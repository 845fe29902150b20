"""A number in its sentence. The words around it say what it measures."""

import math
import re
from dataclasses import dataclass
from functools import cached_property

from litloop.evidence.numbers.quantities import Quantity, read_quantities
from litloop.library.terms import is_ideographic, keywords, terms
from litloop.works.script import mostly_cjk

_NEAR = 45
"""Characters on each side."""
_WORD = re.compile(r"[^\W\d]+")


@dataclass(frozen=True)
class Mention:
    sentence: str
    quantity: Quantity

    @property
    def written(self) -> str:
        return self.sentence[self.quantity.start : self.quantity.end]

    @cached_property
    def in_cjk(self) -> bool:
        return mostly_cjk(self.sentence)

    @property
    def in_a_table(self) -> bool:
        return len(read_quantities(self.sentence)) * 4 > len(self.sentence.split())

    def likeness(self, other: "Mention") -> float:
        """From 0 to 1: how much the two sentences share, and how much the words near the numbers do."""
        shared = len(self._subject & other._subject)
        if not shared:
            return 0
        size = len(self._subject)
        whole = shared / math.sqrt(size * max(min(len(other._subject), size), 3))
        return (whole + len(self._near & other._near) / max(len(self._near), 2)) / 2

    def shares_nearby_word(self, other: "Mention") -> bool:
        return bool(self._near & other._near)

    def shares_neighbour(self, other: "Mention") -> bool:
        """Whether the same telling word comes just before both numbers, or just after both."""
        return any(a and a == b for a, b in zip(self._neighbours, other._neighbours, strict=True))

    @cached_property
    def _sides(self) -> tuple[str, str]:
        reach = _NEAR // 3 if self.in_cjk else _NEAR
        start, end = self.quantity.start, self.quantity.end
        return self.sentence[max(start - reach, 0) : start], self.sentence[end : end + reach]

    @cached_property
    def _subject(self) -> set[str]:
        telling = {term for term in keywords(self.sentence) if not (is_ideographic(term) and len(term) == 1)}
        return telling - set(terms(self.written))

    @cached_property
    def _near(self) -> set[str]:
        return set(terms(" ".join(self._sides))) & self._subject

    @cached_property
    def _neighbours(self) -> tuple[list[str], list[str]]:
        before, after = self._sides
        clause = re.split(r"[,;.()，；。]", after)[0]
        return self._telling(_WORD.findall(before)[-3:])[-1:], self._telling(_WORD.findall(clause)[:2])[:1]

    def _telling(self, words: list[str]) -> list[str]:
        return [term for term in terms(" ".join(words)) if term in self._subject]
