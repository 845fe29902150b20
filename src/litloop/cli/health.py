"""The checks of `litloop doctor`. Each is a small function in `CHECKS`."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal, get_args

from litloop.agent.models import completer
from litloop.errors import InputError, LitloopError, UnavailableError
from litloop.evidence.judges import choose_judge
from litloop.hosts.health import check_hosts
from litloop.library.meaning.model_files import find_model
from litloop.library.selection import default_services
from litloop.project.ledger.searches import SourceOutcome
from litloop.project.project import Project
from litloop.project.settings import ServiceName
from litloop.sources.services import Services

_MODEL_PATIENCE_SECONDS = 90
_NOT_CONTACTED = "Not contacted, because of --offline."
_CHECKS_REFERENCES = ("crossref", "doi")
_BETTER_WITH = {
    "openalex": ("openalex_api_key", "A free key gives ten times the daily budget"),
    "crossref": ("email", "A contact address triples the rate"),
    "semanticscholar": ("semanticscholar_api_key", "Without a key it is often busy"),
}


@dataclass(frozen=True)
class Health:
    """How one part stands. None means that it was not, or could not be, found out."""

    name: str
    state: Literal["ok", "off", "warning", "problem"]
    """`off` is not set up; `warning` is a failure of something that is only used when asked for."""
    detail: str
    """What is in use, or the cause and the fix."""
    set_up: bool = True
    reachable: bool | None = None
    entitled: bool | None = None


Check = Callable[[Project, Services], Awaitable[Health]]


async def _model(project: Project, _: Services) -> Health:
    settings = project.settings
    try:
        complete = completer(settings)
    except InputError as error:
        return Health("model", "problem", str(error), set_up=False)
    if complete is None:
        fix = "Choose one with `litloop config set model deepseek:deepseek-flash`, and store its key."
        return Health("model", "off", f"No model is set. {fix}", set_up=False)
    if settings.offline:
        return Health("model", "ok", f"{settings.model}. {_NOT_CONTACTED}")
    try:
        await asyncio.wait_for(complete("Answer in one word.", "Are you there?"), _MODEL_PATIENCE_SECONDS)
    except TimeoutError:
        return Health(
            "model", "problem", f"{settings.model} did not answer. Check its server.", reachable=False
        )
    except LitloopError as error:
        return Health("model", "problem", settings.scrub(str(error)))
    return Health("model", "ok", settings.model, reachable=True, entitled=True)


async def _judge(project: Project, _: Services) -> Health:
    settings = project.settings
    try:
        judge = choose_judge(project, completer(settings), model_name=settings.model)
    except LitloopError as error:
        return Health("judge", "problem", str(error), set_up=False)
    if judge is None:
        detail = "Quotes and numbers are checked, but not support. Set a model, or install litloop[local]."
        return Health("judge", "off", detail, set_up=False)
    return Health("judge", "ok", judge.name)


async def _embedder(project: Project, _: Services) -> Health:
    name = project.settings.embedder
    if name.lower() == "none":
        return Health("embedder", "off", "Ranking is by keywords only.", set_up=False)
    try:
        find_model(name, offline=True)
    except UnavailableError as error:
        return Health("embedder", "warning", f"{name} {error}", set_up=False)
    return Health("embedder", "ok", name)


async def _library(project: Project, _: Services) -> Health:
    try:
        count = len(project.ledger.works.library())
    except LitloopError as error:
        return Health("library", "problem", str(error))
    if count:
        return Health("library", "ok", f"{count:,} works in {project.layout.root}")
    return Health("library", "off", "It is empty. Put papers into it with `litloop add`.", set_up=False)


async def _service(name: str, project: Project, services: Services) -> Health:
    settings, service = project.settings, services[name]
    if name == "scopus" and not service.key:
        fix = "Get one at dev.elsevier.com, and store it with `litloop config set scopus_api_key`."
        return Health(name, "off", f"There is no key. {fix}", set_up=False)
    if settings.offline:
        return Health(name, "ok", _NOT_CONTACTED)
    outcome = (await service.probe()).outcome
    setting, gain = _BETTER_WITH.get(name, ("", ""))
    advice = f"{gain}: `litloop config set {setting}`." if setting and not getattr(settings, setting) else ""
    needed = name in (*default_services(settings), *_CHECKS_REFERENCES)
    return _judged(name, outcome, service.budget and f"{service.budget}.", advice, needed=needed)


async def _web(project: Project, services: Services) -> Health:
    if services.web is None:
        return Health("web", "off", "Web search is switched off.", set_up=False)
    using = f"Through {services.web.title}."
    if project.settings.offline:
        return Health("web", "ok", f"{using} {_NOT_CONTACTED}")
    outcome = (await services.web.search("open access", 1)).outcome
    return _judged("web", outcome, using, needed=services.web.name != "ddgs")


def _judged(name: str, outcome: SourceOutcome, *remarks: str, needed: bool) -> Health:
    reachable = outcome.status != "unreachable"
    return Health(
        name,
        "ok" if outcome.answered else "problem" if needed else "warning",
        " ".join(filter(None, (outcome.detail, *remarks))),
        reachable=reachable,
        entitled=outcome.status != "not_entitled" if reachable else None,
    )


CHECKS: list[Check] = [
    _model,
    _judge,
    _embedder,
    _library,
    *(partial(_service, name) for name in get_args(ServiceName)),
    _web,
]


async def examine(project: Project) -> list[Health]:
    """Run every check, side by side and past the cache. Hosts are listed only where litloop was installed."""
    async with Services(project.settings, fresh=True) as services:
        report = await asyncio.gather(*(check(project, services) for check in CHECKS))
    hosts = (Health(each.host, "ok" if each.ok else "problem", each.detail) for each in check_hosts())
    return [*report, *hosts]
