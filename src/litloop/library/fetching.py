"""Getting the legal open-access full text of a work, and making sure that it is that work."""

import hashlib
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Literal

from rapidfuzz import fuzz

from litloop.errors import InputError
from litloop.library.papers import Paper, read_pdf
from litloop.project.files import write_atomically
from litloop.project.ledger.searches import SourceOutcome, SourceStatus
from litloop.project.ledger.works import Origin
from litloop.project.project import Project
from litloop.project.slugs import first_free, slugify
from litloop.sources.jats import read_jats
from litloop.sources.pages import is_pdf, pdf_link, read_page
from litloop.sources.results import NotFoundError, Page, SourceError
from litloop.works.matching import match
from litloop.works.record import Work
from litloop.works.script import fold
from litloop.works.titles import Likeness, compare_titles

if TYPE_CHECKING:
    from litloop.sources.services import Services

_MOST_LOCATIONS = 5
_OPENING = 6_000
"""How many characters from its start a paper has named its title and first author."""


@dataclass(frozen=True)
class Fetched:
    citekey: str
    outcome: Literal["fetched", "present", "closed", "failed", "unavailable"]
    """`closed`: no open copy is known. `failed`: none of the copies was usable. `unavailable`: an outage."""
    detail: str = ""
    """Where the text came from, or why there is none."""

    @property
    def has_text(self) -> bool:
        return self.outcome in ("fetched", "present")

    @property
    def logged(self) -> SourceOutcome:
        """As the search log records it."""
        missed: SourceStatus = "unreachable" if self.outcome == "unavailable" else "empty"
        return SourceOutcome(status="ok" if self.has_text else missed, detail=self.detail)


@dataclass(frozen=True)
class Copy:
    paper: Paper
    pdf: bytes | None = None


@dataclass
class _Hunt:
    """The search for one work's text, from the most dependable place to the least."""

    project: Project
    services: "Services"
    work: Work
    faults: list[str] = field(default_factory=list)
    outages: list[str] = field(default_factory=list)
    located: bool = False
    """Whether OpenAlex has said where the work's copies are."""

    async def run(self) -> Fetched:
        async for place, download in self._places():
            try:
                copy = await download()
            except SourceError as error:
                (self.outages if error.passing else self.faults).append(f"{place}: {error}")
            except (InputError, NotFoundError) as error:
                self.faults.append(f"{place}: {error}")
            else:
                if copy and is_text_of(self.work, copy.paper):
                    keep(self.project, self.work.citekey, copy)
                    return Fetched(self.work.citekey, "fetched", copy.paper.text.origin)
                self.faults += [f"{place}: It is another paper, “{copy.paper.work.title}”."] if copy else []
        return self._miss()

    def _miss(self) -> Fetched:
        key, reasons = self.work.citekey, [*self.faults, *self.outages]
        if self.faults:
            return Fetched(key, "failed", " ".join(reasons))
        said_to_be_open = self.work.open_urls or self.work.pmcid or self.work.arxiv
        if self.outages and (said_to_be_open or not self.located):
            return Fetched(key, "unavailable", " ".join(reasons))
        return Fetched(key, "closed", " ".join(["No open-access copy is known.", *reasons]))

    async def _places(self) -> AsyncIterator[tuple[str, Callable[[], Awaitable[Copy | None]]]]:
        # A published paper's arXiv copy is an earlier version, so it comes last.
        is_preprint = self.work.arxiv and (not self.work.doi or self.work.doi.startswith("10.48550/"))
        if is_preprint:
            yield "arXiv", self._from_arxiv
        yield "Europe PMC", self._from_europepmc
        await self._learn_locations()
        for url in [url for url in self.work.open_urls if "arxiv.org/" not in url][:_MOST_LOCATIONS]:
            yield url, partial(self._from_url, url)
        if self.work.arxiv and not is_preprint:
            yield "arXiv", self._from_arxiv

    async def _learn_locations(self) -> None:
        found = await self.services.openalex.find(self.work)
        if found.failure:
            self.outages.append(str(found.failure))
        if records := [record for record in found.works if match(self.work, record)]:
            self.located = True
            self.project.ledger.works.store(records, Origin("source", "openalex"))
            self.work = self.project.ledger.works.require(self.work.citekey)

    async def _from_arxiv(self) -> Copy:
        identifier = self.work.arxiv or ""
        return read_copy(await self.services.arxiv.pdf(identifier), self.services.arxiv.pdf_url(identifier))

    async def _from_europepmc(self) -> Copy | None:
        if not (article := await self.services.europepmc.open_article(self.work)):
            return None
        work, text = read_jats(article[1], article[0])
        return Copy(Paper(work, text, ""))

    async def _from_url(self, url: str) -> Copy:
        reply = await self.services.download(url)
        if not is_pdf(reply.body) and (link := pdf_link(reply)):
            url, reply = link, await self.services.download(link)
        # Redirects often end at a signed link, which is of no use later.
        return read_copy(reply.body, url)


async def fetch_text(project: Project, services: "Services", work: Work) -> Fetched:
    if project.ledger.texts.has_full_text(work.citekey):
        return Fetched(work.citekey, "present", "The full text is already stored.")
    return await _Hunt(project, services, work).run()


async def read_url(services: "Services", url: str) -> Page:
    """A web page or a PDF as plain text. Nothing is stored."""
    reply = await services.download(url)
    if not is_pdf(reply.body):
        return read_page(reply)
    try:
        paper = read_pdf(reply.body, reply.url)
    except InputError as error:
        raise SourceError("rejected", str(error)) from error
    return Page(reply.url, paper.work.title, "\n\n".join(paper.text.pages))


def read_copy(body: bytes, url: str) -> Copy:
    if not is_pdf(body):
        raise InputError("A web page came in place of the PDF, probably a check for robots or a sign-in.")
    return Copy(read_pdf(body, url), body)


def is_text_of(work: Work, paper: Paper) -> bool:
    """Whether the file is this work, and not a notice about it or another paper altogether."""
    stated = paper.work
    likeness = compare_titles(work.title, stated.title)
    if likeness == Likeness.RELATED:
        return False
    if (work.doi and work.doi == stated.doi) or (work.arxiv and work.arxiv == stated.arxiv):
        return True
    opening = _letters("".join(paper.text.pages)[:_OPENING])
    authors = [_letters(author.family) for author in work.authors[:3]]
    by_them = not authors or any(name in opening for name in authors)
    if likeness >= Likeness.SHORTENED:
        # JATS is read without its byline.
        return by_them or not paper.text.paged
    # The title that a PDF seems to state may be a cover sheet's.
    title = _letters(work.title)
    other_doi = work.doi and stated.doi
    return bool(title) and not other_doi and by_them and fuzz.partial_ratio(title, opening) >= 95


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", fold(text))


def keep(project: Project, citekey: str, copy: Copy) -> None:
    """Store the text, and the PDF beside the project's others without replacing any."""
    if pdf := copy.pdf:

        def taken(name: str) -> bool:
            path = project.layout.pdfs / f"{name}.pdf"
            return path.exists() and path.read_bytes() != pdf

        write_atomically(project.layout.pdfs / f"{first_free(slugify(citekey), taken)}.pdf", pdf)
    project.ledger.texts.store(citekey, copy.paper.text, hashlib.sha256(pdf).hexdigest() if pdf else "")
