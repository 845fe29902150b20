"""Numbers as they are written: in digits, in English words and in Chinese characters."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_ONES = """zero one two three four five six seven eight nine ten
    eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: n for n, word in enumerate(_ONES.split())} | {
    w: 10 * n for n, w in enumerate(_TENS.split(), 2)
}
_SCALES = {
    "hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12, "bn": 1e9,
    "k": 1e3, "K": 1e3, "M": 1e6, "B": 1e9,
    "千": 1e3, "万": 1e4, "十万": 1e5, "百万": 1e6, "千万": 1e7, "亿": 1e8, "万亿": 1e12,
}  # fmt: skip
_HAN_DIGITS = {digit: n for n, digit in enumerate("零一二三四五六七八九")} | {"两": 2}
_HAN_PLACES = {"十": 10, "百": 100, "千": 1000}
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻−–", "0123456789---")

_DIGITS = (
    r"(?P<whole>\d{1,3}(?:[,\u2009\u202f\u00a0]\d{3})+(?!\d)|\d{1,3}(?: 000)+(?!\d)"
    # With plain spaces only before a word, since a table sets two numbers apart in the same way.
    r"|(?<![\d.] )(?<![\w.-])\d{1,3}(?: \d{3})+(?= (?:\(\d+(?:\.\d)?%\) )?[a-z]{3})"
    r"|\d{1,15}|(?<![\w.)\]%])(?=\.\d))"
    r"(?:[.·．](?P<decimals>\d{1,15}))?"
    r"(?:(?:[eE]|\s?[×x*]\s?10\s?\^?[({]?)(?P<exponent>[-−–+⁻]?[\d⁰¹²³⁴-⁹]{1,2})(?![\d.]\d)[)}^]?)?"
)
_WORD = "|".join(sorted(_WORDS, key=len, reverse=True))
_SPELLED = rf"(?i:\b(?P<words>(?:{_WORD})(?:(?:[ -]| hundred (?:and )?)(?:{_WORD}))*)(?=fold\b|\b))"
_HAN = r"(?P<han>[一二两三四五六七八九十][零一二两三四五六七八九十百]*(?:千[零一二两三四五六七八九十百]+)?)"
_SCALE = (
    r"(?:[ -]?(?P<scale>hundred|thousand|[mb]illion|trillion|bn)\b|(?P<letter>[kKMB])(?![A-Za-z])"
    r"|\s?[多余]?(?P<wan>万亿|[十百千]?万|亿|千(?![克米])))?"
)
_ARTICLE = r"(?i:\b(?P<article>(?:half )?a)(?= (?:hundred|thousand|[mb]illion|trillion)\b))"
_NUMERAL = re.compile(rf"(?:{_DIGITS}|{_SPELLED}|{_HAN}|{_ARTICLE}){_SCALE}")


@dataclass(frozen=True)
class Numeral:
    start: int
    end: int
    figure: float
    step: float
    """The value of the figure's last digit."""
    scale: float
    """As in `3 million`."""
    spelled: bool


def numerals(text: str) -> Iterator[Numeral]:
    for match in _NUMERAL.finditer(text):
        scale = _SCALES.get(match["scale"] or match["letter"] or match["wan"], 1)
        if match["article"]:
            figure = 1.0 if len(match["article"]) == 1 else 0.5
            yield Numeral(*match.span(), figure, 0.1, scale, spelled=True)
        elif match["words"] or match["han"]:
            figure = float(_english(match["words"]) if match["words"] else _chinese(match["han"]))
            yield Numeral(*match.span(), figure, 1, scale, spelled=True)
        else:
            decimals = match["decimals"] or ""
            power = 10.0 ** int((match["exponent"] or "0").translate(_SUPERSCRIPTS))
            figure = float(re.sub(r"\D", "", match["whole"]) + f".{decimals}0")
            yield Numeral(*match.span(), figure * power, power / 10 ** len(decimals), scale, spelled=False)


def _english(words: str) -> int:
    total = 0
    for word in re.findall(r"\w+", words.lower()):
        total = total * 100 if word == "hundred" else total + _WORDS.get(word, 0)
    return total


def _chinese(characters: str) -> int:
    total = digit = 0
    for character in characters:
        if character in _HAN_PLACES:
            total, digit = total + (digit or 1) * _HAN_PLACES[character], 0
        else:
            digit = _HAN_DIGITS[character]
    return total + digit
