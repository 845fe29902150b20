"""How a run ends: with the agent's report, with what can be salvaged, or with an evidence brief."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Literal

from litloop.evidence.check import check_text
from litloop.evidence.corpus import LedgerCorpus
from litloop.evidence.findings import Findings, Problem
from litloop.evidence.judge import Judge
from litloop.evidence.marks import unmark
from litloop.library.hits import Hit
from litloop.report.body import brief, claims_section, with_claims
from litloop.report.draft import tidy_draft
from litloop.report.publishing import publish
from litloop.report.record import RunSummary
from litloop.report.wording import Wording
from litloop.workflows.events import RefusedError
from litloop.workflows.recall import recall

if TYPE_CHECKING:
    from litloop.workflows.runs.run import Run

MOST_REPAIRS = 2
_PAPERS_IN_A_BRIEF = 8
_SEARCHES_BEFORE_GIVING_UP = 4


async def submit(run: "Run", markdown: str) -> None:
    draft = tidy_draft(unmark(markdown))
    if not draft:
        raise RefusedError("The report is empty. Pass the whole report as `markdown`.")
    with run.editing() as state:
        state.draft = draft
    findings = await _check(run, draft, run.judge)
    if state.repairs < MOST_REPAIRS and (problems := _repairs_wanted(run, findings)):
        with run.editing() as state:
            state.repairs += 1
            state.sent_back.append(findings)
        last = (
            " This is the last repair: what remains will be marked." if state.repairs == MOST_REPAIRS else ""
        )
        raise RefusedError(f"Repair these, then submit the whole report again.{last}", problems=problems)
    await _publish_draft(run, draft, findings, run.judge, run.meter.account.limit_met)


def as_message(refusal: RefusedError) -> str:
    """A refused report, for an agent that gave it as plain text."""
    problems: Any = refusal.details.get("problems", [])
    return "\n".join([str(refusal), *(f"- {' '.join(item.values())}" for item in problems)])


async def salvage(run: "Run", reason: str) -> None:
    """No further model call is made: the last draft, else the claims, else the best passages."""
    state, say = run.state, Wording.for_question(run.state.question)
    with run.editing() as editing:
        editing.interrupted = True
    judge = run.cached_judge
    if state.draft or run.project.study().claims_of(run.id):
        findings = await _check(run, state.draft, judge)
        await _publish_draft(run, state.draft, findings, judge, reason)
        return
    searches = [search for search in run.project.ledger.searches.of(run.id) if search.kind == "search"]
    results = [recall(run.project, search).hits for search in searches]
    best_first = [hits[rank] for rank in range(_PAPERS_IN_A_BRIEF) for hits in results if rank < len(hits)]
    hits = list({hit.work.citekey: hit for hit in reversed(best_first)}.values())[::-1]
    await _publish_brief(run, hits, [say("The run ended early: {reason}.", reason=reason.rstrip("."))])


async def write_brief(run: "Run") -> None:
    """Answer without a model: search for the question as it stands, and quote what comes back."""
    question, say = run.state.question, Wording.for_question(run.state.question)
    (result,) = await (await run.discovery()).search([question], count=2 * _PAPERS_IN_A_BRIEF)
    hits = [hit for hit in result.hits if hit.relevant and hit.passages]
    nothing = say("Nothing relevant was found.")
    if not result.ran:
        nothing = say("No source could be searched, so nothing is known about what exists.")
    await _publish_brief(run, hits, [] if hits else [nothing, *result.notes])


def _repairs_wanted(run: "Run", findings: Findings) -> list[dict[str, str]]:
    """A warning alone sends nothing back, but goes along with what does."""
    wanted = _listed(findings, _needs_repair)
    # Raised once only, since finding no evidence can be the honest result.
    if run.state.repairs == 0 and not run.meter.account.limit_met and (gap := _gap(run, findings)):
        wanted.append({"problem": gap})
    return wanted and wanted + _listed(findings, lambda p: not _needs_repair(p) and p.code != "unknown")


def _needs_repair(problem: Problem) -> bool:
    return problem.severity == "fault" or problem.code == "unsupported"


def _listed(findings: Findings, wanted: Callable[[Problem], bool]) -> list[dict[str, str]]:
    return [
        {"sentence": sentence.text, "problem": f"{problem.code}: {problem.message}"}
        for sentence in findings.sentences
        for problem in filter(wanted, sentence.problems)
    ]


def _gap(run: "Run", findings: Findings) -> str | None:
    claims = run.project.study().claims_of(run.id)
    searched = sum(search.ran for search in run.project.ledger.searches.of(run.id))
    if not (findings.cited or claims) and searched >= _SEARCHES_BEFORE_GIVING_UP:
        return None
    if not findings.cited:
        return (
            "The report cites nothing. Search from several angles, and cite what you find as [@citekey]. "
            "If the sources hold no answer, submit again for a partial report."
        )
    if not any(claim.verified for claim in claims):
        return (
            "No claim is verified: that takes record_claim with a quote and a theory note, and a search "
            "against it. If the sources hold no answer, submit again for a partial report."
        )
    return None


async def _check(run: "Run", text: str, judge: Judge | None) -> Findings:
    corpus = LedgerCorpus(run.project)
    return await check_text(text, corpus, judge=judge, by_model=True, earlier=run.state.sent_back)


async def _publish_draft(run: "Run", draft: str, own: Findings, judge: Judge | None, cut: str | None) -> None:
    """`own` are the findings of the draft alone: the claims that code adds cannot make up for it."""
    await run.stop_miners()
    say = Wording.for_question(run.state.question)
    claims = run.project.study().claims_of(run.id)
    body = with_claims(draft, claims_section(say, claims))
    findings = await _check(run, body, judge)
    if draft:
        findings.problems = own.problems
    searches = run.project.ledger.searches.of(run.id)
    ran = any(search.ran for search in searches)
    shortfalls = {
        say("The run ended early: {reason}.", reason=(cut or "").rstrip(".")): bool(cut),
        say("No search was run."): not searches,
        say("No source could be searched, so nothing is known about what exists."): bool(searches)
        and not ran,
        say("The report cites nothing."): bool(draft) and not own.cited,
        say("Faults remain; each is marked where it stands."): any(s.faults for s in findings.sentences),
        say("No claim was verified."): not any(claim.verified for claim in claims),
    }
    reasons = [reason for reason, holds in shortfalls.items() if holds]
    _finish(run, "synthesis", body, findings, reasons or [p.message for p in findings.faults])


async def _publish_brief(run: "Run", hits: Sequence[Hit], shortfalls: list[str]) -> None:
    await run.stop_miners()
    quotable = [hit for hit in hits if hit.passages][:_PAPERS_IN_A_BRIEF]
    body = brief(Wording.for_question(run.state.question), quotable)
    _finish(run, "brief", body, await check_text(body, LedgerCorpus(run.project)), shortfalls)


def _finish(
    run: "Run", form: Literal["synthesis", "brief"], body: str, findings: Findings, shortfalls: list[str]
) -> None:
    state, project = run.state, run.project
    summary = RunSummary(
        id=run.id,
        question=state.question,
        mode=state.mode,
        form=form,
        shortfalls=shortfalls,
        model=run.bench.models.name if run.bench.models else None,
        judge=findings.judge,
        sources=state.sources,
        unread=state.unread,
        claims=project.study().claims_of(run.id),
        searches=project.ledger.searches.of(run.id),
        inquiry=run.inquiry,
        usage=run.meter.account.usage,
    )
    works = publish(project, run.folder, summary, body, findings)
    with run.editing() as state:
        state.status, state.shortfalls = summary.status, shortfalls
        state.cited = [work.citekey for work in works]
    run.log("ended", status=summary.status, shortfalls=shortfalls)
