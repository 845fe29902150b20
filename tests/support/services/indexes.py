"""Scopus, arXiv, Europe PMC, PubMed, Semantic Scholar, and plain web sites."""

import re
import zlib
from html import escape

from tests.support.services.server import Answer, StandIn, only, require


def _number(work):
    return str(zlib.crc32((work.doi or work.title).encode()))


def _window(items, start, size):
    return items[int(start) : int(start) + int(size)]


class Scopus(StandIn):
    """`views` are those that the key is entitled to."""

    key = "scopus-key-0123456789"
    views = ("STANDARD", "META")

    def limit(self, asked):
        return "", 9, 1

    def answer(self, asked):
        if asked.headers["X-ELS-APIKey"] != self.key:
            return Answer({"error-response": {"error-message": "The provided apiKey is invalid."}}, 401)
        if asked.params["view"] not in self.views:
            return Answer({"service-error": {"status": {"statusText": "Not authorized for this view"}}}, 401)
        return self._search(asked) if asked.path == "/search/scopus" else self._abstract(asked)

    def _search(self, asked):
        only(asked, "query", "view", "count", "start", "sort", "date", "cursor")
        params, complete = asked.params, asked.params["view"] == "COMPLETE"
        start = int(params.get("start") or params["cursor"].strip("*") or 0)
        require(int(params["count"]) <= 25, "count exceeds the maximum")
        require(complete if "cursor" in params else start < 5000, "too deep")
        works = self.search(params["query"], *params.get("date", "-").split("-"))
        entries = [self._entry(work, complete) for work in _window(works, start, params["count"])]
        results = {
            "opensearch:totalResults": str(len(works)),
            "link": [{"@href": f"https://example.org/?apiKey={self.key}"}],
            "cursor": {"@next": str(start + len(entries))},
            "entry": entries or [{"@_fa": "true", "error": "Result set was empty"}],
        }
        return Answer({"search-results": results}, headers={"X-ELS-APIKey": self.key})

    def _entry(self, work, complete):
        entry = {
            "dc:identifier": f"SCOPUS_ID:{_number(work)}",
            "dc:title": work.title,
            "dc:creator": "".join(f"{a.family} {a.given[:1]}." for a in work.authors[:1]),
            "prism:coverDate": f"{work.year}-01-01",
            "prism:doi": work.doi,
        }
        authors = [{"surname": author.family, "given-name": author.given} for author in work.authors]
        return entry | ({"dc:description": work.abstract, "author": authors} if complete else {})

    def _abstract(self, asked):
        only(asked, "view", "startref")
        wanted = asked.path.split("/", 3)[3]
        work = next((work for work in self.works if wanted in (work.doi, _number(work))), None)
        if not work:
            return Answer({"service-error": {"status": {"statusCode": "RESOURCE_NOT_FOUND"}}}, 404)
        data = {"coredata": self._entry(work, True)}
        if asked.params["view"] == "REF":
            cited = self.world.references(work)
            page = _window(cited, int(asked.params.get("startref", 1)) - 1, 40)
            entries = [{"title": w.title, "ce:doi": w.doi, "scopus-id": _number(w)} for w in page]
            data = {"references": {"@total-references": str(len(cited)), "reference": entries}}
        return Answer({"abstracts-retrieval-response": data})


class Arxiv(StandIn):
    at_once = 1

    def limit(self, asked):
        return "", 1, 3

    def answer(self, asked):
        only(asked, "search_query", "id_list", "start", "max_results", "sortBy")
        ids, query = asked.params.get("id_list", "").split(","), asked.params.get("search_query", "")
        require(int(asked.params["max_results"]) <= 2000, "over 2,000 results")
        years = re.search(r"submittedDate:\[(\d{4})\d{8} TO (\d{4})\d{8}\]", query)
        works = (
            self.search(query, *(years.groups() if years else ()))
            if query
            else [w for w in self.works if w.arxiv in ids]
        )
        entries = map(self._entry, _window(works, asked.params.get("start", 0), asked.params["max_results"]))
        total = f'<totalResults xmlns="http://a9.com/-/spec/opensearch/1.1/">{len(works)}</totalResults>'
        return Answer(f'<feed xmlns="http://www.w3.org/2005/Atom">{total}{"".join(entries)}</feed>')

    def _entry(self, work):
        names = "".join(
            f"<author><name>{escape(f'{a.given} {a.family}')}</name></author>" for a in work.authors
        )
        later = f'<doi xmlns="http://arxiv.org/schemas/atom">{escape(work.published_doi or "")}</doi>'
        return (
            f"<entry><id>http://arxiv.org/abs/{work.arxiv}v1</id><title>{escape(work.title)}</title>{names}"
            f"<summary>{escape(work.abstract)}</summary><published>{work.year}-01-01</published>{later}</entry>"
        )


class EuropePmc(StandIn):
    """`articles` maps the PMCID of an open article to its JATS."""

    def __init__(self, world):
        super().__init__(world)
        self.articles = {}

    def limit(self, asked):
        return "", 5, 1

    def answer(self, asked):
        if asked.path.endswith("/fullTextXML"):
            jats = self.articles.get(asked.path.split("/")[1])
            require(jats, "not open", 500)
            return Answer(jats)
        if asked.path != "/search":
            only(asked, "format", "page", "pageSize")
            return Answer({"hitCount": 0})
        only(asked, "query", "format", "resultType", "pageSize", "cursorMark")
        query, start = asked.params["query"], int(asked.params.get("cursorMark", "").strip("*") or 0)
        require(
            asked.params["format"] == "json" and int(asked.params["pageSize"]) <= 1000, "bad format or size"
        )
        if query.startswith(("DOI:", "PMCID:", "EXT_ID:")):
            works = [
                w
                for w in self.works
                if query.split()[0] in (f'DOI:"{w.doi}"', f"PMCID:{w.pmcid}", f"EXT_ID:{w.pmid}")
            ]
        else:
            works = self.search(query, *re.findall(r"(\d{4})-\d\d-\d\d", query))
        results = [*map(self._record, _window(works, start, asked.params["pageSize"]))]
        return Answer(
            {
                "hitCount": len(works),
                "nextCursorMark": str(start + len(results)),
                "resultList": {"result": results},
            }
        )

    def _record(self, work):
        return {
            "id": work.pmid or _number(work),
            "source": "MED" if work.pmid else "AGR",
            "doi": work.doi,
            "pmid": work.pmid,
            "pmcid": work.pmcid,
            "title": f"{work.title}.",
            "authorList": {"author": [{"lastName": a.family, "firstName": a.given} for a in work.authors]},
            "pubYear": str(work.year),
            "abstractText": escape(work.abstract),
            "isOpenAccess": "Y" if work.pmcid in self.articles else "N",
        }


class PubMed(StandIn):
    def limit(self, asked):
        return "", 10 if "api_key" in asked.params else 3, 1

    def answer(self, asked):
        params, shared = asked.params, ("db", "retmode", "tool", "email", "api_key")
        if asked.path == "/efetch.fcgi":
            only(asked, *shared, "id")
            articles = [
                self._article(w) for w in self.works if (w.pmid or _number(w)) in params["id"].split(",")
            ]
            return Answer(f"<PubmedArticleSet>{''.join(articles)}</PubmedArticleSet>")
        only(asked, *shared, "term", "retmax", "retstart", "sort", "datetype", "mindate", "maxdate")
        works = self.search(params["term"], params.get("mindate"), params.get("maxdate"))
        ids = [work.pmid or _number(work) for work in _window(works, params["retstart"], params["retmax"])]
        return Answer({"esearchresult": {"count": str(len(works)), "idlist": ids}})

    def _article(self, work):
        names = "".join(f"<Author><LastName>{escape(a.family)}</LastName></Author>" for a in work.authors)
        marks = "<PublicationType>Retracted Publication</PublicationType>" * work.retracted
        return (
            f"<PubmedArticle><MedlineCitation><PMID>{work.pmid or _number(work)}</PMID><Article>{marks}"
            f"<Journal><PubDate><Year>{work.year}</Year></PubDate></Journal><AuthorList>{names}</AuthorList>"
            f"<ArticleTitle>{escape(work.title)}</ArticleTitle>"
            f'<ELocationID EIdType="doi">{escape(work.doi or "")}</ELocationID>'
            "</Article></MedlineCitation></PubmedArticle>"
        )


class SemanticScholar(StandIn):
    def limit(self, asked):
        return "", 1, 1

    def answer(self, asked):
        only(asked, "query", "fields", "offset", "limit", "year")
        start, size = int(asked.params.get("offset", 0)), int(asked.params.get("limit", 1))
        if asked.path.startswith("/paper/search"):
            require(size <= 100 and start + size <= 1000, "too deep")
            works = self.search(asked.params["query"], *asked.params.get("year", "-").split("-"))
            rows = [*map(self._record, works)]
        else:
            doi, _, relation = asked.path.partition(":")[2].rpartition("/")
            if not (work := self.by_doi(doi)):
                return Answer({"error": "Paper not found"}, 404)
            citing = [{"citingPaper": self._record(a)} for a, b in self.world.citations if b == work]
            cited = [{"citedPaper": self._record(b)} for b in self.world.references(work)]
            rows = citing if relation == "citations" else cited
        more = {"next": start + size} if start + size < len(rows) else {}
        return Answer({"total": len(rows), "data": _window(rows, start, size)} | more)

    def _record(self, work):
        authors = [{"name": f"{author.given} {author.family}"} for author in work.authors]
        return {"title": work.title, "year": work.year, "authors": authors, "externalIds": {"DOI": work.doi}}


class Searxng(StandIn):
    """`pages` holds its results: each a title, a URL and a snippet."""

    pages = ()

    def answer(self, asked):
        only(asked, "q", "format")
        return Answer(
            {"results": [dict(zip(("title", "url", "content"), page, strict=True)) for page in self.pages]}
        )


class Site(StandIn):
    """Fixed files. They share the services' host, so the URL guard lets them be fetched."""

    def __init__(self, world):
        super().__init__(world)
        self.files = {}

    def answer(self, asked):
        return self.files.get(asked.path, Answer("<html>Not Found</html>", 404))
