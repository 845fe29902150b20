from dataclasses import asdict
from typing import Any

from litloop.cli.common import Common
from litloop.workflows.knowledge.archive import Archive
from litloop.workflows.runs.history import PastRun, find_past_run, past_runs


def command(run: str | None = None, /, *, common: Common = Common()) -> int:
    """List the project's runs, or show one with its whole conversation with the advisor.

    Args:
        run: A run's id, or a part of it.
    """
    with common.project() as project:
        if run is None:
            runs = past_runs(project)
            lines = [f"{past.id}  {past.status:<8}  {' '.join(past.question.split())}" for past in runs]
            common.show([_as_json(past) for past in runs], "\n".join(lines) or "No runs yet.")
            return 0
        past = find_past_run(project, run)
    conversation = Archive(past.folder).conversation()
    lines = [past.question, f"Run {past.id}: {past.mode} mode, {past.status} ({past.usage.running})"]
    lines += [*past.shortfalls, f"Report: {past.report or 'none yet'}"]
    for round, exchange in enumerate(conversation, 1):
        lines += [f"\n## Round {round}: {exchange.question}\n", exchange.answer]
    common.show(
        _as_json(past) | {"advisor": [asdict(exchange) for exchange in conversation]}, "\n".join(lines)
    )
    return 0


def _as_json(run: PastRun) -> dict[str, Any]:
    return {
        "run": run.id,
        "question": run.question,
        "mode": run.mode,
        "status": run.status,
        "shortfalls": run.shortfalls,
        "started": run.at.isoformat(),
        "report": run.report and str(run.report),
        "usage": run.usage.model_dump(),
    }
