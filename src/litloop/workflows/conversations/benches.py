"""The workbenches and workflows that one adapter keeps open."""

import asyncio
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack
from pathlib import Path
from typing import Self

from litloop.project.project import Project
from litloop.project.settings import Settings
from litloop.workflows import registry
from litloop.workflows.conversations.seats import Hold
from litloop.workflows.workbench import Workbench
from litloop.workflows.workflow import Workflow


class Benches:
    """Conversations on one project share its connections and rate limits, and nothing else."""

    def __init__(self, open_bench: Callable[[Project], AbstractAsyncContextManager[Workbench]]) -> None:
        self._open_bench = open_bench
        self._benches: list[Workbench] = []
        self._workflows: dict[Hold, Workflow] = {}
        self._opening = asyncio.Lock()
        self._open = AsyncExitStack()

    async def at(self, root: Path, settings: Settings | None = None) -> Workbench:
        project = Project(root, settings)
        async with self._opening:
            for bench in self._benches:
                if (bench.project.layout.root, bench.project.settings) == (
                    project.layout.root,
                    project.settings,
                ):
                    return bench
            bench = await self._open.enter_async_context(self._open_bench(self._open.enter_context(project)))
            self._benches.append(bench)
            return bench

    async def workflow(self, hold: Hold) -> Workflow:
        """Under the flags that it was opened with."""
        if hold not in self._workflows:
            with Project(hold.root) as project:
                registry.choose(project, run=hold.id)
            bench = await self.at(project.layout.root, project.settings)
            self._workflows.setdefault(hold, registry.load(bench, hold.id))
        return self._workflows[hold]

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._open.aclose()
