"""Asking again what was asked before, past the cache. All that comes back is stored and logged."""

import asyncio
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, get_args

from litloop.library.federation import Answers, ask_services, fuse, log_result, store_answers
from litloop.library.hits import SearchResult
from litloop.library.search import LibrarySearch
from litloop.library.tracing import trace_citations
from litloop.project.ledger.searches import Search
from litloop.project.project import Project
from litloop.project.settings import ServiceName
from litloop.sources.identity import arxiv_doi, identify
from litloop.sources.query import Query, parse
from litloop.sources.results import MAX_WORKS, Found
from litloop.works.matching import is_preprint_of
from litloop.works.record import Work
from litloop.works.versions import is_preprint

if TYPE_CHECKING:
    from litloop.sources.services import Services

_LEAST_RECENT = 10


def services_of(search: Search) -> list[str]:
    return [name for name in search.sources if name in get_args(ServiceName)]


def is_identifiable(work: Work) -> bool:
    return bool(work.doi or work.arxiv or work.pmid or work.openalex)


class Replay:
    """`services` must be fresh ones. No list is cut to a count, so nothing that a service sent is lost."""

    def __init__(self, project: Project, services: "Services", scope: str) -> None:
        self._project = project
        self._services = services
        self._scope = scope

    async def search(self, logged: Search, since: int) -> list[SearchResult]:
        """The same query to the same services, and again from the year `since` where they have gained works.

        A new paper seldom outranks the established ones, so the first list alone would miss it.
        """
        query = Query(logged.query, None, raw=True) if logged.raw else parse(logged.query)
        query, count = query.between(logged.from_year, logged.to_year), _depth(logged.count)
        answers = await ask_services(self._services, services_of(logged), query, count, standby=False)
        results = [self._listed(answers, query, count, raw=logged.raw)]
        grown = [
            name
            for name, now in answers.outcomes.items()
            if (now.total or 0) > max(now.fetched, logged.sources[name].total or 0)
        ]
        if grown and query.admits(max(since, query.from_year or 0)):
            query, count = query.between(since, None), max(count, _LEAST_RECENT)
            answers = await ask_services(self._services, grown, query, count, standby=False, loosen=False)
            results.append(self._listed(answers, query, count, raw=logged.raw))
        return results

    async def citing(self, work: Work, years: Query, limit: int) -> SearchResult:
        answers = await trace_citations(self._services, [], work, "cited_by", years, _depth(limit))
        return self._listed(answers, years, limit, kind="cited_by")

    async def refresh(self, works: Sequence[Work]) -> SearchResult:
        """Today's records of these works, with their notices and the published versions of preprints."""
        answers = Answers()
        await self._ask_about([*filter(None, map(_doi, works))], answers)
        for found in await asyncio.gather(*(self._services.openalex.find(w) for w in works if not _doi(w))):
            answers.extend("openalex", found.works, found.outcome)
        records = [*works, *(record for listed in answers.works.values() for record in listed)]
        published = {_doi(record): record.published_doi for record in records if record.published_doi}
        await self._ask_about(sorted(set(published.values())), answers)
        for work in works:
            if is_preprint(work) and _doi(work) not in published:
                found = await self._published_version(work)
                answers.extend("crossref", found.works, found.outcome)
        # A report may have come without its ledger; its works then enter this one under the report's keys.
        keys = {
            _doi(work): work.citekey for work in works if not self._project.ledger.works.get(work.citekey)
        }
        for listed in answers.works.values():
            listed[:] = [w.model_copy(update={"citekey": keys.get(w.doi or "", "")}) for w in listed]
        asked = Query(" ".join(work.citekey for work in works), None)
        return self._listed(answers, asked, len(works), kind="lookup")

    async def _ask_about(self, dois: list[str], answers: Answers) -> None:
        """From the registrars, who know the notices, and from OpenAlex, who may know a retraction first."""
        identities, indexed = await asyncio.gather(
            identify(self._services, dois), self._services.openalex.by_dois(dois)
        )
        for identity in identities.values():
            for name, outcome in identity.sources.items():
                own = [identity.work] if identity.work and identity.source == name else []
                answers.extend(name, own, outcome)
        if dois:
            found = indexed.about(dois)
            answers.extend("openalex", found.works, found.outcome)

    async def _published_version(self, preprint: Work) -> Found:
        """Authors often leave the preprint's record as it is."""
        names = [author.family for author in preprint.authors[:3]]
        found = await self._services.crossref.like(" ".join([preprint.title, *names]))
        return Found([work for work in found.works if is_preprint_of(preprint, work)], failure=found.failure)

    def _listed(self, answers: Answers, query: Query, count: int, **fields: Any) -> SearchResult:
        hits = fuse(self._project, [], store_answers(self._project, answers))
        result = SearchResult(query.text, hits, answers.outcomes, answers.notes)
        bounds = {"count": count, "from_year": query.from_year, "to_year": query.to_year}
        return log_result(self._project, self._scope, result, **bounds, **fields)


def search_library(project: Project, logged: Sequence[Search], scope: str, count: int) -> list[SearchResult]:
    """Each query once, and deep enough to reach what was added since."""
    library = LibrarySearch(project)
    results = []
    for query, start, end in dict.fromkeys((s.query, s.from_year, s.to_year) for s in logged):
        result = library.search(query, count=count, from_year=start, to_year=end)
        results.append(log_result(project, scope, result, count=count, from_year=start, to_year=end))
    return results


def _doi(work: Work) -> str | None:
    return work.doi or (work.arxiv and arxiv_doi(work.arxiv))


def _depth(count: int | None) -> int:
    return min(max(count or _LEAST_RECENT, 1), MAX_WORKS)
