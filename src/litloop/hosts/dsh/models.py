"""The advisor and the judge on the model that the dsh conversation uses, so that no second key is needed."""

from collections.abc import AsyncGenerator, Mapping, Sequence
from contextlib import aclosing
from dataclasses import dataclass
from uuid import uuid4

from litloop.agent.models import ConfiguredModels
from litloop.evidence.judge import Complete
from litloop.hosts.dsh.wire import Message, Wire
from litloop.project.settings import Settings
from litloop.report.record import Usage
from litloop.workflows.budget import RESEARCH_SHARE, Meter, estimate_tokens
from litloop.workflows.models import Advisor, Exchange, ModelUnavailableError, StreamEvent, without_thinking


@dataclass(frozen=True)
class HostModels:
    wire: Wire
    provider: str
    model: str
    settings: Settings

    @property
    def name(self) -> str:
        return f"dsh:{self.model}"

    def complete(self, meter: Meter) -> Complete:
        async def complete(system: str, message: str) -> str:
            events = [event async for event in _Turns(self, meter, 1.0).answer(system, (), message)]
            return without_thinking("".join(event.text for event in events if event.kind == "text"))

        return complete

    def advisor(self, meter: Meter) -> Advisor:
        if chosen := self.settings.advisor_model:
            return ConfiguredModels(self.settings.model_copy(update={"model": chosen})).advisor(meter)
        return _Turns(self, meter, RESEARCH_SHARE)


@dataclass(frozen=True)
class _Turns:
    models: HostModels
    meter: Meter
    share: float

    async def answer(
        self, persona: str, history: Sequence[Exchange], question: str
    ) -> AsyncGenerator[StreamEvent]:
        route = {"provider": self.models.provider, "model": self.models.model}
        texts = [*(text for turn in history for text in (turn.question, turn.answer)), question]
        messages = [_message(text, route if index % 2 else None) for index, text in enumerate(texts)]
        # The estimate stands when the stream breaks off before dsh has counted.
        usage = Usage(requests=1, input_tokens=estimate_tokens("".join([persona, *texts])))
        with self.meter.reserving(usage.tokens, self.share):
            try:
                async with aclosing(
                    self.models.wire.stream(route | {"system": persona, "messages": messages})
                ) as chunks:
                    async for chunk in chunks:
                        usage.output_tokens += estimate_tokens(chunk.get("text", ""))
                        usage = usage_of(chunk["usage"]) if chunk["type"] == "usage" else usage
                        yield self._event(chunk)
            finally:
                self.meter.charge(usage)

    def _event(self, chunk: Message) -> StreamEvent:
        reason = chunk.get("reason", {})
        if cause := chunk.get("error") or reason.get("failure", {}).get("message"):
            raise ModelUnavailableError(f"dsh's model {self.models.model} failed: {cause}")
        if chunk["type"] == "finish":
            return StreamEvent("finished", reason["kind"])
        return StreamEvent("text" if chunk["type"] == "text-delta" else "reasoning", chunk.get("text", ""))


def usage_of(counted: Mapping[str, int]) -> Usage:
    """dsh counts cached tokens apart from the other input."""
    cached = counted.get("cacheReadTokens", 0)
    return Usage(
        requests=1,
        input_tokens=counted.get("inputTokens", 0) + counted.get("cacheWriteTokens", 0) + cached,
        output_tokens=counted.get("outputTokens", 0),
        cached_tokens=cached,
    )


def _message(text: str, said_by: Mapping[str, str] | None) -> Message:
    return {
        "id": str(uuid4()),
        "role": "assistant" if said_by else "user",
        "content": [{"type": "text", "text": text}],
        "source": {"kind": "model", **said_by} if said_by else {"kind": "user"},
    }
