import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from litloop.cli.common import Common, printable
from litloop.errors import InputError
from litloop.project.files import write_atomically
from litloop.report.flow import Flow, stages
from litloop.report.wording import Wording
from litloop.workflows.screening import Screen

log = logging.getLogger(__name__)

Works = Annotated[list[str] | None, Parameter(consume_multiple=True)]


async def command(
    name: str,
    /,
    *,
    include: Works = None,
    exclude: Works = None,
    reason: str = "",
    undo: Works = None,
    file: Path | None = None,
    out: Path | None = None,
    encoding: str | None = None,
    common: Common = Common(),
) -> int:
    """Include or exclude works yourself, overriding the model, and show the flow of records.

    Args:
        name: A survey's topic, a run's id, or `library`.
        include: Citekeys or DOIs to include.
        exclude: Citekeys or DOIs to exclude.
        reason: Why. The flow counts exclusions by reason.
        undo: Citekeys or DOIs for which to take back your decision.
        file: A CSV file with a decision column and a citekey, DOI or title column.
        out: Write a new CSV file of all the works, to fill in and give to --file.
        encoding: The encoding of --file if it is not UTF-8, such as utf-16, gb18030 or cp1252.
    """
    if out and out.exists():
        raise InputError(f"{out} exists, and may hold decisions. Give --out another name.")
    with common.project() as project:
        screen = Screen(project, name)
        included = screen.decide(include or (), include=True, reason=reason)
        excluded = screen.decide(exclude or (), include=False, reason=reason)
        if both := {each.citekey for each in included} & {each.citekey for each in excluded}:
            raise InputError(f"{min(both)} is both included and excluded. Decide on one.")
        read, failed = screen.read(file, encoding, reason) if file else ([], [])
        decisions = {decision.citekey: decision for decision in (*read, *included, *excluded)}
        if decisions or undo:
            await screen.record(decisions.values(), undo or ())
        if out:
            write_atomically(out, screen.sheet())
        flow, in_force = await screen.flow(), screen.decisions()
        lines = list(_lines(flow, with_citing=screen.has_report))
    for problem in failed:
        log.warning("%s", printable(problem))
    done = [f"Decisions recorded: {len(decisions):,}."] * bool(decisions or file) + [f"Wrote {out}."] * bool(
        out
    )
    data = {
        "recorded": len(decisions),
        "failed": failed,
        "flow": {"identified": flow.identified, **flow.model_dump()},
        "decisions": [each.model_dump(include={"citekey", "include", "reason", "by"}) for each in in_force],
    }
    common.show(data, "\n".join([*done, *lines]))
    return 1 if failed else 0


def _lines(flow: Flow, *, with_citing: bool) -> Iterator[str]:
    for stage in stages(Wording(chinese=False), flow, with_citing=with_citing):
        for sign, box in (("", stage.box), *(("-", box) for box in stage.leaving)):
            yield f"{sign + format(box.count, ','):>8}  {box.label}"
            yield from (f"{'':12}{detail}" for detail in box.details)
    if flow.cited_outside:
        yield f"Cited, but not included by screening: {', '.join(flow.cited_outside)}."
