"""Recording claims. A claim goes into the report, so it is checked like the report."""

from collections.abc import Sequence

from rapidfuzz import fuzz

from litloop.evidence.check import check_text
from litloop.evidence.corpus import LedgerCorpus
from litloop.evidence.findings import Problem
from litloop.project.study import Claim, Confidence, Study
from litloop.report.body import cited_statement
from litloop.workflows.events import RefusedError
from litloop.workflows.queries import first_runs
from litloop.workflows.quoting import Offered, locate_all
from litloop.workflows.workflow import Workflow

_LEAST_LIKENESS = 60
"""How alike a reworded statement must stay, since it keeps the searches that were run against it."""


def find_claim(workflow: Workflow, name: str) -> Claim:
    """A claim of this workflow, by id or by statement."""
    claims = workflow.project.study().claims_of(workflow.id)
    wanted = name.strip().lower()
    for claim in claims:
        if wanted in (claim.id, claim.id.removeprefix("c"), claim.statement.lower()):
            return claim
    known = f"The claims are: {', '.join(c.id for c in claims)}." if claims else "Call record_claim first."
    raise RefusedError(f"There is no claim {name!r}. {known}")


async def record(
    workflow: Workflow,
    *,
    id: str | None,
    statement: str,
    evidence: Sequence[Offered],
    theory: str,
    confidence: Confidence | None,
) -> tuple[Claim, list[Problem]]:
    """Make a claim, or add to one. Returns it with the check's warnings; a fault refuses it."""
    project = workflow.project
    claim = _starting_point(workflow, id, statement.strip())
    located = locate_all(project.ledger, workflow.id, evidence)
    claim.evidence = list({(item.citekey, item.quote): item for item in claim.evidence + located}.values())
    claim.theory = theory.strip() or claim.theory
    claim.confidence = confidence or claim.confidence

    text = f"{cited_statement(claim)}\n\n{' '.join(claim.theory.split())}"
    findings = await check_text(text, LedgerCorpus(project), judge=workflow.judge, by_model=True)
    if faults := [f"“{s.text}”: {fault.message}" for s in findings.sentences for fault in s.faults]:
        raise RefusedError(f"The claim was not recorded. {' '.join(faults)}")
    with project.editing_study() as study:
        _put(study, claim)
    return claim, [warning for sentence in findings.sentences for warning in sentence.warnings]


def withdraw(workflow: Workflow, name: str) -> None:
    claim = find_claim(workflow, name)
    with workflow.project.editing_study() as study:
        _put(study, claim.model_copy(update={"withdrawn": True}))


def note_challenges(workflow: Workflow, claim: Claim) -> Claim:
    """Credit the claim with each query that first ran in this workflow as a search against it."""
    searches = first_runs(workflow.project.ledger.searches.of(workflow.id))
    with workflow.project.editing_study() as study:
        current = next(stored for stored in study.claims if stored.id == claim.id)
        current.challenges = [search.query for search in searches if search.against == claim.id]
    return current


def _starting_point(workflow: Workflow, id: str | None, statement: str) -> Claim:
    if id:
        claim = find_claim(workflow, id)
        if statement and claim.challenges and fuzz.WRatio(statement, claim.statement) < _LEAST_LIKENESS:
            raise RefusedError(
                f"That is no longer {claim.id}. Withdraw it, and record the new claim without an id."
            )
        return claim.model_copy(update={"statement": statement or claim.statement})
    if not statement:
        raise RefusedError("Give the claim's statement, or the id of the claim to update.")
    same = (
        claim for claim in workflow.project.study().claims_of(workflow.id) if claim.statement == statement
    )
    return next(same, None) or Claim(id="", scope=workflow.id, statement=statement)


def _put(study: Study, claim: Claim) -> None:
    for index, stored in enumerate(study.claims):
        if stored.id == claim.id:
            # A miner may have searched against it while the judge was at work.
            claim.challenges = stored.challenges
            study.claims[index] = claim
            return
    numbers = (int(stored.id[1:]) for stored in study.claims if stored.id[1:].isdigit())
    claim.id = f"c{max(numbers, default=0) + 1}"
    study.claims.append(claim)
