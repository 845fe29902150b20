"""Is a cited work retracted, and the sentence silent on it?"""

import re
from collections.abc import Sequence

from litloop.evidence.cited import Cited
from litloop.evidence.findings import Sentence

_OWNS_UP = re.compile(
    r"\bretract(?:ed|ions?)\b"
    r"|(?:\b(?:paper|study|article|preprint|work|since|later|now)\b[^.;]{0,20}|\()withdrawn"
    r"|withdrawn (?:paper|study|article|preprint)|撤稿|(?:[被已遭]|论文|文章)撤回",
    re.IGNORECASE,
)
_DENIES = re.compile(
    r"\b(?:not|never|no)(?: been)? (?:retract|withdrawn)|retracted\??: no\b|(?:未|没有)被?撤", re.I
)


def owns_up(claim: str) -> bool:
    return bool(_OWNS_UP.search(claim)) and not _DENIES.search(claim)


def check_retractions(sentence: Sentence, claim: str, works: Sequence[Cited]) -> None:
    for work in works:
        if work.source.work.retracted and not owns_up(claim):
            message = f"{work.key} has been retracted. Say so, or cite another work."
            sentence.flag("retracted", message, fault=True)
