"""What a loop that has met its contract leaves in the ledger, the bibliography and its folder."""

from litloop.library import bibliography
from litloop.report.publishing import publish_survey
from litloop.workflows.loops.contracts.citekeys import with_citations
from litloop.workflows.loops.contracts.inspection import Inspection
from litloop.workflows.loops.record import Artifact
from litloop.workflows.subjects import Subject
from litloop.workflows.surveys.store import Surveys


def deliver(inspection: Inspection) -> list[Artifact]:
    """Returns the artifacts as the checks saw them."""
    project, loop = inspection.project, inspection.loop
    if inspection.cited:
        bibliography.enter(project, list(inspection.cited))
    for quote in inspection.quotes:
        project.ledger.quotes.record(quote, loop.id)
    if loop.survey and inspection.decisions:
        project.ledger.screening.replace_models(loop.survey.slug, inspection.decisions)
    if loop.kind == "survey-report" and loop.survey and inspection.findings:
        survey = Subject(loop.survey.slug, loop.arg, project.layout.inside(loop.folder))
        path = f"{loop.folder}/report.md"
        publish_survey(
            project,
            survey.folder,
            survey.title,
            written=inspection.text(path),
            checked=with_citations(inspection, path),
            findings=inspection.findings,
            searches=survey.searches(project),
            skipped=stages.skipped if (stages := Surveys(project).get(loop.survey.slug)) else (),
        )
    return [Artifact(path=path, sha256=digest) for path, digest in inspection.digests.items()]
