"""How well the reference lists of real PDFs are separated into entries.

The truth in reference_lists.json is model-labelled: entries were cut at their printed numbers or hanging
indents, with running heads taken out. It holds a fingerprint of each entry's two ends, not the text.
"""

import hashlib
import json
import re
from collections import Counter
from pathlib import Path

from benchmarks.data import data
from litloop.evidence.manuscripts.reading import read_manuscript
from litloop.works.script import fold


def fingerprint(entry: str) -> str:
    letters = re.sub(r"[^a-z0-9]", "", fold(entry))
    return hashlib.sha256(f"{letters[:20]} {letters[-12:]}".encode()).hexdigest()[:6]


def separated() -> dict[str, tuple[int, int]]:
    """By file, how many entries start and end where they should, and how many there are."""
    truth = json.loads(Path(__file__).with_suffix(".json").read_text(encoding="utf-8"))
    scores = {}
    for name, fingerprints in truth["files"].items():
        expected = Counter(fingerprints.split())
        found = Counter(
            fingerprint(entry.typed) for entry in read_manuscript(data(f"pdfs/{name}")).references
        )
        scores[name] = ((expected & found).total(), expected.total())
    return scores
