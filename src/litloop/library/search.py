"""Searching the library."""

from functools import partial

from tantivy import Searcher

from litloop.library.hits import Hit, SearchResult
from litloop.library.index import Finder, IndexStore
from litloop.library.passages import best_passages, split_passages
from litloop.project.ledger.searches import SourceOutcome
from litloop.project.project import Project
from litloop.sources.query import Query, parse


class LibrarySearch:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._index = IndexStore(project)

    def is_empty(self) -> bool:
        return not self._project.ledger.changes.any_searchable()

    def search(
        self, query: str, *, count: int = 10, from_year: int | None = None, to_year: int | None = None
    ) -> SearchResult:
        if self.is_empty():
            return SearchResult(query, [], {"library": SourceOutcome(status="empty", total=0, sent=query)})
        return self._index.read(partial(self._search, parse(query).between(from_year, to_year), count))

    def rank(self, query: str, hits: list[Hit]) -> list[Hit]:
        return hits

    def _search(self, query: Query, count: int, searcher: Searcher) -> SearchResult:
        finder, ledger, hits = Finder(searcher, query), self._project.ledger, []
        for found in finder.candidates(count):
            work = ledger.works.by_id(found.work_id)
            passages = [
                p for text in ledger.texts.of(work.citekey) for p in split_passages(work.citekey, text)
            ]
            hits.append(Hit(work, tuple(best_passages(query.wanted, passages, 3)), found.score))
        outcome = SourceOutcome(
            status="ok" if hits else "empty", total=finder.total(), fetched=len(hits), sent=query.text
        )
        return SearchResult(query.text, hits, {"library": outcome})
