"""The advisor on the user's own model."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing

from pydantic_ai.messages import ModelMessage, ModelResponse, TextPart

from litloop.agent.client import Client
from litloop.agent.endpoints import Endpoint
from litloop.agent.messages import opening, said
from litloop.project.settings import Settings
from litloop.workflows.budget import RESEARCH_SHARE, Meter
from litloop.workflows.models import Exchange, StreamEvent


class ModelAdvisor:
    def __init__(self, endpoint: Endpoint, settings: Settings, meter: Meter) -> None:
        self._endpoint = endpoint
        self._settings = settings
        self._meter = meter

    async def answer(
        self, persona: str, history: Sequence[Exchange], question: str
    ) -> AsyncGenerator[StreamEvent]:
        first, *later = [*(exchange.question for exchange in history), question]
        messages: list[ModelMessage] = [opening(persona, first)]
        for exchange, follow_up in zip(history, later, strict=True):
            messages += [ModelResponse(parts=[TextPart(exchange.answer)]), said(follow_up)]
        async with (
            aclosing(Client(self._endpoint, self._settings, patient=True)) as client,
            aclosing(client.stream(messages, self._meter, share=RESEARCH_SHARE)) as events,
        ):
            async for event in events:
                yield StreamEvent("finished", _ending(event)) if isinstance(event, ModelResponse) else event


def _ending(response: ModelResponse) -> str:
    if response.tool_calls:
        return "a tool call, which was refused"
    return response.finish_reason or "none given"
