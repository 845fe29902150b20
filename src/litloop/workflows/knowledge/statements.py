"""Splitting the advisor's answer into the statements that must each get a verdict."""

import re

from litloop.report.record import Statement

_NUMBERED = re.compile(
    r"^ {0,2}(?:#+ *|\*\*)?(?:(?:statement|S|陈述) ?)?[(（\[]?(\d{1,2})(?:[.:](?!\d)|[)）\]、．：])(?:\*\*)?",
    re.IGNORECASE | re.MULTILINE,
)
_UNNUMBERED = re.compile(r"^ {0,1}[-*•] +|\n\s*\n", re.MULTILINE)
_REFERENCE = re.compile(
    r"(?:^[\s*_>-]{0,20}|(?<=\.)\s+|(?<=。)\s*|[(（\[])"
    r"[*_]*(?:(?:key )?ref(?:erence)?s?\.?|sources?|参考文献|文献)[*_]*[:：][*_]*",
    re.IGNORECASE | re.MULTILINE,
)
_REFERENCE_LIST = re.compile(
    r"^(?:#+ *)?\**(?:references|sources|参考文献)[:：]?\**[:：]? *$", re.IGNORECASE | re.MULTILINE
)
_MOST_UNNUMBERED = 12


def read_statements(answer: str, round: int) -> list[Statement]:
    """Numbered `<round>.<n>` in order. An answer without numbers is split at bullets and paragraphs."""
    body = _REFERENCE_LIST.split(answer)[0]
    if numbered := _NUMBERED.split(body)[2::2]:
        items = [_own_paragraphs(item) for item in numbered]
    else:
        items = [item for item in _UNNUMBERED.split(body) if not item.startswith("#")][:_MOST_UNNUMBERED]
    parts = [(*_REFERENCE.split(item, maxsplit=1), "")[:2] for item in items]
    stated = [(_one_line(text), _one_line(reference)) for text, reference in parts if _one_line(text)]
    return [
        Statement(id=f"{round}.{number}", text=text, reference=reference)
        for number, (text, reference) in enumerate(stated, 1)
    ]


def _own_paragraphs(item: str) -> str:
    """Without a heading that opens the next group of statements."""
    return re.split(r"\n#+ ", item)[0]


def _one_line(text: str) -> str:
    return " ".join(text.replace("**", "").split())
