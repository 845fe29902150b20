"""arXiv: search, records by id, and PDFs."""

import re
from collections.abc import Mapping, Sequence
from urllib.parse import urljoin
from xml.etree.ElementTree import Element, fromstring

from litloop.sources import fields
from litloop.sources.dialects import Dialect
from litloop.sources.fields import inner_text
from litloop.sources.http.client import Request
from litloop.sources.identity import arxiv_doi
from litloop.sources.query import Query
from litloop.sources.results import Found, SourceError, collect
from litloop.sources.source import Resolved, Source, batches
from litloop.works.identifiers import parse_arxiv
from litloop.works.names import parse_author
from litloop.works.record import Work

_ATOM = "application/atom+xml"
_PAGE = 500
_DIALECT = Dialect({"any": "all:{}", "title": "ti:{}", "author": "au:{}"}, but_not="ANDNOT")


class Arxiv(Source):
    name = "arxiv"
    title = "arXiv"
    attempts = 2
    throttled = (406, 429)

    def limits(self) -> tuple[Mapping[str, float], int]:
        return {"": 1 / 3}, 1

    async def probe(self) -> Found:
        return await self._batch(["1605.08386"])

    async def by_dois(self, dois: Sequence[str]) -> Resolved:
        """Records for arXiv's own DOIs. An unknown id is silently missing from the reply."""
        resolved = Resolved()
        for batch in batches([*filter(None, map(parse_arxiv, dois))], 100, 4_000, joint=","):
            resolved.take([*map(arxiv_doi, batch)], await self._batch(batch))
        return resolved

    def pdf_url(self, identifier: str) -> str:
        return urljoin(self.base_url, f"/pdf/{identifier}")

    async def pdf(self, identifier: str) -> bytes:
        """Raises `SourceError` or `NotFoundError`."""
        request = Request(
            self.pdf_url(identifier),
            accept="application/pdf",
            may_be_missing=True,
            cached=False,
            download=True,
        )
        return await self.get(request, bytes)

    async def _batch(self, identifiers: list[str]) -> Found:
        params = {"id_list": ",".join(identifiers), "max_results": len(identifiers)}
        return await self._works(Request("", params, accept=_ATOM), read_feed)

    async def _search(self, query: Query, count: int) -> Found:
        written, size = _DIALECT.write(query), min(count, _PAGE)
        years = f"submittedDate:[{query.from_year or 1991}01010000 TO {query.to_year or 2999}12312359]"
        sent = f"({written.text}) AND {years}" if query.from_year or query.to_year else written.text

        async def page(start: int) -> tuple[Found, int]:
            params = {"search_query": sent, "start": start, "max_results": size, "sortBy": "relevance"}
            found = await self.get(Request("", params, accept=_ATOM), read_feed)
            return found, start + len(found.works)

        return (await collect(page, 0, count, sent)).noting(*written.gaps)


def read_feed(body: bytes) -> Found:
    feed = fromstring(body)
    if not feed.tag.endswith("feed"):
        raise ValueError("not an Atom feed")
    works = [_work(entry) for entry in feed.findall("{*}entry")]
    return Found(works, fields.number(feed.findtext("{*}totalResults")))


def _work(entry: Element) -> Work:
    address = inner_text(entry.find("{*}id"))
    if "/api/errors" in address:
        raise SourceError("rejected", f"arXiv refused the request ({inner_text(entry.find('{*}summary'))}).")
    identifier = re.sub(r"v\d+$", "", address.split("/abs/")[1])
    return Work(
        kind="article",
        title=inner_text(entry.find("{*}title")),
        authors=fields.named(parse_author(inner_text(name)) for name in entry.findall("{*}author/{*}name")),
        year=fields.year(entry.findtext("{*}published")),
        venue="arXiv",
        abstract=inner_text(entry.find("{*}summary")),
        url=f"https://arxiv.org/abs/{identifier}",
        doi=arxiv_doi(identifier),
        arxiv=identifier,
        published_doi=entry.findtext("{*}doi"),
    )
