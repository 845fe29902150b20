"""What a loop that has met its contract leaves in the ledger, the bibliography and its folder."""

from litloop.evidence.bundle import Bundle
from litloop.evidence.corpus import LedgerCorpus
from litloop.library import bibliography
from litloop.project.files import write_document
from litloop.workflows.loops.contracts.inspection import Inspection
from litloop.workflows.loops.record import Artifact


def deliver(inspection: Inspection) -> list[Artifact]:
    """Returns the artifacts as the checks saw them."""
    project, loop = inspection.project, inspection.loop
    if inspection.cited:
        bibliography.enter(project, list(inspection.cited))
    for quote in inspection.quotes:
        project.ledger.quotes.record(quote, loop.id)
    if loop.survey and inspection.decisions:
        project.ledger.screening.replace_models(loop.survey.slug, inspection.decisions)
    if loop.kind == "survey-report" and inspection.findings:
        evidence = Bundle.of(inspection.findings, LedgerCorpus(project))
        write_document(project.layout.inside(loop.folder) / "evidence.json", evidence)
    return [Artifact(path=path, sha256=digest) for path, digest in inspection.digests.items()]
