"""From a report to what has changed since it was written: `update`."""

from collections.abc import Sequence
from pathlib import Path

from litloop.agent.models import configured_models
from litloop.agent.preparing import add_library
from litloop.errors import InputError
from litloop.project.project import Project
from litloop.workflows.updates.result import Update
from litloop.workflows.updates.target import find_target
from litloop.workflows.updates.updater import Updater


async def update(
    project: Project,
    name: str | None = None,
    *,
    library: Sequence[Path | str] = (),
    apply: bool = False,
    dismiss: bool = False,
    pending: bool = False,
    online: bool = False,
) -> Update:
    """Repeat the searches of a run or survey, by default the latest, and say what is new and what it affects.

    With a model, a revision is proposed; only `apply` writes it into the report. `dismiss` closes whatever
    is still open. `pending` asks no source and no model, and so acts on just what was shown before.
    `online` lets a report that was made from the library alone be checked with the services.
    `library` is added first.
    """
    if online and project.settings.offline:
        raise InputError("--online and --offline contradict each other. Drop one.")
    target = find_target(project, name)
    await add_library(project, library)
    with project.driving(target.id):
        async with configured_models(project.settings) as models:
            updater = Updater(project, target, models)
            if not pending:
                await updater.look(online=online or not target.library_only)
                await updater.propose()
            return await updater.finish(apply=apply, dismiss=dismiss)
