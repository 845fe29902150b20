"""`litloop search`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from litloop.cli.common import Common
from litloop.cli.found import describe_result
from litloop.errors import InputError, UnavailableError
from litloop.library.discovery import Discovery
from litloop.project.files import read_text


async def command(
    *query: str,
    queries: Path | None = None,
    source: Annotated[list[str] | None, Parameter(consume_multiple=False)] = None,
    raw: bool = False,
    count: int = 10,
    from_year: int | None = None,
    to_year: int | None = None,
    fresh: bool = False,
    out: Path | None = None,
    common: Common = Common(),
) -> int:
    """Search the library and scholarly services, and rank what they find together.

    Args:
        query: One query an argument: prose, or "phrases", AND, OR, NOT, word*, title:, author: and
            year:2015-2020.
        queries: A file with one query a line.
        source: A source to ask; repeat it for more. Default: the library, OpenAlex, Europe PMC, and Scopus
            and Semantic Scholar when their keys are set.
        raw: Pass each query on untouched, in the service's own syntax.
        count: How many works to list for each query.
        from_year: The earliest year of publication.
        to_year: The latest year of publication.
        fresh: Ask the services again even when their replies are cached.
        out: Also write the JSON to this file.
    """
    lines = read_text(queries).splitlines() if queries else []
    texts = [*query, *(line.strip() for line in lines if line.strip())]
    if not texts:
        raise InputError("There is nothing to search for. Give a query, or --queries with one on each line.")
    with common.project() as project:
        async with Discovery(project, source or (), fresh=fresh) as discovery:
            results = await discovery.search(
                texts, count=count, from_year=from_year, to_year=to_year, raw=raw
            )
    text = "\n\n".join(f"# {result.query}\n{describe_result(result)}" for result in results)
    common.show([result.to_json() for result in results], text, out)
    if not any(result.ran for result in results):
        return UnavailableError.exit_code
    return 0 if all(result.ran for result in results) else 1
