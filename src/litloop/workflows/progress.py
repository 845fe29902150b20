"""A tool call in a few words, for the person who watches."""

from collections.abc import Mapping
from typing import Any

_WIDTH = 90


def describe_call(name: str, arguments: Mapping[str, Any], refusal: str | None) -> str:
    if refusal:
        return _shortened(f"{name} refused: {refusal}")
    subject = next(iter(arguments.values()), "")
    parts = subject if isinstance(subject, list) else [subject]
    return _shortened(f"{name} {'; '.join(part for part in parts if isinstance(part, str))}")


def _shortened(text: str) -> str:
    text = "".join(filter(str.isprintable, " ".join(text.split())))
    return text if len(text) <= _WIDTH else text[: _WIDTH - 1] + "…"
