"""The check: each sentence that cites, against the pooled texts of the works that it cites."""

from collections.abc import Callable, Sequence
from functools import cache

from litloop.evidence.cited import Cited
from litloop.evidence.corpus import Corpus
from litloop.evidence.findings import Findings, Problem, Sentence
from litloop.evidence.judge import Case, Judge
from litloop.evidence.marks import blank_marks
from litloop.evidence.prose import Statement, read_statements
from litloop.evidence.rules.attributions import check_attributions
from litloop.evidence.rules.figures import check_numbers
from litloop.evidence.rules.quotations import check_quotations
from litloop.evidence.rules.repairs import keep_marks
from litloop.evidence.rules.retractions import check_retractions
from litloop.evidence.rules.support import apply_verdict, gather_evidence, shown_to_the_judge


async def check_text(
    markdown: str,
    corpus: Corpus,
    *,
    judge: Judge | None = None,
    by_model: bool = False,
    earlier: Sequence[Findings] = (),
    unchanged_from: str | None = None,
) -> Findings:
    """Check Markdown with Pandoc citations.

    Text that a model wrote is held to more. `earlier` are the findings of its earlier drafts. Sentences that
    stand in `unchanged_from` are passed over.
    """
    cited = cache(lambda key: Cited(source) if (source := corpus.source(key)) else None)
    markdown = blank_marks(markdown)
    statements = _statements(markdown, cited, by_model)
    old = {
        _identity(statement) for statement in _statements(blank_marks(unchanged_from or ""), cited, by_model)
    }
    checked = [
        (_check_statement(markdown, statement, cited, by_model), statement)
        for statement in statements
        if _identity(statement) not in old
    ]
    keep_marks([sentence for sentence, _ in checked], earlier)
    await _weigh(checked, corpus, judge, by_model)
    findings = Findings(sentences=[sentence for sentence, _ in checked], judge=judge.name if judge else None)
    if by_model and unchanged_from is None and not findings.cited:
        message = "The text cites nothing. Cite the works that it rests on as [@citekey]."
        findings.problems.append(Problem(code="no_citations", severity="fault", message=message))
    return findings


def _statements(markdown: str, cited: Callable[[str], Cited | None], by_model: bool) -> list[Statement]:
    statements = read_statements(markdown, lambda key: cited(key) is not None, strict=by_model)
    return [statement for statement in statements if by_model or not statement.in_references]


def _identity(statement: Statement) -> tuple[str, ...]:
    return (statement.claim, *statement.citekeys)


def _check_statement(
    markdown: str, statement: Statement, cited: Callable[[str], Cited | None], by_model: bool
) -> Sentence:
    sentence = Sentence(
        text=markdown[statement.start : statement.end],
        start=statement.start,
        end=statement.end,
        line=statement.line,
        citekeys=statement.citekeys,
    )
    works = list({work.key: work for key in sentence.citekeys if (work := cited(key))}.values())
    for key in sentence.citekeys:
        if not cited(key):
            advice = "Use a key that a search returned" if by_model else "Add the work, or correct the key"
            sentence.flag("unknown_citekey", f"No known work has the key {key}. {advice}.", fault=True)
    if works:
        check_retractions(sentence, statement.claim, works)
        check_quotations(sentence, statement, works, by_model=by_model)
        if by_model or any(work.source.texts for work in works):
            check_numbers(sentence, statement, works, by_model=by_model)
        gather_evidence(sentence, statement, works)
        if not sentence.evidence:
            sentence.flag("unknown", "There is no text of the cited work to hold this against.", fault=False)
    if by_model:
        check_attributions(sentence, statement, works)
    return sentence


async def _weigh(
    checked: list[tuple[Sentence, Statement]], corpus: Corpus, judge: Judge | None, by_model: bool
) -> None:
    """Give each sentence its support: the recorded one if it is untouched, else the judge's."""
    open_cases = []
    for sentence, statement in checked:
        if before := corpus.recorded(sentence.text):
            sentence.support, sentence.recorded = before.support, True
            found_again = {problem.code for problem in sentence.faults}
            recorded = [problem for problem in before.problems if problem.code not in found_again]
            codes = {problem.code for problem in recorded}
            sentence.problems = [
                problem for problem in sentence.problems if problem.code not in codes
            ] + recorded
        elif sentence.evidence:
            open_cases.append((sentence, Case(statement.claim, shown_to_the_judge(sentence))))
    if judge and open_cases:
        verdicts = await judge.judge([case for _, case in open_cases])
        for (sentence, _), verdict in zip(open_cases, verdicts, strict=True):
            apply_verdict(sentence, verdict, by_model=by_model)
