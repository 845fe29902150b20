"""The quantities that a sentence states. Years, labels and the digits in names are not quantities."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from litloop.evidence.numbers.numerals import Numeral, numerals
from litloop.evidence.numbers.units import Unit, unit_at
from litloop.works.script import CJK

Hedge = Literal["about", "above", "below"]

_LETTER = rf"[^\W\d{CJK}]"
_NOT_PROSE = re.compile(
    r"https?://\S+|\b10\.\d{4,}/\S+|\[[\d\s,;–-]*\]|\b\d+(?:[./]\d+){2,}"
    r"|\b\d/\d\b(?![.,]\d)|^\W*\d+(?:\.\d+)*[.)、]\s"
)
_REFERENCES = re.compile(
    r"(?<=\w) ?\(\d{1,2}(?:\s?[,–-]\s?\d{1,3})*\)|(?<=[a-z)%][.,])\d{1,3}(?:[,–-]\d{1,3})*(?!\S)"
    r"|(?<=[:;,] )\(?\d\)"
)
_IN_A_NAME = re.compile(rf"(?:{_LETTER}[-‐‑–@]?|{_LETTER}\d+[-./]|[#§第])$")
_NAME_GOES_ON = re.compile(rf"{_LETTER}|[-‐](?:[A-Z]|[α-ω])|['′’]")
_LABELLED = re.compile(
    r"(?:\b(?:fig(?:ure)?|table|sec(?:tion)?|eq(?:uation)?|chapter|appendix|ref|page|pp?(?=\.)|no(?=\.)|step"
    r"|type|phase"
    r"|stage|grade|class|level|version|experiment|study|group|track|task|model"
    r"|chromosome|exon|interleukin|caspase)s?\.?"
    r"\s(?:\d+(?:, | and | or |[-–/]))*|(?<![代发列])[图表]\s?|(?:赛道|任务|实验|阶段)\s?)$",
    re.IGNORECASE,
)
_COUNTED = re.compile(
    r" (?!was|is|has|as|this|its|shows|suggests|series|analysis)[a-z]+s\b"
    r"| (?:people|men|women|children|mice)|\s?[名例个人只篇条]"
)
_PERIOD = re.compile(r"\b(day|week|month)s? $", re.IGNORECASE)
_RANGE = re.compile(r"\s?(?:[-–—~～±至到]|to|and|or|vs\.?|versus|,(?: and| or)?|、|和)\s?")
_HEDGES: dict[Hedge, re.Pattern[str]] = {
    "about": re.compile(
        r"(?:about|approximately|approx\.|around|roughly|nearly|almost|some|ca\.|estimated"
        r"|close to|[~∼≈约近]|约为)\s?[$€£]?$",
        re.I,
    ),
    "above": re.compile(
        r"(?:over|above|(?:more|greater|higher|longer) than|at least|exceed\w*"
        r"|[>≥]|超过|至少|大于|逾)\s?[$€£]?$",
        re.I,
    ),
    "below": re.compile(
        r"(?:under|below|(?:less|fewer|lower) than|at most|up to|[<≤]|不到|不足|低于|小于)\s?[$€£]?$", re.I
    ),
}
_COMPUTED = re.compile(
    r"[(\[（][^()（）]{0,30}(?:computed|calculated|计算值?|换算|推算)[^()（）]{0,60}[)\]）]"
    r"|[,，;] ?computed\)",
    re.I,
)
_FRACTIONS = {
    r"half|一半": 50, r"(?:a|one)[ -]third|三分之一": 100 / 3, r"two[ -]thirds|三分之二": 200 / 3,
    r"(?:a|one)[ -]quarter|四分之一": 25, r"three[ -]quarters|四分之三": 75,
}  # fmt: skip
_MULTIPLES = {r"twice|doubl(?:e|ed|es|ing)|翻倍": 2, r"tripl(?:e|ed|es|ing)": 3}


@dataclass(frozen=True)
class Quantity:
    start: int
    end: int
    value: float
    step: float
    unit: Unit | None = None
    hedge: Hedge | None = None
    negative: bool = False
    computed: bool = False
    incidental: bool = False
    """It claims nothing that could be wrong: a year, a label, or `two` in `two studies`."""
    label: bool = False
    """Nor does it confirm anything: the digits of a name, of `Table 2` or of a reference."""


@lru_cache(maxsize=20_000)
def read_quantities(sentence: str) -> tuple[Quantity, ...]:
    text = _REFERENCES.sub(_blank, _NOT_PROSE.sub(_blank, sentence))
    found: list[Quantity] = []
    later: Numeral | None = None
    # From the right, because in `3 to 5 million` the first number takes its scale and unit from the second.
    for numeral in reversed(list(numerals(text))):
        quantity = _quantity(text, numeral)
        if (
            later
            and not quantity.unit
            and _RANGE.fullmatch(text, numeral.end, later.start)
            and not _is_year(text, numeral)
        ):
            scale = later.scale if numeral.scale == 1 and numeral.figure < later.figure else 1
            shared = {"unit": found[-1].unit, "value": quantity.value * scale, "step": quantity.step * scale}
            quantity = replace(quantity, **shared, computed=found[-1].computed)  # type: ignore[arg-type]
        found.append(quantity)
        later = numeral
    return (*reversed(found), *_worded(text))


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _quantity(text: str, numeral: Numeral) -> Quantity:
    before = text[max(numeral.start - 40, 0) : numeral.start]
    unit, end = unit_at(text, numeral.end)
    if before.endswith("百分之"):
        unit = Unit("percent")
    elif not unit and (period := _PERIOD.search(before)):
        unit = unit_at(period[1].lower(), 0)[0]
    hedge = next((hedge for hedge, words in _HEDGES.items() if words.search(before)), None)
    if re.match(r"\s?(?:左右|多|余)", text[end:]) or re.search("[多余]", text[numeral.start : end]):
        hedge = "about"
    is_label = _IN_A_NAME.search(before) or (
        not unit and (_LABELLED.search(before) or _NAME_GOES_ON.match(text, end))
    )
    is_slight = numeral.spelled and (
        numeral.figure * numeral.scale <= (1 if unit else 10) or text[end:].startswith("分")
    )
    is_level = unit == Unit("percent") and re.match(r"\s?(?:CI|confidence|credible|置信)", text[end:])
    mark = _COMPUTED.search(text, numeral.start)
    return Quantity(
        numeral.start,
        end,
        numeral.figure * numeral.scale,
        numeral.step * numeral.scale,
        unit,
        hedge,
        negative=bool(re.search(r"(?:^|[\s(=:为])[-−]$", before)),
        computed=bool(
            mark and len(text[end : mark.start()]) <= 50 and not _states_another(text[end : mark.start()])
        ),
        incidental=bool(is_label or is_slight or is_level or _is_year(text, numeral)),
        label=bool(is_label or is_level or re.match(r"0\d", text[numeral.start :])),
    )


def _states_another(text: str) -> bool:
    return any(not numeral.spelled for numeral in numerals(text))


def _is_year(text: str, numeral: Numeral) -> bool:
    written = text[numeral.start : numeral.end]
    unit, end = unit_at(text, numeral.end)
    if re.match(r"\s?[月日]", text[numeral.end :]) or re.search(r"\b\d{4}[-–/]$", text[: numeral.start]):
        return True
    if not re.fullmatch(r"(?:1[5-9]|20)\d\d", written):
        return False
    return text[numeral.end : end].strip() in ("年", "s") if unit else not _COUNTED.match(text, end)


def _worded(text: str) -> list[Quantity]:
    """`half` and `doubled`, which bear out 50% and twofold."""
    tables = ((_FRACTIONS, Unit("percent")), (_MULTIPLES, Unit("ratio")))
    return [
        Quantity(*match.span(), value, 1, unit, incidental=True)
        for table, unit in tables
        for words, value in table.items()
        for match in re.finditer(rf"(?<![a-z])(?:{words})(?![a-z])", text, re.IGNORECASE)
    ]
