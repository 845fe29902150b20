"""The knowledge-mode part of a report: what the advisor said, and what the literature made of it."""

from collections import Counter
from collections.abc import Sequence

from litloop.project.study import ClaimEvidence
from litloop.report.inline import escape, place, quotation
from litloop.report.record import Cycle, Inquiry, Question, Statement
from litloop.report.wording import Wording


def inquiry_section(say: Wording, inquiry: Inquiry) -> str:
    parts = [
        f"## {say('The advisor')}",
        say("Loops run: {count}.", count=len(inquiry.loops))
        + " "
        + say("The advisor answers from memory. Its statements and references are never evidence."),
    ]
    if counts := Counter(_verdict(say, statement) for statement in inquiry.statements):
        parts.append(" · ".join(f"{verdict}: {count}" for verdict, count in counts.most_common()))
    if inquiry.advisor_off:
        parts.append(
            f"**{say('The advisor was unavailable: {reason}', reason=escape(inquiry.advisor_off))}**"
        )
    if refuted := [statement for statement in inquiry.statements if statement.verdict == "refuted"]:
        lines = [f"- {s.id}: ~~{escape(s.text)}~~{_quotes(say, s.evidence[:1])}" for s in refuted]
        parts += [f"### {say('What the literature corrected')}", "\n".join(lines)]
    for number, loop in enumerate(inquiry.loops, 1):
        parts += [f"### {say('Loop {number}', number=number)}", _loop(say, loop)]
    if inquiry.overrides:
        lines = [
            "- "
            + say(
                "Loop {loop}, from {left} to {entered}: {reason}",
                **dict(move) | {"reason": escape(move.reason)},
            )
            for move in inquiry.overrides
        ]
        parts += [f"### {say('Overrides')}", "\n".join(lines)]
    return "\n\n".join(filter(None, parts))


def _loop(say: Wording, loop: Cycle) -> str:
    lines = [f"- {say('Asked')}: {escape(question)}" for question in loop.curiosity]
    lines += [_statement(say, statement) for statement in loop.statements]
    lines += [_question(say, question) for question in loop.questions]
    return "\n".join(lines)


def _question(say: Wording, question: Question) -> str:
    answer = f"\n  - {say('In the words of the model')}: {escape(question.answer)}" if question.answer else ""
    head = f"- **{say(question.outcome or 'open')}**: {escape(question.text)}"
    return head + answer + _quotes(say, question.evidence)


def _verdict(say: Wording, statement: Statement) -> str:
    return say((statement.verdict or "not checked").replace("_", " "))


def _statement(say: Wording, statement: Statement) -> str:
    notes = [f"{say('Searched')}: {escape(statement.query)}"] if statement.query else []
    if statement.doubted:
        notes.append("⚠ " + say("The judge did not see this verdict in the quotes."))
    # Where the fact itself was not found, a missing reference says nothing more.
    if statement.evidence and statement.reference and not statement.reference_found:
        notes.append(say("The advisor's reference matches no work that was found, and may be invented."))
    head = f"- {statement.id} **{_verdict(say, statement)}**: {escape(statement.text)}"
    return head + _quotes(say, statement.evidence) + "".join(f"\n  - {note}" for note in notes)


def _quotes(say: Wording, evidence: Sequence[ClaimEvidence]) -> str:
    return "".join(
        f"\n  - {escape(item.citekey)}, {place(say, item.page, item.extent)}: {quotation(item.quote)}"
        for item in evidence
    )
