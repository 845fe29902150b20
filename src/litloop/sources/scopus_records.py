"""Reading Scopus's records, in which numbers are strings and a list of one may be a bare object."""

import json
import re
from typing import Any

from litloop.sources import fields
from litloop.sources.fields import dig, listed, text
from litloop.sources.results import Found
from litloop.works.names import parse_author
from litloop.works.record import Author, Work

_KINDS = {"bk": "book", "ch": "chapter", "cp": "paper-conference"}


def read_search(body: bytes) -> tuple[Found, str | None]:
    """A page of results, and the cursor of the next."""
    results = json.loads(body)["search-results"]
    # An empty result has one entry, which holds only an error text.
    entries = [entry for entry in listed(results.get("entry")) if "error" not in entry]
    works = [_work(entry, entry.get("author"), entry.get("authkeywords")) for entry in entries]
    return Found(works, fields.number(results["opensearch:totalResults"])), dig(results, "cursor", "@next")


def read_abstract(body: bytes) -> Found:
    data = json.loads(body)["abstracts-retrieval-response"]
    keywords = " | ".join(map(text, listed(dig(data, "authkeywords", "author-keyword"))))
    return Found([_work(data["coredata"], dig(data, "authors", "author"), keywords)])


def read_references(body: bytes) -> Found:
    """The reference list in view FULL or REF."""
    data = json.loads(body)["abstracts-retrieval-response"]
    if paged := dig(data, "references"):
        works = [_paged_reference(entry) for entry in listed(paged.get("reference"))]
        return Found(works, fields.number(paged.get("@total-references")))
    whole = dig(data, "item", "bibrecord", "tail", "bibliography") or {}
    works = [_full_reference(entry) for entry in listed(whole.get("reference"))]
    return Found(works, fields.number(whole.get("@refcount")))


def _work(record: dict[str, Any], authors: Any, keywords: Any) -> Work:
    creator = record.get("dc:creator")
    everyone = _people(authors)
    first = _people(dig(creator, "author")) or fields.named([parse_author(text(creator))])
    counted = fields.number(dig(record, "author-count", "@total") or record.get("author-count")) or 0
    journal = record.get("prism:aggregationType") == "Journal"
    return Work(
        kind=_KINDS.get(text(record.get("subtype")), "article-journal" if journal else ""),
        title=text(record.get("dc:title")),
        authors=everyone or first,
        more_authors=counted > len(everyone) if everyone else bool(first),
        year=fields.year(record.get("prism:coverDate")),
        venue=text(record.get("prism:publicationName")),
        volume=text(record.get("prism:volume")),
        issue=text(record.get("prism:issueIdentifier")),
        pages=text(record.get("prism:pageRange") or record.get("article-number")),
        publisher=text(record.get("dc:publisher")),
        abstract=text(record.get("dc:description")),
        keywords=tuple(filter(None, map(str.strip, text(keywords).split("|")))),
        doi=text(record.get("prism:doi")),
        pmid=text(record.get("pubmed-id")) or None,
        scopus=re.split("[:-]", text(record.get("dc:identifier") or record.get("eid")))[-1] or None,
        cited_by_count=fields.number(record.get("citedby-count")),
        retracted=record.get("subtype") == "tb",
    )


def _people(entries: Any) -> tuple[Author, ...]:
    people = []
    for entry in listed(entries):
        names = {name.removeprefix("ce:"): value for name, value in entry.items()}
        people.append(fields.author(names.get("surname"), names.get("given-name") or names.get("initials")))
    return fields.named(people)


def _full_reference(entry: dict[str, Any]) -> Work:
    info = entry.get("ref-info") or {}
    ids = {item.get("@idtype"): text(item) for item in listed(dig(info, "refd-itemidlist", "itemid"))}
    title, venue = text(dig(info, "ref-title", "ref-titletext")), text(info.get("ref-sourcetitle"))
    place, span = dig(info, "ref-volisspag", "voliss") or {}, dig(info, "ref-volisspag", "pagerange") or {}
    return Work(
        title=title or _untitled(venue, bool(place), entry.get("ref-fulltext"), ids.get("DOI")),
        authors=_people(dig(info, "ref-authors", "author")),
        more_authors="et-al" in (info.get("ref-authors") or {}),
        year=fields.year(dig(info, "ref-publicationyear", "@first")),
        venue=venue if title or place else "",
        volume=text(place.get("@volume")),
        issue=text(place.get("@issue")),
        pages=fields.pages(span.get("@first"), span.get("@last")),
        doi=ids.get("DOI"),
        scopus=ids.get("SGR"),
    )


def _untitled(venue: str, in_journal: bool, citation: Any, doi: str | None) -> str:
    """What stands for a missing title: nothing when the DOI can supply it, a book's name, or the citation."""
    if doi:
        return ""
    return text(citation) if in_journal or not venue else venue


def _paged_reference(entry: dict[str, Any]) -> Work:
    title, venue = text(entry.get("title")), text(entry.get("sourcetitle"))
    return Work(
        title=title or ("" if entry.get("ce:doi") else venue),
        authors=tuple(dict.fromkeys(_people(dig(entry, "author-list", "author")))),
        year=fields.year(entry.get("prism:coverDate")),
        venue=venue if title else "",
        volume=text(dig(entry, "volisspag", "voliss", "@volume")),
        doi=text(entry.get("ce:doi")),
        scopus=text(entry.get("scopus-id")) or None,
        cited_by_count=fields.number(entry.get("citedby-count")),
    )
