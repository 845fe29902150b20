"""An audit as people read it: grouped, worst first, each finding with its place."""

import sys
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence

from litloop.evidence.audit.result import Audit, own_problems
from litloop.evidence.findings import Evidence, Problem, Sentence
from litloop.evidence.references.reference import Checked, Place

_FAULTY = {
    "not_found": "References that were not found",
    "retracted": "Retracted works",
    "mismatch": "References that differ from their record",
    "unknown": "References with a DOI that does not exist",
}
_LISTED_BRIEFLY = {
    "never_cited": "Never cited",
    "not_looked_up": "Not confirmed, since no service was asked",
    "source_unavailable": "Not confirmed, since a service did not answer",
}
_WIDTH = 100
_LONGEST_PASSAGE = 600


def describe_audit(audit: Audit) -> str:
    missing = [entry for entry in audit.references if entry.has("missing_entry")]
    faulty = [entry for entry in audit.references if entry.faults and not entry.has("missing_entry")]
    sound = [entry for entry in audit.references if not entry.faults]
    sentences = [(place, sentence, own_problems(sentence)) for place, sentence in audit.sentences]
    wrong = [case for case in sentences if _any_fault(case[2])]
    doubtful = [case for case in sentences if case[2] and not _any_fault(case[2])]
    groups = {
        **{title: [_entry(e) for e in faulty if e.status == status] for status, title in _FAULTY.items()},
        "Cited, but not in the bibliography": [_entry(entry) for entry in missing],
        "Sentences with faults": [_sentence(*case) for case in wrong],
        "Files": [f"  {place}\n{_problems([problem])}" for place, problem in audit.problems],
        "References to look at": [_entry(entry) for entry in sound if _in_full(entry.problems)],
        "Sentences to look at": [_sentence(*case) for case in doubtful],
        "Sentences with no fault found": [
            _sentence(place, sentence, [])
            for place, sentence in audit.sentences
            if sentence.evidence and not sentence.problems
        ],
    }
    parts = [f"{title} ({len(items)})\n" + "\n".join(items) for title, items in groups.items() if items]
    notes = "\n".join(map(_wrapped, audit.notes))
    return "\n\n".join(filter(None, [*parts, *_brief_lists(audit.references), notes, _summary(audit)]))


def _any_fault(problems: Sequence[Problem]) -> bool:
    return any(problem.severity == "fault" for problem in problems)


def _in_full(problems: Sequence[Problem]) -> list[Problem]:
    return [problem for problem in problems if problem.code not in _LISTED_BRIEFLY]


def _entry(entry: Checked) -> str:
    reference = entry.reference
    work = reference.work
    named = " ".join(filter(None, (work.byline, f"({work.year})" if work.year else "", work.title)))
    label = _cut(reference.typed or named, _WIDTH)
    return (
        f"  {reference.place}  [{reference.key}] {label}".rstrip()
        + f"\n{_problems(_in_full(entry.problems))}"
    )


def _sentence(place: Place, sentence: Sentence, problems: list[Problem]) -> str:
    support = f"  ({sentence.support})" if sentence.support == "supported" else ""
    lines = [f"  {place}{support}", _wrapped(sentence.text, 4), _problems(problems)]
    shown = {evidence.citekey: evidence for evidence in reversed(sentence.evidence) if not evidence.guessed}
    return "\n".join(filter(None, [*lines, *map(_passage, reversed(shown.values()))]))


def _passage(evidence: Evidence) -> str:
    extent = "abstract only" if evidence.extent == "abstract" else "full text"
    where = f"page {evidence.page}" if evidence.page else extent
    return _wrapped(f"{evidence.citekey}, {where}: “{_cut(evidence.text, _LONGEST_PASSAGE)}”", 6, "> ")


def _problems(problems: Sequence[Problem]) -> str:
    worst_first = sorted(problems, key=lambda problem: problem.severity != "fault")
    return "\n".join(f"      {problem.severity} {problem.code}: {problem.message}" for problem in worst_first)


def _brief_lists(entries: Sequence[Checked]) -> Iterator[str]:
    for code, title in _LISTED_BRIEFLY.items():
        if keys := [entry.reference.key for entry in entries if entry.has(code)]:
            yield f"{title} ({len(keys)})\n{_wrapped(', '.join(keys), 2)}"


def _summary(audit: Audit) -> str:
    statuses = ", ".join(
        f"{count} {status.replace('_', ' ')}" for status, count in audit.statuses.items() if count
    )
    lines = [f"References: {statuses or 'none'}."]
    if citing := [sentence for _, sentence in audit.sentences if sentence.citekeys]:
        verdicts = ", ".join(
            f"{count} {name}" for name, count in Counter(s.support for s in citing).most_common()
        )
        judged = (
            f"support as judged by {audit.judge}: {verdicts}" if audit.judge else "support was not judged"
        )
        depth = (
            f"quotes and numbers checked; {judged}" if audit.deep else "--deep checks them against the papers"
        )
        lines.append(f"Citing sentences: {len(citing)}; {depth}.")
    return "\n".join([*lines, f"Faults: {audit.count('fault')}. Warnings: {audit.count('warning')}."])


def _cut(text: str, length: int) -> str:
    """Not `textwrap.shorten`, which leaves nothing of a text without spaces, such as Chinese."""
    return text if len(text) <= length else f"{text[:length].rstrip()}…"


def _wrapped(text: str, indent: int = 0, mark: str = "") -> str:
    """Wrapped for a terminal only, so that `grep` finds whole sentences."""
    margin, text = " " * indent + mark, " ".join(text.split())
    if not sys.stdout.isatty():
        return margin + text
    return textwrap.fill(
        text, _WIDTH, initial_indent=margin, subsequent_indent=margin, break_on_hyphens=False
    )
