"""`report.md`: the verdict of the check, the checked body, and an appendix from the ledger."""

from collections import Counter
from collections.abc import Sequence

from litloop.evidence.findings import Findings, Sentence
from litloop.project.ledger.searches import Search
from litloop.report.inline import escape, place, quotation, reference
from litloop.report.inquiry import inquiry_section
from litloop.report.record import RunSummary
from litloop.report.wording import Wording
from litloop.works.record import Work

APPENDIX = "<!-- litloop appendix -->"


def render(run: RunSummary, body: str, findings: Findings, works: Sequence[Work]) -> str:
    """`body` already carries its marks. `works` is the reference list."""
    say = Wording.for_question(run.question)
    sections = [
        f"<!-- litloop report, format 1, run {run.id} -->",
        f"# {escape(run.question)}",
        _verdict(say, run, findings),
        body,
        APPENDIX,
        inquiry_section(say, run.inquiry) if run.inquiry else "",
        _evidence(say, findings),
        _searches(say, run.searches),
        _unavailable(say, run, findings),
        _cost(say, run),
        _references(say, works),
    ]
    return "\n\n".join(filter(None, sections)) + "\n"


def _verdict(say: Wording, run: RunSummary, findings: Findings) -> str:
    lines = [
        f"**{say('Partial report' if run.shortfalls else 'Complete')}.** "
        + " ".join(map(escape, run.shortfalls)),
        say(
            "{cited} cited sentences, {faults} faults, {warnings} warnings.",
            cited=len(findings.cited),
            faults=len(findings.faults),
            warnings=len(findings.warnings),
        ),
    ]
    if run.form == "brief":
        lines.insert(
            1, say("This is an evidence brief, not a synthesis: the best passages, verbatim, by paper.")
        )
    else:
        verified = sum(claim.verified for claim in run.claims)
        lines += [
            say("{verified} of {claims} claims verified.", verified=verified, claims=len(run.claims)),
            say("Quotes and numbers were checked by code, and support by {judge}.", judge=escape(run.judge))
            if run.judge
            else say("Quotes and numbers were checked by code. No judge was set, so support is unknown."),
            say("Sentences without a citation are the model's own reasoning."),
        ]
    return "\n".join(f"> {line.strip()}" for line in lines)


def _evidence(say: Wording, findings: Findings) -> str:
    """Leads each cited sentence to a quote and a page. One that is itself a clean quote needs no entry."""
    listed = [s for s in findings.sentences if s.problems or (s.citekeys and s.quote != "found")]
    entries = [_sentence(say, sentence) for sentence in listed]
    return f"## {say('Evidence')}\n\n" + "\n".join(entries) if entries else ""


def _sentence(say: Wording, sentence: Sentence) -> str:
    verdict = f" *({say(sentence.support)})*" if sentence.citekeys else ""
    best = {evidence.citekey: evidence for evidence in reversed(sentence.evidence)}
    lines = [f"- {escape(_opening_words(sentence.text))}{verdict}"]
    lines += [f"  - **{problem.code}**: {escape(problem.message)}" for problem in sentence.problems]
    lines += [
        f"  - {escape(item.citekey)}, {place(say, item.page, item.extent)}: {quotation(item.text)}"
        for item in reversed(best.values())
    ]
    return "\n".join(lines)


def _opening_words(text: str, limit: int = 100) -> str:
    return text if len(text) <= limit else text[:limit].rsplit(" ", 1)[0] + " …"


def _searches(say: Wording, searches: Sequence[Search]) -> str:
    header = [say(name) for name in ("Date", "Source", "Query", "Hits", "Fetched")]
    rows = [
        [
            f"{search.at:%Y-%m-%d}",
            name,
            escape(outcome.sent or search.query) + _purpose(say, search),
            str("" if outcome.total is None else outcome.total)
            if outcome.answered
            else escape(outcome.status),
            str(outcome.fetched),
        ]
        for search in searches
        for name, outcome in search.sources.items()
    ]
    table = "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])
    return f"## {say('Searches')}\n\n{table if rows else say('No search was run.')}"


def _purpose(say: Wording, search: Search) -> str:
    notes = [escape(search.kind)] * (search.kind != "search")
    notes += [f"{search.from_year or ''}–{search.to_year or ''}"] * bool(search.from_year or search.to_year)
    notes += [say("against {claim}", claim=search.against)] * bool(search.against)
    return f" *({', '.join(notes)})*" if notes else ""


def _unavailable(say: Wording, run: RunSummary, findings: Findings) -> str:
    outcomes = [(name, outcome) for search in run.searches for name, outcome in search.sources.items()]
    asked = Counter(name for name, _ in outcomes)
    failed = Counter(name for name, outcome in outcomes if not outcome.answered)
    causes = {name: outcome for name, outcome in outcomes if not outcome.answered}
    lines = [
        say(
            "{source} gave no answer to {count} of {total} requests ({status}).",
            source=name,
            count=failed[name],
            total=asked[name],
            status=escape(cause.status),
        )
        + f" {escape(cause.detail)}".rstrip()
        for name, cause in causes.items()
    ]
    if run.unread:
        lines.append(say("Could not be read: {files}.", files=escape(", ".join(run.unread))))
    evidence = [item for sentence in findings.sentences for item in sentence.evidence]
    read_in_full = {item.citekey for item in evidence if item.extent == "full_text"}
    if abstracts := dict.fromkeys(item.citekey for item in evidence if item.citekey not in read_in_full):
        lines.append(say("Only the abstract was seen of: {works}.", works=escape(", ".join(abstracts))))
    return f"## {say('Unavailable')}\n\n" + "\n".join(f"- {line}" for line in lines) if lines else ""


def _cost(say: Wording, run: RunSummary) -> str:
    usage = run.usage
    spent = say(
        "{model}: {requests} requests, {tokens} tokens, {cost}.",
        model=escape(run.model or ""),
        requests=usage.requests,
        tokens=f"{usage.tokens:,}",
        cost=say("price unknown") if usage.cost is None else f"USD {usage.cost:.4f}",
    )
    return f"## {say('Cost')}\n\n{spent if usage.requests else say('litloop made no model call.')}"


def _references(say: Wording, works: Sequence[Work]) -> str:
    entries = [
        f"- **{escape(work.citekey)}** {reference(work)}"
        + (f" **{say('Retracted')}**" if work.retracted else "")
        for work in works
    ]
    return f"## {say('References')}\n\n" + "\n".join(entries) if entries else ""
