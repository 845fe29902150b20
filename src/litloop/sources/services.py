"""Every service, over one set of connections and one cache."""

import asyncio
from collections import defaultdict
from typing import Self

import httpx2

from litloop.project.settings import Settings
from litloop.sources.arxiv import Arxiv
from litloop.sources.crossref import Crossref
from litloop.sources.datacite import DataCite
from litloop.sources.doi import DoiResolver
from litloop.sources.europepmc import EuropePmc
from litloop.sources.http.cache import ReplyCache
from litloop.sources.http.guard import Resolver, system_resolver
from litloop.sources.http.network import Call, Network, Reply
from litloop.sources.openalex import OpenAlex
from litloop.sources.pubmed import PubMed
from litloop.sources.results import SourceError
from litloop.sources.scopus import Scopus
from litloop.sources.semanticscholar import SemanticScholar
from litloop.sources.source import Source
from litloop.sources.websearch import ENGINES, web_back_end


class Services:
    """Share one among all workers: rate limits and pauses live in it. `fresh` goes past the cache."""

    def __init__(
        self,
        settings: Settings,
        *,
        fresh: bool = False,
        transport: httpx2.AsyncBaseTransport | None = None,
        resolver: Resolver = system_resolver,
    ) -> None:
        self._network = Network(settings, transport, resolver)
        shared = (settings, self._network, ReplyCache(settings.cache_hours, fresh=fresh))
        self.scopus = Scopus(*shared)
        self.openalex = OpenAlex(*shared)
        self.crossref = Crossref(*shared)
        self.datacite = DataCite(*shared)
        self.doi = DoiResolver(*shared)
        self.arxiv = Arxiv(*shared)
        self.europepmc = EuropePmc(*shared)
        self.pubmed = PubMed(*shared)
        self.semanticscholar = SemanticScholar(*shared)
        self._sites: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        engine = ENGINES.get(web_back_end(settings))
        self.web = engine(*shared) if engine else None

    def __getitem__(self, name: str) -> Source:
        source: Source = getattr(self, name)
        return source

    async def download(self, url: str) -> Reply:
        """Any page or file, under the URL guard, and one at a time from a site. Raises `SourceError`."""
        async with self._sites["/".join(url.split("/")[:3])]:
            reply = await self._network.send(Call(url, download=True))
        if reply.status in (401, 402, 403):
            detail = f"The site refused ({reply.status}): it wants a subscription, or turns robots away."
            raise SourceError("not_entitled", detail)
        if reply.status != 200:
            passing = reply.status == 429 or reply.status >= 500
            raise SourceError("unreachable" if passing else "rejected", f"The site answered {reply.status}.")
        return reply

    async def close(self) -> None:
        await self._network.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()
