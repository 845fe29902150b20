"""Listening to one turn of the advisor. It may take any time, as long as it shows signs of life."""

import asyncio
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from dataclasses import dataclass, field

from litloop.errors import LitloopError
from litloop.project.settings import Settings
from litloop.workflows.budget import estimate_tokens
from litloop.workflows.models import StreamEvent, without_thinking


class ConsultationError(LitloopError):
    """The advisor gave no answer. The message is the cause."""


@dataclass
class _Heard:
    events: int = 0
    tokens: int = 0
    pieces: list[str] = field(default_factory=list)
    finish_reason: str | None = None


async def listen(
    turn: AsyncGenerator[StreamEvent],
    settings: Settings,
    on_poll: Callable[[int], None],
    log: Callable[[str], None],
) -> str:
    """The verbatim answer. `on_poll` is given the tokens so far, and may raise. Time is the event loop's."""
    heard = _Heard()
    reading = asyncio.create_task(_read(turn, heard))
    try:
        await _keep_watch(reading, heard, settings, on_poll, log)
    finally:
        reading.cancel()
        await asyncio.wait([reading])
    reading.result()
    answer = "".join(heard.pieces)
    if heard.finish_reason is None:
        raise ConsultationError("The advisor's conversation is gone: its stream broke off.")
    if not without_thinking(answer):
        raise ConsultationError(
            f"The advisor's turn ended without text (finish reason: {heard.finish_reason})."
        )
    return answer


async def _read(turn: AsyncGenerator[StreamEvent], heard: _Heard) -> None:
    async with aclosing(turn):
        async for event in turn:
            heard.events += 1
            heard.tokens += max(1, estimate_tokens(event.text))
            if event.kind == "text":
                heard.pieces.append(event.text)
            elif event.kind == "finished":
                heard.finish_reason = event.text


async def _keep_watch(
    reading: asyncio.Task[None],
    heard: _Heard,
    settings: Settings,
    on_poll: Callable[[int], None],
    log: Callable[[str], None],
) -> None:
    clock, interval = asyncio.get_running_loop().time, settings.advisor_health_ms / 1000
    began, checks, silent, events_before = clock(), 0, 0, 0
    while not (await asyncio.wait([reading], timeout=settings.advisor_poll_ms / 1000))[0]:
        on_poll(heard.tokens)
        if clock() - began < (checks + 1) * interval:
            continue
        checks += 1
        silent = silent + 1 if heard.events == events_before else 0
        events_before = heard.events
        log(f"health check {checks}: {clock() - began:.0f} s, {heard.events} events, {silent} silent checks")
        if not heard.events and checks >= settings.advisor_max_pending_ticks:
            raise ConsultationError(f"The advisor's turn had not started after {checks} health checks.")
        if silent >= settings.advisor_max_silent_ticks:
            raise ConsultationError(f"The advisor was silent for {silent} health checks in a row.")
