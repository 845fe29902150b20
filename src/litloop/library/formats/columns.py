"""What Scopus, Web of Science, PubMed, IEEE, OpenAlex, Zotero, CNKI and people call their columns."""

import re

from litloop.library.formats.dialects import WEB_OF_SCIENCE
from litloop.library.formats.fields import Table

_HEADINGS = {
    "citekey": "citekey, citation key, bibtex key",
    "label": "id",
    "aliases": "aliases",
    "csl_type": "csl type",
    "kind": "item type, document type, document identifier, reference type, publication type, content type, "
    "entry type, type crossref, type, SrcDatabase-来源库",
    "title": "title, document title, article title, item title, primary title, paper title, display name, "
    "Title-题名, 题名, 标题, 篇名, 文献标题, titel, titre, título",
    "authors": "author full names, authors, author, author(s), author names, author/s, "
    "authorships.author.display_name, authorships.raw_author_name, creators, book authors, "
    "Author-作者, 作者, autor, autoren, auteurs, autores, first author",
    "more_authors": "more authors",
    "organisations": "group authors",
    "editors": "editors, editor, book editors",
    "year": "year, publication year, pub year, year published, pubyear, date, publication date, "
    "early access date, Year-年, PubTime-发表时间, 年份, 年, 发表时间, jahr, année, año",
    "venue": "source title, publication title, journal, journal/book, venue, journal name, journal title, "
    "primary_location.source.display_name, host_venue.display_name, container title, secondary title, "
    "publication, booktitle, conference name, Source-文献来源, 来源出版物名称, 期刊, 文献来源",
    "volume": "volume, biblio.volume, journal volume, vol, Volume-卷, 卷",
    "issue": "issue, biblio.issue, journal issue, issue number, number, Period-期, 期",
    "pages": "pages, pagination, PageCount-页码, 页码",
    "first_page": "page start, start page, first page, biblio.first_page, 起始页码",
    "last_page": "page end, end page, last page, biblio.last_page, 结束页码",
    "article_number": "art. no., article number",
    "publisher": "publisher, primary_location.source.host_organization_name",
    "doi": "doi, item doi, doi link, ids.doi, DOI-DOI",
    "url": "url, link, article url, primary_location.landing_page_url, pdf link, URL-网址, 链接",
    "arxiv": "arxiv, arxiv id",
    "pmid": "pmid, pubmed id, ids.pmid, medline pmid",
    "pmcid": "pmcid, ids.pmcid",
    "openalex": "openalex, openalex id, ids.openalex, id",
    "scopus": "scopus, eid",
    "cited_by_count": "cited by, cited by count, article citation count, times cited, times cited WoS core, "
    "citation count, citations, cites, 施引文献",
    "retracted": "retracted, is retracted",
    "notices": "notices",
    "published_doi": "published doi",
    "open_urls": "open urls",
    "keywords": "keywords, author keywords, manual tags, keywords.display_name, "
    "Keyword-关键词, 关键词, 作者关键字",
    "abstract": "abstract, abstract note, Summary-摘要, 摘要",
    "note": "extra",
    "files": "file attachments, file, pdf",
    "source": "source",
    "citation": "citation",
}


def plain_heading(heading: str) -> str:
    """Without the case, spaces and punctuation in which spreadsheets differ."""
    return re.sub(r"[\W_]", "", heading).lower()


NAMED: Table = {name: tuple(map(plain_heading, listed.split(","))) for name, listed in _HEADINGS.items()}
TAGGED: Table = {name: tuple(map(plain_heading, tags)) for name, tags in WEB_OF_SCIENCE.table.items()}
