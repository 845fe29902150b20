"""Requests and waiting, against loopback stand-ins that enforce the services' documented limits."""

import asyncio
import os
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from tempfile import TemporaryDirectory
from unittest.mock import patch

from litloop.library.discovery import Discovery
from litloop.project.project import Project
from tests.support.services import World
from tests.support.services.samples import made_up, many

LATENCY = 0.3
TOPICS = ["lichen", "basalt", "plankton", "glacier"]
# Four sources, and the gap that the slowest of them demands between two searches.
LINE_UPS = [
    (["openalex", "scopus", "europepmc", "crossref"], 1.0),
    (["openalex", "europepmc", "pubmed", "semanticscholar"], 1.0),
    (["openalex", "europepmc", "pubmed", "arxiv"], 3.0),
]


@asynccontextmanager
async def opened(sources: list[str]) -> AsyncIterator[tuple[World, Discovery]]:
    with TemporaryDirectory() as folder, World(paced=True) as world:
        own = {"LITLOOP_HOME": folder, "LITLOOP_EMBEDDER": "none", "SCOPUS_API_KEY": world["scopus"].key}
        with patch.dict(os.environ, world.environment | own, clear=True), Project(folder) as project:
            async with Discovery(project, sources) as discovery:
                yield world, discovery
        print(f"  requests refused by the stand-ins: {len(world.refused)} (target 0)")


async def enriching() -> None:
    async with opened([]) as (world, discovery):
        world.add(*many(1000), to=["openalex"])
        start = time.perf_counter()
        works = (await discovery.enrich([work.doi for work in many(1000)])).works
        print(f"Enriching 1,000 DOIs: {len(works):,} works in {time.perf_counter() - start:.1f} s")
        print(f"  list requests: {len(world['openalex'].lists)} (target at most 10)")


async def tracing() -> None:
    async with opened([]) as (world, discovery):
        seed, citing = made_up(5000, "granite"), many(2000)
        world.add(seed, *citing, to=["openalex"])
        world.citations += [(work, seed) for work in citing]
        start = time.perf_counter()
        dois = [hit.work.doi for hit in (await discovery.trace(seed.doi, "cited_by", limit=10_000)).hits]
        took = time.perf_counter() - start
        print(f"Tracing 2,000 citing works: {len(world.requests)} requests in {took:.1f} s")
        lost, repeated = len({work.doi for work in citing} - set(dois)), len(dois) - len(set(dois))
        print(f"  lost: {lost}, repeated: {repeated} (target 0 and 0)")


async def searching(sources: list[str], gap: float) -> None:
    async with opened(sources) as (world, discovery):
        for place, topic in enumerate(TOPICS):
            world.add(*(made_up(100 * place + n, topic, arxiv=f"200{place + 1}.{n:05}") for n in range(15)))
        for name in sources:
            world[name].delay = LATENCY
        start = time.perf_counter()
        results = await discovery.search(TOPICS)
        took, forced = time.perf_counter() - start, gap * (len(TOPICS) - 1) + LATENCY
        answered = sum(outcome.status == "ok" for result in results for outcome in result.sources.values())
        print(f"4 queries on {', '.join(sources)}: {answered} of 16 answered in {took:.2f} s")
        print(
            f"  {took / forced:.2f} times the {forced:.1f} s that the rate limit forces (target at most 1.3)"
        )
        asked = len(world.requests)
        await discovery.search(TOPICS)
        print(f"  requests when repeated: {len(world.requests) - asked} (target 0)")


async def main() -> None:
    await enriching()
    await tracing()
    for sources, gap in LINE_UPS:
        await searching(sources, gap)


if __name__ == "__main__":
    asyncio.run(main())
