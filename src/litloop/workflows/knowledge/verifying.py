"""What the agent hands in during VERIFY and SEARCH, held against the ledger."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel, Field

from litloop.evidence.check import check_text
from litloop.evidence.corpus import LedgerCorpus
from litloop.evidence.judge import Case
from litloop.report.body import with_citations
from litloop.report.record import Question, Statement
from litloop.workflows.claims import find_claim
from litloop.workflows.events import RefusedError
from litloop.workflows.queries import gist, has_run
from litloop.workflows.quoting import Cited, locate_all
from litloop.works.identifiers import parse_doi
from litloop.works.record import Work

if TYPE_CHECKING:
    from litloop.workflows.knowledge.run import KnowledgeRun

_AGREEING = {"confirmed": "supported", "refuted": "contradicted"}


class Verdict(BaseModel):
    id: str = Field(description="The statement's id, such as 1.2.")
    verdict: Literal["confirmed", "partly_confirmed", "refuted", "not_found"]
    evidence: list[Cited] = Field([], description="Needed for every verdict but not_found.")
    query: str = Field("", description="Needed for not_found: a query that you ran for it.")


class Answer(BaseModel):
    question: int = Field(description="Its number, from 1.")
    answer: str = Field(description="What you found, or why it stays open.")
    claims: list[str] = Field([], description="Ids of recorded claims that answer it.")
    evidence: list[Cited] = []
    open: bool = False


async def verify(run: "KnowledgeRun", verdicts: Sequence[Verdict]) -> None:
    """Keep each verdict that holds, and leave VERIFY once every statement has one."""
    run.pipeline.expect("submit_verification", "VERIFY")
    statements = {statement.id: statement for statement in run.pipeline.cycle.statements}
    located, problems = [], []
    for verdict in verdicts:
        try:
            located.append(_located(run, statements, verdict))
        except RefusedError as error:
            problems.append(f"{verdict.id}: {error}")
    accepted = {statement.id: statement for statement in await _judged(run, located, problems)}
    with run.moving() as pipeline:
        pipeline.cycle.statements = [accepted.get(s.id, s) for s in pipeline.cycle.statements]
    if problems:
        raise RefusedError("The other verdicts are kept. Send these again, mended.", problems=problems)
    with run.moving() as pipeline:
        pipeline.finish_verification()


def _located(run: "KnowledgeRun", statements: dict[str, Statement], given: Verdict) -> Statement:
    if given.id not in statements:
        raise RefusedError(f"There is no such statement. The ids are: {', '.join(statements)}.")
    ledger, statement = run.project.ledger, statements[given.id]
    if given.verdict == "not_found":
        if not has_run(given.query, ledger.searches.of(run.id)):
            raise RefusedError("not_found needs, as `query`, a search that ran in this run.")
        return statement.model_copy(update={"verdict": "not_found", "query": given.query, "evidence": []})
    if not given.evidence:
        raise RefusedError(f"{given.verdict} needs a quote as evidence.")
    evidence = locate_all(ledger, run.id, given.evidence)
    return statement.model_copy(update={"verdict": given.verdict, "evidence": evidence, "query": ""})


async def _judged(run: "KnowledgeRun", statements: list[Statement], problems: list[str]) -> list[Statement]:
    """Without those whose quotes, to the judge, show the opposite of their verdict."""
    quoted = [statement for statement in statements if statement.verdict in _AGREEING]
    if not (quoted and run.judge):
        return statements
    cases = [Case(s.text, tuple(item.quote for item in s.evidence)) for s in quoted]
    opposed = []
    for statement, judged in zip(quoted, await run.judge.judge(cases), strict=True):
        statement.doubted = judged.support == "unsupported"
        if judged.support in _AGREEING.values() and judged.support != _AGREEING[statement.verdict or ""]:
            opposed.append(statement)
            problems.append(
                f"{statement.id}: by your quotes the statement is {judged.support}. {judged.reason}"
            )
    return [statement for statement in statements if statement not in opposed]


async def answer_questions(run: "KnowledgeRun", answers: Sequence[Answer]) -> None:
    """Keep each answer that has evidence or is declared open, and leave SEARCH once all do."""
    run.pipeline.expect("submit_loop_answer", "SEARCH")
    questions, problems = run.pipeline.cycle.questions, []
    for answer in answers:
        try:
            questions[answer.question - 1] = await _answered(run, questions, answer)
        except RefusedError as error:
            problems.append(f"{answer.question}: {error}")
    with run.moving() as pipeline:
        pipeline.cycle.questions = questions
    if problems:
        raise RefusedError("The other answers are kept. Send these again, mended.", problems=problems)
    with run.moving() as pipeline:
        pipeline.finish_search()


async def _answered(run: "KnowledgeRun", questions: Sequence[Question], given: Answer) -> Question:
    if not 1 <= given.question <= len(questions):
        raise RefusedError(f"The questions are numbered 1 to {len(questions)}.")
    evidence = locate_all(run.project.ledger, run.id, given.evidence)
    evidence += [item for name in given.claims for item in find_claim(run, name).evidence]
    if not (evidence or given.open):
        raise RefusedError("Give `evidence` or `claims` with quotes, or set `open`.")
    outcome: Literal["open", "answered"] = "open" if given.open else "answered"
    # The answer only annotates the quotes, so one with a fault is left out of the report and not sent back.
    found = await check_text(with_citations(given.answer, evidence), LedgerCorpus(run.project), by_model=True)
    answer = "" if any(sentence.faults for sentence in found.sentences) else " ".join(given.answer.split())
    text = questions[given.question - 1].text
    return Question(text=text, outcome=outcome, answer=answer, evidence=evidence)


def names_one_of(reference: str, works: Sequence[Work]) -> bool:
    """Whether the advisor's reference gives the DOI, title or main title of one of these works."""
    doi, words = parse_doi(reference), gist(reference)
    titles = (gist(title) for work in works for title in (work.title, work.title.partition(":")[0]))
    return any(doi and work.doi == doi for work in works) or any(len(t) > 2 and t <= words for t in titles)
