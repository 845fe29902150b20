"""Which sentences a new work is about, going by their words. A judge may add to these."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from litloop.library.passages import sentences_of
from litloop.library.relevance import frames_a_question
from litloop.library.terms import keywords, terms
from litloop.works.script import mostly_cjk

_BAR = 0.35
_BAR_IF_IT_CITES_THE_SOURCE = 0.25
_BAR_WITHOUT_CITATION = 0.45
_PLAINLY_ABOUT = 0.55
_NEAR_THE_BEST = 0.7
_MOST_OF_THE_TITLE = 0.6
_MUCH_OF_THE_POINT = 0.5
_SOME_OF_THE_POINT = 0.25
_COMMON_WEIGHT = 0.2
_COMMON = frozenset(
    terms(
        """analysis data found day week month year participant patient randomised randomized controlled
        trial cohort sample significant significantly suggest observe observed measure mean among over under
        per one two three four five ten large small higher lower however only risk rate level incidence
        adult test rise rose raise decrease fell prevent women men age aged confidence interval ci odds
        ratio hazard relative highest lowest quartile quintile follow total case association background
        context objective design setting outcome conclusion prospective relation include use
        试验，结果，发现，显著，表明"""
    )
)
"""Words that any two papers share."""


@dataclass(frozen=True)
class Said:
    """One sentence of a report."""

    claim: str
    citekeys: tuple[str, ...] = ()
    evidence: str = ""
    """Stands in for the claim where that is in another language than the paper."""


@dataclass(frozen=True)
class Paper:
    title: str
    sentences: Sequence[str]
    cites: Collection[str] = ()

    @cached_property
    def title_terms(self) -> frozenset[str]:
        return _telling(self.title)

    @cached_property
    def sentence_terms(self) -> list[frozenset[str]]:
        """A sentence seldom repeats what its paper is about, so each counts with the title."""
        return [self.title_terms.union(terms(sentence)) for sentence in ("", *self.sentences)]

    @cached_property
    def all_terms(self) -> frozenset[str]:
        return self.title_terms.union(*self.sentence_terms)


@dataclass(frozen=True)
class Fit:
    score: float = 0
    """From 0 to 1."""
    close: bool = False
    """Whether the words alone make it likely that the paper bears on the sentence."""


class Bearing:
    def __init__(self, sentences: Sequence[Said]) -> None:
        self._sentences = sentences
        self._readings = {chinese: _Reading(sentences, chinese) for chinese in (False, True)}

    def of(self, paper: Paper) -> list[Fit]:
        """For each sentence, in order."""
        scored = self._readings[mostly_cjk(" ".join([paper.title, *paper.sentences[:3]]))].scores(paper)
        best = max((score for score, _ in scored), default=0)
        bars = (
            max(_bar(said, paper), min(_NEAR_THE_BEST * best, _PLAINLY_ABOUT)) for said in self._sentences
        )
        return [
            Fit(score, telling and score >= bar) for (score, telling), bar in zip(scored, bars, strict=True)
        ]


def _bar(said: Said, paper: Paper) -> float:
    if not said.citekeys:
        return _BAR_WITHOUT_CITATION
    return _BAR if set(said.citekeys).isdisjoint(paper.cites) else _BAR_IF_IT_CITES_THE_SOURCE


class _Reading:
    """The report's sentences as terms in one script. What most of them share says little about any one."""

    def __init__(self, sentences: Sequence[Said], chinese: bool) -> None:
        texts = [s.claim if mostly_cjk(s.claim) == chinese else s.evidence or s.claim for s in sentences]
        # A quoted passage is several sentences, of which one is enough.
        self._parts = [[_telling(part) for part in sentences_of(text)] for text in texts]
        pairs = zip(sentences, self._parts, strict=True)
        self._fewest = [2 if said.citekeys and len(parts) == 1 else 3 for said, parts in pairs]
        # A report says one thing several times, so terms are counted once for each source.
        sources: dict[tuple[str, ...], set[str]] = {}
        for said, parts in zip(sentences, self._parts, strict=True):
            if said.citekeys:
                sources.setdefault(said.citekeys, set()).update(*parts)
        self._spread = Counter(term for held in sources.values() for term in held)
        self._topic = {term for term, count in self._spread.items() if count > max(1, len(sources) / 2)}

    def scores(self, paper: Paper) -> list[tuple[float, bool]]:
        """Of each sentence: its score, and whether it shares more with the paper than the report's topic."""
        pairs = zip(self._parts, self._fewest, strict=True)
        return [
            max((self._score(part, paper, fewest) for part in parts), key=_rank, default=(0, False))
            for parts, fewest in pairs
        ]

    def _score(self, part: frozenset[str], paper: Paper, fewest: int) -> tuple[float, bool]:
        held = part & paper.all_terms
        shared = {term for term in held if not _is_common(term)}
        if not shared:
            return 0, False
        whole = self._weight(part)
        anywhere = self._weight(held) / whole
        in_one_place = max(map(self._weight, {held & sentence for sentence in paper.sentence_terms})) / whole
        of_the_title = self._weight(part & paper.title_terms) / (self._weight(paper.title_terms) or 1)
        beyond_the_topic = self._shares_its_point(part, paper) or of_the_title >= _MOST_OF_THE_TITLE
        return (anywhere + in_one_place + of_the_title) / 3, beyond_the_topic and len(shared) >= fewest

    def _shares_its_point(self, part: frozenset[str], paper: Paper) -> bool:
        """Of what sets the sentence apart in the report, the paper has much, or some in its title."""
        point = {term for term in part - self._topic if not _is_common(term)}
        share = len(point & paper.all_terms) / max(len(point), 1)
        return share > _MUCH_OF_THE_POINT or (share >= _SOME_OF_THE_POINT and bool(point & paper.title_terms))

    def _weight(self, held: Iterable[str]) -> float:
        return math.fsum(
            (_COMMON_WEIGHT if _is_common(term) else 1) / math.sqrt(self._spread[term] or 1) for term in held
        )


def _rank(scored: tuple[float, bool]) -> tuple[bool, float]:
    return scored[1], scored[0]


def _telling(text: str) -> frozenset[str]:
    """Without numbers, since another result for the same thing is what matters most."""
    return frozenset(term for term in keywords(text) if not term.isdigit())


def _is_common(term: str) -> bool:
    return term in _COMMON or frames_a_question(term)
