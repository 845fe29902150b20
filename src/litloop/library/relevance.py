"""Whether a hit is about the query or only shares a word with it. Something always ranks first."""

import math
from collections.abc import Mapping

from litloop.library.passages import term_counts
from litloop.library.terms import is_ideographic, terms

_COVERAGE_ALONE = 0.4
_MEANING_AND_COVERAGE = 0.55
_COVERAGE_WEIGHT = 0.6
_OTHER_TEXTS = 1000
_FRAME_WEIGHT = 0.2
_FRAME = frozenset(
    terms(
        """affect approach associated available best cause change compare current describe difference effect
        evidence explain factor find finding happen impact important improve increase influence key know known
        latest literature main many method new overview paper people recent reduce relationship report research
        result review role say show study summarise summarize tell use way work
        影响，研究，作用，方法，变化，关系，进展，主要，目前，文献，论文，因素，现状，最新，原因"""
    )
)
"""Words that frame a question on any subject."""


def importance(term: str, holders: int = 0, among: int = 0) -> float:
    """How much of a query's subject a term carries.

    The library is counted as part of a larger collection. Otherwise, in five papers on pandas,
    `panda` would count for nothing.
    """
    return math.log((among + _OTHER_TEXTS) / (holders + 1)) * (_FRAME_WEIGHT if term in _FRAME else 1)


def coverage(weights: Mapping[str, float], text: str) -> float:
    """The share of the query that the text holds, from 0 to 1."""
    held = term_counts(text).keys() & weights.keys()
    # Half of a Chinese query's pairs straddle two words, so it is measured in characters that are in a held pair.
    pairs = {term for term in weights if len(term) == 2 and is_ideographic(term)}
    paired, matched = ({character for pair in some for character in pair} for some in (pairs, pairs & held))
    held = (held - paired) | matched
    counted = {term: weight for term, weight in weights.items() if term not in pairs}
    return sum(weight for term, weight in counted.items() if term in held) / (sum(counted.values()) or 1)


def is_relevant(covered: float, closeness: float | None) -> bool:
    if closeness is None:
        return covered >= _COVERAGE_ALONE
    return closeness + _COVERAGE_WEIGHT * covered >= _MEANING_AND_COVERAGE
