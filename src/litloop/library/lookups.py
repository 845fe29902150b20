"""From what a person types (a citekey, DOI, arXiv id, URL or title) to the work that it names."""

import asyncio
import re
from typing import TYPE_CHECKING
from urllib.parse import unquote

from litloop.errors import InputError
from litloop.library.federation import Answers, store_answers
from litloop.library.fetching import Copy, keep, read_copy
from litloop.library.hits import Hit, SearchResult
from litloop.project.ledger.searches import SourceOutcome
from litloop.project.project import Project
from litloop.sources.identity import Identity, arxiv_doi, find_title, identify
from litloop.sources.pages import cited_work, is_pdf
from litloop.sources.results import Found, SourceError
from litloop.works.identifiers import parse_arxiv, parse_doi
from litloop.works.matching import match, match_guess
from litloop.works.record import Work
from litloop.works.titles import Likeness, compare_titles

if TYPE_CHECKING:
    from litloop.sources.services import Services

_URL = re.compile(r"https?://", re.IGNORECASE)
_RESOLVER_URL = re.compile(r"https?://(?:dx\.|www\.)?doi\.org/", re.IGNORECASE)
_AFTER_DOI = re.compile(r"(?:(?<=\d{6})v\d+)?(?:[./](?:full|abstract|meta|html|e?pdf|full-text))*/?$")
_OPENALEX = re.compile(r"(?:https?://(?:api\.)?openalex\.org/(?:works/)?)?(W\d+)", re.IGNORECASE)
_PMID = re.compile(r"(?:pmid:?\s*|https?://pubmed\.ncbi\.nlm\.nih\.gov/)(\d+)/?", re.IGNORECASE)
_IDENTIFIERS = ("doi", "arxiv", "pmid", "openalex")


def read_reference(text: str) -> Work:
    """A record that holds only what the text states: an identifier, a URL or else a title."""
    text = text.strip()
    if not text:
        raise InputError("The reference is empty. Give a citekey, DOI, arXiv id, URL or title.")
    address = re.split(r"[?#]", text)[0] if _URL.match(text) else text
    if arxiv := parse_arxiv(address):
        return Work(arxiv=arxiv, doi=arxiv_doi(arxiv))
    if found := _OPENALEX.fullmatch(address):
        return Work(openalex=found[1].upper())
    if found := _PMID.fullmatch(address):
        return Work(pmid=found[1])
    if _URL.match(text) and not _RESOLVER_URL.match(text):
        parts = (parse_doi(_AFTER_DOI.sub("", unquote(part))) for part in re.split(r"[?&#]", text))
        return Work(url=text, doi=next(filter(None, parts), None))
    doi = parse_doi(text.partition("?")[0] if _URL.match(text) else text)
    return Work(doi=doi) if doi else Work(title=text)


def in_ledger(project: Project, text: str) -> Work | None:
    """The stored work that the text names, if there is just one."""
    works, named = project.ledger.works, read_reference(text)
    if work := works.get(text.strip()) or works.get(text.strip().removeprefix("@")):
        return work
    for name in _IDENTIFIERS:
        if (value := getattr(named, name)) and (work := works.by_identifier(name, value)):
            return work
    if not (named.title or named.url):
        return None
    alike = [w for w in works.library() if _has_title(w, named.title) or (named.url and w.url == named.url)]
    return alike[0] if len(alike) == 1 else None


def _has_title(work: Work, title: str) -> bool:
    return compare_titles(work.title, title) >= Likeness.SHORTENED


def local_result(text: str, work: Work) -> SearchResult:
    return SearchResult(text, [Hit(work)], {"library": SourceOutcome(status="ok", total=1, fetched=1)})


class Lookups:
    """Asks the services, and stores what they know."""

    def __init__(self, project: Project, services: "Services") -> None:
        self._project = project
        self._services = services

    async def all(self, texts: list[str]) -> list[SearchResult]:
        """One result for each text. The DOIs among them share their requests."""
        named = [read_reference(text) for text in texts]
        identities = await identify(self._services, [work.doi for work in named if work.doi])
        extra = Answers()
        await extra.complete(
            self._services, [i.work for i in identities.values() if i.work and i.source != "openalex"]
        )
        answers = await asyncio.gather(*(self._answer(work, identities) for work in named))
        rankings = [store_answers(self._project, answer) for answer in answers]
        store_answers(self._project, extra)
        results = []
        for text, answer, ranking in zip(texts, answers, rankings, strict=True):
            works = (self._project.ledger.works.require(key) for keys in ranking for key in keys)
            hits = [Hit(work) for work in {work.citekey: work for work in works}.values()]
            if len(hits) > 1:
                answer.notes.append("Several works have this title. Name the one you mean by its DOI.")
            results.append(SearchResult(text, hits, answer.outcomes, answer.notes))
        return results

    async def identified(self, work: Work) -> Work:
        """The services' record of a work of which only the title or URL is known."""
        (result,) = await self.all([work.title or work.url or work.citekey])
        if not (result.hits or result.ran):
            raise SourceError("unreachable", result.notes[0])
        if found := [hit.work for hit in result.hits if not work.authors or match(work, hit.work)]:
            return found[0]
        raise InputError(f"No service knows “{result.query}”. Give the work's DOI.")

    async def _answer(self, named: Work, identities: dict[str, Identity]) -> Answers:
        if named.doi and (identities[named.doi].work or not named.url):
            return _from_identity(identities[named.doi])
        if named.url:
            return await self._by_url(named.url)
        if named.title:
            return await self._by_title(named.title)
        answers, found = Answers(), await self._services.openalex.find(named)
        answers.add(self._services, "openalex", found)
        if named.pmid and not found.works:
            answers.add(self._services, "pubmed", await self._services.pubmed.by_ids([named.pmid]))
        return answers if any(answers.works.values()) else _missed(answers, "No service knows this id.")

    async def _by_title(self, title: str) -> Answers:
        def is_it(work: Work) -> bool:
            # A review of a book has the book's title.
            return _has_title(work, title) and work.kind not in ("review", "review-book")

        candidates = await find_title(self._services, Work(title=title), is_it)
        accepted = [(source, work) for source, work in candidates.works if is_it(work)]
        accepted.sort(
            key=lambda pair: (-compare_titles(pair[1].title, title), -(pair[1].cited_by_count or 0))
        )
        answers = Answers(outcomes=candidates.sources)
        for source, work in accepted:
            answers.works.setdefault(source, []).append(work)
        return answers if accepted else _missed(answers, "No service has a work with this title.")

    async def _by_url(self, url: str) -> Answers:
        copy: Copy | None = None
        try:
            reply = await self._services.download(url)
            copy = read_copy(reply.body, url) if is_pdf(reply.body) else None
        except SourceError as error:
            # Only an outage leaves the question open.
            outcome = error.outcome if error.passing else SourceOutcome(status="empty", detail=str(error))
            return Answers(outcomes={"web": outcome}, notes=[str(error)])
        except InputError as error:
            return Answers(outcomes={"web": Found().outcome}, notes=[str(error)])
        stated = copy.paper.work.model_copy(update={"url": url}) if copy else cited_work(reply)
        if stated is None:
            note = "The page names no paper: it has no DOI and no citation tags. Give the DOI or the PDF."
            return Answers(outcomes={"web": Found().outcome}, notes=[note])
        answers = await self._confirmed(stated, url, guessed=bool(copy))
        if copy:
            keep(self._project, store_answers(self._project, answers)[0][0], copy)
        return answers

    async def _confirmed(self, stated: Work, url: str, *, guessed: bool) -> Answers:
        """The registrar's record of what a page or PDF says it is, or else its own word."""
        doi = stated.doi or (stated.arxiv and arxiv_doi(stated.arxiv))
        identity = (await identify(self._services, [doi]))[doi] if doi else Identity()
        if identity.work and (match_guess if guessed else match)(stated, identity.work):
            return _from_identity(identity)
        if not stated.title:
            return _from_identity(identity)
        if identity.status != "unknown":
            stated = stated.model_copy(update={"doi": None, "arxiv": None})
        return Answers({url: [stated]}, {"web": Found([stated]).outcome})


def _from_identity(identity: Identity) -> Answers:
    if identity.work:
        return Answers({identity.source: [identity.work]}, identity.sources)
    if identity.status == "not_found":
        return Answers(outcomes=identity.sources, notes=[identity.detail])
    return _missed(Answers(outcomes=identity.sources), identity.detail)


def _missed(answers: Answers, note: str) -> Answers:
    """One service's "no" settles nothing while another is down, so then only the failures count."""
    failures = {name: outcome for name, outcome in answers.outcomes.items() if not outcome.answered}
    details = dict.fromkeys(outcome.detail for outcome in failures.values())
    return Answers(outcomes=failures or answers.outcomes, notes=[" ".join(details) or note])
