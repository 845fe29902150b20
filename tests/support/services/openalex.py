"""OpenAlex, with its credits, page limits and filter rules."""

import re
import zlib

from tests.support.services.server import Answer, StandIn, only, require, within

_SEARCHES = ("search", "search.exact", "search.title", "search.title_abstract_keywords")
_FILTERS = {
    "doi",
    "cites",
    "cited_by",
    "from_publication_date",
    "to_publication_date",
    "raw_author_name.search",
}
_TYPES = {"article": "preprint", "book": "book", "dataset": "dataset", "review-book": "book-review"}


def work_id(work):
    return work.openalex or f"W{zlib.crc32((work.doi or work.title).encode())}"


def record(work):
    index = {}
    for place, word in enumerate(work.abstract.split()):
        index.setdefault(word, []).append(place)
    copies = [{"is_oa": True, "pdf_url": url, "landing_page_url": None} for url in work.open_urls]
    first, _, last = work.pages.partition("-")
    return {
        "id": f"https://openalex.org/{work_id(work)}",
        "doi": work.doi and f"https://doi.org/{work.doi}",
        "ids": {"pmid": work.pmid and f"https://pubmed.ncbi.nlm.nih.gov/{work.pmid}"},
        "title": work.title or None,
        "publication_year": work.year,
        "type": _TYPES.get(work.kind, "article"),
        "authorships": [{"author": {"display_name": f"{a.given} {a.family}".strip()}} for a in work.authors],
        "primary_location": {
            "source": {"display_name": work.venue, "type": "journal"} if work.venue else None
        },
        "locations": copies,
        "best_oa_location": next(iter(copies), None),
        "biblio": {"volume": work.volume, "issue": work.issue, "first_page": first, "last_page": last},
        "cited_by_count": work.cited_by_count or 0,
        "is_retracted": work.retracted,
        "abstract_inverted_index": index or None,
    }


class OpenAlex(StandIn):
    credits = 1000

    def limit(self, asked):
        keyed = "Authorization" in asked.headers
        if len(re.findall(r"\b(?:AND|OR|NOT)\b", " ".join(asked.params.values()))) > 5:
            return "heavy", 2 if keyed else 1, 1
        return "", 30 if keyed else 10, 1

    @property
    def lists(self):
        return [asked for asked in self.requests if asked.path == "/works"]

    def answer(self, asked):
        fields = asked.params.get("select", "id").split(",")
        require(set(fields) <= set(record(self.world.blank)), "bad select")
        if asked.path != "/works":
            only(asked, "select")
            wanted = asked.path.removeprefix("/works/")
            found = [w for w in self.works if wanted in (work_id(w), f"doi:{w.doi}", f"pmid:{w.pmid}")]
            return Answer(record(found[0])) if found else Answer("<html>Not Found</html>", 404)
        only(asked, "filter", "select", "sort", "per_page", "page", "cursor", *_SEARCHES)
        cost = 10 if set(asked.params) & set(_SEARCHES) else 1
        if cost > self.credits:
            return Answer({"error": "Rate limit exceeded"}, 429, {"Retry-After": 46294})
        body = self._page(asked, self._select(asked.params))
        self.credits -= cost
        return Answer(body, headers={"X-RateLimit-Limit": 1000, "X-RateLimit-Remaining": self.credits})

    def _select(self, params):
        parts = [part.partition(":") for part in params.get("filter", "").split(",") if part]
        filters = {name: value for name, _, value in parts}
        require(set(filters) <= _FILTERS, "bad filter")
        queries = [params[name] for name in _SEARCHES if name in params]
        require(len(queries) <= 1 and ("*" not in "".join(queries) or "search.exact" in params), "bad search")
        works = self.search(queries[0]) if queries else self.works
        if "doi" in filters:
            dois = set(filters["doi"].split("|"))
            require(len(dois) <= 100, "over 100 values")
            works = [work for work in works if work.doi in dois]
        links = [(work_id(citing), work_id(cited)) for citing, cited in self.world.citations]
        for name, pairs in (("cites", links), ("cited_by", [link[::-1] for link in links])):
            if name in filters:
                ids = {listed for listed, seed in pairs if seed == filters[name]}
                works = [work for work in works if work_id(work) in ids]
        if params.get("sort") == "cited_by_count:desc":
            works = sorted(works, key=lambda work: -(work.cited_by_count or 0))
        years = [filters.get(f"{end}_publication_date", "")[:4] for end in ("from", "to")]
        return [work for work in works if within(work, *years)]

    def _page(self, asked, works):
        size, cursor = int(asked.params.get("per_page", 25)), asked.params.get("cursor")
        require(1 <= size <= 100, "per_page over 100")
        require(cursor in (None, "*") or "Authorization" in asked.headers, "a cursor needs a key", 401)
        start = int(cursor.strip("*") or 0) if cursor else (int(asked.params.get("page", 1)) - 1) * size
        require(cursor or start + size <= 10_000, "page too deep")
        page = works[start : start + size]
        meta = {"count": len(works), "next_cursor": str(start + size) if cursor and page else None}
        return {"meta": meta, "results": [record(work) for work in page]}
