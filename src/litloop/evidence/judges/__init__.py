"""Choosing the judge."""

from importlib.util import find_spec

from litloop.errors import InputError
from litloop.evidence.judge import Complete, Judge
from litloop.evidence.judges.cached import CachedJudge
from litloop.evidence.judges.model import ModelJudge
from litloop.evidence.judges.weights import on_disk
from litloop.project.project import Project
from litloop.project.settings import JudgeName, Settings

_EXTRA = ("py3langid", "safetensors")


def choose_judge(
    project: Project,
    complete: Complete | None,
    *,
    model_name: str,
    manuscript: bool = False,
    wanted: JudgeName | None = None,
) -> Judge | None:
    """The judge that is `wanted`, else the one that the settings name, else the first available.

    A `manuscript` goes to a model only by name. Nothing is downloaded or loaded here.
    """
    settings = project.settings
    wanted = wanted or settings.judge
    if wanted == "model" and complete is None:
        raise InputError("--judge model needs a model. Set LITLOOP_MODEL, or use --judge local or none.")
    if complete and (wanted == "model" or (wanted is None and not manuscript)):
        return CachedJudge(ModelJudge(complete, model_name), project)
    if wanted == "none":
        return None
    if obstacle := _obstacle_to_local(settings):
        if wanted == "local":
            raise InputError(obstacle)
        return None
    from litloop.evidence.judges.local import LocalJudge

    return LocalJudge(settings.local_judge, asked_for=wanted == "local")


def _obstacle_to_local(settings: Settings) -> str | None:
    if not all(map(find_spec, _EXTRA)):
        return (
            "--judge local needs the extra litloop[local]. "
            "Install it, for example with `pip install '.[local]'` in litloop's folder."
        )
    if settings.local_judge.lower() == "none":
        return "--judge local is switched off by LITLOOP_LOCAL_JUDGE=none. Unset that, or name a model."
    if not on_disk(settings.local_judge) and settings.offline:
        return (
            f"The local judge's model {settings.local_judge} has not been downloaded. Judge once without "
            "--offline, or set LITLOOP_LOCAL_JUDGE to a folder that holds the model."
        )
    return None
