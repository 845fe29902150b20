import logging
from dataclasses import replace
from typing import Annotated

from cyclopts import App, Parameter

from litloop.agent.bench import workbench
from litloop.agent.commands import Done, run_command
from litloop.cli.common import Common
from litloop.cli.loops import ask_at_the_terminal, show
from litloop.errors import InputError
from litloop.project.settings import JudgeName
from litloop.workflows import registry
from litloop.workflows.loops import closing
from litloop.workflows.loops.commands import LOOP_KINDS
from litloop.workflows.loops.invocation import Invocation
from litloop.workflows.loops.loop import Loop
from litloop.workflows.loops.record import LoopFile, LoopStatus
from litloop.workflows.loops.store import Loops
from litloop.workflows.overview.status import loop_line, loop_page

logger = logging.getLogger(__name__)

command = App(help="Open, list, show, note, close or abort loops. An ID may be a part of the id.")


@command.command
async def new(
    kind: str,
    argument: str = "",
    /,
    *,
    max_nudges: int | None = None,
    force: bool = False,
    no_init: bool = False,
    allow_code: bool = False,
    common: Common = Common(),
) -> int:
    """Open a loop and print its id. No agent is started.

    Args:
        kind: The command whose contract it has, such as survey-scan or paper.
        argument: That command's argument.
        max_nudges: How often an agent is told to go on before the loop stalls.
        force: For a survey stage: skip what is unfinished before it, and reset what comes after.
        no_init: Do not create a project where there is none.
        allow_code: For derive: consent to running the loop's script.
    """
    if kind not in LOOP_KINDS:
        raise InputError(f"There is no kind of loop {kind!r}. Choose from: {', '.join(LOOP_KINDS)}.")
    invocation = Invocation(
        kind, argument, max_nudges=max_nudges, force=force, no_init=no_init, allow_code=allow_code
    )
    with common.project() as project:
        done = await run_command(project, invocation, no_agent=True, consent=ask_at_the_terminal)
    return show(common, replace(done, text=done.data["loop"]["id"], data=done.data["loop"]))


@command.command(name="list")
def list_loops(*, status: LoopStatus | None = None, common: Common = Common()) -> int:
    """List the loops, oldest first.

    Args:
        status: Only those that stand so.
    """
    with common.project() as project:
        listing = Loops(project).listing()
    for problem in listing.damaged:
        logger.warning("%s", problem)
    loops = [loop for loop in listing.loops if status in (None, loop.status)]
    return show(
        common, Done("\n".join(map(loop_line, loops)) or "No loops.", [loop.to_json() for loop in loops])
    )


@command.command(name="show")
def show_loop(id: str, /, *, common: Common = Common()) -> int:
    """Show a loop with its notes, and what it still lacks."""
    with common.project() as project:
        loop = Loops(project).find(id)
        missing = closing.still_missing(project, loop)
    return _shown(common, loop, loop_page(loop, missing))


@command.command
def note(
    id: str, text: Annotated[str, Parameter(allow_leading_hyphen=True)], /, *, common: Common = Common()
) -> int:
    """Log a step. A note takes a stalled loop up again."""
    with common.project() as project:
        loop = closing.add_note(project, Loops(project).find_own(id).id, text)
    return _shown(common, loop, loop_line(loop).lstrip())


@command.command
async def close(
    id: str,
    /,
    *,
    failed: bool = False,
    reason: str = "",
    model: str | None = None,
    judge: JudgeName | None = None,
    common: Common = Common(),
) -> int:
    """Check the exit contract, and close the loop or list all that is missing.

    Args:
        id: The loop.
        failed: Close it as failed, without any check.
        reason: Why it failed.
        model: The judge's model. Default: the one that is set, else the one that the loop began with.
        judge: Who decides whether a source supports a sentence.
    """
    with common.project(model=model, judge=judge) as project:
        chosen = registry.choose(project, loop=id)
        if failed:
            result = closing.Closing(closing.fail(project, chosen, reason))
        else:
            async with workbench(project, outside=True) as bench:
                result = await Loop(bench, chosen).close()
    advice = f'\nMend that and close again, or: litloop loop close {chosen} --failed --reason "..."'
    return show(
        common,
        Done(result.page() + advice * bool(result.missing), result.to_json(), int(bool(result.missing))),
    )


@command.command
def abort(id: str, /, *, common: Common = Common()) -> int:
    """End a loop without a result. Its files stay."""
    with common.project() as project:
        loop = closing.abort(project, id)
    return _shown(common, loop, f"Aborted loop {loop.id}.")


def _shown(common: Common, loop: LoopFile, text: str) -> int:
    return show(common, Done(text, loop.to_json()))
