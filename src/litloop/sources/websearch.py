"""Web search through SearXNG, Tavily, Brave or ddgs."""

import asyncio
import json
from collections.abc import Iterable, Mapping
from typing import Any

from litloop.project.ledger.searches import SourceOutcome
from litloop.project.settings import Settings
from litloop.sources.fields import dig, listed, text
from litloop.sources.http.client import Client, Request
from litloop.sources.results import SourceError, WebResult, WebSearch

_LONGEST_SNIPPET = 600


def web_back_end(settings: Settings) -> str:
    ready = {
        "searxng": settings.searxng_url,
        "tavily": settings.tavily_api_key,
        "brave": settings.brave_api_key,
    }
    return settings.web_search or next((name for name, value in ready.items() if value), "ddgs")


class WebEngine(Client):
    def limits(self) -> tuple[Mapping[str, float], int]:
        return {"": 1}, 2

    async def search(self, query: str, count: int) -> WebSearch:
        try:
            if self.key_setting and not self.key:
                raise SourceError(
                    "not_entitled", f"{self.title} needs a key: `litloop config set {self.key_setting}`."
                )
            results = (await self._results(query, count))[:count]
        except SourceError as error:
            return WebSearch([], error.outcome)
        outcome = SourceOutcome(
            status="ok" if results else "empty", total=len(results), fetched=len(results), sent=query
        )
        return WebSearch(results, outcome)

    async def _results(self, query: str, count: int) -> list[WebResult]:
        raise NotImplementedError


class Searxng(WebEngine):
    name = "searxng"
    title = "SearXNG"

    async def _results(self, query: str, count: int) -> list[WebResult]:
        if not self.base_url:
            raise SourceError(
                "not_entitled", "SearXNG needs an instance: `litloop config set searxng_url URL`."
            )
        try:
            return await self.get(Request("/search", {"q": query, "format": "json"}), _read_searxng)
        except SourceError as error:
            fix = " Add json to search.formats in its settings.yml." if error.status == "not_entitled" else ""
            raise SourceError(error.status, f"{error}{fix}") from error


def _read_searxng(body: bytes) -> list[WebResult]:
    data = json.loads(body)
    if not data["results"] and data.get("unresponsive_engines"):
        raise SourceError("unreachable", "SearXNG's engines did not respond. Try again later.")
    return _results(data["results"], "url", "content")


class Tavily(WebEngine):
    name = "tavily"
    title = "Tavily"
    key_setting = "tavily_api_key"

    def credentials(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.key}"}

    async def _results(self, query: str, count: int) -> list[WebResult]:
        path = "" if self.base_url.endswith("/search") else "/search"
        request = Request(path, body={"query": query, "max_results": min(count, 20)})
        return await self.get(request, lambda body: _results(json.loads(body)["results"], "url", "content"))


class Brave(WebEngine):
    name = "brave"
    title = "Brave Search"
    key_setting = "brave_api_key"

    def credentials(self) -> dict[str, str]:
        return {"X-Subscription-Token": self.key}

    async def _results(self, query: str, count: int) -> list[WebResult]:
        path = "" if self.base_url.endswith("/web/search") else "/web/search"
        return await self.get(
            Request(path, {"q": query, "count": min(count, 20)}),
            lambda body: _results(listed(dig(json.loads(body), "web", "results")), "url", "description"),
        )


class Ddgs(WebEngine):
    """Scrapes several engines through its own connections, so it needs no key and may break any day."""

    name = "ddgs"
    title = "ddgs"

    async def _results(self, query: str, count: int) -> list[WebResult]:
        async with self._limiter.place():
            await self._limiter.turn("")
            return await asyncio.to_thread(self._scrape, query, count)

    def _scrape(self, query: str, count: int) -> list[WebResult]:
        import ddgs
        from ddgs.exceptions import DDGSException

        try:
            rows = ddgs.DDGS(timeout=round(self.settings.request_timeout)).text(query, max_results=count)
        except DDGSException as error:
            # It raises the same error for no results as for engines that turned it away.
            fix = "Try other words, or set up SearXNG or Tavily."
            raise SourceError(
                "unreachable", f"ddgs gave nothing ({str(error)[:200]}), which may be an outage. {fix}"
            ) from error
        return _results(rows, "href", "body")


def _results(rows: Iterable[dict[str, Any]], url: str, snippet: str) -> list[WebResult]:
    return [
        WebResult(text(row.get("title")), row[url], text(row.get(snippet))[:_LONGEST_SNIPPET])
        for row in rows
        if str(row.get(url)).startswith(("http://", "https://"))
    ]


ENGINES: dict[str, type[WebEngine]] = {engine.name: engine for engine in (Searxng, Tavily, Brave, Ddgs)}
