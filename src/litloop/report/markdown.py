"""`report.md`: the verdict of the check, the checked body, and an appendix from the ledger."""

from collections import Counter
from collections.abc import Iterator, Sequence

from litloop.evidence.findings import Findings
from litloop.project.ledger.searches import Search
from litloop.report.edition import ABOUT_THE_EVIDENCE, APPENDIX, Edition, Parts
from litloop.report.inline import escape, quotation, reference
from litloop.report.inquiry import inquiry_section
from litloop.report.record import RunSummary
from litloop.report.source import plain_words
from litloop.report.tables import Entry, entries, listed_place, listed_verdicts, search_log
from litloop.report.wording import Wording
from litloop.works.record import Work


def render(run: RunSummary, body: str, findings: Findings, works: Sequence[Work]) -> str:
    """`body` already carries its marks. `works` is the reference list."""
    say = Wording.for_question(run.question)
    by_key = {key: work for work in works for key in (work.citekey, *work.aliases)}
    edition = Edition(say, Parts("", body), findings, by_key, run=run)
    sections = [
        f"<!-- litloop report, format 1, run {run.id} -->",
        f"# {escape(run.question)}",
        _verdict(edition),
        body,
        APPENDIX,
        inquiry_section(say, run.inquiry) if run.inquiry else "",
        _evidence(edition),
        _searches(say, run.searches),
        _unavailable(say, run, findings),
        _cost(say, run),
        _references(say, works),
    ]
    return "\n\n".join(filter(None, sections)) + "\n"


def _verdict(edition: Edition) -> str:
    lines = [" ".join([f"**{edition.status}**", *map(escape, edition.caveats)]), edition.tally]
    return "\n".join(f"> {line}" for line in (*lines, *map(escape, edition.method)))


def _evidence(edition: Edition) -> str:
    """Leads each cited sentence to a quote and a page. One that is itself a clean quote needs no entry."""
    listed = (s for s in edition.findings.sentences if s.problems or (s.citekeys and s.quote != "found"))
    lines = [line for entry in entries(edition, listed) for line in _entry(edition, entry)]
    parts = [f"## {edition.say('Evidence')}", "\n".join(lines), edition.say(ABOUT_THE_EVIDENCE)]
    return "\n\n".join(parts) if lines else ""


def _entry(edition: Edition, entry: Entry) -> Iterator[str]:
    say, sentence = edition.say, entry.sentence
    verdict = listed_verdicts(edition, sentence)
    said = escape(plain_words(sentence.text, edition.works))
    yield f"- **{entry.number}.** {said}" + f" *({verdict})*" * bool(verdict)
    yield from (f"  - **{problem.code}**: {escape(problem.message)}" for problem in sentence.problems)
    for support in entry.supports:
        if item := support.evidence:
            again = say("the same passage as under {number}", number=support.first_under)
            passage = again if support.first_under else quotation(item.text)
            yield f"  - {escape(item.citekey)}, {listed_place(say, item)}: {passage}"


def _searches(say: Wording, searches: Sequence[Search]) -> str:
    log = search_log(say, searches)
    rows = [log.header, ["---"] * len(log.header), *(map(escape, row) for row in log.rows)]
    table = "\n".join(f"| {' | '.join(row)} |" for row in rows) if log.rows else say("No search was run.")
    return "\n\n".join(filter(None, [f"## {say('Searches')}", table, log.note]))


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
