"""What an adapter hands to a workflow: the project, the sources, and a model if it has one."""

import asyncio
from collections.abc import Callable, Coroutine, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from typing import Self

from litloop.library.discovery import Discovery
from litloop.project.project import Project
from litloop.workflows.models import Models


@dataclass
class Workbench:
    project: Project
    models: Models | None = None
    delegates: bool = False
    """Whether the adapter runs miners through our `delegate` tool. A host has its own sub-agents."""
    patience: float | None = None
    """Seconds that one tool call may wait for the advisor. None waits until it is done."""
    detach: Callable[[str], None] | None = None
    """Carries out a run's pending consultation in another process, for adapters that exit after a call."""

    _discoveries: dict[tuple[str, ...], Discovery] = field(default_factory=dict, init=False)
    _open: AsyncExitStack = field(default_factory=AsyncExitStack, init=False)

    async def discovery(self, sources: Sequence[str], scope: str) -> Discovery:
        """Every workflow on the same sources shares their connections and rate limits."""
        key = tuple(sources)
        if key not in self._discoveries:
            self._discoveries[key] = await self._open.enter_async_context(Discovery(self.project, key))
        return self._discoveries[key].within(scope)

    def in_background(self, job: Coroutine[None, None, None]) -> asyncio.Task[None]:
        """Run a job that outlives the tool call that began it, until the workbench closes."""
        task = asyncio.create_task(job)
        self._open.push_async_callback(asyncio.wait, [task])
        self._open.callback(task.cancel)
        return task

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._open.aclose()
