"""File names made from users' words."""

import re
import unicodedata
from collections.abc import Callable
from itertools import count


def slugify(text: str, limit: int = 48) -> str:
    """Lower-case letters and digits of any script, joined by hyphens."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).lower())
    return "-".join(words)[:limit].rstrip("-") or "untitled"


def first_free(name: str, taken: Callable[[str], bool]) -> str:
    """`name`, or else `name-2`, `name-3` and so on."""
    candidates = (name if number == 1 else f"{name}-{number}" for number in count(1))
    return next(candidate for candidate in candidates if not taken(candidate))
