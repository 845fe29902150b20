"""Crossref: the publishers' own records, with their retractions and corrections."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from litloop.sources import fields
from litloop.sources.dialects import as_words
from litloop.sources.fields import dig, listed, text
from litloop.sources.http.client import Request
from litloop.sources.http.network import Reply
from litloop.sources.query import Query
from litloop.sources.results import UNKNOWN_WORK, Direction, Found, collect
from litloop.sources.source import Resolved, Source, batches, each, within
from litloop.works.names import parse_author
from litloop.works.record import Author, Notice, Work

_PAGE = 200
_BATCH = 50
_ROOM_FOR_FILTER = 3_500
_KINDS = {
    "book-chapter": "chapter",
    "book-part": "chapter",
    "book-section": "chapter",
    "dissertation": "thesis",
    "edited-book": "book",
    "journal-article": "article-journal",
    "monograph": "book",
    "peer-review": "review",
    "posted-content": "article",
    "proceedings-article": "paper-conference",
    "reference-book": "book",
    "reference-entry": "entry",
}
_CSL_KINDS = {*_KINDS.values(), "dataset", "report", "software", "standard"}
_NOTICES: dict[str, Literal["retraction", "correction", "concern"]] = {
    "retraction": "retraction",
    "removal": "retraction",
    "withdrawal": "retraction",
    "expression_of_concern": "concern",
    "partial_retraction": "concern",
    "correction": "correction",
    "corrigendum": "correction",
    "erratum": "correction",
}


class Crossref(Source):
    name = "crossref"
    title = "Crossref"
    needs_every_word = False
    directions = ("references",)

    def limits(self) -> tuple[Mapping[str, float], int]:
        return ({"": 10, "list": 3}, 3) if self.settings.email else ({"": 5, "list": 1}, 1)

    def observe(self, reply: Reply, lane: str) -> None:
        limit = fields.number(reply.headers.get("x-rate-limit-limit"))
        seconds = fields.number(reply.headers.get("x-rate-limit-interval", "1s").removesuffix("s"))
        if limit and seconds:
            self.set_rate(lane, limit / seconds)
        if at_once := fields.number(reply.headers.get("x-concurrency-limit")):
            self._limiter.at_once = at_once

    async def probe(self) -> Found:
        return await self._works(Request("/works", {"rows": 1}, "list"), read_list)

    async def one(self, doi: str) -> Found:
        return await self._works(_single(doi), lambda body: Found([read_work(json.loads(body)["message"])]))

    async def by_dois(self, dois: Sequence[str]) -> Resolved:
        resolved = Resolved()
        listable = [doi for doi in dois if "," not in doi] if len(dois) > 1 else []
        lists = batches(listable, _BATCH, _ROOM_FOR_FILTER, joint=",doi:")
        singly = sorted(set(dois) - set(listable))
        for batch, found in zip(lists, await each(lists, self._batch), strict=True):
            # One DOI that Crossref thinks malformed spoils the whole batch.
            if found.failure and found.failure.status == "rejected":
                singly += batch
            else:
                resolved.take(batch, found)
        for doi, found in zip(singly, await each(singly, self.one), strict=True):
            resolved.take_one(doi, found)
        return resolved

    async def like(self, citation: str) -> Found:
        """The records nearest to a citation. There are nearly always some, so compare them."""
        params = {"query.bibliographic": citation, "rows": 5}
        return await self._works(Request("/works", params, "list"), read_list)

    async def _batch(self, dois: list[str]) -> Found:
        params = {"filter": ",".join(f"doi:{doi}" for doi in dois), "rows": len(dois)}
        return await self._works(Request("/works", params, "list"), read_list)

    async def _search(self, query: Query, count: int) -> Found:
        written, size = as_words(query), min(count, _PAGE)
        bounds = {"from-pub-date": query.from_year, "until-pub-date": query.to_year}
        years = ",".join(f"{name}:{year}" for name, year in bounds.items() if year)

        # Offsets reach as far as we ever ask, and unlike Crossref's cursors they can be cached.
        async def page(offset: int) -> tuple[Found, int]:
            params = {"query": written.text, "filter": years or None, "rows": size, "offset": offset or None}
            return await self.get(Request("/works", params, "list"), read_list), offset + size

        return (await collect(page, 0, count, written.text)).noting(*written.gaps)

    async def _trace(self, work: Work, direction: Direction, years: Query, limit: int) -> Found:
        if not work.doi:
            return Found(notes=(UNKNOWN_WORK,))
        return within(await self.get(_single(work.doi), read_references), years, limit)


def _single(doi: str) -> Request:
    return Request(f"/works/{fields.in_path(doi)}", may_be_missing=True)


def read_list(body: bytes) -> Found:
    message = json.loads(body)["message"]
    return Found([read_work(item) for item in message["items"]], fields.number(message.get("total-results")))


def read_work(record: dict[str, Any]) -> Work:
    """A Crossref record, or the CSL-JSON that doi.org gives for any agency."""
    title, subtitle = text(record.get("title")), text(record.get("subtitle"))
    notices = _notices(record)
    kind = _KINDS.get(text(record.get("type")), text(record.get("type")))
    dates = (dig(record, name, "date-parts") for name in ("issued", "published", "created"))
    published = listed(dig(record, "relation", "is-preprint-of"))
    return Work(
        kind=kind if kind in _CSL_KINDS else "",
        title=f"{title}: {subtitle}" if subtitle and subtitle not in title else title,
        authors=_people(record.get("author")),
        editors=_people(record.get("editor")),
        year=next(filter(None, (fields.year(parts[0]) for parts in dates if parts)), None),
        venue=text(listed(record.get("container-title"))[-1:]),
        volume=text(record.get("volume")),
        issue=text(record.get("issue")),
        pages=text(record.get("page") or record.get("article-number")),
        publisher=text(record.get("publisher")),
        abstract=text(record.get("abstract")),
        url=dig(record, "resource", "primary", "URL") or record.get("URL") or "",
        doi=record["DOI"],
        cited_by_count=fields.number(record.get("is-referenced-by-count")),
        retracted=_stands_retracted(record, notices),
        notices=notices,
        published_doi=next((item.get("id") for item in published if item.get("id-type") == "doi"), None),
    )


def _people(entries: Any) -> tuple[Author, ...]:
    return fields.named(
        fields.author(entry.get("family"), entry.get("given"), entry.get("name") or entry.get("literal"))
        for entry in listed(entries)
    )


def _notices(record: dict[str, Any]) -> tuple[Notice, ...]:
    """What was published about this work. `update-to` is the reverse: this work is then the notice."""
    notices = [
        Notice(kind=_NOTICES[kind], doi=text(update.get("DOI")).lower() or None, date=_date(update))
        for update in listed(record.get("updated-by"))
        if (kind := re.sub(r"\W", "_", text(update.get("type")).lower())) in _NOTICES
    ]
    return tuple({(notice.kind, notice.doi): notice for notice in notices}.values())


def _stands_retracted(record: dict[str, Any], notices: tuple[Notice, ...]) -> bool:
    reinstated = [
        _date(item) for item in listed(record.get("updated-by")) if item.get("type") == "reinstatement"
    ]
    return any(
        notice.kind == "retraction" and notice.date >= max(reinstated, default="") for notice in notices
    )


def _date(update: dict[str, Any]) -> str:
    parts: object = next(iter(listed(dig(update, "updated", "date-parts"))), [])
    return "-".join(f"{part:02}" for part in listed(parts))


def read_references(body: bytes) -> Found:
    entries = listed(json.loads(body)["message"].get("reference"))
    works = [
        Work(
            title=text(entry.get("article-title") or entry.get("volume-title") or entry.get("series-title")),
            authors=(parse_author(text(entry["author"])),) if text(entry.get("author")) else (),
            more_authors=True,
            year=fields.year(entry.get("year")),
            venue=text(entry.get("journal-title")),
            volume=text(entry.get("volume")),
            pages=text(entry.get("first-page")),
            doi=entry.get("DOI"),
        )
        for entry in entries
    ]
    return Found([work for work in works if work.doi or work.title], len(entries))
