"""From findings to the sentences that they may affect."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from litloop.evidence.judge import Case, Judge
from litloop.evidence.rules.retractions import owns_up
from litloop.library.passages import keyword_scores, sentences_of
from litloop.project.project import Project
from litloop.workflows.recall import passages_about
from litloop.workflows.updates.bearing import Bearing, Fit, Paper, Said
from litloop.workflows.updates.reading import Place, Report
from litloop.workflows.updates.watch import Finding
from litloop.works.record import Work
from litloop.works.script import mostly_cjk
from litloop.works.text import Passage

_WORTH_JUDGING = 0.15
_JUDGED_FOR_A_WORK = 4
_MOST_JUDGED = 80


@dataclass(frozen=True)
class Affected:
    place: Place
    findings: list[Finding]


class Impact:
    """Worked out anew from the report's text, so it follows the user's edits."""

    def __init__(self, project: Project, report: Report) -> None:
        self._project = project
        self.report = report
        self._bearing = Bearing([Said(p.statement.claim, p.citekeys, p.evidence) for p in report.places])
        self._fits: dict[str, list[Fit]] = {}

    def of(self, findings: Sequence[Finding]) -> list[Affected]:
        """In the order of the report."""
        reached = [(finding, set(self.places(finding))) for finding in findings]
        every = (
            Affected(place, [f for f, places in reached if place in places]) for place in self.report.places
        )
        return [affected for affected in every if affected.findings]

    def places(self, finding: Finding) -> list[Place]:
        """Those that the finding touches, and that do not take it into account yet."""
        report, key = self.report, finding.citekey
        if finding.kind == "new":
            touched = [
                place
                for place, fit in zip(report.places, self._fit(finding), strict=True)
                if fit.close or place.text in (finding.contradicts or ())
                if key not in report.cited_around(place)
            ]
        else:
            touched = [p for p in report.places if key in p.citekeys and not self._says_so(p, finding)]
        return [place for place in touched if place.text not in finding.settled]

    def work(self, key: str) -> Work | None:
        return self.report.works.get(key) or self._project.ledger.works.get(key)

    def passages(self, key: str, place: Place, count: int) -> list[Passage]:
        """What the work says that comes closest to the sentence."""
        known = self._project.ledger.works.get(key)
        return passages_about(self._project, key, _wanted(place), count) if known else []

    def nearest(self, key: str, place: Place) -> Passage | None:
        """The one sentence of the work that does."""
        found = [
            (passage, text) for passage in self.passages(key, place, 2) for text in sentences_of(passage.text)
        ]
        scores = keyword_scores(_wanted(place), [text for _, text in found])
        passage, text = found[scores.index(max(scores))] if found else (None, "")
        return passage and passage.model_copy(update={"text": " ".join(text.split())})

    async def weigh(self, findings: Sequence[Finding], judge: Judge) -> None:
        """Have a judge look for contradictions, also where few words are shared. The likeliest go first."""
        waiting = [finding for finding in findings if finding.kind == "new" and finding.contradicts is None]
        waiting.sort(key=lambda finding: -max((fit.score for fit in self._fit(finding)), default=0))
        cases: list[tuple[Finding, Place, Case]] = []
        judged = []
        for finding in waiting:
            if len(cases) < _MOST_JUDGED:
                cases += self._cases(finding)
                judged.append(finding)
        verdicts = await judge.judge([case for *_, case in cases])
        pairs = list(zip(cases, verdicts, strict=True))
        for finding in judged:
            own = [(place, verdict) for (about, place, _), verdict in pairs if about is finding]
            against = [place.text for place, verdict in own if verdict.support == "contradicted"]
            if against or all(verdict.lasting for _, verdict in own):
                finding.contradicts = against

    def _cases(self, finding: Finding) -> Iterator[tuple[Finding, Place, Case]]:
        ranked = sorted(zip(self.report.places, self._fit(finding), strict=True), key=lambda p: -p[1].score)
        for rank, (place, fit) in enumerate(ranked):
            if fit.close or (rank < _JUDGED_FOR_A_WORK and fit.score >= _WORTH_JUDGING):
                title = self._project.ledger.works.require(finding.citekey).title
                passages = (title, *(passage.text for passage in self.passages(finding.citekey, place, 2)))
                yield finding, place, Case(place.statement.claim, passages)

    def _fit(self, finding: Finding) -> list[Fit]:
        if finding.citekey not in self._fits:
            self._fits[finding.citekey] = self._bearing.of(self._paper(finding))
        return self._fits[finding.citekey]

    def _paper(self, finding: Finding) -> Paper:
        work = self._project.ledger.works.require(finding.citekey)
        if work.retracted:
            return Paper("", ())
        # A whole paper mentions nearly every word of its field, so only its passages on the question count.
        wanted = " ".join([self.report.target.title, *finding.queries])
        texts = [work.abstract, *(p.text for p in passages_about(self._project, work.citekey, wanted, 3))]
        return Paper(work.title, [part for text in texts for part in sentences_of(text)], finding.cites)

    def _says_so(self, place: Place, finding: Finding) -> bool:
        if finding.kind == "retraction":
            return owns_up(place.statement.claim)
        return (
            finding.kind == "published" and self.report.works[finding.citekey].published_as in place.citekeys
        )


def _wanted(place: Place) -> str:
    same_script = mostly_cjk(place.statement.claim) == mostly_cjk(place.evidence)
    return place.statement.claim if same_script else f"{place.statement.claim} {place.evidence}"
