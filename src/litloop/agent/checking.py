"""Auditing a manuscript with the judge that the user has asked for."""

import logging
from collections.abc import Sequence
from pathlib import Path

from litloop.agent.models import completer
from litloop.evidence.audit import Audit, audit
from litloop.evidence.judge import Judge
from litloop.evidence.judges import choose_judge
from litloop.project.project import Project
from litloop.project.settings import JudgeName

logger = logging.getLogger(__name__)


async def check(
    project: Project,
    *files: Path | str,
    bib: Sequence[Path | str] = (),
    against: Sequence[Path | str] = (),
    deep: bool = False,
    judge: JudgeName | None = None,
    encoding: str | None = None,
) -> Audit:
    """Audit references, and with `deep` the citing sentences. Only `judge="model"` sends text to a model."""
    deep = deep or judge in ("model", "local")
    return await audit(
        project,
        *map(Path, files),
        bib=[Path(path) for path in bib],
        against=[Path(path) for path in against],
        deep=deep,
        judge=_judge(project, judge) if deep else None,
        encoding=encoding,
    )


def _judge(project: Project, asked: JudgeName | None) -> Judge | None:
    settings = project.settings
    if asked is None and settings.judge == "model":
        logger.info("A manuscript goes to the model only with --judge model, whatever the settings say.")
        asked = "none"
    complete = completer(settings) if asked == "model" else None
    return choose_judge(project, complete, model_name=settings.model, manuscript=True, wanted=asked)
