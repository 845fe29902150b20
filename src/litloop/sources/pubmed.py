"""PubMed: a search gives ids, and a second request gives their records."""

import json
from collections.abc import Mapping
from xml.etree.ElementTree import Element, fromstring

from litloop.sources import fields
from litloop.sources.dialects import Dialect
from litloop.sources.fields import inner_text
from litloop.sources.http.client import Request
from litloop.sources.http.network import Reply
from litloop.sources.query import Query
from litloop.sources.results import Found, SourceError, collect
from litloop.sources.source import Source
from litloop.works.record import Notice, Work

_PAGE = 200
"""Also as many ids as fit into a URL."""
_DIALECT = Dialect({"any": "{}[tiab]", "title": "{}[ti]", "author": "{}[au]"}, shortest_stem=4)
# Without field tags, PubMed adds the MeSH terms and synonyms of plain words.
_PROSE = Dialect({"any": "{}"}, shortest_stem=4)
_NOTICES = {
    "RetractionIn": Notice(kind="retraction"),
    "ErratumIn": Notice(kind="correction"),
    "ExpressionOfConcernIn": Notice(kind="concern"),
}


class PubMed(Source):
    name = "pubmed"
    title = "PubMed"
    key_setting = "pubmed_api_key"

    def limits(self) -> tuple[Mapping[str, float], int]:
        return {"": 10 if self.key else 3}, 4

    def private_params(self) -> dict[str, str]:
        params = {"tool": "litloop", "email": self.settings.email, "api_key": self.key}
        return {name: value for name, value in params.items() if value}

    def observe(self, reply: Reply, lane: str) -> None:
        self.set_rate("", fields.number(reply.headers.get("x-ratelimit-limit")) or 0)

    async def probe(self) -> Found:
        return await self.by_ids(["23121403"])

    async def by_ids(self, pmids: list[str]) -> Found:
        return await self._works(_efetch(pmids), read_articles)

    async def _search(self, query: Query, count: int) -> Found:
        written, size = (_PROSE if query.is_prose else _DIALECT).write(query), min(count, _PAGE)
        params = {
            "db": "pubmed",
            "term": written.text,
            "retmode": "json",
            "retmax": size,
            "sort": "relevance",
        }
        if query.from_year or query.to_year:
            params |= {
                "datetype": "pdat",
                "mindate": query.from_year or 1700,
                "maxdate": query.to_year or 2999,
            }

        async def page(start: int) -> tuple[Found, int]:
            pmids, total = await self.get(Request("/esearch.fcgi", params | {"retstart": start}), read_ids)
            works = (await self.get(_efetch(pmids), read_articles)).works if pmids else []
            rank: dict[str | None, int] = {pmid: place for place, pmid in enumerate(pmids)}
            return Found(sorted(works, key=lambda work: rank.get(work.pmid, size)), total), start + len(pmids)

        return (await collect(page, 0, count, written.text)).noting(*written.gaps)


def _efetch(pmids: list[str]) -> Request:
    return Request(
        "/efetch.fcgi", {"db": "pubmed", "id": ",".join(pmids), "retmode": "xml"}, accept="text/xml"
    )


def _refusal(reason: str) -> SourceError:
    return SourceError("rejected", f"PubMed refused the request ({reason[:200]}).")


def _document(body: bytes, tag: str) -> Element:
    """Errors can come inside a 200. The parser never loads the DTD that the XML names."""
    root = fromstring(body)
    if reason := root.findtext("ERROR"):
        raise _refusal(reason)
    if root.tag != tag:
        raise ValueError(f"not a {tag}")
    return root


def read_ids(body: bytes) -> tuple[list[str], int]:
    """The ids of a search, and how many there are in all."""
    if body.lstrip().startswith(b"<"):
        root = _document(body, "eSearchResult")
        return [inner_text(pmid) for pmid in root.findall("IdList/Id")], int(root.findtext("Count", ""))
    data = json.loads(body)
    if reason := data.get("error") or data["esearchresult"].get("ERROR"):
        raise _refusal(fields.text(reason))
    return [*map(str, data["esearchresult"]["idlist"])], int(data["esearchresult"]["count"])


def read_articles(body: bytes) -> Found:
    root = _document(body, "PubmedArticleSet")
    return Found(
        [_work(article) for article in root if article.tag in ("PubmedArticle", "PubmedBookArticle")]
    )


def _work(article: Element) -> Work:
    def at(path: str) -> str:
        return inner_text(article.find(path))

    def identifier(kind: str) -> str | None:
        # Deeper lists of ids belong to the references.
        return at(f"*/ArticleIdList/ArticleId[@IdType='{kind}']") or None

    sections = [(part.get("Label"), inner_text(part)) for part in article.findall(".//Abstract/AbstractText")]
    links = [link.get("RefType", "") for link in article.findall(".//CommentsCorrections")]
    types = [inner_text(kind) for kind in article.findall(".//PublicationType")]
    people = article.findall("*/Article/AuthorList/Author") or article.findall(
        "BookDocument/AuthorList/Author"
    )
    return Work(
        kind="article" if "Preprint" in types else "article-journal" if at(".//Journal") else "chapter",
        title=(at(".//ArticleTitle") or at(".//VernacularTitle") or at(".//BookTitle")).removesuffix("."),
        authors=fields.named(
            fields.author(
                *(inner_text(person.find(tag)) for tag in ("LastName", "ForeName", "CollectiveName"))
            )
            for person in people
        ),
        more_authors=article.find(".//AuthorList[@CompleteYN='N']") is not None,
        year=fields.year(at(".//PubDate/Year") or at(".//PubDate/MedlineDate")),
        venue=at(".//Journal/Title") or at(".//BookTitle"),
        volume=at(".//JournalIssue/Volume"),
        issue=at(".//JournalIssue/Issue"),
        pages=at(".//MedlinePgn"),
        abstract=" ".join(f"{label}: {words}" if label else words for label, words in sections),
        keywords=tuple(filter(None, map(inner_text, article.findall(".//Keyword")))),
        url=f"https://pubmed.ncbi.nlm.nih.gov/{at('*/PMID')}/",
        doi=identifier("doi") or at(".//ELocationID[@EIdType='doi']"),
        pmid=at("*/PMID"),
        pmcid=identifier("pmc"),
        retracted="Retracted Publication" in types or "RetractionIn" in links,
        notices=tuple(_NOTICES[link] for link in dict.fromkeys(links) if link in _NOTICES),
    )
