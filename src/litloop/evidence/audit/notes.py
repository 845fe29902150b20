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
    return [f"No answer from {name}. {detail}".strip() for name, detail in failures.items()]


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


def about_report(document: Document, findings: Findings) -> Iterator[str]:
    if not (bundle := document.bundle):
        if document.manuscript.is_report:
            yield f"There is no evidence.json beside {document.path}, so its recorded excerpts were not used."
        return
    cited = findings.cited
    edited = sum(not sentence.recorded for sentence in cited)
    judged = f"as {bundle.judge} judged it then" if bundle.judge else "which was never judged"
    yield (
        f"Confirmed from evidence.json: {len(cited) - edited} of {len(cited)} citing sentences stand as they "
        "were checked. The keys, quotations and numbers of all were held against its excerpts."
    )
    yield (
        "Not confirmed from evidence.json: that its excerpts are faithful to the papers, that its works "
        f"exist and have not been retracted since, and support, {judged}. "
        "`litloop check references.bib` asks the services about the works."
    )
