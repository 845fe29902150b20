"""A model's revision of the affected sentences. Only what passes the check is ever proposed."""

import json
import re
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import json_repair

from litloop.evidence.check import check_text
from litloop.evidence.corpus import LedgerCorpus
from litloop.evidence.findings import Findings, Problem, Sentence
from litloop.evidence.judge import Complete, Judge
from litloop.evidence.marks import unmark
from litloop.evidence.prose import read_statements
from litloop.evidence.prose.blocks import cells
from litloop.evidence.rules.retractions import owns_up
from litloop.project.project import Project
from litloop.report.draft import tidy_draft
from litloop.workflows.models import without_thinking
from litloop.workflows.prompts import prompt
from litloop.workflows.runs.ending import MOST_REPAIRS
from litloop.workflows.updates.affected import Affected, Impact
from litloop.workflows.updates.reading import Place
from litloop.workflows.updates.rewriting import replaced
from litloop.workflows.updates.watch import Edit, Finding
from litloop.works.script import CJK

_BATCH = 8
_MOST_NEWS = 5
_WORD = re.compile(rf"[{CJK}]|[^\W_{CJK}]+")
_IN_DOUBT = Problem(code="affected", severity="fault", message="")


@dataclass
class Attempt:
    affected: Affected
    edit: Edit | None = None
    problems: list[str] = field(default_factory=list)
    """Why the edit cannot be proposed."""


@dataclass
class Reviser:
    project: Project
    impact: Impact
    complete: Complete
    judge: Judge | None

    async def attempts(self, affected: Sequence[Affected]) -> AsyncIterator[Attempt]:
        """Each as soon as it has passed, or has failed for the last time."""
        for start in range(0, len(affected), _BATCH):
            waiting = [Attempt(each) for each in affected[start : start + _BATCH]]
            for _ in range(1 + MOST_REPAIRS):
                await self._ask(waiting)
                for attempt in waiting:
                    attempt.problems = await self._problems(attempt)
                    if not attempt.problems:
                        yield attempt
                if not (waiting := [attempt for attempt in waiting if attempt.problems]):
                    break
            for attempt in waiting:
                yield attempt

    async def _ask(self, attempts: Sequence[Attempt]) -> None:
        items = [{"id": number} | self._item(attempt) for number, attempt in enumerate(attempts, 1)]
        message = json.dumps({"subject": self.impact.report.target.title, "items": items}, ensure_ascii=False)
        reply = json_repair.loads(without_thinking(await self.complete(prompt("update"), message)))
        given = {str(entry.get("id")): entry for entry in _entries(reply)}
        for number, attempt in enumerate(attempts, 1):
            attempt.edit = _edit(attempt.affected, given.get(str(number), {}))

    def _item(self, attempt: Attempt) -> dict[str, Any]:
        place, findings = attempt.affected.place, attempt.affected.findings
        urgent = sorted(findings, key=lambda f: (f.kind == "new", place.text not in (f.contradicts or ())))
        item = {
            "sentence": place.text,
            "paragraph": unmark(place.paragraph).strip(),
            "users_own": place.users_own,
            "news": [self._news(finding, place) for finding in urgent[:_MOST_NEWS]],
        }
        last = {"last_replacement": attempt.edit and attempt.edit.replacement, "problems": attempt.problems}
        return item | (last if attempt.problems else {})

    def _news(self, finding: Finding, place: Place) -> dict[str, Any]:
        news: dict[str, Any] = {"kind": finding.kind, "citekey": finding.citekey}
        work = self.impact.work(finding.citekey)
        if finding.kind == "published" and work and work.published_as:
            news["published_citekey"], work = work.published_as, self.impact.work(work.published_as)
        if finding.kind in ("new", "published") and work:
            passages = [passage.text for passage in self.impact.passages(work.citekey, place, 3)]
            news |= {"title": work.title, "year": work.year, "passages": passages}
        return news

    async def _problems(self, attempt: Attempt) -> list[str]:
        place, edit = attempt.affected.place, attempt.edit
        if edit is None:
            return ["The reply held no edit for this item."]
        retracted = {each.citekey for each in attempt.affected.findings if each.kind == "retraction"}
        if edit.replacement is None:
            return ["It cites a retracted work, so it cannot stay as it is."] * bool(retracted)
        if problem := _misfit(place, edit.replacement):
            return [problem]
        text = replaced(place.paragraph, [(place, edit.replacement)], place.offset)
        # As a failed sentence may not pass by losing its citation, neither may one that is in doubt.
        before = Sentence(
            text=place.text, start=0, end=0, line=0, citekeys=[*place.citekeys], problems=[_IN_DOUBT]
        )
        findings = await check_text(
            text,
            LedgerCorpus(self.project),
            judge=self.judge,
            by_model=True,
            earlier=[Findings(sentences=[before])],
            unchanged_from=place.paragraph,
        )
        edit.checked = findings.sentences
        problems = [
            f"{problem.code}: {problem.message}"
            for sentence in edit.checked
            for problem in sentence.problems
            if problem.severity == "fault" or problem.code == "unsupported"
        ]
        if retracted and _stands_unchanged(place, edit):
            problems.append("retracted: Say so within the sentence that cites the work, not beside it.")
        return problems


def _entries(reply: object) -> list[dict[str, Any]]:
    if isinstance(reply, list):
        return [entry for item in reply for entry in _entries(item)]
    return (_entries(reply["edits"]) if "edits" in reply else [reply]) if isinstance(reply, dict) else []


def _edit(affected: Affected, entry: dict[str, Any]) -> Edit | None:
    given = entry.get("replacement", False)
    if not isinstance(given, str | None):
        return None
    text = given and tidy_draft(unmark(given.encode(errors="replace").decode()))
    if given and given.strip() and not text:
        return None
    if text and affected.place.statement.kind == "row":
        # A row is read without its outer walls.
        text = text.strip("| ")
    return Edit(
        sentence=affected.place.text,
        findings=[finding.id for finding in affected.findings],
        replacement=None if text == affected.place.text else text,
        reason=" ".join(str(entry.get("reason") or "").encode(errors="replace").decode().split())[:300],
    )


def _misfit(place: Place, replacement: str) -> str | None:
    words = iter(_WORD.findall(replacement.lower()))
    if place.users_own and not all(word in words for word in _WORD.findall(place.text.lower())):
        return "A person wrote this sentence. Keep every word of it, in order, and only add to it."
    if place.statement.kind == "row" and replacement:
        same_shape = "\n" not in replacement and len(cells(replacement)) == len(cells(place.text))
        return None if same_shape else "Give one table row, with as many cells as it has now."
    if re.search(r"^ {0,3}(?:#|```|~~~|===|---)", replacement, re.MULTILINE):
        return "Give sentences only, without headings or code."
    return None


def _stands_unchanged(place: Place, edit: Edit) -> bool:
    """The check passes over a sentence that is as it was, although this one has a fault now."""
    statements = read_statements(edit.replacement or "") if place.statement.kind != "row" else []
    silent = (each for each in statements if not owns_up(each.claim))
    return any((each.claim, each.cites) == (place.statement.claim, place.statement.cites) for each in silent)
