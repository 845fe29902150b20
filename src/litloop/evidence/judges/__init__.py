"""Choosing the judge."""

from litloop.errors import InputError
from litloop.evidence.judge import Complete, Judge
from litloop.evidence.judges.cached import CachedJudge
from litloop.evidence.judges.model import ModelJudge
from litloop.project.project import Project


def choose_judge(
    project: Project, complete: Complete | None, *, model_name: str, manuscript: bool = False
) -> Judge | None:
    """The judge that the settings name, else the first available. A `manuscript` goes to a model only by name."""
    wanted = project.settings.judge
    if wanted == "model" and complete is None:
        raise InputError("--judge model needs a model. Set LITLOOP_MODEL, or use --judge local or none.")
    if complete and (wanted == "model" or (wanted is None and not manuscript)):
        return CachedJudge(ModelJudge(complete, model_name), project)
    return None
