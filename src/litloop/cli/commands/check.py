"""`litloop check`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from litloop.agent.checking import check
from litloop.cli.audited import describe_audit
from litloop.cli.common import Common
from litloop.errors import InputError, UnavailableError
from litloop.evidence.references.fixing import check_target, write_fixed
from litloop.project.settings import JudgeName


async def command(
    *files: Path,
    bib: list[Path] | None = None,
    against: list[Path] | None = None,
    deep: bool = False,
    judge: JudgeName | None = None,
    model: str | None = None,
    fix: Annotated[list[Path] | None, Parameter(consume_multiple=True)] = None,
    encoding: str | None = None,
    common: Common = Common(),
) -> int:
    """Audit a manuscript for invented, wrong, retracted and misused references.

    The services see titles, names and identifiers. Your text leaves the machine only with --judge model.

    Args:
        files: Markdown, LaTeX, Word, PDF, a bibliography or a pasted reference list.
        bib: The bibliography, in place of any that the manuscript names.
        against: Records that you trust. With --offline they decide alone.
        deep: Also hold each citing sentence against the cited paper: quotes, numbers and support.
        judge: Who decides whether a paper supports a sentence. `model` and `local` imply --deep.
        model: The model for --judge model, as provider:name.
        fix: Write a corrected bibliography to a new file, which you may name.
        encoding: Of the text files, if not UTF-8.
    """
    if fix and not files:
        # `check --fix refs.bib`
        files, fix = tuple(fix), []
    if not files:
        raise InputError("There is nothing to check. Name a manuscript or a bibliography.")
    target = check_target(fix) if fix else None
    with common.project(model=model) as project:
        result = await check(
            project,
            *files,
            bib=bib or (),
            against=against or (),
            deep=deep,
            judge=judge,
            encoding=encoding,
        )
    data, text = result.to_json(), describe_audit(result)
    if fix is not None:
        fixed = write_fixed(result.references, target, encoding)
        data["fixed"] = str(fixed.path)
        text += f"\nWrote {fixed.path}. Corrected: {fixed.corrected}. Left for you to decide: {fixed.left}."
    common.show(data, text)
    return 1 if result.count("fault") else UnavailableError.exit_code * result.unavailable
