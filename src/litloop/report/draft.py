"""A model's draft, made ready to stand inside the report that code writes around it."""

import re

from litloop.works.markup import COMMENT

_FENCED_WHOLE = re.compile(r"\A```(?:markdown|md)?\n(.*)\n```\Z", re.DOTALL)
_TITLE = re.compile(r"\A# [^\n]*\n+(?=## )")


def tidy_draft(markdown: str) -> str:
    """Without a title of its own, a fence around it, or comments, which could pose as our markers."""
    draft = _FENCED_WHOLE.sub(r"\1", markdown.replace("\r\n", "\n").strip()).strip()
    draft = re.sub(COMMENT, "", draft).replace("<!--", "\\<!--")
    return re.sub(r"(?m)^# ", "## ", _TITLE.sub("", draft.strip()))
