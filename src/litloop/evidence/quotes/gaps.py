"""What stands between letters: most of it is typography, and some of it is meaning."""

import re
import unicodedata
from itertools import pairwise

from litloop.evidence.quotes.skeleton import letters
from litloop.works.script import CJK

_PLAIN = str.maketrans(
    dict.fromkeys("‐‑‒–—―−", "-")
    | dict.fromkeys("∼˜≈", "~")
    | {"≤": "<=", "⩽": "<=", "≦": "<=", "≥": ">=", "⩾": ">=", "≧": ">=", "≠": "!=", "⁄": "/"}
)
_SIGN = re.compile(r"[<>!]=|[<>=±%‰+~$€£¥↑↓]")
_THREE_DIGITS = re.compile(r"\d{3}(?!\d)")
_UNSPACED = re.compile(f"[{CJK}\u0e00-\u0eff]")
_NEGATING = re.compile(r"(?<![^\W\d_])(?:a|an|in|im|no|not|now)$", re.IGNORECASE)
_BROKEN_WORD = re.compile(r"[\u00ad\ufffe\x02]\s*|[-‐]\s*\n\s*")
_LEADING = re.compile(
    r"(?:[<>≤≥⩽⩾]=?\s*|(?<![\w)\]%])[-−–]|−\s|(?<![^\W\d])(?<![)\]])\.|\d[,·]|\d\s?[-–]\n?)\Z"
)
_TRAILING = re.compile(r"[.·]\d|,\d{3}(?!\d)|[-–]\d")


def agree(quote: str, quote_places: list[int], text: str, text_places: list[int]) -> bool:
    """Whether two runs of the same letters also have the same signs, decimal points and words."""
    for (a, b), (c, d) in zip(pairwise(quote_places), pairwise(text_places), strict=True):
        if quote[a + 1 : b] == text[c + 1 : d]:
            continue
        if not _readings(quote, a + 1, b) & _readings(text, c + 1, d):
            return False
        if _splits_a_negation(quote, a + 1, b, text[c + 1 : d]) or _splits_a_negation(
            text, c + 1, d, quote[a + 1 : b]
        ):
            return False
    return True


def starts_alike(quote: str, first: int, text: str, start: int) -> bool:
    """Whether the match begins a word, and a number there has lost or gained no sign."""
    lead, before = quote[:first], text[max(start - 8, 0) : start]
    if text[start].isdigit():
        if _leading(lead) != _leading(before):
            return False
    elif (broken := re.search(rf"\w(?:{_BROKEN_WORD.pattern})$", before)) and text[start].islower():
        return not letters(broken[0])
    return _has_signs(before, lead) and _is_boundary(text, start)


def ends_alike(quote: str, last: int, text: str, end: int) -> bool:
    """Whether the match ends a word, and a number there is whole."""
    after = text[end : end + 8]
    if (text[end - 1].isdigit() and _TRAILING.match(after)) or re.match(r"['’]t\b|[\u00ad\ufffe]", after):
        return False
    return _has_signs(after, quote[last:]) and _is_boundary(text, end)


def _leading(before: str) -> str:
    match = _LEADING.search(before)
    return _plain(match[0]).strip() if match else ""


def _has_signs(source: str, quoted: str) -> bool:
    return set(_SIGN.findall(_plain(quoted))) <= set(_SIGN.findall(_plain(source)))


def _is_boundary(text: str, at: int) -> bool:
    left, right = text[at - 1 : at], text[at : at + 1]
    if not (letters(left) and letters(right)) or _UNSPACED.search(left + right):
        return True
    # A raised note number runs into its word, and so can a heading.
    return bool(
        re.fullmatch(r"[a-z]{3}[\dA-Z]|\D\d[A-Z][a-z]", text[at - 3 : at + 1])
        or re.fullmatch(r"\d[A-Z][a-z]", text[at - 1 : at + 2])
    )


def _plain(gap: str) -> str:
    return re.sub(r"\+\s*/?\s*-", "±", unicodedata.normalize("NFKC", gap.translate(_PLAIN)).translate(_PLAIN))


def _readings(text: str, start: int, end: int) -> set[tuple[str, str]]:
    """What a gap may mean: its signs, and its effect on the number that follows."""
    gap = _plain(text[start:end])
    signs = "".join(_SIGN.findall(gap))
    if not text[end].isdigit():
        return {(signs, "")}
    if text[start - 1].isdigit():
        return {(signs, joint) for joint in _joints(gap, bool(_THREE_DIGITS.match(text, end)))}
    return {(signs, prefix) for prefix in _prefixes(gap, "−" in text[start:end])}


def _joints(gap: str, before_three_digits: bool) -> set[str]:
    bare = "".join(gap.split())
    if not gap:
        return {""}
    if bare in (".", "·"):
        return {"."} if gap == bare else {".", " "}
    if bare in ("-", "--", "/", ":"):
        return {bare[0]}
    if gap == ",":
        return {"", ","} if before_three_digits else {",", " "}
    if not bare:
        return {"", " "} if before_three_digits else {" "}
    return {prefix or " " for prefix in _prefixes(gap, False)}


def _prefixes(gap: str, has_true_minus: bool) -> set[str]:
    point = "." if re.search(r"[\s=<>(\[-]\.$", gap) else ""
    gap = gap.removesuffix(point)
    if not gap.rstrip().endswith("-"):
        return {point}
    if has_true_minus or re.search(r"[\s=<>(\[,]-$", gap):
        return {"-" + point}
    # A hyphen in a name, a dash in the sentence, or a minus.
    return {point, "-" + point}


def _splits_a_negation(text: str, start: int, end: int, other_gap: str) -> bool:
    """As `a typical` against `atypical`, or `not able` against `notable`."""
    is_split = text[start:end].isspace() and not other_gap
    return is_split and bool(
        _NEGATING.search(text[max(start - 4, 0) : start]) and re.match(r"[a-z]{4}", text[end : end + 4])
    )
