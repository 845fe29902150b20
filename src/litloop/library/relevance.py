"""Whether a hit is about the query or only shares a word with it. Something always ranks first."""

import math
from collections.abc import Mapping, Sequence

from litloop.library.passages import term_counts
from litloop.library.terms import is_ideographic, terms

_COVERAGE_WEIGHT = 0.6
_BAR = 0.62
"""For closeness plus weighted coverage. 95% of SciFact's cited papers that reach the top ten clear it."""
_OTHER_TEXTS = 1000
_FRAME_WEIGHT = 0.2
_FRAME = frozenset(
    terms(
        """fast long often well
        affect approach associated available best cause change compare current describe difference
        effect evidence explain factor find finding happen impact important improve increase influence
        key know known latest literature main many method new overview paper people recent reduce
        relationship report research result review role say show study summarise summarize tell use way
        work
        影响，研究，作用，方法，变化，关系，进展，主要，目前，文献，论文，因素，现状，最新，原因，发展，技术，应用"""
    )
)
"""Words that frame a question on any subject."""


def frames_a_question(term: str) -> bool:
    return term in _FRAME


def importance(term: str, holders: int = 0, among: int = 0) -> float:
    """How much of a query's subject a term carries.

    The library is counted as part of a larger collection. Otherwise, in five papers on pandas,
    `panda` would count for nothing.
    """
    return math.log((among + _OTHER_TEXTS) / (holders + 1)) * (_FRAME_WEIGHT if term in _FRAME else 1)


def is_relevant(weights: Mapping[str, float], texts: Sequence[str], closeness: float | None) -> bool:
    """`weights` holds the importance of each of the query's keywords."""
    covered = max(_coverage(weights, text) for text in texts)
    if closeness is not None:
        return covered > 0.99 or closeness + _COVERAGE_WEIGHT * covered >= _BAR
    subject = {term for term in weights if term not in _FRAME}
    spelt = {term for term in subject if not is_ideographic(term)}
    # Two words of the subject in one place are seldom chance, and to miss a paper is the worse mistake.
    most = 0.4 if any(len(spelt & term_counts(text).keys()) > 1 for text in texts) else 0.5
    # The bar falls to a third for a long query, which no paper repeats word for word.
    words = len(spelt) + len(subject - spelt) / 4
    return covered >= min(most, max(1 / 3, 0.59 - 0.03 * words))


def _coverage(weights: Mapping[str, float], text: str) -> float:
    """The share of the query that the text holds, from 0 to 1."""
    held = term_counts(text).keys() & weights.keys()
    # Half of a Chinese query's pairs straddle two words, so what counts is the characters in held pairs.
    pairs = {term for term in weights if len(term) == 2 and is_ideographic(term)}
    held = (held - set("".join(pairs))) | set("".join(pairs & held))
    counted = {term: weight for term, weight in weights.items() if term not in pairs}
    return sum(weight for term, weight in counted.items() if term in held) / (sum(counted.values()) or 1)
