"""Quotation marks: which of them open, which close, and what counts as a quotation."""

import re

from litloop.works.script import CJK, count_cjk

_CLOSERS = {
    '"': '"”', "“": '”"', "”": "”", "„": '“”"', "＂": "＂", "«": "»", "»": "«", "‹": "›",
    "'": "'’", "‘": "’'", "‚": "‘’", "「": "」", "『": "』", "〝": "〞〟", "❝": "❞", "｢": "｣",
}  # fmt: skip
_SINGLE = "'‘’"
_MARK = re.compile(f"[{''.join({*_CLOSERS, *''.join(_CLOSERS.values())})}]")
_UNMISTAKABLE = "“„«「『〝❝｢"
_SPACED_LETTER = re.compile(rf"[^\W_{CJK}]")
_WORD = re.compile(rf"[^\s{CJK}]*[^\W_{CJK}][^\s{CJK}]*")
_NEXT_SINGLE = re.compile(r"(?<!\S)['‘](?=\w)|(?<=\S)(?P<closing>['’])(?!\w)")

WORDS, CJK_CHARACTERS = 6, 12

Span = tuple[int, int]


def is_quotation(words: str) -> bool:
    """Whether these quoted words are long enough to be a quotation and not a term."""
    return len(_WORD.findall(words)) / WORDS + count_cjk(words) / CJK_CHARACTERS >= 1


def quoted_spans(text: str) -> tuple[list[Span], int | None]:
    """The outermost pairs of marks, and the place of a double mark that opens and is never closed."""
    spans: list[Span] = []
    opened: list[int] = []
    for match in _MARK.finditer(text):
        at = match.start()
        closes = next((i for i in reversed(range(len(opened))) if _closes(text, opened[i], at)), None)
        if closes is not None:
            start = opened[closes]
            del opened[closes:]
            while spans and spans[-1][0] > start:
                spans.pop()
            spans.append((start, at + 1))
        elif _opens(text, at):
            opened = [*opened[-20:], at]
    return spans, next((at for at in opened if text[at] in _UNMISTAKABLE + '"'), None)


def _opens(text: str, at: int) -> bool:
    mark, before, after = text[at], text[at - 1 : at], text[at + 1 : at + 3]
    if mark in _UNMISTAKABLE:
        return True
    if (
        mark not in _CLOSERS
        or _SPACED_LETTER.match(before)
        or (mark in _SINGLE and re.match(r"\d0s", text[at + 1 : at + 4]))
    ):
        return False
    return bool(after[:1].strip()) or (mark == '"' and not before.strip())


def _closes(text: str, start: int, at: int) -> bool:
    mark, before, after = text[at], text[at - 1], text[at + 1 : at + 2]
    if mark not in _CLOSERS[text[start]]:
        return False
    if mark in _SINGLE:
        following = _NEXT_SINGLE.search(text, at + 1, at + 400)
        is_possessive = before == "s" and after == " " and following and following["closing"]
        return not (_SPACED_LETTER.match(after) or before.isspace() or is_possessive)
    # A straight mark before a word opens a quotation inside this one.
    return not (mark == '"' and (before.isspace() or before in "([") and _SPACED_LETTER.match(after))
