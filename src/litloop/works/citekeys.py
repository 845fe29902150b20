"""Citation keys for works that come without one."""

import re

from litloop.works.record import Work
from litloop.works.script import fold

_FILLER = frozenset({"a", "an", "the", "on", "of", "in", "for", "and", "to", "from", "with", "is", "are"})


def suggest_citekey(work: Work) -> str:
    """Family name, year and first title word: `zhang2016milk`."""
    family = re.sub(r"[\W_]", "", fold(work.authors[0].family))[:20] if work.authors else ""
    words = [word[:12] for word in re.findall(r"[^\W_]+", fold(work.title)) if word not in _FILLER]
    return f"{family}{work.year or ''}{''.join(words[: 1 if family else 2])}" or "untitled"
