"""Requests to one model: streamed, retried a bounded number of times, and charged to a meter."""

import asyncio
import logging
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing, nullcontext

import httpx2
from pydantic_ai import exceptions
from pydantic_ai.direct import model_request_stream
from pydantic_ai.messages import (
    ModelMessage,
    ModelResponse,
    ModelResponseStreamEvent,
    PartDeltaEvent,
    PartStartEvent,
    TextPart,
    TextPartDelta,
    ThinkingPart,
    ThinkingPartDelta,
)
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.tools import ToolDefinition

from litloop.agent.endpoints import Endpoint
from litloop.agent.providers import build_model, http_client
from litloop.agent.sizes import message_tokens, request_tokens
from litloop.project.settings import Settings
from litloop.report.record import Usage
from litloop.workflows.budget import Meter
from litloop.workflows.models import ModelUnavailableError, StreamEvent

logger = logging.getLogger(__name__)

RETRY_WAITS: tuple[float, ...] = (1, 2, 5)
_LONGEST_WAIT = 60
_IDLE_SECONDS = 600


class ModelError(ModelUnavailableError):
    def __init__(self, message: str, *, passing: bool = False, wait: float = 0) -> None:
        super().__init__(message)
        self.passing = passing
        self.wait = wait


class ContextFullError(ModelError):
    """The provider refused the request as too long."""


class Client:
    def __init__(self, endpoint: Endpoint, settings: Settings, *, patient: bool = False) -> None:
        """A `patient` client never times out on silence; its caller keeps watch."""
        self.endpoint = endpoint
        self._settings = settings
        self._http = http_client(endpoint, None if patient else _IDLE_SECONDS)
        self._model = build_model(endpoint, self._http)

    async def aclose(self) -> None:
        await self._http.aclose()

    async def request(
        self,
        messages: Sequence[ModelMessage],
        meter: Meter | None,
        tools: Sequence[ToolDefinition] = (),
        *,
        share: float = 1.0,
        on_text: Callable[[str], None] | None = None,
    ) -> ModelResponse:
        """The whole response. `share` is how much of the budget this caller may use."""
        waits = iter(RETRY_WAITS)
        while True:
            try:
                async with aclosing(self.stream(messages, meter, tools, share=share)) as events:
                    async for event in events:
                        if isinstance(event, ModelResponse):
                            return event
                        if on_text and event.kind == "text":
                            on_text(event.text)
            except ModelError as error:
                wait = next(waits, None)
                if not error.passing or wait is None:
                    raise
                logger.warning("%s Trying again.", error)
                await asyncio.sleep(max(wait, error.wait))

    async def stream(
        self,
        messages: Sequence[ModelMessage],
        meter: Meter | None,
        tools: Sequence[ToolDefinition] = (),
        *,
        share: float = 1.0,
    ) -> AsyncGenerator[StreamEvent | ModelResponse]:
        """One attempt: its events as they come, then the whole response."""
        sent = request_tokens(messages, tools)
        parameters = ModelRequestParameters(function_tools=list(tools))
        with meter.reserving(sent, share) if meter else nullcontext():
            try:
                async with model_request_stream(
                    self._model, messages, model_request_parameters=parameters
                ) as stream:
                    try:
                        yield StreamEvent("started")
                        async for event in stream:
                            yield _neutral(event)
                    finally:
                        # A stream that breaks off has still been paid for.
                        response = stream.get()
                        if meter:
                            meter.charge(self._usage(response, sent))
            except exceptions.ModelEmptyResponseError:
                response = ModelResponse(parts=[])
            except (exceptions.AgentRunError, httpx2.HTTPError) as error:
                raise self._explain(error) from error
        yield response

    def _usage(self, response: ModelResponse, sent: int) -> Usage:
        # Some servers report no usage, and the budget must hold for them too.
        reported = response.usage
        read = reported.input_tokens or sent
        written = reported.output_tokens or message_tokens(response)
        return Usage(
            requests=1,
            input_tokens=read,
            output_tokens=written,
            cached_tokens=reported.cache_read_tokens,
            cost=self.endpoint.price(read, written, reported.cache_read_tokens, reported.cache_write_tokens),
        )

    def _explain(self, error: Exception) -> ModelError:
        model = f"The model {self.endpoint!r}"
        if not isinstance(error, exceptions.ModelHTTPError):
            cause = self._settings.scrub(f"{error} {error.__cause__ or ''}".strip())
            message = f"{model} at {self.endpoint.url} gave no complete reply ({cause}). Check its address."
            return ModelError(self._settings.scrub(message), passing=True)
        status = error.status_code
        said = f"{model} answered {status}: {self._settings.scrub(str(error.body))[:300]}."
        if isinstance(error, exceptions.ModelContextWindowExceededError):
            return ContextFullError(f"{said} Set LITLOOP_CONTEXT_TOKENS to its context window.")
        wait = error.retry_after or 0
        spent = status == 402 or isinstance(error, exceptions.ModelQuotaExceededError)
        passing = (status in (408, 429) or status >= 500) and not spent and wait <= _LONGEST_WAIT
        fix = " Check the account's balance." if spent else _FIXES.get(status, "")
        return ModelError(said + fix, passing=passing, wait=wait)


_FIXES = {401: " Check the key.", 403: " Check the key.", 404: " Check the model's name and address."}


def _neutral(event: ModelResponseStreamEvent) -> StreamEvent:
    match event:
        case (
            PartStartEvent(part=TextPart(content=text))
            | PartDeltaEvent(delta=TextPartDelta(content_delta=text))
        ):
            return StreamEvent("text", text)
        case PartStartEvent(part=ThinkingPart(content=thought)):
            return StreamEvent("reasoning", thought)
        case PartDeltaEvent(delta=ThinkingPartDelta(content_delta=more)):
            return StreamEvent("reasoning", more or "")
    return StreamEvent("reasoning")
