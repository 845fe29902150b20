"""Reviews: what there is to review, and recording what the reviewer found."""

from collections.abc import Sequence

from litloop.project.files import write_atomically
from litloop.project.project import Project
from litloop.project.study import Review, ReviewVerdict
from litloop.workflows.events import RefusedError
from litloop.workflows.loops.contracts.vocabulary import has_substance
from litloop.workflows.loops.store import Loops
from litloop.workflows.overview.artifacts import artifact_records

_REVIEWED_KINDS = ("survey-map", "survey-report", "paper", "derive", "write")


def unverified(project: Project) -> list[str]:
    """Claims that lack a test, and artifacts that are unreviewed or changed after their check."""
    study = project.study()
    items = [
        f"Claim {claim.id} lacks {' and '.join(claim.missing)}: {' '.join(claim.statement.split())}"
        for claim in study.claims
        if claim.missing and not claim.withdrawn
    ]
    loops = Loops(project, read_only=True).listing().loops
    reviews = [loop for loop in loops if loop.kind == "review" and loop.status == "closed"]
    for artifact in artifact_records(project, loops):
        later = [review for review in reviews if review.opened_at >= artifact.at]
        if artifact.state == "changed":
            items.append(f"{artifact.path} was changed after it was checked")
        elif artifact.state == "unchanged" and artifact.kind in _REVIEWED_KINDS:
            items += [f"{artifact.path} has not been reviewed"] * all(
                r.arg not in artifact.path for r in later
            )
    return items


def record_review(
    project: Project, loop_id: str, verdict: ReviewVerdict, summary: str, findings: Sequence[str]
) -> Review:
    """A second call in the same loop replaces the first."""
    if not has_substance(summary):
        raise RefusedError("The summary is empty. Say what you examined, and how you tried to break it.")
    if not all(map(has_substance, findings)) or (verdict != "sound" and not findings):
        raise RefusedError(
            "Give each finding as a sentence: where it is, what is wrong, and what would mend it."
        )
    path = project.layout.inside(project.layout.reviews) / f"{loop_id}.md"
    with Loops(project).editing(loop_id) as loop, project.editing_study() as study:
        study.reviews = [review for review in study.reviews if review.scope != loop_id]
        numbers = (int(review.id[1:]) for review in study.reviews if review.id[1:].isdecimal())
        review = Review(
            id=f"r{max(numbers, default=0) + 1}",
            scope=loop_id,
            subject=loop.arg or "all that is unverified",
            verdict=verdict,
            summary=summary.strip(),
            findings=[" ".join(finding.split()) for finding in findings],
            path=project.layout.relative(path),
        )
        write_atomically(path, review_page(review))
        study.reviews.append(review)
        loop.review = review
    return review


def review_page(review: Review) -> str:
    findings = "\n".join(f"{number}. {finding}" for number, finding in enumerate(review.findings, 1))
    return (
        f"# Review: {' '.join(review.subject.split())}\n\n"
        f"Verdict: **{review.verdict}** ({review.at:%Y-%m-%d}, by a model)\n\n"
        f"{review.summary}\n\n## Findings\n\n{findings or 'None.'}\n"
    )
