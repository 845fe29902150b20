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
_SAME_QUANTITY = 0.43
_CLEARLY_CLOSER = 0.25


@dataclass(frozen=True)
class Standing:
    quantity: Quantity
    verdict: Literal["confirmed", "mismatch", "unconfirmed"]
    source: Passage | None = None
    """For an unconfirmed number, a sentence that has it for something else."""
    theirs: str = ""
    """The source's number, as it is written there."""
    elsewhere: Passage | None = None
    """For a mismatch, a sentence that fits less well but has our number."""


class _Candidate(NamedTuple):
    likeness: float
    exactness: int
    """Decides between languages, where no word is shared."""
    source: Passage
    mention: Mention


def stand(claim: str, sentences: Sequence[Passage]) -> Iterator[Standing]:
    """How each number of `claim` stands against the sentences of the cited works."""
    for quantity in read_quantities(claim):
        ours = Mention(claim, quantity)
        if not (quantity.incidental or quantity.computed):
            yield _standing(ours, sentences)
        elif quantity.is_small_count or not quantity.incidental:
            # These need no source, yet may not stand in the very place of the source's number.
            restated = [source for source in sentences if ours.only_restates(source.text)]
            if (standing := _standing(ours, restated)).verdict == "mismatch":
                yield standing


def _standing(ours: Mention, sentences: Sequence[Passage]) -> Standing:
    agreeing, rivals, namesakes = [], [], []
    for source in sentences:
        for quantity in read_quantities(source.text):
            theirs = Mention(source.text, quantity)
            agrees = agree(ours.quantity, quantity)
            if agrees and not _is_chance(ours, theirs):
                agreeing.append(_candidate(ours, theirs, source))
            elif not agrees and _could_be_the_true_value(ours, theirs):
                rivals.append(_candidate(ours, theirs, source))
            if quantity.value == ours.quantity.value and not quantity.label:
                namesakes.append(_candidate(ours, theirs, source))
    match, rival, namesake = (
        max(found, key=lambda candidate: candidate[:2], default=None)
        for found in (agreeing, rivals, namesakes)
    )
    # In a long paper most numbers occur somewhere, and that must not hide a mismatch.
    if rival and rival.likeness >= _SAME_QUANTITY and (not match or _outweighs(rival, match, ours)):
        elsewhere = match.source if match else None
        return Standing(ours.quantity, "mismatch", rival.source, rival.mention.written, elsewhere)
    if match:
        return Standing(ours.quantity, "confirmed", match.source, match.mention.written)
    return Standing(ours.quantity, "unconfirmed", namesake.source if namesake else None)


def _outweighs(rival: _Candidate, match: _Candidate, ours: Mention) -> bool:
    # A table, or a sentence in another language, has no words with which to show that it is the right one.
    is_precise = ours.quantity.value / ours.quantity.step >= 100
    is_mute = ours.in_cjk != match.mention.in_cjk or (match.mention.in_a_table and is_precise)
    # "At 3% it cost 140" is about the sentence that has both numbers, though another may share more words.
    is_paired = (
        match.source != rival.source
        and match.likeness >= _SAME_QUANTITY
        and any(agree(before, other) for before in ours.previous for other in match.mention.other_figures)
        and not any(agree(before, other) for before in ours.previous for other in rival.mention.previous)
    )
    return not (is_mute or is_paired) and rival.likeness >= match.likeness + _CLEARLY_CLOSER


def _candidate(ours: Mention, theirs: Mention, source: Passage) -> _Candidate:
    mine, other = ours.quantity, theirs.quantity
    exactness = (mine.value == other.value) + (mine.unit == other.unit) + (not theirs.in_a_table)
    return _Candidate(ours.likeness(theirs), exactness, source, theirs)


def _is_chance(ours: Mention, theirs: Mention) -> bool:
    """Whether the two agree only in a way that any long text offers."""
    mine, other = ours.quantity, theirs.quantity
    figures, is_equal = mine.value / mine.step, mine.value == other.value
    if (mine.unit and other.counts and not theirs.in_a_table) or (mine.counts and other.unit):
        return not ours.shares_neighbour(theirs)
    if theirs.in_a_table and (is_equal or not mine.counts) and figures >= (10 if is_equal else 100):
        return False
    if ours.in_cjk != theirs.in_cjk:
        return not is_equal and figures < 100 and (theirs.in_a_table or bool(mine.unit) != bool(other.unit))
    if ours.shares_neighbour(theirs) or (is_equal and (figures >= 100 or (mine.unit and other.unit))):
        return False
    if is_equal and mine.counts and other.counts:
        # One writer's `children` are another's `patients`.
        return figures < 10 and not ours.likeness(theirs)
    if figures >= 10 and (is_equal or (mine.unit and other.unit)):
        return not ours.likeness(theirs)
    is_small = figures < 10 and not (mine.unit or other.unit) and mine.step == 1
    return ours.likeness(theirs) < _SAME_SUBJECT * (1 + is_small)


def _could_be_the_true_value(ours: Mention, theirs: Mention) -> bool:
    """Whether it measures the same kind of thing, and is not what another number of the claim reports."""
    mine, other = ours.quantity, theirs.quantity
    are_small = other.is_small_count and mine.value <= 12
    if other.label or (other.incidental and not are_small) or within_bound(mine, other):
        return False
    if mine.unit or other.unit:
        same_kind = bool(mine.unit and other.unit and mine.unit.dimension == other.unit.dimension)
        same_kind = same_kind and (ours.shares_neighbour(theirs) or ours.shared_words(theirs) > 1)
    else:
        same_kind = ours.shares_neighbour(theirs) and not (mine.counts and other.step < 1)
    if mine.incidental or mine.computed:
        same_kind = same_kind and ours.stands_in_place_of(theirs)
    return same_kind and not any(
        agree(stated, other) for stated in read_quantities(ours.sentence) if not stated.label
    )
