"""Asking the scholarly services about references. They see identifiers, titles and names, never prose."""

import asyncio
import logging
from collections.abc import Sequence

from litloop.evidence.references.parsing import is_plausible
from litloop.evidence.references.reference import Checked, Record, Reference
from litloop.evidence.references.venues import is_preprint
from litloop.evidence.references.verdicts import Inquiry, decide
from litloop.project.ledger.searches import SourceOutcome
from litloop.sources.identity import Identity, arxiv_doi, find_title, identify
from litloop.sources.services import Services
from litloop.works.identifiers import parse_arxiv
from litloop.works.record import Work

log = logging.getLogger(__name__)

_AT_ONCE = 8
_WORTH_A_SEARCH = {"doi_mismatch", "arxiv_mismatch", "venue_unconfirmed"}


async def look_up(services: Services, cases: Sequence[tuple[Reference, Inquiry]], *, thorough: bool) -> None:
    """Add the services' answers to each inquiry: identifiers in batches, then titles where still needed."""
    dois = [_doi(reference, inquiry) for reference, inquiry in cases]
    identities = await identify(services, filter(None, dois))
    for doi, (reference, inquiry) in zip(dois, cases, strict=True):
        if doi:
            _take_identity(inquiry, identities[doi], cited=bool(reference.work.doi))
    open_cases = [case for case in cases if _needs_search(decide(*case), thorough)]
    if len(open_cases) > _AT_ONCE:
        log.info("Searching for %d references by title.", len(open_cases))
    turns = asyncio.Semaphore(_AT_ONCE)

    async def search(reference: Reference, inquiry: Inquiry) -> None:
        async with turns:
            await _search(services, reference, inquiry)

    await asyncio.gather(*(search(*case) for case in open_cases))


def _doi(reference: Reference, inquiry: Inquiry) -> str | None:
    """The entry's own, or else that of its record on this machine, which may predate a retraction."""
    cited = reference.work
    # arXiv registers no DOI for a version, though citations often add one.
    if preprint := parse_arxiv(cited.doi) if cited.doi else cited.arxiv:
        return arxiv_doi(preprint)
    if cited.doi:
        return cited.doi
    record = decide(reference, inquiry).record
    return record.work.doi if record else None


def _take_identity(inquiry: Inquiry, identity: Identity, *, cited: bool) -> None:
    if identity.work:
        inquiry.records.append(Record(identity.work, identity.source))
    if cited and (identity.status != "unknown" or identity.agency):
        inquiry.doi_registered = identity.status != "not_found"
    inquiry.reached |= any(outcome.answered for outcome in identity.sources.values())
    if identity.status == "unknown" and not identity.agency:
        _take_failures(inquiry, identity.sources)


def _take_failures(inquiry: Inquiry, outcomes: dict[str, SourceOutcome]) -> None:
    inquiry.failures |= {name: outcome.detail for name, outcome in outcomes.items() if not outcome.answered}


def _needs_search(checked: Checked, thorough: bool) -> bool:
    reference, codes = checked.reference, {problem.code for problem in checked.problems}
    if reference.typed and not is_plausible(reference.work):
        # It may be a sentence of the manuscript that was taken for an entry.
        return False
    if not checked.record or codes & _WORTH_A_SEARCH:
        return True
    # Searching for each preprint's published version would undo the batching of a list of DOIs.
    unpublished = is_preprint(checked.record.work) and "preprint_published" not in codes
    return unpublished and (thorough or not reference.work.doi)


async def _search(services: Services, reference: Reference, inquiry: Inquiry) -> None:
    cited = reference.work
    exists = decide(reference, inquiry).status == "verified"

    def settles(work: Work) -> bool:
        checked = decide(reference, Inquiry([Record(work, "")]))
        doubts = {problem.code for problem in checked.problems} - {"doi_unconfirmed", "retracted"}
        return exists or bool(
            checked.record and not doubts & {*_WORTH_A_SEARCH, *(f.code for f in checked.faults)}
        )

    title = cited.title or (f"{cited.venue} {cited.volume} {cited.pages}" if cited.volume else "")
    found = await find_title(services, cited.model_copy(update={"title": title}), settles)
    answered = [name for name, outcome in found.sources.items() if outcome.answered]
    inquiry.records += [Record(work, source) for source, work in found.works]
    inquiry.searched += answered
    inquiry.reached |= bool(answered)
    _take_failures(inquiry, found.sources)
