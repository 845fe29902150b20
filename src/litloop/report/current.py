"""Reading a report back from disk, where a person may have edited it since it was checked."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from litloop.errors import InputError
from litloop.evidence.bundle import BundleCorpus
from litloop.evidence.check import check_text
from litloop.evidence.corpus import Corpus, LedgerCorpus, Source
from litloop.evidence.findings import Findings, Sentence
from litloop.evidence.marks import unmark
from litloop.evidence.prose import read_statements
from litloop.project.files import read_document, read_text
from litloop.project.project import Project
from litloop.report.edition import MARKER, Edition, Parts
from litloop.report.flow import count_flow
from litloop.report.links import find_links
from litloop.report.record import RunRecord
from litloop.report.source import cite_bare_keys
from litloop.report.wording import LANGUAGES, Wording
from litloop.works.matching import match
from litloop.works.record import Work
from litloop.works.script import mostly_cjk

_CLAIM = re.compile(r"^### (?P<id>\S+) \(.*\)[ \t]*\n(?P<text>(?:(?!#).*\n?)*)", re.MULTILINE)
_STANDING = re.compile(r"^(### c\d+) \(.*\)[ \t]*$", re.MULTILINE)
_EDITED = tuple(f"({say('edited since the check')})" for say in LANGUAGES)


def find_record(project: Project, path: Path, markdown: str) -> RunRecord | None:
    """The record of the check, if this file is the report that it belongs to or a copy of that."""
    marker = MARKER.match(markdown)
    run = marker["run"] if marker else None
    beside = [path.with_name("evidence.json")] * bool(marker or path.name == "report.md")
    for evidence in (*beside, *([project.layout.runs / run / "evidence.json"] if run else ())):
        if evidence.is_file() and not _is_bare_bundle(evidence):
            record = read_document(evidence, RunRecord)
            if run in (None, record.run.id):
                return record
    return None


def _is_bare_bundle(path: Path) -> bool:
    try:
        data: Any = json.loads(read_text(path))
    except json.JSONDecodeError:
        return False
    return isinstance(data, dict) and "run" not in data


async def report_edition(
    project: Project, markdown: str, record: RunRecord, extra: Sequence[Work] = ()
) -> Edition:
    """A sentence keeps its recorded verdict only while it says and cites what it did then."""
    parts = Parts.of(_with_citations(project, unmark(markdown), record))
    corpus = _Travelling(LedgerCorpus(project, extra), BundleCorpus(record))
    strict = record.run.form == "synthesis"
    then = _identities(record.body, corpus, strict)
    parts = replace(parts, body=_without_stale_standings(parts.body, record, corpus))
    fresh = await check_text(parts.body, corpus, by_model=strict)
    recorded = {then.get(sentence.start): sentence for sentence in record.sentences}
    now = _identities(parts.body, corpus, strict)
    pairs = [(sentence, recorded.get(now[sentence.start])) for sentence in fresh.sentences]
    edited = frozenset(
        sentence.start for sentence, before in pairs if not (before or sentence.text.endswith(_EDITED))
    )
    findings = Findings(
        sentences=[_carried_over(before, sentence) if before else sentence for sentence, before in pairs],
        problems=fresh.problems if edited else record.problems,
        judge=record.judge,
    )
    published = Edition.as_published(parts, record)
    cited_then = {key for sentence in record.sentences for key in sentence.citekeys}
    quoted = [work.citekey for work in record.works if cited_then.isdisjoint((work.citekey, *work.aliases))]
    edition = replace(published, findings=findings, edited=edited, works=_works(corpus, findings, quoted))
    return _with_todays_ledger(project, edition, record)


async def document_edition(
    project: Project, markdown: str, extra: Sequence[Work], *, title: str = ""
) -> Edition:
    """Markdown without a record. Only code checks it, and verdicts that are typed in it are dropped."""
    ours = bool(MARKER.match(markdown))
    text = _STANDING.sub(r"\1", unmark(markdown)) if ours else unmark(markdown)
    parts = Parts(" ".join(title.split()), text.strip()) if title else Parts.of(text)
    if not (parts.body or parts.title):
        raise InputError("The file has no text, so there is nothing to export.")
    own = {key: Source.from_record(work) for work in extra for key in (work.citekey, *work.aliases)}
    corpus = _Travelling(LedgerCorpus(project), _Sources(own))
    findings = await check_text(parts.body, corpus)
    say = Wording.for_question(parts.title) if ours else Wording(mostly_cjk(markdown))
    edition = Edition(say, parts, findings, _works(corpus, findings), unrecorded=ours)
    return replace(edition, links=find_links(project, _in_ledger(project, edition.references)))


class _Sources:
    def __init__(self, sources: dict[str, Source]) -> None:
        self.source = sources.get


class _Travelling:
    """The ledger's texts, unless its key names another work than the one that came with the document."""

    def __init__(self, ledger: Corpus, brought: BundleCorpus | _Sources) -> None:
        self._ledger = ledger
        self._brought = brought

    def source(self, key: str) -> Source | None:
        here, brought = self._ledger.source(key), self._brought.source(key)
        return here if here and (not brought or _same(here.work, brought.work)) else brought

    def recorded(self, sentence: str) -> None:
        return None


def _same(a: Work, b: Work) -> bool:
    return (a.title, a.year) == (b.title, b.year) or bool(match(a, b))


def _with_citations(project: Project, markdown: str, record: RunRecord) -> str:
    """A survey's bare keys, cited as they were for the check, also in lines that have changed since."""
    if not record.respelled:
        return markdown
    tokens = set(re.findall(r"[A-Za-z][\w:-]*\d[A-Za-z0-9_-]*", markdown, re.ASCII))
    own = {work.citekey for work in record.works}
    keys = [token for token in tokens if token in own or project.ledger.works.get(token)]
    unchanged = set(record.body.split("\n"))
    return "\n".join(
        line if line in unchanged else record.respelled.get(line) or cite_bare_keys(line, keys)
        for line in markdown.split("\n")
    )


def _without_stale_standings(body: str, record: RunRecord, corpus: Corpus) -> str:
    """A claim's heading says that it is verified, which lapses when the words below it change."""
    say, claims = Wording.for_question(record.run.question), {claim.id for claim in record.run.claims}
    before = {found["id"]: found["text"] for found in _CLAIM.finditer(record.body)}

    def current(found: re.Match[str]) -> str:
        now, then = (_identities(text, corpus, True) for text in (found["text"], before.get(found["id"], "")))
        if found["id"] not in claims or set(now.values()) <= set(then.values()):
            return found[0]
        return f"### {found['id']} ({say('edited since the check')})\n{found['text']}"

    return _CLAIM.sub(current, body)


def _identities(body: str, corpus: Corpus, strict: bool) -> dict[int, tuple[object, ...]]:
    """By where each sentence starts. A table row's claim includes its column headings."""
    statements = read_statements(body, lambda key: corpus.source(key) is not None, strict=strict)
    return {statement.start: (statement.claim, statement.cites) for statement in statements}


def _carried_over(before: Sentence, now: Sentence) -> Sentence:
    codes = {problem.code for problem in before.problems}
    since = [problem for problem in now.problems if problem.code == "retracted" and problem.code not in codes]
    place = {"text": now.text, "start": now.start, "end": now.end, "line": now.line}
    return before.model_copy(update=place | {"problems": before.problems + since})


def _works(corpus: Corpus, findings: Findings, more: Sequence[str] = ()) -> dict[str, Work]:
    return {key: source.work for key in (*findings.citekeys, *more) if (source := corpus.source(key))}


def _in_ledger(project: Project, works: Sequence[Work]) -> list[Work]:
    return [work for work in works if (own := project.ledger.works.get(work.citekey)) and _same(own, work)]


def _with_todays_ledger(project: Project, edition: Edition, record: RunRecord) -> Edition:
    """Screening goes on after a report is written. Away from its own ledger, the recorded counts stand."""
    works, run = _in_ledger(project, edition.references), record.run
    logged = {(search.scope, search.at) for search in project.ledger.searches.of()}
    if len(works) < len(edition.references) or any((s.scope, s.at) not in logged for s in run.searches):
        return edition
    flow = count_flow(project.ledger, run.id, run.searches, edition.findings.citekeys)
    return replace(edition, flow=flow, links=find_links(project, works))
