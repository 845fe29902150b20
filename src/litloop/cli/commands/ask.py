from pathlib import Path

from litloop.agent.research import ask
from litloop.cli.answers import LimitFlags, show_answer
from litloop.cli.common import Common
from litloop.project.settings import JudgeName
from litloop.report.record import Mode


async def command(
    question: str,
    /,
    *,
    mode: Mode = "search",
    library: list[Path] | None = None,
    source: list[str] | None = None,
    model: str | None = None,
    judge: JudgeName | None = None,
    no_agent: bool = False,
    limits: LimitFlags = None,
    common: Common = Common(),
) -> int:
    """Answer a question with a report whose citations, quotes and numbers are checked.

    Without a model the report is an evidence brief: the best passages, verbatim, with their pages.

    Args:
        question: In any language; the report is written in it.
        mode: `search` works from the literature; `knowledge` questions an advisor and verifies it.
        library: A folder or file of your papers. Without --source, nothing else is searched.
        source: A source to search, such as openalex or scopus. Repeat it for several.
        model: provider:name, such as deepseek:deepseek-flash, or none.
        judge: Who decides whether a source supports a sentence.
        no_agent: Open the run and print its prompt, to be carried out with `litloop tool`.
    """
    with common.project(model=model, judge=judge) as project:
        answer = await ask(
            project,
            question,
            mode=mode,
            library=library or (),
            sources=source or (),
            limits=limits,
            no_agent=no_agent,
        )
    return show_answer(common, answer)
