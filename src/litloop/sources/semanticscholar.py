"""Semantic Scholar: search and citations. Without a key it shares a pool that is often full."""

import json
from collections.abc import Mapping
from typing import Any

from litloop.sources import fields
from litloop.sources.dialects import as_words
from litloop.sources.fields import dig, listed, text
from litloop.sources.http.client import Request
from litloop.sources.query import Query
from litloop.sources.results import UNKNOWN_WORK, Direction, Found, SourceError, collect
from litloop.sources.source import Source, reach, within
from litloop.works.names import parse_author
from litloop.works.record import Work

_FIELDS = (
    "title,authors,year,venue,journal,abstract,externalIds,citationCount,openAccessPdf,publicationTypes,url"
)
_PAGE = 100
_DEEPEST = 1_000
_KINDS = {"Conference": "paper-conference", "Dataset": "dataset", "JournalArticle": "article-journal"}


class SemanticScholar(Source):
    name = "semanticscholar"
    title = "Semantic Scholar"
    key_setting = "semanticscholar_api_key"
    needs_every_word = False
    directions = ("cited_by", "references")

    def limits(self) -> tuple[Mapping[str, float], int]:
        return {"": 1}, 2

    def credentials(self) -> dict[str, str]:
        return {"x-api-key": self.key} if self.key else {}

    async def probe(self) -> Found:
        return await self.search(Query("ecology", None, raw=True), 1)

    async def best_title(self, title: str) -> Found:
        request = Request("/paper/search/match", {"query": title, "fields": _FIELDS}, may_be_missing=True)
        return await self._works(request, lambda body: read_page(body)[0])

    async def _search(self, query: Query, count: int) -> Found:
        written = as_words(query)
        # A hyphenated term matches nothing there.
        sent = written.text if query.raw else written.text.replace("-", " ")
        years = f"{query.from_year or ''}-{query.to_year or ''}" if query.from_year or query.to_year else None
        params = {"query": sent, "year": years, "fields": _FIELDS}

        async def page(offset: int) -> tuple[Found, int | None]:
            paging = {"offset": offset, "limit": min(count, _PAGE, _DEEPEST - offset)}
            return await self.get(Request("/paper/search", params | paging), read_page)

        return (await collect(page, 0, min(count, _DEEPEST), sent)).noting(*written.gaps)

    async def _trace(self, work: Work, direction: Direction, years: Query, limit: int) -> Found:
        identifiers = {"ARXIV": work.arxiv, "DOI": work.doi, "PMID": work.pmid}
        names = [f"{kind}:{fields.in_path(value)}" for kind, value in identifiers.items() if value]
        if not names:
            return Found(notes=(UNKNOWN_WORK,))
        path = f"/paper/{names[0]}/{'citations' if direction == 'cited_by' else 'references'}"

        async def page(offset: int) -> tuple[Found, int | None]:
            params = {"fields": _FIELDS, "offset": offset, "limit": _PAGE}
            return await self.get(Request(path, params, may_be_missing=True), read_page)

        return within(await collect(page, 0, reach(years, limit)), years, limit)


def read_page(body: bytes) -> tuple[Found, int | None]:
    """A page of results, citations or references, and the offset of the next."""
    data = json.loads(body)
    if "data" not in data and data["total"] == 0:
        return Found(total=0), None
    if data["data"] is None:
        raise SourceError("not_entitled", "The publisher does not let Semantic Scholar disclose this list.")
    records = [row.get("citedPaper") or row.get("citingPaper") or row for row in data["data"]]
    works = [read_work(record) for record in records if record.get("title")]
    return Found(works, fields.number(data.get("total"))), fields.number(data.get("next"))


def read_work(record: dict[str, Any]) -> Work:
    ids, journal = record.get("externalIds") or {}, record.get("journal") or {}
    types = listed(record.get("publicationTypes"))
    preprint = text(journal.get("name")) == "ArXiv"
    return Work(
        kind="" if preprint else next((kind for name, kind in _KINDS.items() if name in types), ""),
        title=text(record["title"]),
        authors=fields.named(
            parse_author(text(entry.get("name"))) for entry in listed(record.get("authors"))
        ),
        year=fields.year(record.get("year")),
        venue=text(record.get("venue") if preprint else journal.get("name") or record.get("venue")),
        volume="" if preprint else text(journal.get("volume")),
        pages=text(journal.get("pages")).replace(" ", ""),
        abstract=text(record.get("abstract")),
        url=record.get("url")
        or (f"https://www.semanticscholar.org/paper/{id_}" if (id_ := record.get("paperId")) else ""),
        doi=ids.get("DOI"),
        arxiv=ids.get("ArXiv"),
        pmid=text(ids.get("PubMed")) or None,
        pmcid=f"PMC{ids['PubMedCentral']}" if ids.get("PubMedCentral") else None,
        cited_by_count=fields.number(record.get("citationCount")),
        open_urls=tuple(filter(None, [dig(record, "openAccessPdf", "url")])),
    )
