"""Searching the library: keywords find candidates, and a small embedding model refines their order."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from tantivy import Searcher

from litloop.library.hits import Hit, SearchResult
from litloop.library.index import Candidate, Finder, IndexStore
from litloop.library.meaning import Meaning
from litloop.library.passages import best_passages, keyword_scores, split_passages
from litloop.library.ranking import closest, fuse, quotability, relative
from litloop.library.relevance import importance, is_relevant
from litloop.library.remarks import notes_on
from litloop.library.terms import keywords
from litloop.project.ledger.searches import SourceOutcome
from litloop.project.project import Project
from litloop.sources.query import Query, parse
from litloop.works.record import Work
from litloop.works.text import Passage, Text

_REFINED = 30
"""How many works the model reads for one query. More cost time and gain next to nothing."""
_HALF_PLACE = 10
"""A service's word for a hit in this place counts half as much as for its first."""
_PASSAGES = 3
_PASSAGES_COMPARED = 8
_WORKS_WITH_COMPARED_PASSAGES = 10


@dataclass(frozen=True)
class _Ranked:
    work_id: int
    work: Work
    has_text: bool
    score: float
    closeness: float | None


class LibrarySearch:
    """Keep one for many searches: it holds the open index and the loaded model."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._index = IndexStore(project)
        self._meaning = Meaning(project)

    def is_empty(self) -> bool:
        return not self._project.ledger.changes.any_searchable()

    def search(
        self, query: str, *, count: int = 10, from_year: int | None = None, to_year: int | None = None
    ) -> SearchResult:
        """The best works, each with its best passages. Any text is a valid query."""
        if self.is_empty():
            return _result(query, [], 0, ["The library is empty. Put papers into it with `litloop add`."])
        return self._index.read(partial(self._search, parse(query).between(from_year, to_year), count))

    def rank(self, query: str, hits: list[Hit]) -> list[Hit]:
        """Order hits that came from services, and give them passages. The order they came in counts too."""
        parsed = parse(query)
        wanted, weights = parsed.wanted, {term: importance(term) for term in keywords(parsed.wanted)}
        texts = [_texts_of(hit.work, hit.passages[:1]) for hit in hits]
        matching = relative(keyword_scores(wanted, [" ".join(group) for group in texts]))
        lexical = [score + _HALF_PLACE / (_HALF_PLACE + place) for place, score in enumerate(matching)]
        scores, closeness = self._refined(wanted, lexical, texts[: 2 * _REFINED])
        ranked = [
            replace(
                hit,
                passages=hit.passages or tuple(_from_abstract(wanted, hit.work)),
                score=score,
                relevant=_relevant(parsed, weights, group, close),
            )
            for hit, group, score, close in zip(hits, texts, scores, closeness, strict=True)
        ]
        return sorted(ranked, key=lambda hit: -hit.score)

    def _search(self, query: Query, count: int, searcher: Searcher) -> SearchResult:
        finder = Finder(searcher, query)
        weights = {term: importance(term, *counts) for term, counts in finder.frequencies().items()}
        hits = []
        for place, found in enumerate(self._ranked(query, finder, count)):
            passages = self._passages(query, finder, found, compare=place < _WORKS_WITH_COMPARED_PASSAGES)
            summary, *others = _texts_of(found.work, passages)
            signed = " ".join([summary, *map(str, found.work.authors)])
            relevant = _relevant(query, weights, [signed, *others], found.closeness)
            hits.append(Hit(found.work, passages, found.score, relevant))
        return _result(query.text, hits, finder.total(), notes_on(query, hits, finder))

    def _ranked(self, query: Query, finder: Finder, count: int) -> list[_Ranked]:
        candidates = finder.candidates(max(count, _REFINED))
        # Another process may have removed a work since the index was brought up to date.
        stored = self._project.ledger.changes.searchable([candidate.work_id for candidate in candidates])
        works = {work_id: (work, has_text) for work_id, work, has_text in stored}
        candidates = [candidate for candidate in candidates if candidate.work_id in works]
        texts = [_matched_texts(finder, found, works[found.work_id][0]) for found in candidates[:_REFINED]]
        scores, closeness = self._refined(query.wanted, [found.score for found in candidates], texts)
        ranked = [
            _Ranked(found.work_id, *works[found.work_id], score, close)
            for found, score, close in zip(candidates, scores, closeness, strict=True)
        ]
        return sorted(ranked, key=lambda found: -found.score)[: max(count, 0)]

    def _refined(
        self, wanted: str, scores: Sequence[float], texts: Sequence[Sequence[str]]
    ) -> tuple[list[float], list[float | None]]:
        """Fused scores and closeness. `texts` cover the first items; the others are taken to be no closer."""
        closeness = closest(self._meaning, wanted, texts)
        unread = len(scores) - len(closeness)
        least = min((value for value in closeness if value is not None), default=None)
        return fuse(scores, closeness + [least] * unread), closeness + [None] * unread

    def _passages(
        self, query: Query, finder: Finder, found: _Ranked, *, compare: bool
    ) -> tuple[Passage, ...]:
        """From the full text first, since those have pages."""
        scored = finder.passages(found.work_id, _PASSAGES_COMPARED) if found.has_text else []
        passages = [passage.model_copy(update={"citekey": found.work.citekey}) for _, passage in scored]
        texts = [_in_context(found.work, passage) for passage in passages]
        closeness = self._meaning.closeness(query.wanted, texts if compare and len(texts) > 1 else [])
        fused = fuse([score for score, _ in scored], closeness)
        worth = {
            p: score * quotability(p.text, found.work.title) for p, score in zip(passages, fused, strict=True)
        }
        passages.sort(key=lambda passage: -worth[passage])
        passages += _from_abstract(query.wanted, found.work)
        return tuple(passages[:_PASSAGES] or self._opening(found))

    def _opening(self, found: _Ranked) -> list[Passage]:
        """For a work that was found by its title or authors alone."""
        texts = self._project.ledger.texts.full_texts(found.work_id)
        return split_passages(found.work.citekey, texts[0])[:1] if texts else []


def _summary(work: Work) -> str:
    """What the record says of the work's content."""
    return f"{work.title.rstrip('.')}. {work.abstract} {'; '.join(work.keywords)}".strip()


def _in_context(work: Work, passage: Passage) -> str:
    """A passage seldom repeats what its paper is about."""
    return f"{work.title.rstrip('.')}. {passage.text}"


def _texts_of(work: Work, passages: Sequence[Passage]) -> list[str]:
    return [_summary(work), *(_in_context(work, each) for each in passages if each.extent == "full_text")]


def _matched_texts(finder: Finder, candidate: Candidate, work: Work) -> list[str]:
    passages = (finder.passage(address) for _, address in candidate.matches[:2])
    return [_in_context(work, passage) if passage else _summary(work) for passage in passages]


def _from_abstract(wanted: str, work: Work) -> list[Passage]:
    passages = split_passages(work.citekey, Text(pages=(work.abstract,), extent="abstract"))
    return best_passages(wanted, passages, _PASSAGES) or passages[:1]


def _relevant(query: Query, weights: dict[str, float], texts: Sequence[str], closeness: float | None) -> bool:
    # Whoever writes phrases and operators has said what is relevant.
    return not query.is_prose or is_relevant(weights, texts, closeness)


def _result(query: str, hits: list[Hit], total: int, notes: list[str]) -> SearchResult:
    outcome = SourceOutcome(status="ok" if hits else "empty", total=total, fetched=len(hits), sent=query)
    return SearchResult(query, hits, {"library": outcome}, notes)
