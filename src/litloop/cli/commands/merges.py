"""`litloop merges`."""

from typing import Any

from litloop.cli.common import Common
from litloop.errors import InputError
from litloop.library import bibliography
from litloop.project.ledger.works import Record
from litloop.project.project import Project
from litloop.works.record import Work


def command(
    citekey: str | None = None, /, *, undo: bool = False, record: int | None = None, common: Common = Common()
) -> int:
    """Explain why records were merged, or undo a merge.

    Args:
        citekey: The work to explain or split. Default: every merged work in the library.
        undo: Split the work into its records, each under its own key. They are never merged again.
        record: With --undo, split off only the record with this number.
    """
    if record is not None and not undo:
        raise InputError("--record names the record to split off. Use it with --undo.")
    with common.project() as project:
        store = project.ledger.works
        if not undo:
            works = [store.require(citekey)] if citekey else store.merged()
        elif citekey:
            works = _undo(project, citekey, record)
        else:
            raise InputError("Name the work to split: litloop merges CITEKEY --undo.")
        shown = [(work, store.records(work.citekey)) for work in works]
    heading = [f"Split into {len(works)} works."] if undo else []
    text = "\n\n".join([*heading, *(_describe(*each) for each in shown)]) or "No records have been merged."
    common.show([_to_json(*each) for each in shown], text)
    return 0


def _undo(project: Project, citekey: str, record: int | None) -> list[Work]:
    works = project.ledger.works.split(citekey, record)
    listed = bibliography.keys(project)
    if any(key in listed for work in works for key in (work.citekey, *work.aliases)):
        bibliography.enter(project, [work.citekey for work in works])
    return works


def _describe(work: Work, records: list[Record]) -> str:
    lines = [f"{work.citekey}: {_citation(work)}"]
    if work.aliases:
        lines.append(f"  Also known as {', '.join(work.aliases)}")
    if work.published_as:
        lines.append(f"  A preprint of {work.published_as}")
    for record in records:
        key = f" as {record.work.citekey}" if record.work.citekey else ""
        lines.append(f"  Record {record.id}, from {record.origin.name}{key}: {record.reason or 'the first'}")
        lines.append(f"    {_citation(record.work)}")
    return "\n".join(lines)


def _citation(work: Work) -> str:
    place = " ".join(filter(None, (work.venue, work.volume, work.pages and f"p. {work.pages}")))
    parts = (f"{work.byline} {work.year or ''}".strip(), work.title, place, work.doi)
    return ". ".join(part.rstrip(".") for part in parts if part)


def _to_json(work: Work, records: list[Record]) -> dict[str, Any]:
    return work.to_json() | {
        "records": [
            {
                "id": record.id,
                "origin": record.origin.name,
                "origin_kind": record.origin.kind,
                "reason": record.reason,
                "at": record.at.isoformat(timespec="seconds"),
                "work": record.work.to_json(),
            }
            for record in records
        ]
    }
