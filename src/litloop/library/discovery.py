"""Finding works in the library and in the world. All that is found is stored, and every call is logged."""

import asyncio
import copy
import logging
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Self, get_args

from litloop.errors import InputError
from litloop.library.federation import Answers, ask_services, fuse, store_answers
from litloop.library.hits import SearchResult
from litloop.library.search import LibrarySearch
from litloop.project.ledger.searches import Search
from litloop.project.project import Project
from litloop.project.settings import ServiceName, Settings
from litloop.sources.query import Query, parse

if TYPE_CHECKING:
    from litloop.sources.services import Services

log = logging.getLogger(__name__)

SOURCES: tuple[str, ...] = ("library", *get_args(ServiceName))
MAX_WORKS = 10_000
"""The most that one query or trace returns. Few services page further."""


def default_services(settings: Settings) -> list[str]:
    """The services that need no key and answer quickly, and those whose key is set."""
    wanted = {
        "scopus": settings.scopus_api_key,
        "openalex": True,
        "europepmc": True,
        "semanticscholar": settings.semanticscholar_api_key,
    }
    return [name for name, usable in wanted.items() if usable]


class Discovery:
    """Searches, traces, look-ups and downloads for one project. Use it as an async context manager.

    With `sources=["library"]`, or offline, nothing leaves the machine.
    """

    def __init__(
        self,
        project: Project,
        sources: Sequence[str] = (),
        *,
        scope: str = "",
        fresh: bool = False,
        services: "Services | None" = None,
    ) -> None:
        self._project = project
        self._library = LibrarySearch(project)
        self._named = _checked(sources, project.settings)
        self.scope = scope
        self.online = not project.settings.offline and self._named != ["library"]
        if self.online and services is None:
            from litloop.sources.services import Services

            services = Services(project.settings, fresh=fresh)
        self._services = services if self.online else None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._services:
            await self._services.close()

    @property
    def sources(self) -> list[str]:
        """The names of the sources that a search asks."""
        if not self.online:
            return ["library"]
        if self._named:
            return list(self._named)
        return [*([] if self._library.is_empty() else ["library"]), *default_services(self._project.settings)]

    def within(self, scope: str) -> Self:
        """A view that logs under another scope and shares rate limits and connections. Don't close it."""
        view = copy.copy(self)
        view.scope = scope
        return view

    async def search(
        self,
        queries: Sequence[str],
        *,
        count: int = 10,
        from_year: int | None = None,
        to_year: int | None = None,
        raw: bool = False,
        against: str | None = None,
    ) -> list[SearchResult]:
        """The best `count` works for each query. Queries and sources run side by side.

        `raw` hands a query over untouched. `against` names the claim that the search tries to refute.
        """
        _check_bounds(count, from_year, to_year)
        texts = [queries] if isinstance(queries, str) else queries
        if not texts or not all(text.strip() for text in texts):
            raise InputError("A query is empty. Give some words to search for.")
        sources, raw, notes = self._route(raw)
        parsed = [(Query(text, None, raw=True) if raw else parse(text)).between(from_year, to_year) for text in texts]
        answers = await asyncio.gather(*(self._ask(query, sources, count) for query in parsed))
        results = []
        for query, answer in zip(parsed, answers, strict=True):
            result = self._merge(query, answer, count, "library" in sources)
            result.notes.extend(notes)
            self._log(result, raw=raw, count=count, from_year=from_year, to_year=to_year, against=against)
            results.append(result)
        return results

    def _route(self, raw: bool) -> tuple[list[str], bool, list[str]]:
        """Whom a search asks, whether it stays raw, and what the user should know about that."""
        sources = self.sources
        if raw and "scopus" in sources:
            return ["scopus"], True, ["A raw query goes to Scopus alone."] * (len(sources) > 1)
        if raw and not (self.online and self._named):
            return (
                sources,
                False,
                ["Scopus is not among the sources, so the raw query was read as a plain one."],
            )
        return sources, raw, []

    async def _ask(self, query: Query, sources: list[str], count: int) -> Answers:
        names = [name for name in sources if name != "library"]
        if not (names and self._services):
            return Answers()
        return await ask_services(self._services, names, query, count, standby=not self._named)

    def _merge(self, query: Query, answers: Answers, count: int, with_library: bool) -> SearchResult:
        own = SearchResult(query.text, [], {})
        if with_library:
            own = self._library.search(
                query.text, count=count, from_year=query.from_year, to_year=query.to_year
            )
        hits = own.hits
        if rankings := store_answers(self._project, answers):
            hits = self._library.rank(query.text, fuse(self._project, own.hits, rankings))[:count]
        return SearchResult(query.text, hits, own.sources | answers.outcomes, [*own.notes, *answers.notes])

    def _log(self, result: SearchResult, **fields: Any) -> SearchResult:
        citekeys = [hit.work.citekey for hit in result.hits]
        search = Search(
            scope=self.scope, query=result.query, sources=result.sources, citekeys=citekeys, **fields
        )
        self._project.ledger.searches.log(search)
        return result


def _checked(sources: Sequence[str], settings: Settings) -> list[str]:
    names = list(dict.fromkeys(name.strip().lower() for source in sources for name in source.split(",")))
    for name in names:
        if name not in SOURCES:
            raise InputError(f"There is no source {name!r}. Choose from {', '.join(SOURCES)}.")
    if settings.offline and (services := [name for name in names if name != "library"]):
        if "library" not in names:
            raise InputError(f"{services[0]} cannot be asked offline. Drop --offline, or use the library.")
        log.warning("Offline, so only the library is searched.")
    return names


def _check_bounds(count: int, from_year: int | None, to_year: int | None) -> None:
    if not 1 <= count <= MAX_WORKS:
        raise InputError(f"Ask for 1 to {MAX_WORKS:,} works, not {count}. Split a larger search by year.")
    for year in (from_year, to_year):
        if year is not None and not 1000 <= year <= 9999:
            raise InputError(f"{year} is not a year. Give all four digits.")
    if from_year and to_year and from_year > to_year:
        raise InputError(f"The years {from_year} to {to_year} are in the wrong order. Swap them.")
