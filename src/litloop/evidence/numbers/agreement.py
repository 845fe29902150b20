"""Whether the sources give a number, give another for the same quantity, or give none."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from litloop.evidence.numbers.quantities import Quantity, read_quantities
from litloop.library.passages import term_counts
from litloop.library.terms import is_ideographic, keywords, terms
from litloop.works.text import Passage

_SAME_QUANTITY = 0.42
"""How alike two numbers' settings must be for a difference between them to be a mismatch."""
_CLEARLY_CLOSER = 0.3
_NEAR = 45
"""Characters on each side of a number that say what it measures."""


@dataclass(frozen=True)
class Standing:
    quantity: Quantity
    verdict: Literal["confirmed", "mismatch", "unconfirmed"]
    source: Passage | None = None
    theirs: str = ""
    """The source's number, as it is written there."""


@dataclass(frozen=True)
class _Candidate:
    likeness: float
    quantity: Quantity
    source: Passage

    def standing(self, claimed: Quantity, verdict: Literal["confirmed", "mismatch"]) -> Standing:
        return Standing(
            claimed, verdict, self.source, self.source.text[self.quantity.start : self.quantity.end]
        )


def stand(claim: str, sentences: Sequence[Passage]) -> Iterator[Standing]:
    """How each number of `claim` stands against the sentences of the cited works."""
    stated = read_quantities(claim)
    for ours in stated:
        if ours.incidental or ours.computed:
            continue
        agreeing, rivals = [], []
        for source in sentences:
            for theirs in read_quantities(source.text):
                if agree(ours, theirs):
                    agreeing.append(_Candidate(_likeness(claim, ours, source.text, theirs), theirs, source))
                elif _could_rival(claim, ours, source.text, theirs) and not any(
                    agree(q, theirs) for q in stated
                ):
                    rivals.append(_Candidate(_likeness(claim, ours, source.text, theirs), theirs, source))
        yield _decide(ours, _best(agreeing), _best(rivals))


def _best(candidates: list[_Candidate]) -> _Candidate | None:
    return max(candidates, key=lambda candidate: candidate.likeness, default=None)


def _decide(ours: Quantity, agreeing: _Candidate | None, rival: _Candidate | None) -> Standing:
    # In a long paper most small numbers occur somewhere, and that must not hide a mismatch.
    if rival and rival.likeness >= max(
        _SAME_QUANTITY, agreeing.likeness + _CLEARLY_CLOSER if agreeing else 0
    ):
        return rival.standing(ours, "mismatch")
    return agreeing.standing(ours, "confirmed") if agreeing else Standing(ours, "unconfirmed")


def agree(ours: Quantity, theirs: Quantity) -> bool:
    """Whether `ours` is a fair way to report `theirs`."""
    if ours.negative != theirs.negative and not (ours.unit or theirs.unit):
        return False
    if ours.unit and theirs.unit:
        if ours.unit.dimension.partition("/")[0] != theirs.unit.dimension.partition("/")[0]:
            return False
        if ours.unit.dimension != theirs.unit.dimension:
            return _close(ours, theirs.value, loosely=False)
        value = (theirs.value * theirs.unit.factor + theirs.unit.offset - ours.unit.offset) / ours.unit.factor
        return _close(ours, value, loosely=True)
    if ours.unit and ours.unit.dimension == "percent" and 0 < theirs.value < 1:
        return _close(ours, theirs.value * 100, loosely=False) or _close(ours, theirs.value, loosely=False)
    if theirs.unit and theirs.unit.dimension == "percent" and 0 < ours.value < 1:
        return _close(ours, theirs.value / 100, loosely=False) or _close(ours, theirs.value, loosely=False)
    # A table gives its units in the header, so a bare number may confirm one with a unit.
    return _close(ours, theirs.value, loosely=not (ours.unit or theirs.unit or theirs.incidental))


def _close(ours: Quantity, value: float, *, loosely: bool) -> bool:
    gap = value - ours.value
    if abs(gap) <= ours.step / 2 * (1 + 1e-9):
        return True
    if not loosely or ours.value <= 0:
        return False
    digits = f"{round(ours.value / ours.step)}"
    figures = len(digits.rstrip("0"))
    rounding = ours.step * 10 ** (len(digits) - figures) / 2
    if ours.hedge == "about":
        return abs(gap) <= min(max(rounding, ours.step), 0.15 * ours.value)
    if ours.hedge:
        return (
            0
            <= (gap if ours.hedge == "above" else -gap)
            <= min(max(2 * rounding, ours.step), 0.5 * ours.value)
        )
    return len(digits) >= 4 and abs(gap) <= min(rounding, 0.05 * ours.value)


def _could_rival(claim: str, ours: Quantity, source: str, theirs: Quantity) -> bool:
    """Whether the two measure the same kind of thing: one dimension, one noun, or one symbol."""
    if theirs.incidental and not (theirs.unit is None and source[theirs.start].isalpha()):
        return False
    if ours.unit or theirs.unit:
        same = bool(ours.unit and theirs.unit and ours.unit.dimension == theirs.unit.dimension)
        return same and not (ours.hedge in ("above", "below") and _within_bound(ours, theirs))
    if ours.hedge in ("above", "below") and _within_bound(ours, theirs):
        return False
    return any(
        a and a == b for a, b in zip(_neighbours(claim, ours), _neighbours(source, theirs), strict=True)
    )


def _within_bound(ours: Quantity, theirs: Quantity) -> bool:
    mine, other = (q.value * (q.unit.factor if q.unit else 1) for q in (ours, theirs))
    return other >= mine if ours.hedge == "above" else other <= mine


def _neighbours(text: str, quantity: Quantity) -> tuple[list[str], list[str]]:
    """The telling word just before the number, and the one just after."""
    before = re.findall(r"[^\W\d]+", text[max(quantity.start - _NEAR, 0) : quantity.start])[-3:]
    after = re.findall(r"[^\W\d]+", re.split(r"[,;.()，；。]", text[quantity.end : quantity.end + _NEAR])[0])[
        :2
    ]
    telling = _telling(text)
    return [t for t in terms(" ".join(before)) if t in telling][-1:], [
        t for t in terms(" ".join(after)) if t in telling
    ][:1]


def _likeness(claim: str, ours: Quantity, source: str, theirs: Quantity) -> float:
    """From 0 to 1: how much the two sentences share, and how much the words around the two numbers do."""
    wanted = _telling(claim) - set(terms(claim[ours.start : ours.end]))
    held = wanted & term_counts(source).keys()
    if not held:
        return 0
    near_ours, near_theirs = (_around(claim, ours) & wanted), _around(source, theirs)
    local = len(near_ours & near_theirs) / max(len(near_ours), 2)
    return (len(held) / math.sqrt(len(wanted) * max(min(len(_telling(source)), len(wanted)), 3)) + local) / 2


def _telling(text: str) -> set[str]:
    return {term for term in keywords(text) if not (is_ideographic(term) and len(term) == 1)}


def _around(text: str, quantity: Quantity) -> set[str]:
    reach = _NEAR if text.isascii() or not any(map(is_ideographic, text[:60])) else _NEAR // 3
    return set(
        terms(
            f"{text[max(quantity.start - reach, 0) : quantity.start]} {text[quantity.end : quantity.end + reach]}"
        )
    )
