"""DataCite: the records of datasets, software and preprints, which Crossref does not have."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from litloop.sources import fields
from litloop.sources.dialects import Dialect
from litloop.sources.fields import dig, listed, text
from litloop.sources.http.client import Request
from litloop.sources.query import Query
from litloop.sources.results import Found, collect
from litloop.sources.source import Resolved, Source, batches, each
from litloop.works.identifiers import parse_arxiv
from litloop.works.names import parse_author
from litloop.works.record import Author, Work

_PAGE = 100
_FEW = 5
_DIALECT = Dialect(
    {"any": "{}", "title": "titles.title:{}", "author": "creators.name:{}"}, "AND NOT", shortest_stem=1
)
_KINDS = {
    "Book": "book",
    "BookChapter": "chapter",
    "ConferencePaper": "paper-conference",
    "Dataset": "dataset",
    "Dissertation": "thesis",
    "JournalArticle": "article-journal",
    "Preprint": "article",
    "Report": "report",
    "Software": "software",
}


class DataCite(Source):
    name = "datacite"
    title = "DataCite"

    def limits(self) -> tuple[Mapping[str, float], int]:
        return {"": (1000 if self.settings.email else 500) / 300}, 3

    async def probe(self) -> Found:
        return await self._works(Request("/dois", {"page[size]": 1}), read_list)

    async def one(self, doi: str) -> Found:
        request = Request(f"/dois/{fields.in_path(doi)}", may_be_missing=True)
        return await self._works(request, lambda body: Found([read_work(json.loads(body)["data"])]))

    async def by_dois(self, dois: Sequence[str]) -> Resolved:
        """Lists save requests; whatever they miss or fail on is asked singly."""
        resolved = Resolved()
        listable = [doi for doi in dois if "," not in doi] if len(dois) > _FEW else []
        for batch in batches(listable, _PAGE, 6_000, joint=","):
            request = Request("/dois", {"ids": ",".join(batch), "page[size]": _PAGE}, may_be_refused=True)
            resolved.take(batch, Found((await self._works(request, read_list)).works))
        singly = [doi for doi in dois if resolved.lacks(doi)]
        for doi, found in zip(singly, await each(singly, self.one), strict=True):
            resolved.take_one(doi, found)
        return resolved

    async def _search(self, query: Query, count: int) -> Found:
        written = _DIALECT.write(query)
        years = f"publicationYear:[{query.from_year or '*'} TO {query.to_year or '*'}]"
        sent = f"({written.text}) AND {years}" if query.from_year or query.to_year else written.text

        async def page(number: int) -> tuple[Found, int]:
            params = {
                "query": sent,
                "sort": "relevance",
                "page[size]": min(count, _PAGE),
                "page[number]": number,
            }
            return await self.get(Request("/dois", params), read_list), number + 1

        return (await collect(page, 1, count, sent)).noting(*written.gaps)


def read_list(body: bytes) -> Found:
    data = json.loads(body)
    return Found([read_work(item) for item in data["data"]], fields.number(dig(data, "meta", "total")))


def read_work(item: dict[str, Any]) -> Work:
    record = item["attributes"]
    doi, publisher = record.get("doi") or item["id"], record.get("publisher")
    titles = sorted(listed(record.get("titles")), key=lambda title: bool(title.get("titleType")))
    abstracts = [d for d in listed(record.get("descriptions")) if d.get("descriptionType") == "Abstract"]
    later = [
        related.get("relatedIdentifier")
        for related in listed(record.get("relatedIdentifiers"))
        if related.get("relationType") == "IsVersionOf" and related.get("relatedIdentifierType") == "DOI"
    ]
    arxiv = parse_arxiv(doi)
    return Work(
        kind=_KINDS.get(text(dig(record, "types", "resourceTypeGeneral")), "article" if arxiv else ""),
        title=text([title.get("title") for title in titles]),
        authors=fields.named(map(_creator, listed(record.get("creators")))),
        year=fields.year(record.get("publicationYear")),
        venue=text(dig(record, "container", "title")),
        publisher=text(dig(publisher, "name") or publisher),
        abstract=text([abstract.get("description") for abstract in abstracts]),
        url=record.get("url") or "",
        doi=doi,
        arxiv=arxiv,
        published_doi=next(iter(later), None) if arxiv else None,
    )


def _creator(entry: dict[str, Any]) -> Author:
    if entry.get("familyName") or entry.get("nameType") == "Organizational":
        return fields.author(entry.get("familyName"), entry.get("givenName"), entry.get("name"))
    return parse_author(text(entry.get("name")))
