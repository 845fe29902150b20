"""`litloop enrich`."""

from pathlib import Path

from litloop.cli.common import Common
from litloop.cli.found import check_out, describe_sources, describe_work
from litloop.errors import InputError, UnavailableError
from litloop.library.discovery import Discovery
from litloop.library.doi_lists import read_doi_list


async def command(
    *dois: str,
    file: Path | None = None,
    abstract: bool = False,
    fresh: bool = False,
    out: Path | None = None,
    common: Common = Common(),
) -> int:
    """Complete DOIs with authors, years, citation counts and abstracts from OpenAlex.

    Args:
        dois: DOIs, bare or as links.
        file: A file with one DOI a line, a CSV file with a DOI column, or the JSON of `search` or `trace`.
        abstract: Print the abstracts. With a Scopus key, also ask it for those that OpenAlex lacks.
        fresh: Ask again even when the replies are cached.
        out: Also write the JSON to this file.
    """
    asked = [*dois, *(read_doi_list(file) if file else ())]
    if not asked:
        raise InputError("There is nothing to enrich. Give DOIs, or --file with one on each line.")
    with common.project() as project:
        check_out(project, out, file)
        async with Discovery(project, fresh=fresh) as discovery:
            result = await discovery.enrich(asked, abstracts=abstract)
    lines = [
        describe_work(work) + (f"\n    {work.abstract or '(no abstract)'}" if abstract else "")
        for work in result.works
    ]
    lines += [f"Not found: {doi}" for doi in result.not_found]
    lines += [f"Could not be looked up: {len(result.unknown):,} DOIs."] if result.unknown else []
    data = {
        "works": [work.to_json() for work in result.works],
        "not_found": result.not_found,
        "unknown": result.unknown,
        "sources": {name: outcome.model_dump() for name, outcome in result.sources.items()},
    }
    common.show(data, "\n".join([*lines, "", *describe_sources(result.sources)]), out)
    if result.unknown and not result.works:
        return UnavailableError.exit_code
    return int(bool(result.unknown or not result.works))
