"""What a run and a loop both need before they start: the user's papers, and a budget that can hold."""

import logging
from collections.abc import Sequence
from pathlib import Path

from litloop.agent.models import ConfiguredModels
from litloop.errors import InputError
from litloop.project.project import Project
from litloop.workflows.budget import Budget
from litloop.workflows.workbench import Workbench

logger = logging.getLogger(__name__)


async def add_library(project: Project, paths: Sequence[Path | str]) -> list[str]:
    """Returns a line for each file that could not be read."""
    if not paths:
        return []
    from litloop.library.adding import add

    added = await add(project, [Path(path).expanduser() for path in paths])
    for failure in added.failed:
        logger.warning("%s", failure)
    if not project.ledger.works.library():
        raise InputError(
            "The library holds no readable paper. Give PDFs, text files or a bibliography export."
        )
    return [Path(f.path).name + (f":{f.line}" if f.line else "") for f in added.failed]


def affordable(bench: Workbench, budget: Budget) -> Budget:
    if budget.cost and isinstance(bench.models, ConfiguredModels) and not bench.models.priced:
        raise InputError(
            f"The price of {bench.models.name} is unknown, so --max-cost cannot hold. Use --max-tokens."
        )
    return budget
