import logging
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from litloop.cli.common import Common, printable
from litloop.cli.filters import Filters
from litloop.report.formats import Format, Sheet
from litloop.workflows.exporting import export

log = logging.getLogger(__name__)


async def command(
    what: str | None = None,
    /,
    *,
    out: Path,
    to: Format | None = None,
    csl: Path | None = None,
    bib: list[Path] | None = None,
    table: Sheet | None = None,
    appendix: Annotated[bool | None, Parameter(negative="--no-appendix")] = None,
    encoding: str | None = None,
    filters: Filters = Filters(),
    common: Common = Common(),
) -> int:
    """Write a report, a manuscript, a bibliography or the library in another format.

    Args:
        what: A run's id, a survey's topic, a Markdown file or a bibliography file. Default: the library.
        out: The file to write.
        to: The format. Default: the one that the suffix of --out names.
        csl: A citation style file for docx, latex and pdf. Default: author and year, or numbers.
        bib: A bibliography that holds a manuscript's keys. May be repeated.
        table: The one table of a report to write as csv. Default: evidence, with searches beside it.
        appendix: Add the evidence table and search log to docx, latex and pdf. Default: for reports only.
        encoding: The encoding of text files that are not UTF-8, such as utf-16, gb18030 or cp1252.
    """
    with common.project() as project:
        exported = await export(
            project,
            what,
            out=out,
            to=to,
            csl=csl,
            bib=bib or (),
            table=table,
            appendix=appendix,
            wanted=filters.wanted(),
            found_too=filters.all,
            encoding=encoding,
        )
    for warning in exported.warnings:
        log.warning("%s", printable(warning))
    count = f"{exported.works:,} work{'' if exported.works == 1 else 's'}"
    common.show(exported.to_json(), f"Wrote {' and '.join(map(str, exported.files))} ({count}).")
    return 0 if exported.complete else 1
