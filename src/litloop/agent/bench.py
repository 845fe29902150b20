"""A workbench with the user's configured model on it."""

import subprocess
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from litloop.agent.models import configured_models
from litloop.project.project import Project
from litloop.workflows.workbench import Workbench

OUTSIDE_PATIENCE_SECONDS = 45
"""Below the shortest time-out that a host puts on a call."""


@asynccontextmanager
async def workbench(project: Project, *, outside: bool = False) -> AsyncIterator[Workbench]:
    """`outside` is for an agent that is not ours: no call waits long, and no job dies with this process."""
    async with configured_models(project.settings) as models:
        bench = Workbench(project, models, delegates=not outside)
        if outside:
            bench.patience, bench.detach = OUTSIDE_PATIENCE_SECONDS, partial(_consult_detached, project)
        async with bench:
            yield bench


def _consult_detached(project: Project, run: str) -> None:
    # -P keeps a project folder's own files off the import path.
    command = [sys.executable, "-P", "-m", "litloop.agent.consultation", str(project.layout.root), run]
    silent = subprocess.DEVNULL
    subprocess.Popen(command, stdin=silent, stdout=silent, stderr=silent, start_new_session=True)
