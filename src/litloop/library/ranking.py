"""Joining what the keywords say with what the embedding model says."""

import re
from collections.abc import Sequence
from statistics import fmean

from litloop.library.meaning import Meaning
from litloop.library.passages import keyword_scores, sentences_of
from litloop.works.script import fold, mostly_cjk

_MEANING_WEIGHT = 0.63
_SENTENCES = 2
_PLAIN_WORDS_IN_PROSE = 0.7


def closest(meaning: Meaning, query: str, groups: Sequence[Sequence[str]]) -> list[float | None]:
    """How close each group of texts is to the query: the mean of its best text and its best sentence.

    The vector of a whole abstract says what it is about, and blurs the one sentence that answers the query.
    """
    wholes = _best_of_each(meaning, query, groups)
    if all(value is None for value in wholes):
        return wholes
    sentences = _best_of_each(meaning, query, _key_sentences(query, groups))
    return [
        whole if whole is None or sentence is None else (whole + sentence) / 2
        for whole, sentence in zip(wholes, sentences, strict=True)
    ]


def _best_of_each(meaning: Meaning, query: str, groups: Sequence[Sequence[str]]) -> list[float | None]:
    values = iter(meaning.closeness(query, [text for group in groups for text in group]))
    grouped = ([next(values) for _ in group] for group in groups)
    return [max((value for value in group if value is not None), default=None) for group in grouped]


def _key_sentences(query: str, groups: Sequence[Sequence[str]]) -> list[list[str]]:
    """The few sentences of each group that share most keywords with the query."""
    split = [
        list(dict.fromkeys(sentence for text in group for sentence in sentences_of(text))) for group in groups
    ]
    pooled = [sentence for sentences in split for sentence in sentences]
    scores = dict(zip(pooled, keyword_scores(query, pooled), strict=True))
    return [sorted(sentences, key=lambda sentence: -scores[sentence])[:_SENTENCES] for sentences in split]


def relative(scores: Sequence[float]) -> list[float]:
    """Each as a share of the best."""
    best = max(scores, default=0.0) or 1.0
    return [score / best for score in scores]


def fuse(scores: Sequence[float], closeness: Sequence[float | None]) -> list[float]:
    """Keyword scores and closeness as one score up to 1.

    A text that the model cannot read is neither helped nor harmed by it.
    """
    known = [value for value in closeness if value is not None]
    if not known:
        return relative(scores)
    usual = fmean(known)
    return [
        (1 - _MEANING_WEIGHT) * score + _MEANING_WEIGHT * (usual if value is None else value)
        for score, value in zip(relative(scores), closeness, strict=True)
    ]


def quotability(passage: str, title: str) -> float:
    """1 for prose. Less for a title block or a table, which are dense in keywords and say little."""
    words = passage.split()
    plain = sum(word.islower() for word in words) / max(len(words), 1)
    prose = 1.0 if mostly_cjk(passage) else max(0.5, min(1.0, plain / _PLAIN_WORDS_IN_PROSE))
    restates_title = len(title) > 20 and _bare(title) in _bare(passage)
    return prose * (0.6 if restates_title else 1)


def _bare(text: str) -> str:
    return re.sub(r"\W", "", fold(text))
