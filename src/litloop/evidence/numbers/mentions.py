"""A number in its sentence. The words around it say what it measures."""

import math
import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from litloop.evidence.numbers.quantities import Quantity, read_quantities
from litloop.evidence.numbers.rounding import agree
from litloop.library.terms import is_ideographic, keywords, terms
from litloop.works.script import mostly_cjk

_NEAR = 45
"""Characters on each side."""
_SAME_NEIGHBOUR = 0.15
_WORD = re.compile(r"[^\W\d]+")
_MARK = re.compile(r"[(（](?:computed|calculated|计算值)[^()（）]*[)）]", re.IGNORECASE)
_FIGURE = r"(\d+(?:[.,]\d+)*)"
_ROW_OF_FIGURES = re.compile(r"\d[%)*]*\s[-−<]?\d.*\d[%)*]*\s[-−<]?\d", re.DOTALL)
_JOINT = r"%?\s?(?:[-–±(]|to|vs\.?)\s?[-−]?"
_PARTNER_BEFORE, _PARTNER_AFTER = re.compile(f"{_FIGURE}{_JOINT}$"), re.compile(f"{_JOINT}{_FIGURE}")


@dataclass(frozen=True)
class Mention:
    sentence: str
    quantity: Quantity

    @property
    def written(self) -> str:
        return self.quantity.written_in(self.sentence)

    @cached_property
    def in_cjk(self) -> bool:
        return mostly_cjk(self.sentence)

    @property
    def in_a_table(self) -> bool:
        return bool(_ROW_OF_FIGURES.search(self.sentence))

    def likeness(self, other: "Mention") -> float:
        """From 0 to about 1: how much the sentences share, and how much the words near the numbers do."""
        neighbours = _SAME_NEIGHBOUR * (self._shared_sides(other) + self._shares_another_figure(other))
        if not (size := len(self._subject)):
            return neighbours
        whole = self.shared_words(other) / math.sqrt(size * max(min(len(other._subject), size), 3))
        return (whole + len(self._near & other._near) / max(len(self._near), 2)) / 2 + neighbours

    def shared_words(self, other: "Mention") -> int:
        return len(self._subject & other._subject)

    def shares_neighbour(self, other: "Mention") -> bool:
        """Whether the same telling word or figure comes just before both numbers, or just after both."""
        return bool(self._shared_sides(other))

    def only_restates(self, sentence: str) -> bool:
        """Whether our sentence has no telling word that this one lacks."""
        words = {term for term in self._subject if not term.isdigit()}
        return len(words) > 2 and words <= _telling(sentence)

    def stands_in_place_of(self, other: "Mention") -> bool:
        return all(a <= b for a, b in zip(self._neighbours, other._neighbours, strict=True))

    def _shares_another_figure(self, other: "Mention") -> bool:
        ours, theirs = self.other_figures, other.other_figures
        return not other.in_a_table and any(
            bool(a.unit) == bool(b.unit) and agree(a, b) for a in ours for b in theirs
        )

    @cached_property
    def other_figures(self) -> list[Quantity]:
        return [q for q in read_quantities(self.sentence) if q != self.quantity and not q.incidental]

    @property
    def previous(self) -> list[Quantity]:
        """The figure before this one in the sentence, if there is one."""
        return [q for q in self.other_figures if q.end <= self.quantity.start][-1:]

    def _shared_sides(self, other: "Mention") -> int:
        return sum(bool(a & b) for a, b in zip(self._neighbours, other._neighbours, strict=True))

    @cached_property
    def _sides(self) -> tuple[str, str]:
        reach = _NEAR // 3 if self.in_cjk else _NEAR
        start, end = self.quantity.start, self.quantity.end
        return self.sentence[max(start - reach, 0) : start], self.sentence[end : end + reach]

    @cached_property
    def _subject(self) -> frozenset[str]:
        return _telling(self.sentence) - set(terms(self.written))

    @cached_property
    def _near(self) -> frozenset[str]:
        return self._subject.intersection(terms(" ".join(self._sides)))

    @cached_property
    def _neighbours(self) -> tuple[set[str], set[str]]:
        """The telling word before the number and those after it, or else the other end of its range."""
        before, after = self._sides
        clause = re.split(r"[,;.()，；。（）]", after)[0]
        first, second = _PARTNER_BEFORE.search(before), _PARTNER_AFTER.match(after)
        return (
            {first[1]} if first else set(self._among(_WORD.findall(before)[-3:])[-1:]),
            {second[1]}
            if second
            else set(self._among(_WORD.findall(clause)[: 3 if self.quantity.counts else 2])),
        )

    def _among(self, words: list[str]) -> list[str]:
        return [term for term in terms(" ".join(words)) if term in self._subject]


@lru_cache(maxsize=20_000)
def _telling(sentence: str) -> frozenset[str]:
    words = keywords(_MARK.sub("", sentence))
    return frozenset(term for term in words if not (is_ideographic(term) and len(term) == 1))
