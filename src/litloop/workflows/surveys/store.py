"""The surveys of a project. A stage stands as its loop does, whatever `survey.json` says."""

import json
import logging
import re
import unicodedata
from pathlib import Path

from litloop.errors import InputError
from litloop.project.files import read_document, write_atomically
from litloop.project.project import Project
from litloop.project.slugs import first_free, slugify
from litloop.workflows.loops.commands import Stage
from litloop.workflows.loops.record import LoopFile, LoopRecord, LoopStatus, SurveyPlace
from litloop.workflows.surveys.survey import ORDER, StageState, StageStatus, Survey

logger = logging.getLogger(__name__)

_STAGE_STATUS: dict[LoopStatus, StageStatus] = {
    "running": "running",
    "closed": "done",
    "failed": "failed",
    "stalled": "failed",
    "aborted": "pending",
}


class Surveys:
    def __init__(self, project: Project) -> None:
        self._project = project

    def folder(self, slug: str) -> Path:
        return self._project.layout.surveys / slug

    def all(self) -> list[Survey]:
        """One that is damaged is named and left out."""
        surveys: list[Survey] = []
        for folder in sorted(self._project.layout.surveys.glob("*/")):
            try:
                surveys += filter(None, [self.get(folder.name)])
            except InputError as error:
                logger.warning("%s", error)
        return surveys

    def about(self, topic: str) -> Survey:
        """The survey that has this topic or slug, or else a new one, which is not yet saved."""

        def is_another(slug: str) -> bool:
            survey = self.get(slug)
            return bool(
                survey and _gist(topic) not in (_gist(survey.topic), _gist(slug)) and not survey.legacy
            )

        named = (folder.name for folder in self._project.layout.surveys.glob("*/") if folder.name == topic)
        slug = next(named, None) or first_free(slugify(topic), is_another)
        return self.get(slug) or Survey(slug=slug, topic=topic)

    def get(self, slug: str) -> Survey | None:
        path = self.folder(slug) / "survey.json"
        survey = read_document(path, Survey) if path.exists() else self._without_a_file(slug)
        if survey:
            survey.slug = slug
            survey.stages = {stage: self._vouched(survey, stage) for stage in ORDER}
        return survey

    def save(self, survey: Survey) -> None:
        content = json.dumps(survey.to_json(), ensure_ascii=False, indent=2)
        write_atomically(
            self._project.layout.inside(self.folder(survey.slug)) / "survey.json", content + "\n"
        )

    def write_back(self, slug: str) -> None:
        """Bring the file into line with the loops. A damaged one must not keep a loop from ending."""
        try:
            if survey := self.get(slug):
                self.save(survey)
        except InputError as error:
            logger.warning("%s", error)

    def _without_a_file(self, slug: str) -> Survey | None:
        """What the ledger knows of the folder or, if it knows nothing, a report that came before stages."""
        if not self.folder(slug).is_dir():
            return None
        survey = None
        for loop in self._project.ledger.documents.all(LoopRecord):
            if loop.survey and loop.survey.slug == slug:
                survey = survey or Survey(slug=slug, topic=loop.arg)
                survey.begin(loop.survey.stage, loop.id)
        if survey or not (self.folder(slug) / "report.md").is_file():
            return survey
        stages = {stage: StageState(status="skipped", reason="legacy") for stage in ORDER}
        stages["report"] = StageState(status="done", reason="legacy")
        return Survey(slug=slug, topic=slug, legacy=True, stages=stages)

    def _vouched(self, survey: Survey, stage: Stage) -> StageState:
        state = survey.stages[stage]
        loop = self._loop(state.loop_id) if state.loop_id else None
        if loop and loop.survey == SurveyPlace(slug=survey.slug, stage=stage):
            status = _STAGE_STATUS[loop.status]
            reason = loop.fail_reason if status == "failed" else None
            return StageState(status=status, loop_id=loop.id, reason=reason)
        if state.status == "done" and not (survey.legacy and stage == "report" and state.reason == "legacy"):
            return StageState(reason="survey.json says done, but no closed loop stands behind that")
        return state

    def _loop(self, id: str) -> LoopFile | None:
        """In a copy of the project that came without the ledger, the loop's file has to do."""
        if record := self._project.ledger.documents.get(LoopRecord, id):
            return record
        try:
            return read_document(self._project.layout.loops / f"{Path(id).name}.json", LoopFile)
        except InputError:
            return None


def _gist(topic: str) -> list[str]:
    """Case and punctuation make no other topic, but C, C++ and C# are three."""
    return re.findall(r"[^\W_]+[+#]*", unicodedata.normalize("NFKC", topic).lower())
