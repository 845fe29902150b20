"""What an audit could not confirm, and why."""

import logging
from collections.abc import Iterator, Mapping, Sequence

from litloop.evidence.audit.documents import Document
from litloop.evidence.audit.papers import Papers, has_full_text
from litloop.evidence.findings import Findings
from litloop.evidence.references.reference import Place

log = logging.getLogger(__name__)


def warn_of_unread(unread: Sequence[tuple[Place, str]]) -> None:
    for place, reason in unread:
        log.warning("%s: %s", place, reason)


def about_services(failures: Mapping[str, str]) -> list[str]:
    return [detail or f"No answer from {name}." for name, detail in failures.items()]


def about_texts(papers: Papers, documents: Sequence[Document]) -> Iterator[str]:
    excerpted = {entry for document in documents if document.bundle for entry in document.entries.values()}
    lacking = {
        reference: source
        for reference, source in papers.sources.items()
        if not (has_full_text(source) or reference in excerpted)
    }
    if abstracts := [reference.key for reference, source in lacking.items() if source.texts]:
        yield f"Only the abstract was seen of: {', '.join(abstracts)}."
    if unseen := [reference.key for reference, source in lacking.items() if not source.texts]:
        yield f"No text was seen of: {', '.join(unseen)}."
    yield from (f"{reference.key} could not be fetched. {why}" for reference, why in papers.misses.items())
    if lacking:
        yield "To check against the full texts, `litloop add` your copies of these papers."


def about_report(document: Document, findings: Findings, papers: Papers) -> Iterator[str]:
    if not (bundle := document.bundle):
        if document.manuscript.is_report:
            yield f"There is no evidence.json beside {document.path}, so its recorded excerpts were not used."
        return
    if not (cited := findings.cited):
        return
    unchanged = sum(sentence.recorded for sentence in cited)
    held = all(papers.sources[entry].texts for entry in document.cited_entries.values())
    yield (
        f"Confirmed: {unchanged} of {len(cited)} citing sentences stand as evidence.json recorded them. "
        "Keys, quotations and numbers were checked again, "
        f"against {'the texts at hand' if held else 'its excerpts'}."
    )
    doubts = [
        *([] if held else ["that the excerpts are faithful to the papers"]),
        f"support, which is repeated as {bundle.judge} judged it"
        if bundle.judge
        else "support, never judged",
        "that the works exist and stand unretracted (`litloop check references.bib` asks the services)",
    ]
    yield f"Could not be confirmed: {'; '.join(doubts)}."
