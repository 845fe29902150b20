"""Carrying one of the twelve commands out with our own runner."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from litloop.agent.bench import workbench
from litloop.agent.models import ConfiguredModels
from litloop.agent.preparing import add_library, affordable
from litloop.errors import UnavailableError
from litloop.project.project import Project
from litloop.workflows import registry
from litloop.workflows.budget import Budget, Limits, Meter
from litloop.workflows.derivations.consent import Consent
from litloop.workflows.loops import closing
from litloop.workflows.loops.invocation import Invocation
from litloop.workflows.loops.invoking import Outcome, invoke, take_up
from litloop.workflows.loops.loop import Loop
from litloop.workflows.loops.opening import plan
from litloop.workflows.models import ModelUnavailableError
from litloop.workflows.prompts import outside_prompt

logger = logging.getLogger(__name__)

_GO_ON = "Go on with the loop. `loop_status` says what is still missing."


@dataclass(frozen=True)
class Done:
    text: str
    data: Any
    exit_code: int = 0


async def run_command(
    project: Project,
    invocation: Invocation,
    *,
    library: Sequence[Path | str] = (),
    limits: Limits | None = None,
    no_agent: bool = False,
    consent: Consent | None = None,
) -> Done:
    """Without a model, or with `no_agent`, a loop is only opened, and its prompt is the result.

    `library` is added first, and is then the only source unless the invocation names others.
    """
    invocation = invocation.checked()
    drives = project.settings.has_model and not no_agent
    async with workbench(project, outside=not drives) as bench:
        budget = affordable(bench, limits.over(Budget())) if limits and limits != Limits() else None
        sources = ("library", *invocation.sources) if library else invocation.sources
        invocation = replace(invocation, sources=sources, budget=budget, take_up=drives)
        if library and (invocation.command.opens_loop or invocation.next) and not invocation.dry_run:
            if invocation.command.opens_loop and not drives:
                plan(project, invocation)
            await add_library(project, library)
        return await _follow(await invoke(bench, invocation, consent=consent), drives)


async def resume_loop(
    project: Project,
    name: str,
    *,
    limits: Limits | None = None,
    no_agent: bool = False,
    allow_code: bool = False,
    consent: Consent | None = None,
) -> Done:
    """Take a running or stalled loop up where it stopped. `limits` are new totals."""
    id = registry.choose(project, loop=name)
    drives = project.settings.has_model and not no_agent
    async with workbench(project, outside=not drives) as bench:
        budget = affordable(bench, (limits or Limits()).over(Meter(project.ledger, id).account.budget))
        return await _follow(
            await take_up(bench, id, budget=budget, allow_code=allow_code, consent=consent), drives
        )


async def carry_out(
    loop: Loop, *, message: str | None = None, on_text: Callable[[str], None] | None = None
) -> Done:
    """Work on the loop, in a conversation of its own, until it ends. The bench must have our own model."""
    from litloop.agent.runner import drive
    from litloop.agent.transcript import Transcript

    models = loop.bench.models
    assert isinstance(models, ConfiguredModels)
    # An agent that was let go has had its last word, and would only be nudged for it again.
    transcript = Transcript(loop.project.ledger, f"{loop.id}/agent")
    if not message and transcript.messages and transcript.final_answer:
        message = _GO_ON
    try:
        await drive(loop, models.client, message=message, on_text=on_text)
    except ModelUnavailableError as error:
        logger.error("%s", error)
        return replace(_standing(loop), exit_code=UnavailableError.exit_code)
    except asyncio.CancelledError:
        logger.warning("All work is kept. Continue with: litloop resume %s", loop.id)
        raise
    return _standing(loop)


async def _follow(outcome: Outcome, drives: bool) -> Done:
    loop = outcome.workflow
    if loop is None:
        return Done(outcome.text, outcome.data)
    logger.info("%s", outcome.text)
    if drives:
        done = await carry_out(loop)
        return replace(done, data=outcome.data | done.data)
    prompt = outside_prompt(outcome.data["prompt"], f"--loop {loop.id}", loop.project)
    return Done(prompt, outcome.data | {"prompt": prompt})


def _standing(loop: Loop) -> Done:
    record, usage = loop.record, loop.meter.account.usage
    missing = [] if record.ended else loop.missing() or record.exit.last_failure or []
    following = closing.following(loop.project, record) if record.status == "closed" else None
    result = closing.Closing(record, missing, record.exit.warnings, following)
    way_on = "" if record.ended else f"\nAll work is kept. Continue with: litloop resume {record.id}"
    return Done(
        f"{result.page()}{way_on}\nSpent: {usage.running}",
        {"loop": record.to_json(), "missing": missing, "next": following, "usage": usage.model_dump()},
        exit_code=int(record.status != "closed"),
    )
