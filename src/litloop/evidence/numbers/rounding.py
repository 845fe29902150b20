"""Whether one number is a fair way to report another: converted, rounded or given as a bound."""

from litloop.evidence.numbers.quantities import Quantity
from litloop.evidence.numbers.units import P_VALUE

_SIGNIFICANCE_LEVELS = (0.05, 0.01, 0.001)


def agree(ours: Quantity, theirs: Quantity) -> bool:
    if theirs.label or _differ_in_sign(ours, theirs):
        return False
    if theirs.incidental and ours.unit and not theirs.unit:
        return False
    if ours.unit and theirs.unit:
        if ours.unit.dimension.partition("/")[0] != theirs.unit.dimension.partition("/")[0]:
            return False
        is_level = ours.unit == P_VALUE and ours.value in _SIGNIFICANCE_LEVELS
        if is_level and within_bound(ours, theirs) and theirs.hedge in (None, ours.hedge):
            return True
        if ours.unit.dimension != theirs.unit.dimension:
            return _close(ours, theirs.value, loosely=False)
        value = (theirs.value * theirs.unit.factor + theirs.unit.offset - ours.unit.offset) / ours.unit.factor
        # `below 9%` does not report a threshold of `below 8%`.
        return _close(ours, value, loosely=theirs.hedge not in ("above", "below"))
    if ours.unit and ours.unit.dimension == "percent" and 0 < theirs.value < 1:
        return _close(ours, theirs.value * 100, loosely=False) or _close(ours, theirs.value, loosely=False)
    if theirs.unit and theirs.unit.dimension == "percent" and 0 < ours.value < 1:
        return _close(ours, theirs.value / 100, loosely=False) or _close(ours, theirs.value, loosely=False)
    # A table gives its units in the header, so a bare number may confirm one with a unit.
    return _close(ours, theirs.value, loosely=not (ours.unit or theirs.unit or theirs.incidental))


def _differ_in_sign(ours: Quantity, theirs: Quantity) -> bool:
    if ours.unit or theirs.unit:
        # A change of −3 kg is a loss of 3 kg.
        return ours.sign * theirs.sign < 0
    return (ours.sign < 0) != (theirs.sign < 0)


def _close(ours: Quantity, value: float, *, loosely: bool) -> bool:
    gap = value - ours.value
    if abs(gap) <= min(ours.step / 2, 0.1 * value) * (1 + 1e-9):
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
            <= min(max(2 * rounding, ours.step), 0.25 * ours.value)
        )
    return len(digits) >= 4 and abs(gap) <= min(rounding, 0.05 * ours.value)


def within_bound(ours: Quantity, theirs: Quantity) -> bool:
    """Whether ours is a bound, such as `over 40`, that theirs keeps."""
    mine, other = (q.value * (q.unit.factor if q.unit else 1) for q in (ours, theirs))
    return (ours.hedge == "above" and other >= mine) or (ours.hedge == "below" and other <= mine)
