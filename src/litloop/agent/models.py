"""The user's configured model, in each role that a workflow has for one."""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from litloop.agent.endpoints import Endpoint
from litloop.evidence.judge import Complete
from litloop.project.settings import Settings
from litloop.workflows.budget import Meter
from litloop.workflows.models import Advisor

if TYPE_CHECKING:
    from litloop.agent.client import Client


class ConfiguredModels:
    """Checks the settings at once, but imports pydantic-ai only when a request is made."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.endpoint = Endpoint.named(settings.model, settings)
        self._advisor_endpoint = Endpoint.named(settings.advisor_model or settings.model, settings)

    @property
    def name(self) -> str:
        return repr(self.endpoint)

    @property
    def priced(self) -> bool:
        return all(end.price(1, 1) is not None for end in (self.endpoint, self._advisor_endpoint))

    @cached_property
    def client(self) -> "Client":
        from litloop.agent.client import Client

        return Client(self.endpoint, self.settings)

    def complete(self, meter: Meter | None) -> Complete:
        async def complete(system: str, message: str) -> str:
            from litloop.agent.messages import opening, spoken

            return spoken(await self.client.request([opening(system, message)], meter))

        return complete

    def advisor(self, meter: Meter) -> Advisor:
        from litloop.agent.advisor import ModelAdvisor

        return ModelAdvisor(self._advisor_endpoint, self.settings, meter)

    async def aclose(self) -> None:
        if client := self.__dict__.pop("client", None):
            await client.aclose()


@asynccontextmanager
async def configured_models(settings: Settings) -> AsyncIterator[ConfiguredModels | None]:
    """The model that the settings name, or None when they name none."""
    if not settings.has_model:
        yield None
        return
    async with aclosing(ConfiguredModels(settings)) as models:
        yield models


def completer(settings: Settings) -> Complete | None:
    """Single calls to the configured model, outside any run and its budget."""
    if not settings.has_model:
        return None
    Endpoint.named(settings.model, settings)

    async def complete(system: str, message: str) -> str:
        async with aclosing(ConfiguredModels(settings)) as models:
            return await models.complete(None)(system, message)

    return complete
