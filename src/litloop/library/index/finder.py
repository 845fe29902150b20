"""Running one query against the index."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from tantivy import DocAddress, Query, Searcher

from litloop.library.index import conditions
from litloop.library.index.conditions import all_of, any_of, in_sequence, unscored, without
from litloop.library.index.schema import PASSAGE, RECORD, WITH_FULL_TEXT, of_works, tagged
from litloop.library.terms import keywords, neighbours
from litloop.sources import query as language
from litloop.works.text import Passage

_MAX_KEYWORDS = 200
_NEIGHBOUR_WEIGHT = 0.15
_AUTHOR_WEIGHT = 0.3
_SECOND_PLACE_WEIGHT = 0.2


@dataclass
class Candidate:
    """A work that the keywords found."""

    work_id: int
    matches: list[tuple[float, DocAddress]] = field(default_factory=list)
    """Its entries that matched, best first."""

    @property
    def score(self) -> float:
        """A paper that matches in two places is more likely to be about the query."""
        best, *others = (score for score, _ in self.matches[:2])
        return best + _SECOND_PLACE_WEIGHT * sum(others)


class Finder:
    def __init__(self, searcher: Searcher, query: language.Query) -> None:
        self._searcher = searcher
        self._wanted = query.wanted
        self._keywords = keywords(query.wanted)[:_MAX_KEYWORDS]
        self._prefixes = [
            word
            for leaf in language.leaves(query.root)
            for word in leaf.text.split()
            if word.endswith("*") and word[:-1].isalnum()
        ]
        self._requirement = conditions.requirement(query)
        self._years = conditions.within_years(query)
        pairs = (in_sequence("text", pair) for pair in neighbours(query.wanted)[:_MAX_KEYWORDS])
        self._scoring = any_of(
            [
                self._any_keyword("text"),
                Query.boost_query(any_of(pairs), _NEIGHBOUR_WEIGHT),
                Query.boost_query(self._any_keyword("author"), _AUTHOR_WEIGHT),
            ]
        )

    def total(self) -> int:
        """How many works match."""
        wanted = self._requirement or any_of(map(self._any_keyword, ("text", "whole", "author")))
        return self._count(all_of(tagged(RECORD), wanted, *self._years))

    def candidates(self, count: int) -> list[Candidate]:
        """The best works by keywords alone."""
        query = all_of(self._admitted(), *map(unscored, self._years))
        found: dict[int, Candidate] = {}
        count = min(count, self._searcher.num_docs)
        limit = 3 * count
        # One long paper can fill a page of hits, so later pages leave out the works already found.
        while len(found) < count:
            hits = self._hits(without(query, of_works(list(found))) if found else query, limit)
            for hit, work_id in zip(hits, self._works(hits), strict=True):
                found.setdefault(work_id, Candidate(work_id)).matches.append(hit)
            if len(hits) < limit:
                break
        return sorted(found.values(), key=lambda candidate: (-candidate.score, candidate.work_id))[:count]

    def passages(self, work_id: int, count: int) -> list[tuple[float, Passage]]:
        """The best passages of a work's full text, with their scores."""
        own = unscored(all_of(of_works([work_id]), tagged(PASSAGE)))
        hits = self._hits(all_of(own, self._scoring), count)
        return [(score, passage) for score, address in hits if (passage := self.passage(address))]

    def passage(self, address: DocAddress) -> Passage | None:
        """The passage that an entry holds; None for a record."""
        stored = self._searcher.doc(address).get_first("stored")
        return Passage.model_validate_json(stored) if stored else None

    def frequencies(self) -> dict[str, tuple[int, int]]:
        """For each keyword, how many entries hold it, and among how many."""
        among = self._searcher.num_docs
        return {term: (min(self._searcher.doc_freq("text", term), among), among) for term in self._keywords}

    def absent_words(self) -> list[str]:
        """The query's words, as typed, that no entry holds in any form."""
        absent = {
            term
            for term in self._keywords
            if not any(self._searcher.doc_freq(name, term) for name in ("text", "author"))
        }
        words = dict.fromkeys(word.rstrip("?.,") for word in self._wanted.split())
        return [word for word in words if word.isalpha() and absent.intersection(keywords(word))]

    def count_in_script(self, script: str) -> int:
        return self._count(tagged(script))

    def _any_keyword(self, name: str) -> Query:
        starts = (conditions.starting_with(name, word) for word in self._prefixes)
        return any_of([*(in_sequence(name, [term]) for term in self._keywords), *starts])

    def _admitted(self) -> Query:
        """The entries of the works that meet the requirement, scored by the keywords."""
        if self._requirement is None:
            return self._scoring
        records = all_of(tagged(RECORD), self._requirement)
        with_text = all_of(records, tagged(WITH_FULL_TEXT))
        ids = self._works(self._hits(with_text, self._count(with_text)))
        return any_of([unscored(records), all_of(unscored(any_of([records, of_works(ids)])), self._scoring)])

    def _hits(self, query: Query, limit: int) -> list[tuple[float, DocAddress]]:
        return self._searcher.search(query, limit, count=False).hits if limit > 0 else []

    def _works(self, hits: Iterable[tuple[float, DocAddress]]) -> list[int]:
        values = self._searcher.fast_field_values("work", [address for _, address in hits])
        return [int(value or 0) for value in values]

    def _count(self, query: Query) -> int:
        return int(self._searcher.search(query, 1).count)  # type: ignore[attr-defined]
