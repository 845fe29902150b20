"""`litloop update`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from litloop.agent.updating import update
from litloop.cli.common import Common
from litloop.cli.loops import ask_at_the_terminal
from litloop.cli.news import describe_update
from litloop.errors import UnavailableError
from litloop.project.settings import JudgeName


async def command(
    name: str | None = None,
    /,
    *,
    library: list[Path] | None = None,
    apply: Annotated[bool, Parameter(alias="--yes")] = False,
    dismiss: bool = False,
    pending: bool = False,
    online: bool = False,
    model: str | None = None,
    judge: JudgeName | None = None,
    common: Common = Common(),
) -> int:
    """Repeat a report's searches, and name what is new and the sentences that it may affect.

    New are works that the report never saw, retractions, corrections, and preprints now published.

    With a model, a revision is shown as a diff. The report changes only if you agree, or with --apply.

    Args:
        name: A run's id or words of its question, or a survey's topic. Default: the latest report.
        library: A folder or file of papers to add first.
        apply: Write the revision into the report without asking.
        dismiss: Close all that is still open, once you have dealt with it.
        pending: Ask no source and no model; show, apply or dismiss only what was found before.
        online: For a report made from the library alone, also ask the services about the works it cites.
        model: provider:name, such as deepseek:deepseek-flash, or none.
        judge: Who decides whether a new work contradicts a sentence, and whether a revision is supported.
    """
    with common.project(model=model, judge=judge) as project:
        result = await update(
            project, name, library=library or (), apply=apply, dismiss=dismiss, pending=pending, online=online
        )
        common.show(result.to_json(), describe_update(result, looked=not pending))
        undecided = result.diff and not (apply or dismiss or common.json)
        if undecided and await ask_at_the_terminal("Apply this revision?"):
            applied = (await update(project, result.id, apply=True, pending=True)).applied
            print(f"Revised {result.report}." if applied else "The sentences have been edited meanwhile.")
    return {"complete": 0, "partial": 1, "unavailable": UnavailableError.exit_code}[result.status]
