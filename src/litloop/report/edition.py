"""A report as it now stands, with what the check knows of it. Every other format is made from this."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from string import ascii_lowercase

from litloop.evidence.findings import Findings, Sentence
from litloop.report.flow import Flow
from litloop.report.links import Link
from litloop.report.record import RunRecord, RunSummary
from litloop.report.wording import LANGUAGES, Wording
from litloop.works.record import Work
from litloop.works.script import mostly_cjk

APPENDIX = "<!-- litloop appendix -->"
MARKER = re.compile(r"\A\s*<!-- litloop report[^>]*?(?:, run (?P<run>[\w-]+))? ?-->")
_TITLE = re.compile(r"\A\s*# +(.+)")
_VERDICT = re.compile(r"\A\s*> \*\*.*(?:\n>.*)*")
_SECTION = re.compile(r"^(?=## )", re.MULTILINE)
_REDRAWN = ("Evidence", "Searches", "References")
LOOSE_HITS = "For plain keywords, the library's hits count every work that has any of them."
ABOUT_THE_EVIDENCE = (
    "A sentence that is itself a found quotation is not listed. "
    "A guess is only the nearest passage: no word ties it to the sentence."
)
_REMARKS = ("No search was run.", LOOSE_HITS, ABOUT_THE_EVIDENCE)
_KEPT = ("The advisor", "Unavailable", "Cost")
_ENTRY = re.compile(r"^(?: *- (?!.*(?<![\w\\/])@)|\| ).*\n?", re.MULTILINE)
_VERIFIED = (
    "Verified means that its quotes were found, its theory was noted and a search against it ran, "
    "not that it is true."
)
_JUDGED = "Quotes and numbers were checked by code, and support by {judge}."
_UNJUDGED = "Quotes and numbers were checked by code. No judge was set, so support is unknown."


@dataclass(frozen=True)
class Parts:
    """A Markdown file, taken apart. All of it is Markdown."""

    title: str
    body: str
    """With whatever a person has added to the appendix."""
    appendix: str = ""
    """Without the tables and the reference list, which each format draws for itself."""

    @classmethod
    def of(cls, markdown: str) -> "Parts":
        text, _, appendix = markdown.partition(APPENDIX)
        text, is_ours = MARKER.subn("", text)
        title = _TITLE.match(text)
        if title and (is_ours or not re.search(r"^# ", text[title.end() :], re.MULTILINE)):
            text = text[title.end() :]
        else:
            title = None
        if is_ours:
            text = _VERDICT.sub("", text)
        sections = [section.strip() for section in _SECTION.split(appendix)]
        ours = [section for section in sections if _is_headed(section, _KEPT)]
        typed = (_without_redrawn(section) for section in sections if section not in ours)
        body = "\n\n".join(filter(None, [text.strip(), *typed]))
        return cls(title[1].strip() if title else "", body, "\n\n".join(ours))


def _is_headed(section: str, names: Sequence[str]) -> bool:
    heading = section.partition("\n")[0].removeprefix("## ").strip()
    return any(heading == say(name) for say in LANGUAGES for name in names)


def _without_redrawn(section: str) -> str:
    if not _is_headed(section, _REDRAWN):
        return section
    content = _ENTRY.sub("", section.partition("\n")[2])
    for say in LANGUAGES:
        for remark in _REMARKS:
            content = content.replace(say(remark), "")
    return content.strip()


@dataclass(frozen=True)
class Edition:
    say: Wording
    parts: Parts
    findings: Findings
    """Of `parts.body`."""
    works: Mapping[str, Work]
    """By each key as it is written, in the order of the reference list."""
    byline: Sequence[str] = ()
    date: str = ""
    run: RunSummary | None = None
    """None for a document that litloop did not write."""
    edited: frozenset[int] = frozenset()
    """Where the sentences start that the recorded check never saw."""
    flow: Flow | None = None
    links: Sequence[Link] = ()
    unrecorded: bool = False
    """litloop wrote it, but the record of its check is not at hand."""

    @classmethod
    def of_works(cls, works: Sequence[Work]) -> "Edition":
        """A reference list and nothing else."""
        say = Wording(mostly_cjk(" ".join(work.title for work in works[:200])))
        return cls(say, Parts(say("References"), ""), Findings(), {work.citekey: work for work in works})

    @classmethod
    def as_published(cls, parts: Parts, record: RunRecord) -> "Edition":
        findings = Findings(sentences=record.sentences, problems=record.problems, judge=record.judge)
        works = {work.citekey: work for work in record.works}
        works |= {key: work for work in record.works for key in work.aliases}
        say = Wording.for_question(record.run.question)
        date = f"{record.run.at:%Y-%m-%d}"
        return cls(say, parts, findings, works, (), date, record.run, flow=record.flow, links=record.links)

    @property
    def references(self) -> list[Work]:
        return list({work.citekey: work for work in self.works.values()}.values())

    @cached_property
    def as_cited(self) -> dict[str, Work]:
        """By each written key, the work under the key that the text first gives it."""
        first: dict[str, Work] = {}
        for key, work in self.works.items():
            aliases = tuple(other for other in (work.citekey, *work.aliases) if other != key)
            first.setdefault(work.citekey, work.model_copy(update={"citekey": key, "aliases": aliases}))
        return {key: first[work.citekey] for key, work in self.works.items()}

    @property
    def bibliography(self) -> list[Work]:
        return list({work.citekey: work for work in self.as_cited.values()}.values())

    @property
    def unknown_keys(self) -> list[str]:
        return [key for key in self.findings.citekeys if key not in self.works]

    def year_of(self, work: Work) -> str:
        """With a letter where two works would otherwise be cited alike."""
        alike = self._alike.get((work.byline, work.year), [])
        letter = ascii_lowercase[alike.index(work.citekey) % 26] if len(alike) > 1 and work.byline else ""
        return f"{work.year}{letter}" if work.year else ""

    def name_of(self, work: Work) -> str:
        return f"{work.byline} {self.year_of(work)}".strip() if work.byline else work.citekey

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
        if not self.run:
            return ""
        partial = self.run.shortfalls or self.findings.faults
        status = "Edited since the check" if self.edited else "Partial report" if partial else "Complete"
        return self.say(status) + self.say(". ").rstrip()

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
        # The run's shortfalls have named the problems that the text had then.
        own = self.findings.problems if self.edited or not (self.run and self.run.shortfalls) else []
        lines = [*(self.run.shortfalls if self.run else ()), *(p.message for p in own)]
        if self.edited:
            lines.append(
                self.say(
                    "Sentences changed or added since: {count}. Code checked them again, but no judge did.",
                    count=len(self.edited),
                )
            )
        if self.unrecorded:
            lines.append(self.say("evidence.json was not found, so no earlier verdict is shown."))
        return list(dict.fromkeys(lines))

    @property
    def method(self) -> list[str]:
        """What was checked, and by whom."""
        say, judge = self.say, self.findings.judge
        if self.run and self.run.form == "brief":
            return [say("This is an evidence brief, not a synthesis: the best passages, verbatim, by paper.")]
        lines = []
        if self.run and (claims := self.run.claims) and not self.edited:
            verified = sum(claim.verified for claim in claims)
            lines.append(
                say("{verified} of {claims} claims verified.", verified=verified, claims=len(claims))
            )
            lines.append(say(_VERIFIED))
        lines += self._thin_ground()
        if self.findings.cited:
            lines.append(say(_JUDGED, judge=judge) if judge else say(_UNJUDGED))
        if self.by_model and not self.edited:
            lines.append(say("Sentences without a citation are the model's own reasoning."))
        return lines

    def _thin_ground(self) -> Iterator[str]:
        """`Complete` says that the work was done. These say how little it may have settled."""
        if not self.run:
            return
        if len(self.references) == 1:
            yield self.say("All of it rests on one work.")
        if self.run.skipped:
            yield self.say("Stages of the survey were skipped: {stages}.", stages=", ".join(self.run.skipped))
        loops = self.run.inquiry.loops if self.run.inquiry else []
        outcomes = [question.outcome for loop in loops for question in loop.questions]
        if count := len(outcomes) - outcomes.count("answered"):
            yield self.say("{count} of {total} questions stayed open.", count=count, total=len(outcomes))
        verdicts = [statement.verdict for loop in loops for statement in loop.statements]
        if count := verdicts.count("not_found"):
            yield self.say(
                "The searches found nothing on {count} of the advisor's {total} statements.",
                count=count,
                total=len(verdicts),
            )

    @property
    def by_model(self) -> bool:
        return bool(self.run and self.run.form == "synthesis")
