import logging

from litloop.cli.common import Common, printable
from litloop.errors import InputError, UnavailableError
from litloop.library.adding import AddResult, add

log = logging.getLogger(__name__)

_EXAMPLES = 3


async def command(
    targets: list[str],
    /,
    *,
    collection: str | None = None,
    encoding: str | None = None,
    common: Common = Common(),
) -> int:
    """Add PDFs, exports, a Zotero collection, DOIs, arXiv ids or URLs.

    Args:
        targets: Files, folders, Zotero's data folder, DOIs, arXiv ids or URLs.
        collection: Only this Zotero collection and those below it, as Name or Parent/Name.
        encoding: The encoding of text files that are not UTF-8, such as utf-16, gb18030 or cp1252.
    """
    if not targets:
        raise InputError("Name something to add: a file, a folder, a DOI, an arXiv id or a URL.")
    with common.project() as project:
        result = await add(project, targets, encoding=encoding, collection=collection)
    for line in (*map(str, result.failed), *_notices(result)):
        log.warning("%s", printable(line))
    common.show(result.to_json(), _summary(result))
    if result.failed and not result.read and all(failure.outage for failure in result.failed):
        return UnavailableError.exit_code
    return 1 if result.failed else 0


def _notices(result: AddResult) -> list[str]:
    lists = {
        "Keys that a different work already had": [
            f"{old} is now {new}" for new, old in result.renamed.items()
        ],
        "PDFs that records name and that are not on this computer": result.missing_files,
        "Skipped, as neither papers nor exports": result.skipped,
    }
    return [
        f"{title} ({len(items)}): {', '.join(items[:_EXAMPLES])}{', …' * (len(items) > _EXAMPLES)}"
        for title, items in lists.items()
        if items
    ]


def _summary(result: AddResult) -> str:
    rare = {"unchanged": result.unchanged, "PDFs linked": result.linked, "failed": len(result.failed)}
    counts = {"added": result.added, "merged": result.merged} | {name: n for name, n in rare.items() if n}
    return f"Read {result.read:,}: {', '.join(f'{count:,} {name}' for name, count in counts.items())}."
