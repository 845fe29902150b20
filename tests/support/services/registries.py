"""Crossref, DataCite and doi.org."""

from html import escape

from tests.support.services.server import Answer, StandIn, only, require

_TYPES = {"article": "posted-content", "book": "monograph", "paper-conference": "proceedings-article"}
_UPDATES = {"concern": "expression_of_concern"}


def crossref_record(work, references=()):
    kinds = [notice.kind for notice in work.notices]
    notices = [(notice.kind, notice.doi) for notice in work.notices]
    notices += [("retraction", None)] * (work.retracted and "retraction" not in kinds)
    later = [{"id-type": "doi", "id": work.published_doi}] if work.published_doi else []
    return {
        "DOI": work.doi,
        "type": _TYPES.get(work.kind, {"chapter": "book-chapter"}.get(work.kind, "journal-article")),
        "title": [work.title],
        "author": [
            {"name": a.family} if a.organisation else {"family": a.family, "given": a.given}
            for a in work.authors
        ],
        "issued": {"date-parts": [[work.year]]},
        "container-title": [work.venue] if work.venue else [],
        "volume": work.volume,
        "issue": work.issue,
        "page": work.pages,
        "abstract": work.abstract and f"<jats:p>{escape(work.abstract)}</jats:p>",
        "updated-by": [{"type": _UPDATES.get(kind, kind), "DOI": doi} for kind, doi in notices],
        "relation": {"is-preprint-of": later},
        "reference": [{"DOI": cited.doi} for cited in references],
    }


class Crossref(StandIn):
    at_once = 1

    def limit(self, asked):
        polite = "mailto:" in asked.headers["User-Agent"]
        self.at_once = 3 if polite else 1
        return ("list", 3 if polite else 1, 1) if asked.path == "/works" else ("", 10 if polite else 5, 1)

    def answer(self, asked):
        headers = {"x-rate-limit-limit": self.limit(asked)[1], "x-rate-limit-interval": "1s"}
        if asked.path != "/works":
            only(asked)
            if work := self.by_doi(asked.path.removeprefix("/works/")):
                return Answer({"message": crossref_record(work, self.world.references(work))}, 200, headers)
            return Answer("Resource not found.", 404, headers)
        only(asked, "query", "query.bibliographic", "filter", "rows", "offset")
        filters = [part.partition(":")[::2] for part in asked.params.get("filter", "").split(",") if part]
        require({name for name, _ in filters} <= {"doi", "from-pub-date", "until-pub-date"}, "bad filter")
        query = asked.params.get("query") or asked.params.get("query.bibliographic")
        if query:
            works = self.search(
                query, dict(filters).get("from-pub-date"), dict(filters).get("until-pub-date")
            )
        else:
            works = [work for work in self.works if not filters or ("doi", work.doi) in filters]
        rows, offset = int(asked.params.get("rows", 20)), int(asked.params.get("offset", 0))
        require(rows <= 1000 and offset <= 10_000, "too deep")
        items = [crossref_record(work) for work in works[offset : offset + rows]]
        return Answer({"message": {"total-results": len(works), "items": items}}, 200, headers)


class DataCite(StandIn):
    def limit(self, asked):
        return "", 500, 300

    def answer(self, asked):
        if asked.path != "/dois":
            only(asked)
            work = self.by_doi(asked.path.removeprefix("/dois/"))
            return (
                Answer({"data": self._item(work)}) if work else Answer({"errors": [{"status": "404"}]}, 404)
            )
        only(asked, "ids", "query", "sort", "page[size]", "page[number]")
        ids, size = asked.params.get("ids", "").split(","), int(asked.params["page[size]"])
        works = (
            self.search(asked.params["query"])
            if "query" in asked.params
            else [w for w in self.works if w.doi in ids]
        )
        start = (int(asked.params.get("page[number]", 1)) - 1) * size
        return Answer(
            {"data": [*map(self._item, works[start : start + size])], "meta": {"total": len(works)}}
        )

    def _item(self, work):
        kinds = {"article": "Preprint", "dataset": "Dataset", "software": "Software"}
        attributes = {
            "doi": work.doi,
            "titles": [{"title": work.title}],
            "creators": [{"familyName": author.family, "givenName": author.given} for author in work.authors],
            "publicationYear": work.year,
            "types": {"resourceTypeGeneral": kinds.get(work.kind, "Text")},
            "descriptions": [{"description": work.abstract, "descriptionType": "Abstract"}],
        }
        return {"id": work.doi, "attributes": attributes}


class DoiResolver(StandIn):
    """Knows the DOIs of Crossref and DataCite. Its own works are registered with ISTIC."""

    gives_records = True

    def answer(self, asked):
        only(asked)
        agencies = {"Crossref": self.world["crossref"], "DataCite": self.world["datacite"], "ISTIC": self}
        doi = asked.path.removeprefix("/ra").removeprefix("/")
        holders = [
            (name, work)
            for name, agency in agencies.items()
            for work in agency.works
            if work.doi and doi in (work.doi, work.doi.partition("/")[0])
        ]
        if asked.path.startswith("/ra/"):
            return Answer(
                [{"DOI": doi} | ({"RA": holders[0][0]} if holders else {"status": "DOI does not exist"})]
            )
        if not holders:
            return Answer("<html>DOI Not Found</html>", 404)
        if not self.gives_records:
            return Answer("<html>A landing page</html>", headers={"Content-Type": "text/html"})
        return Answer(crossref_record(holders[0][1]) | {"title": holders[0][1].title})
