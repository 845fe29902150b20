"""Scopus: search on a plain key, and abstracts and references where a subscription allows."""

import json
import time
from collections.abc import Mapping
from typing import ClassVar

from litloop.project.clock import now
from litloop.sources import fields
from litloop.sources.dialects import Dialect
from litloop.sources.http.client import Request
from litloop.sources.http.network import Reply
from litloop.sources.query import Query
from litloop.sources.results import MAX_WORKS, UNKNOWN_WORK, Direction, Found, SourceError, collect
from litloop.sources.scopus_records import read_abstract, read_references, read_search
from litloop.sources.source import Source, within
from litloop.works.record import Work

_PAGE = 25
_DEEPEST = 5_000
_WEEK = 7 * 24 * 3600
_ANY = "TITLE-ABS-KEY({})"
_DIALECT = Dialect({"any": _ANY, "title": "TITLE({})", "author": "AUTH({})"}, "AND NOT", shortest_stem=1)


class Scopus(Source):
    name = "scopus"
    title = "Scopus"
    key_setting = "scopus_api_key"
    quotas: ClassVar[Mapping[str, str]] = {"search": "searches", "abstract": "abstracts"}
    directions = ("references",)

    _plain_key = False

    def limits(self) -> tuple[Mapping[str, float], int]:
        return {"": 9}, 4

    def credentials(self) -> dict[str, str]:
        if not self.key:
            fix = "Set SCOPUS_API_KEY, or run `litloop config set scopus_api_key`."
            raise SourceError("not_entitled", f"Scopus needs a key from dev.elsevier.com. {fix}")
        token = self.settings.scopus_insttoken
        return {"X-ELS-APIKey": self.key} | ({"X-ELS-Insttoken": token.get_secret_value()} if token else {})

    def observe(self, reply: Reply, lane: str) -> None:
        left, limit = (fields.number(reply.headers.get(f"x-ratelimit-{n}")) for n in ("remaining", "limit"))
        if left is not None and limit:
            self.budget = f"{left:,} of {limit:,} {self.quotas[lane]} left this week"

    def wait_asked(self, reply: Reply) -> float | None:
        said = reply.headers.get("x-els-status", "").encode() + reply.body
        if b"QUOTA_EXCEEDED" not in said and reply.headers.get("x-ratelimit-remaining") != "0":
            return super().wait_asked(reply)
        reset = fields.number(reply.headers.get("x-ratelimit-reset")) or 0
        # The epoch time of the reset comes in seconds or in milliseconds.
        wait = (reset / 1000 if reset > 1e11 else reset) - time.time()
        return max(wait, self.settings.longest_wait + 1) if wait > 0 else _WEEK

    async def probe(self) -> Found:
        found = await self.search(Query(_ANY.format("ecology"), None, raw=True), 1)
        if found.failure:
            return found
        plain = "Plain key: OpenAlex adds the abstracts. Off campus, a subscription needs scopus_insttoken."
        return Found(
            notes=(plain if self._plain_key else "Subscribed: abstracts and references are available.",)
        )

    async def abstract(self, work: Work) -> Found:
        """The record with its abstract, which needs a subscription."""
        path = _abstract_path(work)
        return await self._works(_view(path, "META_ABS"), read_abstract) if path else Found()

    async def _search(self, query: Query, count: int) -> Found:
        written = _DIALECT.write(query)
        params: dict[str, object] = {"query": written.text, "sort": "relevancy"}
        if query.from_year or query.to_year:
            params["date"] = f"{query.from_year or 1788}-{query.to_year or now().year + 2}"
        # Remembered as long as replies are, so that a repeated search needs no request.
        marker = json.dumps(
            ["scopus offers only STANDARD", self.base_url, bool(self.settings.scopus_insttoken)]
        )
        found = Found()
        self._plain_key = self._plain_key or self._cache.get(marker) is not None
        if not self._plain_key:
            found = await self._pages(params, "COMPLETE", count)
        refused = found.failure and not found.works and found.failure.status in ("not_entitled", "rejected")
        if self._plain_key or refused:
            found = await self._pages(params, "STANDARD", min(count, _DEEPEST))
            if refused and not found.failure:
                self._plain_key = True
                self._cache.put(marker, b"yes")
        if count > len(found.works) == _DEEPEST < (found.total or 0):
            found = found.noting(f"Only the first {_DEEPEST:,} can be listed. Split the search by year.")
        return found.noting(*written.gaps)

    async def _pages(self, params: dict[str, object], view: str, count: int) -> Found:
        async def page(place: int | str) -> tuple[Found, int | str | None]:
            paging = {
                "view": view,
                "count": min(count, _PAGE),
                "cursor" if isinstance(place, str) else "start": place,
            }
            request = Request("/search/scopus", params | paging, "search", may_be_refused=view == "COMPLETE")
            found, cursor = await self.get(request, read_search)
            return found, cursor if isinstance(place, str) else place + len(found.works)

        first: int | str = "*" if count > _DEEPEST else 0
        return await collect(page, first, count, str(params["query"]))

    async def _trace(self, work: Work, direction: Direction, years: Query, limit: int) -> Found:
        if not (path := _abstract_path(work)):
            return Found(notes=(UNKNOWN_WORK,))
        # FULL holds the whole list in one reply; REF gives 40 at a time.
        found = await self._works(_view(path, "FULL"), read_references)
        refused = found.failure and found.failure.status in ("not_entitled", "rejected")
        if refused or len(found.works) < (found.total or 0):

            async def page(start: int) -> tuple[Found, int]:
                part = await self.get(_view(path, "REF", start if start > 1 else None), read_references)
                return part, start + len(part.works)

            paged = await collect(page, 1, MAX_WORKS)
            found = paged if len(paged.works) >= len(found.works) else found
        return within(found, years, limit)


def _abstract_path(work: Work) -> str | None:
    identifiers = {"scopus_id": work.scopus, "doi": work.doi, "pubmed_id": work.pmid}
    paths = (f"/abstract/{kind}/{fields.in_path(value)}" for kind, value in identifiers.items() if value)
    return next(paths, None)


def _view(path: str, view: str, start: int | None = None) -> Request:
    return Request(
        path, {"view": view, "startref": start}, "abstract", may_be_missing=True, may_be_refused=True
    )
