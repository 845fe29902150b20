"""What every scholarly service offers."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, TypeVar
from urllib.parse import quote

from litloop.sources.http.client import Client, Request
from litloop.sources.query import Query
from litloop.sources.results import MAX_WORKS, UNKNOWN_WORK, Direction, Found, NotFoundError, SourceError
from litloop.works.record import Work

T = TypeVar("T")


@dataclass
class Resolved:
    """What one service said about many DOIs. One that is in neither mapping is unknown to it."""

    works: dict[str, Work] = field(default_factory=dict)
    failures: dict[str, SourceError] = field(default_factory=dict)

    def take(self, dois: Sequence[str], found: Found) -> None:
        """Note the answer to one request for several DOIs."""
        for work in found.works:
            if work.doi and work.doi in dois:
                self.works.setdefault(work.doi, work)
        if found.failure:
            self.failures |= {doi: found.failure for doi in dois if doi not in self.works}

    def take_one(self, doi: str, found: Found) -> None:
        """Note the answer for one DOI, which may be an alias of the record's own."""
        if found.works:
            self.works[doi] = found.works[0]
        elif found.failure:
            self.failures[doi] = found.failure

    def lacks(self, doi: str) -> bool:
        return doi not in self.works and doi not in self.failures

    def about(self, dois: Sequence[str]) -> Found:
        failure = next((self.failures[doi] for doi in dois if doi in self.failures), None)
        return Found([self.works[doi] for doi in dois if doi in self.works], failure=failure)


class Source(Client):
    """Its methods raise no `SourceError`: a failure is part of what they return."""

    needs_every_word: ClassVar[bool] = True
    directions: ClassVar[tuple[Direction, ...]] = ()
    """The ways in which it can trace citations."""

    async def search(self, query: Query, count: int) -> Found:
        """The `count` most relevant works."""
        return await _contained(self._search(query, count))

    async def trace(self, work: Work, direction: Direction, years: Query, limit: int) -> Found:
        """The works that cite `work`, or that it cites, within the bounds of `years`."""
        return await _contained(self._trace(work, direction, years, limit))

    async def probe(self) -> Found:
        """The cheapest request that shows whether the service answers us."""
        raise NotImplementedError

    async def _search(self, query: Query, count: int) -> Found:
        raise SourceError(
            "rejected", f"{self.title} has no search. It is asked about DOIs by `add` and `check`."
        )

    async def _trace(self, work: Work, direction: Direction, years: Query, limit: int) -> Found:
        raise SourceError("rejected", f"{self.title} cannot trace citations.")

    async def _works(self, request: Request, read: Callable[[bytes], Found]) -> Found:
        """The works of one request."""
        return await _contained(self.get(request, read))


async def _contained(asking: Awaitable[Found]) -> Found:
    try:
        return await asking
    except SourceError as error:
        return Found(failure=error)
    except NotFoundError:
        return Found(notes=(UNKNOWN_WORK,))


async def each(items: Iterable[T], ask: Callable[[T], Awaitable[Found]], workers: int = 8) -> list[Found]:
    """The answer for each item, in order, from a few workers however many items there are."""
    waiting, answers = enumerate(items), {}

    async def work() -> None:
        for place, item in waiting:
            answers[place] = await ask(item)

    await asyncio.gather(*(work() for _ in range(workers)))
    return [answers[place] for place in sorted(answers)]


def batches(items: Sequence[str], most: int, characters: int, joint: str) -> list[list[str]]:
    """Lists of at most `most` items, whose length, joined and URL-encoded, is at most `characters`."""
    lists: list[list[str]] = []
    room = 0
    for item in items:
        size = len(quote(joint + item, safe="", errors="replace"))
        if not lists or len(lists[-1]) == most or size > room:
            lists.append([])
            room = characters
        lists[-1].append(item)
        room -= size
    return lists


def within(found: Found, years: Query, limit: int) -> Found:
    """Apply the year bounds and the limit here, for a service that cannot."""
    works = [work for work in found.works if years.admits(work.year)]
    total = found.total if len(works) == len(found.works) else len(works)
    return replace(found, works=works[:limit], total=total)


def reach(years: Query, limit: int) -> int:
    """How many works to ask such a service for, so that `limit` are left within the bounds."""
    return MAX_WORKS if years.from_year or years.to_year else limit
