"""A report as it now stands, with what the check knows of it. Every other format is made from this."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from string import ascii_lowercase

from litloop.evidence.findings import Findings, Sentence
from litloop.report.flow import Flow
from litloop.report.links import Link
from litloop.report.markdown import APPENDIX
from litloop.report.record import RunRecord, RunSummary
from litloop.report.wording import Wording
from litloop.works.record import Work

_MARKER = re.compile(r"\A\s*<!-- litloop report[^>]*-->")
_TITLE = re.compile(r"\A\s*# +(.+)")
_VERDICT = re.compile(r"\A\s*> \*\*.*(?:\n>.*)*")
_SECTION = re.compile(r"^(?=## )", re.MULTILINE)
_REDRAWN = ("Evidence", "Searches", "References")
_ENTRY = re.compile(r"^(?: *- |\| ).*\n?", re.MULTILINE)


@dataclass(frozen=True)
class Parts:
    """A Markdown file, taken apart. All of it is Markdown."""

    title: str
    body: str
    appendix: str = ""
    """Without the tables and the reference list, which each format draws for itself."""

    @classmethod
    def of(cls, markdown: str, *, keep_verdict: bool = False) -> "Parts":
        text, _, appendix = markdown.partition(APPENDIX)
        text, is_ours = _MARKER.subn("", text)
        title = _TITLE.match(text)
        if title and (is_ours or not re.search(r"^# ", text[title.end() :], re.MULTILINE)):
            text = text[title.end() :]
        else:
            title = None
        if is_ours and not keep_verdict:
            text = _VERDICT.sub("", text)
        sections = filter(None, map(_without_redrawn, _SECTION.split(appendix)))
        return cls(title[1].strip() if title else "", text.strip(), "\n\n".join(sections))


def _without_redrawn(section: str) -> str:
    heading, _, content = section.partition("\n")
    if heading[3:].strip() in {Wording(chinese)(name) for chinese in (False, True) for name in _REDRAWN}:
        # What a person has typed below one of our lists stays.
        content = _ENTRY.sub("", content)
        for chinese in (False, True):
            content = content.replace(Wording(chinese)("No search was run."), "")
        return content.strip()
    return section.strip()


@dataclass(frozen=True)
class Edition:
    say: Wording
    parts: Parts
    findings: Findings
    """Of `parts.body`."""
    works: Mapping[str, Work]
    """By each key as it is written, in the order of the reference list."""
    byline: Sequence[str] = ()
    run: RunSummary | None = None
    """None for a document that litloop did not write."""
    edited: frozenset[int] = frozenset()
    """Where the sentences start that the recorded check never saw."""
    flow: Flow | None = None
    links: Sequence[Link] = ()

    @classmethod
    def as_published(cls, parts: Parts, record: RunRecord) -> "Edition":
        findings = Findings(sentences=record.sentences, problems=record.problems, judge=record.judge)
        works = {work.citekey: work for work in record.works}
        works |= {key: work for work in record.works for key in work.aliases}
        say = Wording.for_question(record.run.question)
        return cls(say, parts, findings, works, run=record.run, flow=record.flow, links=record.links)

    @property
    def references(self) -> list[Work]:
        return list({work.citekey: work for work in self.works.values()}.values())

    @property
    def unknown_keys(self) -> list[str]:
        return [key for key in self.findings.citekeys if key not in self.works]

    def year_of(self, work: Work) -> str:
        """With a letter where two works would otherwise be cited alike."""
        alike = self._alike.get((work.byline, work.year), [])
        letter = ascii_lowercase[alike.index(work.citekey) % 26] if len(alike) > 1 and work.byline else ""
        return f"{work.year}{letter}" if work.year else ""

    @cached_property
    def _alike(self) -> dict[tuple[str, int | None], list[str]]:
        alike: dict[tuple[str, int | None], list[str]] = {}
        for work in self.references:
            alike.setdefault((work.byline, work.year), []).append(work.citekey)
        return alike

    def cited_in(self, sentence: Sentence) -> list[Work]:
        works = (self.works[key] for key in sentence.citekeys if key in self.works)
        return list({work.citekey: work for work in works}.values())

    @property
    def status(self) -> str:
        if self.edited:
            return self.say("Edited since the check")
        partial = self.run and (self.run.shortfalls or self.findings.faults)
        return self.say("Partial report" if partial else "Complete") if self.run else ""

    @property
    def tally(self) -> str:
        findings = self.findings
        return self.say(
            "{cited} cited sentences, {faults} faults, {warnings} warnings.",
            cited=len(findings.cited),
            faults=len(findings.faults),
            warnings=len(findings.warnings),
        )

    @property
    def caveats(self) -> list[str]:
        """Why the report is partial, and what has changed since it was checked."""
        lines = [*(self.run.shortfalls if self.run else ()), *(p.message for p in self.findings.problems)]
        if self.edited:
            lines.append(
                self.say(
                    "Sentences changed or added since: {count}. Code checked them again, but no judge did.",
                    count=len(self.edited),
                )
            )
        return list(dict.fromkeys(lines))

    @property
    def method(self) -> str:
        say, judge = self.say, self.findings.judge
        if self.run and self.run.form == "brief":
            return say("This is an evidence brief, not a synthesis: the best passages, verbatim, by paper.")
        if judge:
            return say("Quotes and numbers were checked by code, and support by {judge}.", judge=judge)
        return say("Quotes and numbers were checked by code. No judge was set, so support is unknown.")

    @property
    def by_model(self) -> bool:
        return bool(self.run and self.run.form == "synthesis")
