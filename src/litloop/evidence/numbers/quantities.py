"""The quantities that a sentence states, each with its unit and its hedge."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from litloop.evidence.numbers.labels import counts_things, is_date, is_label, without_references
from litloop.evidence.numbers.numerals import Numeral, numerals
from litloop.evidence.numbers.units import P_VALUE, PERCENT, Unit, unit_at

Hedge = Literal["about", "above", "below"]

_PERIOD = re.compile(r"\b(day|week|month)s? $", re.IGNORECASE)
_UNIT_IN_HEADER = re.compile(r"[(（]([^()（）]{1,12})[)）]: ?$")
_P = re.compile(r"(?<![A-Za-z])[pP](?:[ -]?values?|值)?\s?(?:[=<>≤≥＜＞＝:]|of|为)\s?$")
_SIGNS = {"-": -1, "−": -1, "+": 1}
_SIGNED = re.compile(r"(?:^|[\s(\[=:为（])([-−+])$")
_RANGE = re.compile(r"\s?(?:[-–—~～±至到]|to|to <|and|or|vs\.?|versus|,(?: and| or)?|、|和)\s?")
_HEDGES: dict[Hedge, str] = {
    "about": r"about|approximately|approx\.|around|roughly|nearly|almost|some|ca\.|estimated|close to"
    r"|[~∼≈约近]|约为",
    "above": r"over|above|(?:more|greater|higher|longer) than|at least|exceed\w*|[>≥＞]|超过|至少|大于|逾",
    "below": r"under|below|(?:less|fewer|lower) than|at most|up to|[<≤＜]|不到|不足|低于|小于",
}
_HEDGED = {hedge: re.compile(rf"(?:{words})\s?[$€£]?$", re.IGNORECASE) for hedge, words in _HEDGES.items()}
_COMPUTED = re.compile(
    r"[(\[（](?:[^()（）]{0,30}[,;] ?|my |our )?(?:computed|calculated|proposed(?=[)\]）]))"
    r"(?=[)\]）:,;]| from| as \d| here| value)"
    r"|[(（][^()（）]{0,30}(?:计算|换算|推算|建议(?=值))(?:值|得[出到]?|[所而]得|结果)?(?=[)）:：，；])"
    r"|[,，;] ?computed\)",
    re.IGNORECASE,
)
_FRACTIONS = {
    r"half|一半": 50, r"(?:a|one)[ -]third|三分之一": 100 / 3, r"two[ -]thirds|三分之二": 200 / 3,
    r"(?:a|one)[ -]quarter|四分之一": 25, r"three[ -]quarters|四分之三": 75,
}  # fmt: skip
_MULTIPLES = {r"twice|doubl(?:e|ed|es|ing)|翻倍": 2, r"tripl(?:e|ed|es|ing)": 3}
_WORDED = [
    (re.compile(rf"(?<![a-z])(?:{words})(?![a-z])", re.IGNORECASE), value, unit)
    for table, unit in ((_FRACTIONS, PERCENT), (_MULTIPLES, Unit("ratio")))
    for words, value in table.items()
]
"""`half` and `doubled` bear out 50% and twofold."""


@dataclass(frozen=True)
class Quantity:
    start: int
    end: int
    value: float
    step: float
    unit: Unit | None = None
    hedge: Hedge | None = None
    sign: int = 0
    """Only one that is written: `fell by 3` has none."""
    computed: bool = False
    counts: bool = False
    """It counts things, as in `14 sites`."""
    incidental: bool = False
    """It needs no source: a year, a label, or `two` in `two studies`."""
    label: bool = False
    """Nor does it confirm anything: the digits of a name, of `Table 2` or of a reference."""

    def written_in(self, text: str) -> str:
        return text[self.start - bool(self.sign) : self.end]

    @property
    def is_small_count(self) -> bool:
        return self.incidental and self.counts and not self.label and 1 < self.value <= 10


@lru_cache(maxsize=20_000)
def read_quantities(sentence: str) -> tuple[Quantity, ...]:
    text = without_references(sentence)
    found: list[Quantity] = []
    later: Numeral | None = None
    # From the right, because in `3 to 5 million` the first number takes its scale and unit from the second.
    for numeral in reversed(list(numerals(text))):
        quantity = _quantity(text, numeral)
        if later and _RANGE.fullmatch(text, quantity.end, later.start) and not is_date(text, numeral):
            scale = later.scale if numeral.scale == 1 and numeral.figure < later.figure else 1
            quantity = _in_one_range(quantity, found[-1], scale)
        found.append(quantity)
        later = numeral
    worded = (
        Quantity(*match.span(), value, 1, unit, incidental=True)
        for words, value, unit in _WORDED
        for match in words.finditer(text)
    )
    return (*reversed(found), *worded)


def _in_one_range(first: Quantity, second: Quantity, scale: float) -> Quantity:
    if first.unit:
        return first
    if second.label and second.unit:
        return first  # As in `1.29, 95% CI`.
    return replace(
        first, unit=second.unit, value=first.value * scale, step=first.step * scale, computed=second.computed
    )


def _quantity(text: str, numeral: Numeral) -> Quantity:
    before = text[max(numeral.start - 40, 0) : numeral.start]
    unit, end = unit_at(text, numeral.end)
    unit = unit or _unit_before(before, numeral)
    hedge = next((hedge for hedge, words in _HEDGED.items() if words.search(before)), None)
    if re.match(r"\s?(?:左右|多|余)", text[end:]) or re.search("[多余成]", text[numeral.start : end]):
        hedge = "about"
    is_slight = numeral.spelled and (
        (numeral.figure * numeral.scale <= (1 if unit else 10)) or text[end:].startswith("分")
    )
    is_level = unit == PERCENT and re.match(r"\s?(?:CI|confidence|credible|置信)", text[end:])
    names = bool(is_level) or is_label(text, numeral, has_unit=bool(unit))
    return Quantity(
        numeral.start,
        end,
        numeral.figure * numeral.scale,
        numeral.step * numeral.scale,
        unit,
        hedge,
        sign=_SIGNS[signed[1]] if (signed := _SIGNED.search(before)) else 0,
        computed=_is_marked_computed(text, numeral.start, end),
        counts=not unit and numeral.step * numeral.scale >= 1 and counts_things(text, end),
        incidental=names or is_slight or is_date(text, numeral),
        label=names,
    )


def _unit_before(before: str, numeral: Numeral) -> Unit | None:
    if before.endswith("百分之"):
        return PERCENT
    if _P.search(before) and numeral.figure <= 1:
        return P_VALUE
    if named := _PERIOD.search(before) or _UNIT_IN_HEADER.search(before):
        name = named[1].lower() if named.re is _PERIOD else named[1]
        unit, end = unit_at(name, 0)
        return unit if end == len(name) else None
    return None


def _is_marked_computed(text: str, start: int, end: int) -> bool:
    """Whether the mark follows closely, with no other figure in between."""
    mark = _COMPUTED.search(text, start, end + 150)
    between = text[end : mark.start()] if mark else ""
    return bool(mark) and len(between) <= 50 and all(numeral.spelled for numeral in numerals(between))
