"""Whether the sources give a number, give another for the same quantity, or give none."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from litloop.evidence.numbers.mentions import Mention
from litloop.evidence.numbers.quantities import Quantity, read_quantities
from litloop.evidence.numbers.rounding import agree, within_bound
from litloop.works.text import Passage

# Likeness of two numbers' settings. Set on the even half of Citation-Integrity; see benchmarks/numbers.py.
_SAME_SUBJECT = 0.25
_SAME_QUANTITY = 0.35
_CLEARLY_CLOSER = 0.2


@dataclass(frozen=True)
class Standing:
    quantity: Quantity
    verdict: Literal["confirmed", "mismatch", "unconfirmed"]
    source: Passage | None = None
    theirs: str = ""
    """The source's number, as it is written there."""


class _Candidate(NamedTuple):
    likeness: float
    source: Passage
    mention: Mention


def stand(claim: str, sentences: Sequence[Passage]) -> Iterator[Standing]:
    """How each number of `claim` stands against the sentences of the cited works."""
    for quantity in read_quantities(claim):
        if not (quantity.incidental or quantity.computed):
            yield _standing(Mention(claim, quantity), sentences)


def _standing(ours: Mention, sentences: Sequence[Passage]) -> Standing:
    agreeing, rivals = [], []
    for source in sentences:
        for quantity in read_quantities(source.text):
            theirs = Mention(source.text, quantity)
            if agree(ours.quantity, quantity):
                if not _is_chance(ours, theirs):
                    agreeing.append(_Candidate(ours.likeness(theirs), source, theirs))
            elif _could_be_the_true_value(ours, theirs):
                rivals.append(_Candidate(ours.likeness(theirs), source, theirs))
    match, rival = (max(found, key=lambda c: c.likeness, default=None) for found in (agreeing, rivals))
    # In a long paper most numbers occur somewhere, and that must not hide a mismatch.
    if rival and rival.likeness >= max(_SAME_QUANTITY, match.likeness + _CLEARLY_CLOSER if match else 0):
        return Standing(ours.quantity, "mismatch", rival.source, rival.mention.written)
    if match:
        return Standing(ours.quantity, "confirmed", match.source, match.mention.written)
    return Standing(ours.quantity, "unconfirmed")


def _is_chance(ours: Mention, theirs: Mention) -> bool:
    """Whether the two agree only in a way that any long text offers."""
    mine, other = ours.quantity, theirs.quantity
    if ours.in_cjk != theirs.in_cjk or ours.shares_neighbour(theirs):
        return False
    figures = mine.value / mine.step
    if mine.value == other.value and (figures >= 100 or (mine.unit and other.unit)):
        return False
    if mine.value == other.value and figures >= 10 and ours.shares_nearby_word(theirs):
        return False
    if figures < 10 and not (mine.unit or other.unit) and mine.step == 1:
        return ours.likeness(theirs) < 2 * _SAME_SUBJECT
    return ours.likeness(theirs) < _SAME_SUBJECT and not (theirs.in_a_table and figures >= 10)


def _could_be_the_true_value(ours: Mention, theirs: Mention) -> bool:
    """Whether it measures the same kind of thing, and is not what another number of the claim reports."""
    mine, other = ours.quantity, theirs.quantity
    is_small_count = not other.unit and theirs.written.isalpha() and mine.value <= 12
    if other.label or (other.incidental and not is_small_count) or within_bound(mine, other):
        return False
    if mine.unit or other.unit:
        same_kind = bool(mine.unit and other.unit and mine.unit.dimension == other.unit.dimension)
    else:
        same_kind = ours.shares_neighbour(theirs)
    return same_kind and not any(agree(stated, other) for stated in read_quantities(ours.sentence))
