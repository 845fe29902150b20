"""A sentence that failed in an earlier draft, and has only lost its citation since, fails still."""

from collections.abc import Sequence

from rapidfuzz import fuzz

from litloop.evidence.findings import Findings, Sentence
from litloop.evidence.prose import read_statements
from litloop.evidence.quotes.skeleton import letters
from litloop.evidence.rules.figures import figures_of

_SAME_SENTENCE = 85
_SAME_SUBJECT = 55
"""Enough when the figure that failed is still there."""


def keep_marks(sentences: Sequence[Sentence], earlier: Sequence[Findings]) -> None:
    failed = [
        (_words(before), before)
        for findings in earlier
        for before in findings.cited
        if before.faults or before.support == "unsupported"
    ]
    for sentence in sentences if failed else ():
        words = "" if sentence.citekeys else _words(sentence)
        for old, before in failed if words else ():
            likeness = fuzz.ratio(letters(old), letters(words))
            if likeness >= (_SAME_SUBJECT if _repeats_a_failed_figure(words, before) else _SAME_SENTENCE):
                codes = ", ".join(dict.fromkeys(problem.code for problem in before.problems))
                message = f"It failed the check ({codes}) and only lost its citation. Correct or delete it."
                sentence.flag("citation_dropped", message, fault=bool(before.faults))


def _words(sentence: Sentence) -> str:
    """Without its citations, and a row without its header."""
    return " ".join(statement.claim for statement in read_statements(sentence.text))


def _repeats_a_failed_figure(words: str, before: Sentence) -> bool:
    return any(
        problem.code.startswith("number_") and problem.message.startswith(f"{figure} ")
        for figure in figures_of(words)
        for problem in before.faults
    )
