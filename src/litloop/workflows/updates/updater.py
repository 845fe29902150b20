"""One update of one report: look again, remember what is new, propose a revision, and apply it if told to."""

import logging
from datetime import datetime
from typing import Literal

from litloop.errors import UnavailableError
from litloop.evidence.judges import choose_judge
from litloop.project.project import Project
from litloop.workflows.budget import BudgetSpentError, Meter
from litloop.workflows.models import Models
from litloop.workflows.updates import news
from litloop.workflows.updates.affected import Impact
from litloop.workflows.updates.looking import Gap, look
from litloop.workflows.updates.reading import Place, Report, one_line
from litloop.workflows.updates.result import Update, news_of
from litloop.workflows.updates.revising import Reviser
from litloop.workflows.updates.rewriting import revise
from litloop.workflows.updates.target import Target
from litloop.workflows.updates.watch import Edit, Finding, Watch

logger = logging.getLogger(__name__)

_MOST_REVISED = 40


class Updater:
    """Each step saves what it has found, and reads the report anew, which may be open in an editor."""

    def __init__(self, project: Project, target: Target, models: Models | None) -> None:
        self._project, self._target = project, target
        self._scope = f"update:{target.id}:{datetime.now():%Y%m%dT%H%M%S%f}"
        self._meter = Meter(project.ledger, self._scope)
        self._complete = models.complete(self._meter) if models else None
        self._model = models.name if models else "none"
        self._judge = choose_judge(project, self._complete, model_name=self._model)
        self._watch = project.ledger.documents.get(Watch, target.id) or Watch()
        for finding in self._watch.findings:
            (finding.citekey,) = news.present(project, [finding.citekey])
        self._fresh: list[Finding] = []
        self._failures: dict[str, str] = {}
        self._gaps: list[Gap] = []
        self._notes: list[str] = []
        self._unavailable = False

    async def look(self, *, online: bool) -> None:
        project, target, watch = self._project, self._target, self._watch
        held = project.ledger.changes.held_at(target.searched)
        works = list(news.relied_on(project, self._report()).values())
        began = datetime.now().astimezone()
        seen = await look(project, target, works, watch, self._scope, online=online)
        report, told = self._report(), {finding.id for finding in watch.findings}
        found = news.changes(project, report, seen)
        found += news.new_works(project, Impact(project, report), seen, watch, held)
        self._fresh = [finding for finding in found if finding.id not in told]
        watch.findings += self._fresh
        listed = (each.hit.work.citekey for each in seen.sightings if not each.in_library)
        watch.listed = sorted(news.present(project, [*watch.listed, *listed]))
        watch.missed = [gap.what for gap in seen.gaps]
        watch.looked = began if online and not seen.gaps else watch.looked
        self._save()
        self._gaps += seen.gaps
        self._notes += seen.notes
        self._unavailable = bool(seen.gaps) and not (seen.answered or self._fresh)

    async def propose(self) -> None:
        """A model that fails costs the proposal, and none of the findings."""
        impact = Impact(self._project, self._report())
        try:
            if self._judge:
                await impact.weigh(self._open(impact), self._judge)
                self._save()
            await self._revise(impact)
        except (UnavailableError, BudgetSpentError) as error:
            status = "out_of_budget" if isinstance(error, BudgetSpentError) else "unreachable"
            self._gaps.append(Gap("the revision", "model", status, str(error)))
            self._unavailable |= status == "unreachable"

    async def finish(self, *, apply: bool, dismiss: bool) -> Update:
        impact = Impact(self._project, self._report())
        findings = self._open(impact)
        edits = self._edits(impact, findings)
        by_sentence = {edit.sentence: edit for _, edit in edits}
        just_found = {finding.id for finding in self._fresh}
        earlier = [finding for finding in findings if finding.id not in just_found]
        fresh, pending = (
            news_of(impact, part, by_sentence, self._failures) for part in (self._fresh, earlier)
        )
        diff = None
        if any(edit.replacement is not None for _, edit in edits):
            revision = await revise(self._project, impact.report, edits)
            diff = revision.diff(self._project)
            if apply:
                revision.save(self._project)
                self._settle(impact, findings, edits)
        if dismiss:
            for finding in self._watch.findings:
                finding.closed = True
            self._watch.edits = []
            self._save()
        status: Literal["complete", "partial", "unavailable"] = "partial" if self._gaps else "complete"
        return Update(
            self._target.id,
            self._target.path,
            "unavailable" if self._unavailable else status,
            fresh,
            pending,
            diff,
            apply and bool(diff),
            dismiss,
            self._gaps,
            self._notes,
            self._meter.account.usage,
        )

    async def _revise(self, impact: Impact) -> None:
        findings = self._open(impact)
        done = {edit.sentence: edit for _, edit in self._edits(impact, findings)}
        waiting = list({a.place.text: a for a in impact.of(findings) if a.place.text not in done}.values())
        if not waiting:
            return
        if self._complete is None:
            self._notes.append("With a model (--model), a revision of these sentences would be proposed.")
            return
        if not impact.report.is_at_home:
            self._notes.append(
                "A revision cannot be checked, since this ledger lacks works that the report cites."
            )
            return
        if len(waiting) > _MOST_REVISED:
            self._notes.append(f"One update revises {_MOST_REVISED} sentences. Run it again for the others.")
            waiting.sort(key=lambda affected: all(finding.kind == "new" for finding in affected.findings))
        logger.info("Revising %s sentences.", len(waiting[:_MOST_REVISED]))
        self._watch.edits = list(done.values())
        reviser = Reviser(self._project, impact, self._complete, self._judge)
        async for attempt in reviser.attempts(waiting[:_MOST_REVISED]):
            if attempt.edit and not attempt.problems:
                self._watch.edits.append(attempt.edit.model_copy(update={"model": self._model}))
                self._save()
            else:
                place, cause = attempt.affected.place, attempt.problems[0]
                self._failures[place.text] = f"No revision passed the check. {cause}"
                self._gaps.append(
                    Gap(f"the revision of line {place.statement.line}", "model", "rejected", cause)
                )

    def _open(self, impact: Impact) -> list[Finding]:
        """Those that still touch a sentence, or whose work the report has yet to take up."""
        cited = impact.report.works
        included = news.relied_on(self._project, impact.report).keys() - cited.keys()
        return [
            finding
            for finding in self._watch.findings
            if not finding.closed and impact.work(finding.citekey)
            if impact.places(finding)
            or (finding.citekey not in cited if finding.kind == "new" else finding.citekey in included)
        ]

    def _edits(self, impact: Impact, findings: list[Finding]) -> list[tuple[Place, Edit]]:
        """An edit lapses when the user changes its sentence, or further news touches that."""
        edits = {edit.sentence: edit for edit in self._watch.edits}
        return [
            (affected.place, edit)
            for affected in impact.of(findings)
            if (edit := edits.get(affected.place.text))
            and {finding.id for finding in affected.findings} <= set(edit.findings)
        ]

    def _settle(self, impact: Impact, findings: list[Finding], edits: list[tuple[Place, Edit]]) -> None:
        """Close what the revision has answered in full. What it says is not itself in need of one."""
        now = [place.text for place in self._report().places]
        became = {
            place.text: [text for text in now if text in one_line(edit.replacement or place.text)]
            for place, edit in edits
        }
        own = [place.text for place in impact.report.places if place.users_own]
        self._watch.users_own = [text for old in own for text in became.get(old, [old])]
        for finding in findings:
            touched = {place.text for place in impact.places(finding)}
            finding.closed = bool(touched) and touched <= became.keys()
            finding.settled += [text for texts in became.values() for text in texts]
        self._watch.edits = []
        self._save()

    def _report(self) -> Report:
        return Report(self._project, self._target, self._watch.users_own)

    def _save(self) -> None:
        self._project.ledger.documents.put(self._target.id, self._watch)
