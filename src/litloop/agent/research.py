"""From a question to a report: `ask` and `resume`."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from litloop.agent.bench import workbench
from litloop.agent.models import ConfiguredModels
from litloop.agent.preparing import add_library, affordable
from litloop.errors import InputError
from litloop.project.project import Project
from litloop.report.record import Mode, Usage
from litloop.workflows.budget import Limits
from litloop.workflows.events import Caller
from litloop.workflows.models import ModelUnavailableError
from litloop.workflows.prompts import outside_prompt
from litloop.workflows.runs import ending
from litloop.workflows.runs.opening import (
    DEFAULT_BUDGETS,
    all_runs,
    check_question,
    find_run,
    load_run,
    open_run,
    restore_flags,
)
from litloop.workflows.runs.run import Run
from litloop.workflows.runs.state import RunState
from litloop.works.record import Work

logger = logging.getLogger(__name__)

_GO_ON = "The budget has been renewed. Go on with what your report left open, then submit a whole new report."


@dataclass(frozen=True)
class Answer:
    """How a run stands."""

    run: str
    status: Literal["open", "complete", "partial"]
    report: Path | None
    cited: list[Work]
    usage: Usage
    shortfalls: list[str]
    """Why the report is partial."""
    unavailable: bool = False
    """The model, or every source, could not be reached."""
    prompt: str | None = None
    """For a run that an outside agent is to carry out."""

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {
            "report": self.report and str(self.report),
            "cited": [work.to_json() for work in self.cited],
            "usage": self.usage.model_dump() | {"tokens": self.usage.tokens},
        }


async def ask(
    project: Project,
    question: str,
    *,
    mode: Mode = "search",
    library: Sequence[Path | str] = (),
    sources: Sequence[str] = (),
    limits: Limits | None = None,
    no_agent: bool = False,
) -> Answer:
    """Research a question and write a checked report; without a model, an evidence brief.

    `library` is added first, and is then the only source unless `sources` names others.
    """
    check_question(question)
    if mode == "knowledge" and not (project.settings.has_model or no_agent):
        raise InputError("Knowledge mode needs a model. Set LITLOOP_MODEL, or use --no-agent.")
    async with workbench(project, outside=no_agent) as bench:
        budget = affordable(bench, (limits or Limits()).over(DEFAULT_BUDGETS[mode]))
        sources = ["library", *sources] if library else sources
        await bench.discovery(sources, "")
        unread = await add_library(project, library)
        run = await open_run(bench, question, mode, sources, budget)
        with run.editing() as state:
            state.unread, state.outside = unread, no_agent
        logger.info("Run %s, searching %s.", run.id, ", ".join(run.sources))
        return await _carry_out(run, no_agent)


async def resume(
    project: Project, run: str | None = None, *, limits: Limits | None = None, no_agent: bool = False
) -> Answer:
    """Continue a run from where it stopped; by default the latest unfinished one. `limits` are new totals."""
    state = find_run(project, run) if run else _latest(project)
    restore_flags(project, state)
    no_agent = no_agent or (state.outside and not project.settings.has_model)
    async with workbench(project, outside=no_agent) as bench:
        current = load_run(bench, state)
        account = current.meter.account
        budget = affordable(bench, (limits or Limits()).over(account.budget))
        renewed = state.status == "partial" and (budget != account.budget or current.meter.sources_down)
        if not (state.unfinished or renewed):
            logger.info("Run %s has ended. To take a partial run further, raise a limit.", state.id)
            return _answer(current)
        with project.driving(state.id):
            current.meter.set_budget(budget)
            current.reopen()
        logger.info("Resuming run %s.", state.id)
        return await _carry_out(current, no_agent, None if state.unfinished else _GO_ON)


async def _carry_out(run: Run, no_agent: bool, message: str | None = None) -> Answer:
    models = run.bench.models
    if no_agent:
        return _answer(
            run, prompt=outside_prompt(run.briefing(Caller(run.id)), f"--run {run.id}", run.project)
        )
    if not isinstance(models, ConfiguredModels):
        await ending.write_brief(run)
        return _answer(run)

    from litloop.agent.runner import drive

    try:
        await drive(run, models.client, message=message)
    except ModelUnavailableError as error:
        await run.cut_short(str(error))
        logger.error("%s\nAll work is kept. Continue with: litloop resume %s", error, run.id)
        return _answer(run, model_failed=True)
    except asyncio.CancelledError:
        logger.warning("All work is kept. Continue with: litloop resume %s", run.id)
        raise
    return _answer(run)


def _answer(run: Run, *, prompt: str | None = None, model_failed: bool = False) -> Answer:
    state, ledger = run.state, run.project.ledger
    searches = ledger.searches.of(run.id)
    return Answer(
        run=run.id,
        status=state.status,
        report=run.report_path if run.finished else None,
        cited=[work for key in state.cited if (work := ledger.works.get(key))],
        usage=run.meter.account.usage,
        shortfalls=state.shortfalls if run.finished else [],
        unavailable=model_failed or (run.finished and bool(searches) and not any(s.ran for s in searches)),
        prompt=prompt,
    )


def _latest(project: Project) -> RunState:
    if not (runs := all_runs(project)):
        raise InputError(
            "There is no run to resume. Start one with `litloop ask`, or name the project with --root."
        )
    return next((state for state in reversed(runs) if state.unfinished), runs[-1])
