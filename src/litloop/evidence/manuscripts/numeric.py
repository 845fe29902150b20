"""Tying numbered citations, such as `[2, 5–7]` or a superscript, to the list's entries."""

import re
from collections.abc import Collection

from litloop.evidence.manuscripts.located import Located
from litloop.evidence.manuscripts.manuscript import Dangling, citation

_DASH = r"(?:--?|[–—‐−~～⁻])"
_LIST = rf"\d{{1,4}}(?:\s?(?:[,，、;]|{_DASH})\s?\d{{1,4}})*"
_BRACKET = rf"\\?[\[［]\s?{_LIST}\s?\\?[\]］]"
_LOCATOR = r"(?:[,:] ?(?:pp?|ch|chap|sec|fig|table|thm|theorem|eq)\b[^][\n]{1,20})?"
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
# What precedes a citation is a word or a stop; what precedes an exponent is a number or a symbol.
_AFTER_PROSE = r"(?:(?<=[^\W\d]{3})|(?<=[\u3400-\u9fff])|(?<=[A-Z]{2})|(?<=[.,;:%)”\"’。，；])|(?<=[^\W\d] ))"
_STYLES = {
    "brackets": rf"(?:\^|<sup>)?(?:{_BRACKET}(?:\s?(?:,|{_DASH})?\s?{_BRACKET})+"
    rf"|\\?[\[［]\s?{_LIST}{_LOCATOR}\s?\\?[\]］])(?:\(#[^)\s]*\))?(?![(])(?:\^|</sup>)?",
    "raised": rf"{_AFTER_PROSE}(?:\^{_LIST}\^|<sup>{_LIST}</sup>|[{_RAISED}]+(?:[,˒⁻–-][{_RAISED}]+)*)"
    r"(?!\w(?<![\u3400-\u9fff]))",
    "parentheses": rf"(?<=\S\s)(?<![Ee]q\.\s)(?<![Ee]qs\.\s)(?<![Ee]quation\s)\({_LIST}\)",
    # A PDF's text does not say what was raised.
    "glued": rf"(?:(?<=[a-z]{{4}})|(?<=[A-Za-z)]{{2}}[.,;:])|(?<=[.,]”)|(?<=[12]\d{{3}}\.))"
    rf"(?!0)\d{{1,3}}(?:(?:,|{_DASH})\d{{1,3}})*(?=\s|$)",
}
_STOP = re.compile(r"(?<!et al)[.,;:。，；][”\"’]?$")
_WIDEST_RANGE = 100


def tie_numbers(
    body: Located, labels: Collection[str], *, from_pdf: bool = False
) -> tuple[Located, list[Dangling]]:
    """Rewrite the citations of the one style that the manuscript uses."""
    styles = [style for style in _STYLES if from_pdf or style != "glued"] if labels else ["brackets"]
    found = {style: _citations(body.text, style, labels) for style in styles}
    style = max(found, key=lambda style: _merit(style, found[style], labels))
    edits, dangling = [], []
    for match, keys in found[style]:
        # "…as shown.[3]" would hand the citation to the next sentence.
        stop = _STOP.search(body.text, max(match.start() - 2, 0), match.start())
        start = stop.start() if stop and stop[0] in ".,;:。，；" else match.start()
        space = "" if start == 0 or body.text[start - 1].isspace() else " "
        edits.append((start, match.end(), space + citation(keys) + body.text[start : match.start()]))
        dangling += [
            Dangling(key, f"[{key}]", body.place(match.start())) for key in keys if key not in labels
        ]
    return body.edited(edits), dangling


def _merit(style: str, found: list[tuple[re.Match[str], list[str]]], labels: Collection[str]) -> int:
    """How much of the list a style accounts for. Parentheses also number steps and equations."""
    cited = len({key for _, keys in found for key in keys if key in labels})
    return cited if style in ("parentheses", "glued") else 3 * cited


def _citations(text: str, style: str, labels: Collection[str]) -> list[tuple[re.Match[str], list[str]]]:
    matches = re.finditer(_STYLES[style], text)
    candidates = [(match, _numbers(match[0])) for match in matches if not _is_index(match)]
    return [(match, keys) for match, keys in candidates if _is_citation(keys, style, labels)]


def _is_index(match: re.Match[str]) -> bool:
    """`x[1]`, or the definition of a Markdown link."""
    before, after = (
        match.string[max(match.start() - 2, 0) : match.start()],
        match.string[match.end() : match.end() + 6],
    )
    return bool(re.fullmatch(r"\W[A-Za-z]|.\]", before)) or after.startswith(": http")


def _numbers(typed: str) -> list[str]:
    typed = typed.translate(str.maketrans(_RAISED, "0123456789"))
    typed = re.sub(r"\(#.*|[,:] ?[a-z].*|</?sup>|[][\\［］^]", " ", typed, flags=re.DOTALL)
    numbers: list[int] = []
    for first, last in re.findall(rf"(\d+)(?:\s*{_DASH}\s*(\d+))?", typed):
        if not 0 <= int(last or first) - int(first) <= _WIDEST_RANGE:
            return []
        numbers += range(int(first), int(last or first) + 1)
    return [str(number) for number in numbers]


def _is_citation(keys: list[str], style: str, labels: Collection[str]) -> bool:
    """`[0, 1]` is an interval, `[2019]` a year, and `[140, 180]` far past the list's end a range."""
    if not keys or "0" in keys:
        return False
    if style == "brackets" and len(keys) == 1:
        return int(keys[0]) < 1000 or keys[0] in labels
    slack = 0 if style == "glued" else 10
    return all(key in labels or int(key) <= len(labels) + slack for key in keys)
