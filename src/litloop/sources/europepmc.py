"""Europe PMC: life-science search, citations, and the JATS of open articles."""

import json
from typing import Any

from litloop.sources import fields
from litloop.sources.dialects import Dialect, without_syntax
from litloop.sources.fields import dig, listed, text
from litloop.sources.http.client import Request
from litloop.sources.query import Query
from litloop.sources.results import UNKNOWN_WORK, Direction, Found, SourceError, collect
from litloop.sources.source import Source, reach, within
from litloop.works.names import parse_author
from litloop.works.record import Author, Work

_PAGE = 1_000
_DIALECT = Dialect({"any": "{}", "title": "TITLE:{}", "author": "AUTH:{}"}, shortest_stem=3)


class EuropePmc(Source):
    name = "europepmc"
    title = "Europe PMC"
    directions = ("cited_by", "references")

    async def probe(self) -> Found:
        return await self.search(Query("malaria", None, raw=True), 1)

    async def open_article(self, work: Work) -> tuple[str, bytes] | None:
        """The address and JATS of the work, if it is open here. Raises `SourceError`."""
        record = await self._record(work)
        # Asking for an article that is not open gives a 500.
        if record.get("isOpenAccess") != "Y" or not text(record.get("pmcid")).isalnum():
            return None
        path = f"/{text(record['pmcid'])}/fullTextXML"
        request = Request(path, accept="application/xml", may_be_refused=True, cached=False, download=True)
        return self.base_url + path, await self.get(request, bytes)

    async def _record(self, work: Work) -> dict[str, Any]:
        selections = (
            work.pmcid and f"PMCID:{without_syntax(work.pmcid)}",
            work.doi and f'DOI:"{work.doi}"',
            work.pmid and f"EXT_ID:{without_syntax(work.pmid)} AND SRC:MED",
        )
        if not (selection := next(filter(None, selections), None)):
            return {}
        request = Request(
            "/search", {"query": selection, "format": "json", "resultType": "core", "pageSize": 5}
        )
        records = await self.get(request, lambda body: [*map(dict, _answer(body)["resultList"]["result"])])
        wanted = {work.pmcid, work.doi, work.pmid} - {None}
        return next(
            (r for r in records if wanted & {r.get("pmcid"), text(r.get("doi")).lower(), r.get("pmid")}), {}
        )

    async def _search(self, query: Query, count: int) -> Found:
        written = _DIALECT.write(query)
        years = f"FIRST_PDATE:[{query.from_year or 1700}-01-01 TO {query.to_year or 2999}-12-31]"
        sent = f"({written.text}) AND {years}" if query.from_year or query.to_year else written.text
        params = {"query": sent, "format": "json", "resultType": "core", "pageSize": min(count, _PAGE)}

        async def page(cursor: str) -> tuple[Found, str | None]:
            return await self.get(Request("/search", params | {"cursorMark": cursor}), read_search)

        return (await collect(page, "*", count, sent)).noting(*written.gaps)

    async def _trace(self, work: Work, direction: Direction, years: Query, limit: int) -> Found:
        record = {"source": "MED", "id": work.pmid} if work.pmid else await self._record(work)
        if not record:
            return Found(notes=(UNKNOWN_WORK,))
        relation = "citations" if direction == "cited_by" else "references"
        path = "/" + fields.in_path(f"{text(record.get('source'))}/{text(record.get('id'))}/{relation}")

        async def page(number: int) -> tuple[Found, int | None]:
            request = Request(
                path, {"format": "json", "page": number, "pageSize": _PAGE}, may_be_missing=True
            )
            found = await self.get(request, read_links)
            return found, number + 1 if number * _PAGE < (found.total or 0) else None

        return within(await collect(page, 1, reach(years, limit)), years, limit)


def _answer(body: bytes) -> dict[str, Any]:
    data: dict[str, Any] = json.loads(body)
    if "errMsg" in data:
        raise SourceError("rejected", f"Europe PMC refused the query ({text(data['errMsg'])[:200]}).")
    return data


def read_search(body: bytes) -> tuple[Found, str | None]:
    """A page of results, and the cursor of the next."""
    data = _answer(body)
    works = [_work(record) for record in data["resultList"]["result"]]
    return Found(works, fields.number(data["hitCount"])), data.get("nextCursorMark")


def read_links(body: bytes) -> Found:
    data = _answer(body)
    records = listed(dig(data, "citationList", "citation") or dig(data, "referenceList", "reference"))
    return Found(
        [_work(record) for record in records if record.get("title")], fields.number(data["hitCount"])
    )


def _work(record: dict[str, Any]) -> Work:
    issue, source = record.get("journalInfo") or record, record.get("source")
    types = " ".join(map(text, listed(dig(record, "pubTypeList", "pubType") or record.get("pubType"))))
    venue = dig(issue, "journal", "title") or record.get("journalTitle") or record.get("journalAbbreviation")
    copies = listed(dig(record, "fullTextUrlList", "fullTextUrl"))
    free = [copy for copy in copies if copy.get("availabilityCode") in ("OA", "F")]
    return Work(
        kind="article" if source == "PPR" else "article-journal" if venue else "",
        title=text(record.get("title")).removesuffix("."),
        authors=_authors(record),
        year=fields.year(record.get("pubYear")),
        venue=text(venue),
        volume=text(issue.get("volume") or record.get("journalVolume")),
        issue=text(issue.get("issue")),
        pages=text(record.get("pageInfo")),
        abstract=text(record.get("abstractText")),
        keywords=tuple(map(text, listed(dig(record, "keywordList", "keyword")))),
        url=f"https://europepmc.org/article/{source}/{record['id']}" if source and "id" in record else "",
        doi=record.get("doi"),
        pmid=text(record.get("pmid") or (record.get("id") if source == "MED" else None)) or None,
        pmcid=record.get("pmcid"),
        cited_by_count=fields.number(record.get("citedByCount")),
        retracted="retracted publication" in types.lower(),
        open_urls=tuple(copy["url"] for copy in free if copy.get("documentStyle") == "pdf"),
    )


def _authors(record: dict[str, Any]) -> tuple[Author, ...]:
    entries = listed(dig(record, "authorList", "author"))
    return fields.named(
        fields.author(e.get("lastName"), e.get("firstName") or e.get("initials"), e.get("collectiveName"))
        for e in entries
    ) or fields.named(map(parse_author, text(record.get("authorString")).removesuffix(".").split(", ")))
