"""OpenAlex: search, records in batches, and citations both ways."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import ClassVar

from litloop.sources import fields
from litloop.sources.dialects import Dialect
from litloop.sources.http.client import Request
from litloop.sources.http.network import Reply
from litloop.sources.identity import arxiv_doi
from litloop.sources.openalex_records import read_list, read_work
from litloop.sources.query import And, Leaf, Phrase, Query, Words, leaves
from litloop.sources.results import UNKNOWN_WORK, Direction, Found, collect
from litloop.sources.source import Resolved, Source, batches, each
from litloop.works.record import Work

_SELECT = (
    "id,doi,ids,title,publication_year,type,authorships,primary_location,locations,best_oa_location,"
    "biblio,cited_by_count,is_retracted,abstract_inverted_index"
)
_PAGE = 100
_DEEPEST_PAGE = 10_000
_ROOM_FOR_FILTER = 7_600
_MOST_SECOND_LOOKS = 30
_DIALECT = Dialect({"any": "{}"}, side_by_side=" ", shortest_stem=3)


class OpenAlex(Source):
    name = "openalex"
    title = "OpenAlex"
    key_setting = "openalex_api_key"
    # One record by its id is free, and stays available when the day's budget is spent.
    quotas: ClassVar[Mapping[str, str]] = {"list": "credits", "heavy": "credits"}
    directions = ("cited_by", "references")

    def limits(self) -> tuple[Mapping[str, float], int]:
        return ({"": 30, "heavy": 2} if self.key else {"": 10, "heavy": 1}), 8

    def credentials(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.key}"} if self.key else {}

    def observe(self, reply: Reply, lane: str) -> None:
        left, limit = (fields.number(reply.headers.get(f"x-ratelimit-{n}")) for n in ("remaining", "limit"))
        if left is not None and limit:
            self.budget = f"{left:,} of {limit:,} credits left today"

    def wait_asked(self, reply: Reply) -> float | None:
        asked = super().wait_asked(reply)
        spent = b'"daily_budget"' in reply.body or b"Insufficient budget" in reply.body
        if asked is None and spent:
            return fields.number(reply.headers.get("x-ratelimit-reset")) or 3600
        return asked

    async def probe(self) -> Found:
        return await self._works(Request("/works", {"per_page": 1, "select": "id"}, "list"), read_list)

    async def one(self, identifier: str) -> Found:
        """The work with this `W…`, `doi:…` or `pmid:…` id. It costs nothing."""
        prefix, _, value = identifier.partition(":")
        path = f"/works/{prefix}:{fields.in_path(value)}" if value else f"/works/{prefix}"
        request = Request(path, {"select": _SELECT}, may_be_missing=True)
        return await self._works(request, lambda body: Found([read_work(json.loads(body))]))

    async def find(self, work: Work) -> Found:
        """OpenAlex's record of a work, by any identifier that the work has."""
        doi = work.doi or (work.arxiv and arxiv_doi(work.arxiv))
        found = Found(notes=(UNKNOWN_WORK,))
        # An id that was merged away is a 404, so the others are still worth a try.
        for identifier in filter(
            None, (work.openalex, doi and f"doi:{doi}", work.pmid and f"pmid:{work.pmid}")
        ):
            found = await self.one(identifier)
            if found.works or found.failure:
                break
        return found

    async def by_dois(self, dois: Sequence[str], *, second_look: bool = False) -> Resolved:
        """Records for many DOIs, a hundred for one credit.

        Lists cover only the core corpus; `second_look` asks singly for a few that they missed.
        """
        resolved = Resolved()
        # A comma or bar inside a value would break the filter.
        listable = [doi for doi in dois if not re.search(r"[,|+\s]", doi)] if len(dois) > 1 else []
        lists = batches(listable, _PAGE, _ROOM_FOR_FILTER, joint="|")
        singly = sorted(set(dois) - set(listable))
        for batch, found in zip(lists, await each(lists, self._batch, workers=3), strict=True):
            if found.failure and found.failure.status in ("out_of_budget", "rejected"):
                singly += batch
            else:
                resolved.take(batch, found)
        missed = [doi for doi in listable if resolved.lacks(doi) and doi not in singly]
        singly += missed if second_look and len(missed) <= _MOST_SECOND_LOOKS else []
        for doi, found in zip(singly, await each(singly, lambda doi: self.one(f"doi:{doi}")), strict=True):
            resolved.take_one(doi, found)
        if second_look and not (lists or resolved.works or resolved.failures):
            # A wrong address gives the same 404 as an unknown DOI, but it gives no list.
            failure = (await self.probe()).failure
            resolved.take(
                dois, Found(failure=failure if failure and failure.status == "unreachable" else None)
            )
        return resolved

    async def _batch(self, dois: list[str]) -> Found:
        return await self._list({"filter": "doi:" + "|".join(dois)}, 2 * _PAGE)

    async def _search(self, query: Query, count: int) -> Found:
        query, names = _without_authors(query)
        filters = [*(f"raw_author_name.search:{name}" for name in names), *_year_filters(query)]
        params = {"filter": ",".join(filters) or None}
        if not (query.root or query.raw) and names:
            return await self._list(params, count, sent=f"filter={params['filter']}")
        terms = [*leaves(query.root), *leaves(query.root, negated=True)]
        titles_only = bool(terms) and all(term.field == "title" for term in terms)
        written = replace(_DIALECT, fields={"any": "{}", **({"title": "{}"} if titles_only else {})}).write(
            query
        )
        scope = "search.title" if titles_only else "search.title_abstract_keywords"
        scope = "search" if query.is_prose or query.raw else scope
        notes = written.gaps
        if "*" in written.text:
            scope = "search.exact"
            notes += ("With a wildcard it searches full texts too, and matches no other forms of a word.",)
        lane = "heavy" if len(re.findall(r"\b(?:AND|OR|NOT)\b", written.text)) > 5 else "list"
        found = await self._list({scope: written.text} | params, count, lane, written.text)
        if found.failure and found.failure.status == "rejected" and scope.startswith("search.title"):
            found = await self._list({"search": written.text} | params, count, lane, written.text)
            notes += ("It refused the narrower scope, so full texts were searched too.",)
        return found.noting(*notes)

    async def _trace(self, work: Work, direction: Direction, years: Query, limit: int) -> Found:
        seed = await self.find(work)
        seed_id = seed.works[0].openalex if seed.works else seed.failure and work.openalex
        if not seed_id:
            return seed
        # The filter's name is the relation of the listed works to the seed.
        relation = "cites" if direction == "cited_by" else "cited_by"
        selection = ",".join([f"{relation}:{seed_id}", *_year_filters(years)])
        return await self._list({"filter": selection, "sort": "cited_by_count:desc"}, limit, sent=selection)

    async def _list(
        self, params: Mapping[str, object], limit: int, lane: str = "list", sent: str = ""
    ) -> Found:
        size = min(limit, _PAGE)
        # A cursor holds its place while the index changes, but past page one it needs a key.
        by_cursor = bool(self.key) and limit > 2 * _PAGE

        async def page(place: int | str) -> tuple[Found, int | str | None]:
            paging = {"per_page": size, "cursor" if by_cursor else "page": place, "select": _SELECT}
            request = Request("/works", {**params, **paging}, lane)
            found, cursor = await self.get(request, lambda body: (read_list(body), _next_cursor(body)))
            if isinstance(place, str):
                return found, cursor
            return found, place + 1 if place * size < min(found.total or 0, _DEEPEST_PAGE) else None

        first: int | str = "*" if by_cursor else 1
        return await collect(page, first, limit, sent)


def _without_authors(query: Query) -> tuple[Query, list[str]]:
    """The query less the authors that it demands, whom a filter can express, and their names."""

    def is_author(part: object) -> bool:
        return isinstance(part, Words | Phrase) and part.field == "author"

    parts = query.root.parts if isinstance(query.root, And) else (query.root,) if query.root else ()
    rest = tuple(part for part in parts if not is_author(part))
    names = [
        re.sub(r"[^\w'-]+", " ", part.text).strip()
        for part in parts
        if isinstance(part, Leaf) and is_author(part)
    ]
    return replace(query, root=And(rest) if len(rest) > 1 else next(iter(rest), None)), names


def _year_filters(query: Query) -> list[str]:
    start = query.from_year and f"from_publication_date:{query.from_year}-01-01"
    end = query.to_year and f"to_publication_date:{query.to_year}-12-31"
    return [bound for bound in (start, end) if bound]


def _next_cursor(body: bytes) -> str | None:
    found = re.search(rb'"next_cursor":\s*("[^"]+")', body)
    return str(json.loads(found[1])) if found else None
