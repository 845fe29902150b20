"""Joining what the keywords say with what the embedding model says."""

from collections.abc import Sequence
from statistics import fmean

from litloop.library.meaning import Meaning

_MEANING_WEIGHT = 0.6


def closest(meaning: Meaning, query: str, groups: Sequence[Sequence[str]]) -> list[float | None]:
    """For each group of texts, the closeness of the one that is closest to the query."""
    values = iter(meaning.closeness(query, [text for group in groups for text in group]))
    grouped = ([next(values) for _ in group] for group in groups)
    return [max((value for value in group if value is not None), default=None) for group in grouped]


def relative(scores: Sequence[float]) -> list[float]:
    """Each as a share of the best."""
    best = max(scores, default=0.0) or 1.0
    return [score / best for score in scores]


def fuse(keyword_scores: Sequence[float], closeness: Sequence[float | None]) -> list[float]:
    """Scores up to 1. A text that the model cannot read is neither helped nor harmed by it."""
    known = [value for value in closeness if value is not None]
    if not known:
        return relative(keyword_scores)
    usual = fmean(known)
    return [
        (1 - _MEANING_WEIGHT) * score + _MEANING_WEIGHT * (usual if value is None else value)
        for score, value in zip(relative(keyword_scores), closeness, strict=True)
    ]
