"""`litloop fetch`."""

from dataclasses import asdict

from litloop.cli.common import Common
from litloop.cli.found import describe_work
from litloop.errors import InputError, UnavailableError
from litloop.library.discovery import Discovery


async def command(*citekeys: str, library: bool = False, common: Common = Common()) -> int:
    """Download legal open-access full texts, and list the papers that you have to get by hand.

    Args:
        citekeys: The works to fetch, by citekey, DOI or arXiv id.
        library: Fetch every work of the library.
    """
    if not (citekeys or library):
        raise InputError("There is nothing to fetch. Give citekeys, or --library.")
    with common.project() as project:
        works = project.ledger.works
        keys = [*citekeys, *(work.citekey for work in (works.library() if library else ()))]
        async with Discovery(project) as discovery:
            results = await discovery.fetch(keys)
        missing = [works.require(result.citekey) for result in results if not result.has_text]
        data = [asdict(result) | {"link": works.require(result.citekey).link} for result in results]
    lines = [f"{result.citekey}: {result.outcome}. {result.detail}" for result in results]
    if missing:
        lines += ["", "Get these by hand, then `litloop add` the files:", *map(describe_work, missing)]
    common.show(data, "\n".join(lines) or "The library is empty.")
    if results and all(result.outcome == "unavailable" for result in results):
        return UnavailableError.exit_code
    return int(bool(missing))
