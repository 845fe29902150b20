"""A detached process that carries out one run's pending consultation. Its arguments are ROOT and RUN."""

import asyncio
import sys

from litloop.agent.bench import workbench
from litloop.project.project import Project
from litloop.workflows.knowledge.consulting import Consulting
from litloop.workflows.knowledge.run import KnowledgeRun
from litloop.workflows.registry import choose


async def carry_out(root: str, run: str) -> None:
    with Project(root) as project:
        run = choose(project, run=run)
        async with workbench(project) as bench:
            await Consulting(KnowledgeRun(bench, run)).carry_out()


if __name__ == "__main__":
    asyncio.run(carry_out(*sys.argv[1:]))
