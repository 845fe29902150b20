"""Does this work exist, and what do its registrars say about it? Nothing here is stored."""

import asyncio
import re
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal

from litloop.project.ledger.searches import SourceOutcome
from litloop.sources.query import Phrase, Query, Words, parse
from litloop.sources.results import Found, SourceError
from litloop.works.identifiers import parse_arxiv
from litloop.works.matching import match
from litloop.works.record import Work

if TYPE_CHECKING:
    from litloop.sources.services import Services
    from litloop.sources.source import Resolved

_SHARED_PREFIX = 3
_LONGEST_CITATION = 500


def arxiv_doi(identifier: str) -> str:
    """The DOI that arXiv registers for every paper."""
    return f"10.48550/arxiv.{identifier}".lower()


@dataclass
class Identity:
    """What is known about one DOI. It is `not_found` only when doi.org says that nobody registered it."""

    status: Literal["found", "not_found", "unknown"] = "unknown"
    work: Work | None = None
    source: str = ""
    """The service whose record `work` is."""
    agency: str = ""
    """Who registered it, if doi.org was asked. With `unknown`, the DOI exists but no record came."""
    sources: dict[str, SourceOutcome] = field(default_factory=dict)

    @property
    def detail(self) -> str:
        """Why there is no record."""
        if self.status != "unknown":
            return "" if self.work else "No agency has registered this DOI."
        if self.agency:
            return f"The DOI is registered with {self.agency}, which gave no record for it."
        failures = [outcome.detail for outcome in self.sources.values() if not outcome.answered]
        return failures[-1] if failures else "No service that was asked has a record of it."

    def take(self, source: str, found: Found) -> None:
        self.sources[source] = found.outcome
        if found.works:
            self.status, self.work, self.source = "found", found.works[0], source


async def identify(services: "Services", dois: Iterable[str]) -> dict[str, Identity]:
    """Look up bare, lower-case DOIs: in batches where they are likeliest, then with their own agency."""
    identities = {doi: Identity() for doi in dois}

    def take(source: str, asked: Sequence[str], resolved: "Resolved") -> list[str]:
        for doi in asked:
            identities[doi].take(source, resolved.about([doi]))
        return [doi for doi, identity in identities.items() if not identity.work]

    preprints = [doi for doi in identities if parse_arxiv(doi)]
    others = [doi for doi in identities if not parse_arxiv(doi)]
    first = await asyncio.gather(services.arxiv.by_dois(preprints), services.crossref.by_dois(others))
    take("arxiv", preprints, first[0])
    left = take("crossref", others, first[1])
    left = take("openalex", left, await services.openalex.by_dois(left))
    datasets = await _of_datacite(services, left)
    left = take("datacite", datasets, await services.datacite.by_dois(datasets))
    await asyncio.gather(*(_ask_agency(services, doi, identities[doi]) for doi in left))
    return identities


async def _of_datacite(services: "Services", dois: list[str]) -> list[str]:
    """Those that are worth asking DataCite for together: arXiv's, and any of a prefix that it serves."""
    prefixes = {"10.48550"}
    for prefix, count in Counter(doi.partition("/")[0] for doi in dois).items():
        with suppress(SourceError):
            if (
                count >= _SHARED_PREFIX
                and prefix not in prefixes
                and await services.doi.agency(prefix) == "DataCite"
            ):
                prefixes.add(prefix)
    return [doi for doi in dois if doi.partition("/")[0] in prefixes]


async def _ask_agency(services: "Services", doi: str, identity: Identity) -> None:
    try:
        agency = await services.doi.agency(doi)
    except SourceError as error:
        if "datacite" not in identity.sources:
            identity.take("datacite", await services.datacite.one(doi))
        identity.sources["doi"] = error.outcome
        return
    if agency == "Crossref":
        # Unlike a batch, this follows a DOI that is an alias of another.
        identity.take("crossref", await services.crossref.one(doi))
    elif agency == "DataCite":
        identity.take("datacite", await services.datacite.one(doi))
    if not identity.work:
        found = await services.doi.record(doi) if agency else Found()
        identity.take("doi", found)
        if not (found.works or found.failure):
            identity.status = "not_found"
            return
    identity.agency = agency or ""


@dataclass
class Candidates:
    """Records that resemble a title, with the service of each. None of them need be the work."""

    works: list[tuple[str, Work]] = field(default_factory=list)
    sources: dict[str, SourceOutcome] = field(default_factory=dict)


async def find_title(
    services: "Services", claimed: Work, enough: Callable[[Work], bool] | None = None
) -> Candidates:
    """Search by title, cheapest service first, until a record is `enough` (default: it matches `claimed`).

    `claimed.title` may also hold a whole reference.
    """
    accept = enough or (lambda work: match(claimed, work) is not None)
    title = claimed.title[:_LONGEST_CITATION]
    details = [*(author.family for author in claimed.authors[:3]), str(claimed.year or "")]
    words = parse(" ".join(re.findall(r"[^\W_]+", title.lower()))).root
    candidates = Candidates()
    if not isinstance(words, Words):
        return candidates
    searches: dict[str, Callable[[], Awaitable[Found]]] = {
        "crossref": lambda: services.crossref.like(" ".join([title, *details]).strip()),
        "openalex": lambda: services.openalex.search(Query(title, replace(words, field="title")), 10),
        "arxiv": lambda: services.arxiv.search(Query(title, Phrase(words.text, "title")), 5),
    }
    if services.semanticscholar.key:
        searches["semanticscholar"] = lambda: services.semanticscholar.best_title(title)
    for source, search in searches.items():
        found = await search()
        candidates.sources[source] = found.outcome
        candidates.works += [(source, work) for work in found.works]
        if any(map(accept, found.works)):
            break
    return candidates
