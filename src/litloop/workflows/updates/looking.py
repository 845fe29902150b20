"""Looking again: the state of the cited works, the logged searches, and who has cited them since."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial

from litloop.errors import InputError
from litloop.library.hits import Hit, SearchResult
from litloop.library.lookups import in_ledger
from litloop.library.replaying import Replay, is_identifiable, search_library, services_of
from litloop.project.ledger.searches import Search, SourceOutcome
from litloop.project.project import Project
from litloop.sources.query import Query
from litloop.workflows.updates.target import Target
from litloop.workflows.updates.watch import Watch
from litloop.works.record import Work

logger = logging.getLogger(__name__)

_INDEXING_LAG = timedelta(days=180)
_MOST_CITING = 50
_LIBRARY_DEPTH = 100
_AT_ONCE = 4
_RECORDS = "retractions, corrections and published versions"


@dataclass(frozen=True)
class Gap:
    """Something that could not be found out."""

    what: str
    source: str
    status: str
    detail: str


@dataclass(frozen=True)
class Sighting:
    hit: Hit
    query: str = ""
    cites: str = ""
    in_library: bool = False


@dataclass
class Look:
    since: int
    """The first year from which works count as recent."""
    sightings: list[Sighting] = field(default_factory=list)
    records: list[Work] = field(default_factory=list)
    """What the services now have under the identifiers of the report's works."""
    gaps: list[Gap] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    answered: bool = False
    """Whether any service did."""

    def hear(self, what: str, result: SearchResult, then: Search | None = None) -> None:
        self.answered |= result.ran
        for name, outcome in result.sources.items():
            if not (outcome.whole or (then and _refused_both_times(then.sources[name], outcome))):
                status = "partial" if outcome.partial else outcome.status
                self.gaps.append(Gap(what, name, status, outcome.detail))


async def look(
    project: Project, target: Target, works: Sequence[Work], watch: Watch, scope: str, *, online: bool
) -> Look:
    """`works` are those that the report rests on. Without `online`, nothing leaves the machine."""
    seen = Look(since=(max(target.searched, watch.looked or target.searched) - _INDEXING_LAG).year)
    searches = [search for search in target.searches if search.kind == "search"]
    if not searches:
        seen.notes.append("No search is logged for this report, so none was repeated.")
    if project.ledger.changes.any_searchable():
        for result in search_library(project, searches, scope, _LIBRARY_DEPTH):
            seen.sightings += [Sighting(hit, result.query, in_library=True) for hit in result.hits]
    if not online:
        seen.notes.append(
            "The report was made from the library, so only the library was searched. "
            "To ask the services about retractions and citing works too, add --online."
        )
    elif project.settings.offline:
        seen.gaps.append(Gap("all but the library", "services", "offline", "Drop --offline to ask them."))
    else:
        from litloop.sources.services import Services

        async with Services(project.settings, fresh=True) as services:
            await _Errand(project, Replay(project, services, scope), seen).run(target, works, watch)
    return seen


@dataclass
class _Errand:
    project: Project
    replay: Replay
    seen: Look

    async def run(self, target: Target, works: Sequence[Work], watch: Watch) -> None:
        known = [work for work in works if is_identifiable(work)]
        if others := [work.citekey for work in works if work not in known]:
            self.seen.notes.append(f"Not looked up, for want of a DOI or other id: {', '.join(others)}.")
        if known:
            logger.info("Looking up %s works for %s.", len(known), _RECORDS)
            result = await self.replay.refresh(known)
            self.seen.hear(_RECORDS, result)
            self.seen.records = [hit.work for hit in result.hits]
        # What a spent allowance cut off last time goes first, or it would be cut off every time.
        jobs = sorted(self._jobs(target, known), key=lambda job: job[0] not in watch.missed)
        logger.info("Repeating %s searches and traces.", len(jobs))
        for start in range(0, len(jobs), _AT_ONCE):
            await asyncio.gather(*(job(what) for what, job in jobs[start : start + _AT_ONCE]))

    def _jobs(
        self, target: Target, works: Sequence[Work]
    ) -> Iterator[tuple[str, Callable[[str], Awaitable[None]]]]:
        # Of a query that ran more than once, the deepest run stands for all.
        by_depth = sorted(target.searches, key=lambda search: search.count or 0)
        distinct = {(s.kind, s.query, s.raw, s.from_year, s.to_year, *services_of(s)): s for s in by_depth}
        traces = {work.citekey: (work, Query(work.citekey, None, self.seen.since)) for work in works}
        for search in distinct.values():
            if search.kind == "search" and services_of(search):
                yield f"the search “{search.query}”", partial(self._search, search)
            elif search.kind == "cited_by" and (work := in_ledger(self.project, search.query)):
                years = Query(work.citekey, None, self.seen.since).between(search.from_year, search.to_year)
                if years.admits(years.from_year):
                    traces.setdefault(work.citekey, (work, years))
        for key, (work, years) in traces.items():
            yield f"the works that cite {key}", partial(self._trace, work, years)

    async def _search(self, logged: Search, what: str) -> None:
        for result in await self.replay.search(logged, self.seen.since):
            self.seen.hear(what, result, logged)
            self.seen.sightings += [Sighting(hit, query=logged.query) for hit in result.hits]

    async def _trace(self, work: Work, years: Query, what: str) -> None:
        try:
            result = await self.replay.citing(work, years, _MOST_CITING)
        except InputError:
            self.seen.notes.append(f"No index knows {work.citekey}, so its citations were not traced.")
            return
        self.seen.sightings += [Sighting(hit, cites=work.citekey) for hit in result.hits]
        # One service's list is enough, but another's empty one does not make up for an outage.
        whole = {name: each for name, each in result.sources.items() if each.status != "rejected"}
        listed = {name: each for name, each in result.sources.items() if each.fetched}
        self.seen.hear(what, SearchResult(what, [], listed or (whole if result.ran else result.sources)))
        if (total := max((each.total or 0 for each in listed.values()), default=0)) > _MOST_CITING:
            self.seen.notes.append(
                f"{total:,} works have cited {work.citekey} since {years.from_year}, and not all were read. "
                f"For all: litloop trace {work.citekey} --direction cited_by --from-year {years.from_year}"
            )


def _refused_both_times(then: SourceOutcome, now: SourceOutcome) -> bool:
    """Such a source never had a part in the report, and asking later would not help."""
    return then.status == now.status and now.status in ("not_entitled", "rejected")
