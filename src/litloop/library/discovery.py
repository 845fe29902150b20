"""Finding works in the library and in the world. All that is found is stored, and every call is logged."""

import asyncio
import copy
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self, get_args

from litloop.errors import InputError
from litloop.library.enriching import Enriched, enrich_dois
from litloop.library.federation import Answers, ask_services, fuse, log_result, store_answers
from litloop.library.fetching import Fetched, fetch_text, read_url
from litloop.library.hits import Hit, SearchResult
from litloop.library.lookups import Lookups, in_ledger, local_result, read_reference
from litloop.library.search import LibrarySearch
from litloop.library.selection import check_bounds, default_services, named_sources, remarks_on, route_raw
from litloop.library.tracing import trace_citations
from litloop.project.ledger.searches import SourceOutcome
from litloop.project.project import Project
from litloop.sources.query import Query, parse
from litloop.sources.results import Direction, Page, SourceError, WebSearch
from litloop.works.identifiers import parse_doi

if TYPE_CHECKING:
    from litloop.sources.services import Services

_DOWNLOADS_AT_ONCE = 4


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
        self._named = named_sources(sources, project.settings)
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
        check_bounds(count, from_year, to_year)
        texts = [queries] if isinstance(queries, str) else queries
        if not texts or not all(text.strip() for text in texts):
            raise InputError("A query is empty. Give some words to search for.")
        sources, notes = self.sources, list[str]()
        if raw:
            sources, raw, notes = route_raw(sources, chosen=self.online and bool(self._named))
        parsed = [
            (Query(text, None, raw=True) if raw else parse(text)).between(from_year, to_year)
            for text in texts
        ]
        if sources != ["library"] and (idle := [q.text for q in parsed if not (q.raw or q.wanted)]):
            raise InputError(f"“{idle[0]}” asks for no word or phrase. Add something to look for.")
        for query in parsed:
            check_bounds(count, query.from_year, query.to_year)
        asking = [asyncio.create_task(self._ask(query, sources, count)) for query in parsed]
        results = []
        try:
            # In order, so that citekeys do not depend on timing, but while later queries still wait.
            for query, answers in zip(parsed, asking, strict=True):
                result = self._merge(query, await answers, count, "library" in sources)
                result.notes.extend([*notes, *remarks_on(query)])
                self._log(result, raw=raw, count=count, from_year=from_year, to_year=to_year, against=against)
                results.append(result)
        finally:
            for task in asking:
                task.cancel()
        return results

    async def trace(
        self,
        identifier: str,
        direction: Direction,
        *,
        from_year: int | None = None,
        to_year: int | None = None,
        limit: int = 25,
    ) -> SearchResult:
        """The works that cite a work (`cited_by`), or that it cites (`references`)."""
        services = self._outside("Tracing citations")
        check_bounds(limit, from_year, to_year)
        if direction not in get_args(Direction):
            raise InputError(f"{direction!r} is not a direction. Use cited_by or references.")
        work = in_ledger(self._project, identifier) or read_reference(identifier)
        if not (work.doi or work.arxiv or work.pmid or work.openalex or work.scopus):
            work = await Lookups(self._project, services).identified(work)
        years = Query(identifier, None, from_year, to_year)
        answers = await trace_citations(services, self._named, work, direction, years, limit)
        hits = fuse(self._project, [], store_answers(self._project, answers))
        result = SearchResult(identifier, hits, answers.outcomes, answers.notes)
        return self._log(result, kind=direction, count=limit, from_year=from_year, to_year=to_year)

    async def lookup(self, reference: str) -> SearchResult:
        """The work that a citekey, DOI, arXiv id, URL or title names.

        Without a hit, the first note says why; if the result has not `ran`, that was an outage.
        """
        return (await self.lookup_all([reference]))[0]

    async def lookup_all(self, references: Sequence[str]) -> list[SearchResult]:
        """As `lookup`, with the DOIs and arXiv ids asked in batches."""
        known = {text: in_ledger(self._project, text) for text in references}
        results = {text: local_result(text, work) for text, work in known.items() if work}
        # A stored DOI is asked about again, since the work may have been retracted since.
        if asked := [text for text in known if not known[text] or (self.online and parse_doi(text))]:
            services = self._outside(f"{asked[0]} is not in the library, and looking it up")
            found = await Lookups(self._project, services).all(asked)
            results |= {result.query: result for result in found if result.hits or not known[result.query]}
        with self._project.ledger.transaction():
            return [self._log(results[text], kind="lookup") for text in references]

    async def enrich(self, dois: Sequence[str], *, abstracts: bool = False) -> Enriched:
        """OpenAlex's records of many DOIs. Text that holds no DOI counts as not found."""
        services = self._outside("Enriching DOIs")
        bare = list(dict.fromkeys(filter(None, map(parse_doi, dois))))
        if not bare:
            raise InputError("None of that is a DOI. A DOI looks like 10.7554/elife.01567.")
        enriched = await enrich_dois(self._project, services, bare, abstracts=abstracts)
        self._log(SearchResult(" ".join(bare), [*map(Hit, enriched.works)], enriched.sources), kind="lookup")
        return replace(enriched, not_found=[*enriched.not_found, *(d for d in dois if not parse_doi(d))])

    async def fetch(self, citekeys: Sequence[str]) -> list[Fetched]:
        """Store the open-access full text of each work that has one."""
        services = self._outside("Fetching full texts")
        named = (in_ledger(self._project, key) or self._project.ledger.works.require(key) for key in citekeys)
        works = {work.citekey: work for work in named}
        places = asyncio.Semaphore(_DOWNLOADS_AT_ONCE)

        async def one(citekey: str) -> Fetched:
            async with places:
                fetched = await fetch_text(self._project, services, works[citekey])
            self._log(SearchResult(citekey, [], {"web": fetched.logged}), kind="fetch")
            return fetched

        return await asyncio.gather(*map(one, works))

    async def web_search(self, query: str, count: int = 8) -> WebSearch:
        """Pages about a query. They are leads, and never become works."""
        engine = self._outside("Searching the web").web
        if engine is None:
            raise InputError("Web search is switched off. Undo that with `litloop config unset web_search`.")
        if not query.strip() or count < 1:
            raise InputError("Give some words to search for, and ask for at least one result.")
        found = await engine.search(query, count)
        urls = [result.url for result in found.results]
        self._log(SearchResult(query, [], {engine.name: found.outcome}), kind="web", count=count, urls=urls)
        return found

    async def read_page(self, url: str) -> Page:
        """The text of a public page or PDF. Raises `InputError`, or `SourceError` in an outage."""
        services = self._outside("Reading a web page")
        try:
            page = await read_url(services, url.strip())
        except SourceError as error:
            self._log(SearchResult(url, [], {"web": error.outcome}), kind="page")
            detail = f"{url} could not be read. {error}"
            raise (SourceError(error.status, detail) if error.passing else InputError(detail)) from error
        outcome = SourceOutcome(status="ok", fetched=1)
        self._log(SearchResult(url, [], {"web": outcome}), kind="page", urls=[page.url])
        return page

    def _outside(self, action: str) -> "Services":
        if self._services:
            return self._services
        fix = "Drop --offline" if self._project.settings.offline else "Name a service with --source"
        raise InputError(f"{action} needs the network, and only the library is in use. {fix} to allow it.")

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
        return log_result(self._project, self.scope, result, **fields)
