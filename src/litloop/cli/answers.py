"""What `ask` and `resume` share: their options, and printing how the run stands."""

from typing import Annotated

from cyclopts import Parameter

from litloop.agent.research import Answer
from litloop.cli.common import Common
from litloop.errors import UnavailableError
from litloop.report.edition import APPENDIX
from litloop.workflows.budget import Limits

LimitFlags = Annotated[Limits | None, Parameter(name="*", group="Budget")]


def show_answer(common: Common, answer: Answer) -> int:
    common.show(answer.to_json(), answer.prompt or summary(answer))
    if answer.unavailable:
        return UnavailableError.exit_code
    return int(answer.status == "partial")


def summary(answer: Answer) -> str:
    if not (answer.report and answer.report.exists()):
        return f"Run {answer.run} is {answer.status}, and has no report on disk."
    body = answer.report.read_text(encoding="utf-8").partition("\n")[2].partition(APPENDIX)[0].strip()
    return f"{body}\n\n{answer.status.capitalize()} ({answer.usage.running}). Report: {answer.report}"
