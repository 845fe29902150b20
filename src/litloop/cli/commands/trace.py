"""`litloop trace`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from litloop.cli.common import Common
from litloop.cli.found import check_out, describe_result
from litloop.errors import UnavailableError
from litloop.library.discovery import Discovery
from litloop.sources.results import MAX_WORKS, Direction


async def command(
    identifier: str,
    /,
    *,
    direction: Direction,
    from_year: int | None = None,
    to_year: int | None = None,
    limit: Annotated[int, Parameter(name="--max")] = MAX_WORKS,
    source: list[str] | None = None,
    fresh: bool = False,
    out: Path | None = None,
    common: Common = Common(),
) -> int:
    """List the works that cite a work, or that it cites.

    Args:
        identifier: A citekey, DOI, arXiv id, OpenAlex id, `pmid:N` or title.
        direction: `cited_by` gives the works that cite it; `references`, the works that it cites.
        from_year: The earliest year of publication.
        to_year: The latest year of publication.
        limit: The most works to list. OpenAlex puts the most cited first.
        source: The service to ask. Default: OpenAlex, then others if it has no answer.
        fresh: Ask again even when the replies are cached.
        out: Also write the JSON to this file.
    """
    with common.project() as project:
        check_out(project, out)
        async with Discovery(project, source or (), fresh=fresh) as discovery:
            result = await discovery.trace(
                identifier, direction, from_year=from_year, to_year=to_year, limit=limit
            )
    totals = [outcome.total or 0 for outcome in result.sources.values() if outcome.answered]
    common.show(result.to_json() | {"total": max(totals, default=None)}, describe_result(result), out)
    if not result.ran:
        return UnavailableError.exit_code
    return int(any(outcome.partial for outcome in result.sources.values()))
