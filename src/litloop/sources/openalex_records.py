"""Reading OpenAlex's records."""

import json
import re
from typing import Any

from litloop.sources import fields
from litloop.sources.fields import dig, listed, text
from litloop.sources.results import Found
from litloop.works.identifiers import parse_arxiv
from litloop.works.names import parse_author
from litloop.works.record import Work

_MOST_AUTHORS = 100
_PMC_LINK = re.compile(r"(?:nih\.gov|europepmc\.org)/(?:pmc/)?articles/(?:pmc)?(\d+)", re.IGNORECASE)
_KINDS = {
    "book": "book",
    "book-chapter": "chapter",
    "book-review": "review-book",
    "conference-paper": "paper-conference",
    "dataset": "dataset",
    "dissertation": "thesis",
    "peer-review": "review",
    "preprint": "article",
    "report": "report",
    "software": "software",
    "standard": "standard",
}
_KINDS_OF_ARTICLE = {
    "proceedings-article": "paper-conference",
    "conference": "paper-conference",
    "journal": "article-journal",
}


def read_list(body: bytes) -> Found:
    data = json.loads(body)
    return Found([read_work(record) for record in data["results"]], fields.number(dig(data, "meta", "count")))


def read_work(record: dict[str, Any]) -> Work:
    places = [*listed(record.get("best_oa_location")), *listed(record.get("locations"))]
    links = [text(place.get(name)) for place in places for name in ("landing_page_url", "pdf_url")]
    open_places = [place for place in places if place.get("is_oa")]
    open_urls = [place.get(name) for name in ("pdf_url", "landing_page_url") for place in open_places]
    names = [
        text(dig(entry, "author", "display_name") or entry.get("raw_author_name"))
        for entry in listed(record.get("authorships"))
    ]
    venue, biblio = dig(record, "primary_location", "source") or {}, record.get("biblio") or {}
    pmcid = _PMC_LINK.search(" ".join([text(dig(record, "ids", "pmcid")), *links]))
    return Work(
        kind=_kind(record),
        title=text(record.get("title") or record.get("display_name")),
        authors=tuple(parse_author(name) for name in names if name),
        more_authors=len(names) == _MOST_AUTHORS,
        year=fields.year(record.get("publication_year")),
        venue=text(venue.get("display_name") or dig(record, "primary_location", "raw_source_name")),
        volume=text(biblio.get("volume")),
        issue=text(biblio.get("issue")),
        pages=fields.pages(biblio.get("first_page"), biblio.get("last_page")),
        publisher=text(venue.get("host_organization_name")),
        abstract=_abstract(record.get("abstract_inverted_index") or {}),
        url=dig(record, "primary_location", "landing_page_url") or "",
        doi=record.get("doi"),
        arxiv=next(
            filter(None, (parse_arxiv(link) for link in [text(record.get("doi")), *links] if link)), None
        ),
        pmid=_last_segment(dig(record, "ids", "pmid")),
        pmcid=f"PMC{pmcid[1]}" if pmcid else None,
        openalex=_last_segment(record["id"]),
        cited_by_count=fields.number(record.get("cited_by_count")),
        retracted=bool(record.get("is_retracted")),
        open_urls=tuple(dict.fromkeys(filter(None, open_urls))),
    )


def _kind(record: dict[str, Any]) -> str:
    place = record.get("primary_location")
    hints = (text(dig(place, "raw_type")), text(dig(place, "source", "type")))
    return _KINDS.get(text(record.get("type"))) or next(filter(None, map(_KINDS_OF_ARTICLE.get, hints)), "")


def _last_segment(url: str | None) -> str | None:
    return url.rstrip("/").rpartition("/")[2] if url else None


def _abstract(index: dict[str, list[int]]) -> str:
    """The text that the positions of its words spell."""
    placed = sorted((place, word) for word, places in index.items() for place in places)
    return text(" ".join(word for _, word in placed))
