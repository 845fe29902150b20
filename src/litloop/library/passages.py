"""Cutting texts into passages, and choosing among them by keywords."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from litloop.library.terms import keywords, terms
from litloop.works.script import mostly_cjk
from litloop.works.text import Passage, Text

_LENGTH = 700
"""Characters to aim at: about five sentences. A Chinese character says about three times as much."""

_SENTENCE_END = re.compile(r"[.!?][\"”’)\]]?\s+(?=[^\sa-z\d(\[])|[。！？][”’）]?\s*")
_ABBREVIATION = re.compile(r"\b(?:[A-Z]|al|e\.g|i\.e|vs|cf|ca|Figs?|Eqs?|Dr|Prof|St|No)$")
_GAPS = (re.compile(r"\n"), re.compile(r"[\s，；]"))
_SATURATION, _LENGTH_WEIGHT = 1.2, 0.75


def split_passages(citekey: str, text: Text) -> list[Passage]:
    """Verbatim stretches that cover the text. Each lies on one page and, if it can, ends with a sentence."""
    length = _LENGTH // 3 if mostly_cjk("".join(page[:500] for page in text.pages[:9])) else _LENGTH
    return [
        Passage(citekey=citekey, text=stretch, page=text.page_number(index), extent=text.extent)
        for index, page in enumerate(text.pages)
        for stretch in _stretches(page, length)
        if stretch
    ]


def _stretches(page: str, length: int) -> Iterator[str]:
    start = 0
    while len(page) - start > 1.5 * length:
        end = start + _best_cut(page[start : start + length * 3 // 2], length)
        yield page[start:end].strip()
        start = end
    yield page[start:].strip()


def _best_cut(window: str, length: int) -> int:
    """The end of a paragraph, else of a sentence, a line or a word, that comes nearest to `length`."""
    ends = _sentence_ends(window, length // 3)
    choices = (
        [found.end() for found in ends if "\n" in found[0] and found.end() > length // 2],
        [found.end() for found in ends],
        *([found.end() for found in gap.finditer(window, length // 3)] for gap in _GAPS),
    )
    return min(next(filter(None, choices), [length]), key=lambda cut: abs(cut - length))


def _sentence_ends(text: str, start: int = 0) -> list[re.Match[str]]:
    return [
        found
        for found in _SENTENCE_END.finditer(text, start)
        if not _ABBREVIATION.search(text, max(found.start() - 5, 0), found.start())
    ]


def sentences_of(text: str) -> list[str]:
    cuts = [0, *(found.end() for found in _sentence_ends(text)), len(text)]
    return [sentence for start, end in pairwise(cuts) if (sentence := text[start:end].strip())]


def best_passages(query: str, passages: Sequence[Passage], count: int) -> list[Passage]:
    """The passages that share most with the query, best first. One that shares nothing is left out."""
    scores = keyword_scores(query, [passage.text for passage in passages])
    order = sorted(range(len(passages)), key=lambda index: -scores[index])
    return [passages[index] for index in order[:count] if scores[index] > 0]


def keyword_scores(query: str, texts: Sequence[str]) -> list[float]:
    """BM25 of each text, with these texts as the whole collection."""
    counts = [term_counts(text) for text in texts]
    lengths = [count.total() for count in counts]
    average = sum(lengths) / len(texts) if any(lengths) else 1
    scores = [0.0] * len(texts)
    for term in keywords(query):
        holders = [index for index, count in enumerate(counts) if term in count]
        weight = math.log(1 + (len(texts) - len(holders) + 0.5) / (len(holders) + 0.5))
        for index in holders:
            damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * lengths[index] / average)
            scores[index] += weight * counts[index][term] / (counts[index][term] + damping)
    return scores


@lru_cache(maxsize=4096)
def term_counts(text: str) -> Counter[str]:
    """Cached, because a check asks about one paper's passages for sentence after sentence."""
    return Counter(terms(text))
