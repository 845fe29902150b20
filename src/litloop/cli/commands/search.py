"""`litloop search`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from litloop.cli.common import Common
from litloop.cli.found import check_out, describe_result, describe_sources
from litloop.errors import InputError, UnavailableError
from litloop.library.discovery import Discovery
from litloop.project.files import read_text
from litloop.sources.results import WebSearch


async def command(
    *query: str,
    queries: Path | None = None,
    source: Annotated[list[str] | None, Parameter(consume_multiple=False)] = None,
    raw: bool = False,
    web: bool = False,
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
        web: Search the web in place of the literature. Pages are leads, and never become works.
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
    if web and (source or raw or from_year or to_year):
        raise InputError("A web search takes no --source, --raw or years. Drop them, or --web.")
    with common.project() as project:
        check_out(project, out, queries)
        async with Discovery(project, source or (), fresh=fresh) as discovery:
            if web:
                return _show_pages(
                    common, {text: await discovery.web_search(text, count) for text in texts}, out
                )
            results = await discovery.search(
                texts, count=count, from_year=from_year, to_year=to_year, raw=raw
            )
    text = "\n\n".join(f"# {result.query}\n{describe_result(result)}" for result in results)
    common.show([result.to_json() for result in results], text, out)
    return _exit_code([result.ran for result in results])


def _show_pages(common: Common, searches: dict[str, WebSearch], out: Path | None) -> int:
    data, blocks = [], []
    for query, found in searches.items():
        pages = [f"{page.title}\n    {page.url}\n    {page.snippet}".rstrip() for page in found.results]
        blocks.append("\n".join([f"# {query}", *pages, "", *describe_sources({"web": found.outcome})]))
        outcome = found.outcome.model_dump()
        data.append({"query": query, "pages": [*map(asdict, found.results)], "sources": {"web": outcome}})
    common.show(data, "\n\n".join(blocks), out)
    return _exit_code([found.outcome.answered for found in searches.values()])


def _exit_code(answered: list[bool]) -> int:
    return int(not all(answered)) if any(answered) else UnavailableError.exit_code
