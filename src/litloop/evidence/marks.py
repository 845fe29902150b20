"""Visible marks on the sentences that failed, which a later check looks past."""

import re

from litloop.evidence.findings import Findings, Sentence

_MARK = re.compile(r"[ \t]?\*\*\[⚠[^\]\n]*\]\*\*")
_LABELS = {
    "unknown_citekey": "unknown source",
    "quote_missing": "quote not found",
    "unknown": "support unknown",
}


def mark(markdown: str, findings: Findings) -> str:
    """`findings` are those of `markdown`."""
    for sentence in sorted(findings.sentences, key=lambda sentence: -sentence.end):
        if sentence.problems:
            end = _inside_the_row(markdown, sentence)
            space = " " if markdown[end : end + 1].isalnum() else ""
            markdown = f"{markdown[:end]} **[⚠ {label(sentence)}]**{space}{markdown[end:]}"
    return markdown


def label(sentence: Sentence) -> str:
    codes = dict.fromkeys(problem.code for problem in sentence.problems)
    return "; ".join(_LABELS.get(code, code.replace("_", " ")) for code in codes)


def _inside_the_row(markdown: str, sentence: Sentence) -> int:
    """A cell beyond the last column would not be shown."""
    text = markdown[sentence.start : sentence.end]
    return sentence.start + len(re.sub(r"\s*(?<!\\)\|$", "", text))


def unmark(markdown: str) -> str:
    return _MARK.sub("", markdown)


def blank_marks(markdown: str) -> str:
    """With spaces in their place, so that every offset stays true."""
    return _MARK.sub(lambda found: " " * len(found[0]), markdown)
