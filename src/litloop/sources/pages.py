"""Web pages: downloading one under the URL guard, its readable text, and its citation tags."""

from collections import defaultdict
from contextlib import suppress
from email.message import Message
from html.parser import HTMLParser
from typing import TYPE_CHECKING
from urllib.parse import urljoin

from litloop.sources import fields
from litloop.sources.results import Page, SourceError
from litloop.works.identifiers import parse_arxiv, parse_doi
from litloop.works.names import parse_author
from litloop.works.record import Work

if TYPE_CHECKING:
    from litloop.sources.http.network import Reply

_LONGEST_HTML = 3_000_000


def is_pdf(body: bytes) -> bool:
    return b"%PDF-" in body[:1024] and not body.lstrip().startswith(b"<")


def _content_type(reply: "Reply") -> Message:
    header = Message()
    header["content-type"] = reply.headers.get("content-type", "text/html")
    return header


def _markup(reply: "Reply") -> str:
    from trafilatura.utils import decode_file

    body, charset = reply.body[:_LONGEST_HTML], _content_type(reply).get_content_charset()
    try:
        return body.decode(charset, errors="replace") if charset else decode_file(body)
    except LookupError:
        return decode_file(body)


def read_page(reply: "Reply") -> Page:
    """The main text of an HTML or plain-text reply, without menus and scripts."""
    import trafilatura

    kind = _content_type(reply).get_content_type()
    if "html" in kind:
        markup = _markup(reply)
        title, text = Tags(markup).title, trafilatura.extract(markup, include_comments=False) or ""
    elif kind.startswith("text/") or kind.endswith(("json", "xml")):
        title, text = "", _markup(reply)
    else:
        raise SourceError("rejected", f"It is {kind}, and only web pages, text and PDFs can be read.")
    if not text.strip():
        raise SourceError(
            "rejected", "The page has no text. It may need a browser, or be a check for robots."
        )
    return Page(reply.url, title, text)


def cited_work(reply: "Reply") -> Work | None:
    """The work that a publisher's page describes in its citation tags."""
    tags = Tags(_markup(reply))
    identifiers = [tags.first(name) for name in ("citation_doi", "prism.doi", "dc.identifier")]
    work = Work(
        title=tags.first("citation_title"),
        authors=fields.named(map(parse_author, tags.meta["citation_author"])),
        year=fields.year(tags.first("citation_publication_date") or tags.first("citation_date")),
        venue=tags.first("citation_journal_title") or tags.first("citation_conference_title"),
        volume=tags.first("citation_volume"),
        issue=tags.first("citation_issue"),
        pages=fields.pages(tags.first("citation_firstpage"), tags.first("citation_lastpage")),
        publisher=tags.first("citation_publisher"),
        abstract=tags.first("citation_abstract"),
        url=reply.url,
        doi=next(filter(None, map(parse_doi, identifiers)), None),
        arxiv=parse_arxiv(tags.first("citation_arxiv_id")),
    )
    return work if work.title or work.doi or work.arxiv else None


def pdf_link(reply: "Reply") -> str | None:
    """Where a landing page says its PDF is."""
    link = Tags(_markup(reply)).first("citation_pdf_url")
    try:
        return urljoin(reply.url, link) if link else None
    except ValueError:
        return None


class Tags(HTMLParser):
    """A page's title and meta tags."""

    def __init__(self, markup: str) -> None:
        super().__init__()
        self.meta: defaultdict[str, list[str]] = defaultdict(list)
        self.title = ""
        self._open = ""
        # The parser asserts on a malformed marked section; the tags before it still count.
        with suppress(AssertionError):
            self.feed(markup)

    def first(self, name: str) -> str:
        return fields.text(self.meta[name])

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._open, values = tag, dict(attrs)
        name, content = values.get("name") or values.get("property"), values.get("content")
        if tag == "meta" and name and content:
            self.meta[name.lower()].append(content)

    def handle_data(self, data: str) -> None:
        if self._open == "title":
            self.title, self._open = self.title or " ".join(data.split()), ""
