"""Completing DOIs with authors, years, citation counts and abstracts."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from litloop.library.federation import Answers
from litloop.project.ledger.searches import SourceOutcome
from litloop.project.ledger.works import Origin
from litloop.project.project import Project
from litloop.sources.results import Found
from litloop.works.matching import match
from litloop.works.record import Work

if TYPE_CHECKING:
    from litloop.sources.services import Services


@dataclass(frozen=True)
class Enriched:
    works: list[Work]
    """In the order of the DOIs."""
    not_found: list[str]
    """OpenAlex answered, and does not have them."""
    unknown: list[str]
    """OpenAlex could not be asked about them."""
    sources: dict[str, SourceOutcome] = field(default_factory=dict)


async def enrich_dois(
    project: Project, services: "Services", dois: list[str], *, abstracts: bool
) -> Enriched:
    """With `abstracts`, Scopus is asked for those that OpenAlex lacks, if there is a key."""
    resolved = await services.openalex.by_dois(dois, second_look=True)
    answers, ledger = Answers(), project.ledger.works
    answers.add(services, "openalex", resolved.about(dois))
    works = [stored.work for stored in ledger.store(answers.works["openalex"], Origin("source", "openalex"))]
    if abstracts and services.scopus.key and (lacking := [work for work in works if not work.abstract]):
        answers.add(services, "scopus", await _scopus_abstracts(services, lacking))
        ledger.store(answers.works["scopus"], Origin("source", "scopus"))
    current = (ledger.require(work.citekey) for work in works)
    return Enriched(
        list({work.citekey: work for work in current}.values()),
        [doi for doi in dois if resolved.lacks(doi)],
        [doi for doi in dois if doi in resolved.failures],
        answers.outcomes,
    )


async def _scopus_abstracts(services: "Services", works: list[Work]) -> Found:
    """One at a time, so that a key without a subscription is refused only once."""
    records: list[Work] = []
    for work in works:
        found = await services.scopus.abstract(work)
        if found.failure:
            return Found(records, failure=found.failure)
        records += [record for record in found.works if match(work, record)]
    return Found(records)
