"""The decisions and the reading queue of `papers.md`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from litloop.project.ledger.screening import Decision
from litloop.workflows.loops.contracts.citekeys import keys_in
from litloop.workflows.loops.contracts.inspection import Inspection
from litloop.workflows.loops.contracts.outline import Entry
from litloop.workflows.loops.contracts.vocabulary import (
    CITEKEY,
    DECISION,
    EXCLUDE,
    IDENTITY,
    INCLUDE,
    NOT_SCREENED,
    QUEUE,
    REASON,
    few,
    weight,
)
from litloop.works.record import Work

_YES = re.compile(r"(?i)y|yes|in|true|是|[✓✔✅]\ufe0f?")
_NO = re.compile(r"(?i)n|no|out|false|否|[✗✘❌×]\ufe0f?")
_AROUND = " \n*_`|:：,，;；.。—–-()（）[]@✓✔✅✗✘❌"


@dataclass(frozen=True)
class Screened:
    work: Work
    include: bool | None
    reason: str
    in_prose: bool = False


def decisions(inspection: Inspection, path: str, count: str) -> Iterator[str]:
    screened = _screened(inspection, path)
    decided = {each.work.citekey: each for each in screened if each.include is not None and each.reason}
    listed = dict.fromkeys(each.work.citekey for each in screened)
    if undecided := [key for key in listed if key not in decided]:
        yield f"{path} lacks a decision or its reason. Include or exclude, and say why: {few(undecided)}"
    elif len(decided) < int(count):
        yield f"{path} decides on {len(decided)} of {count} papers. Include or exclude each, and say why."
    verdicts = {(each.work.citekey, each.include) for each in screened if each.reason}
    if both := [key for key in listed if {(key, True), (key, False)} <= verdicts]:
        yield f"{path} both includes and excludes some papers. Decide on: {few(both)}"
    slug = inspection.loop.survey.slug if inspection.loop.survey else ""
    inspection.decisions = [
        Decision(survey=slug, citekey=key, include=bool(each.include), reason=each.reason, by="model")
        for key, each in decided.items()
    ]


def reading_queue(inspection: Inspection, path: str) -> Iterator[str]:
    outline = inspection.outline(path)
    marked = [row for row in outline.all if any(map(_is_marked, row.cells(QUEUE)))]
    listed = [each for entry in outline.section(QUEUE) for each in entry.flattened()]
    keys = (key for entry in (*marked, *listed) for key in keys_in(inspection, entry))
    queued = {work.citekey for key in keys if (work := inspection.work(key))}
    if not queued - {each.work.citekey for each in _screened(inspection, path) if each.include is False}:
        yield f"{path} lacks a {QUEUE.name}. List there the citekeys of included papers to read first."


def _is_marked(cell: str) -> bool:
    return bool(_YES.fullmatch(cell) or (weight(cell) and not _NO.fullmatch(cell)))


def _screened(inspection: Inspection, path: str) -> list[Screened]:
    """A sentence about a paper is a decision only if no row or item decides on that paper."""
    found = list(_mentioned(inspection, path))
    listed = {each.work.citekey for each in found if each.include is not None and not each.in_prose}
    return [each for each in found if not (each.in_prose and each.work.citekey in listed)]


def _mentioned(inspection: Inspection, path: str) -> Iterator[Screened]:
    """An entry is about its first key, since its reason may name others."""
    entries = inspection.outline(path).entries
    for index, outer in enumerate(entries):
        if outer.kind == "heading":
            following = entries[index + 1 :]
            end = next((at for at, entry in enumerate(following) if entry.kind == "heading"), len(following))
            outer = replace(outer, details=tuple(following[:end]))
        for entry, work in _about_works(inspection, outer):
            each = _from_row(entry, work) if entry.columns else _from_text(entry, work)
            if each.include is not None or (entry.kind in ("row", "item") and _stands_alone(entry, outer)):
                yield replace(each, in_prose=entry.kind in ("paragraph", "quote"))


def _stands_alone(entry: Entry, outer: Entry) -> bool:
    """Whether a lack of a decision is worth reporting: not in a remark that merely mentions the work."""
    leads = bool(entry.columns) or "@" in entry.text[:4] or entry.text[:1] in "`*"
    return entry is outer and leads and not entry.is_under(NOT_SCREENED)


def _about_works(inspection: Inspection, entry: Entry) -> Iterator[tuple[Entry, Work]]:
    telling = [
        name for name in entry.above if any(t.is_in(name) for t in (QUEUE, INCLUDE, EXCLUDE, DECISION))
    ]
    is_queued = bool(telling) and QUEUE.is_in(telling[-1]) and not entry.cells(DECISION)
    if is_queued or QUEUE.is_in(entry.label):
        return
    if keys := keys_in(inspection, entry):
        if work := inspection.work(keys[0]):
            yield entry, work
    elif entry.kind == "item":
        for detail in entry.details:
            yield from _about_works(inspection, detail)


def _from_row(row: Entry, work: Work) -> Screened:
    include, rest = _by_heading(row), []
    for header, cell in row.columns:
        words = cell.strip(_AROUND.rstrip("✓✔✅✗✘❌"))
        asks = DECISION.is_in(header) or INCLUDE.is_in(header) or EXCLUDE.is_in(header)
        if asks and (_YES.fullmatch(words) or _NO.fullmatch(words)):
            include = bool(_YES.fullmatch(words)) != (_verdict(header) is False)
        elif REASON.is_in(header) and not (asks and _opens_with_verdict(cell) and not row.cells(DECISION)):
            rest.append(cell)
        elif (verdict := _verdict(cell)) is not None and (asks or _opens_with_verdict(cell)):
            include = verdict
            rest.append(_without_verdict(cell))
        elif not (row.cells(REASON) or any(term.is_in(header) for term in (IDENTITY, CITEKEY, QUEUE))):
            rest.append(cell)
    return Screened(work, include, _reason(rest, work))


def _from_text(entry: Entry, work: Work) -> Screened:
    text = entry.whole.replace(work.title, "") if work.title else entry.whole
    by_heading = _by_heading(entry)
    lines = [
        DECISION.pattern.sub("", REASON.pattern.sub("", line, 1), 1) if "\n" in text else line
        for line in text.split("\n")
    ]
    if by_heading is not None:
        return Screened(work, by_heading if entry.kind != "paragraph" else None, _reason(lines, work))
    return Screened(work, _verdict(text), _reason(_without_verdict("\n".join(lines)).split("\n"), work))


def _by_heading(entry: Entry) -> bool | None:
    return next(
        (verdict for verdict in map(_only_verdict, reversed(entry.above)) if verdict is not None), None
    )


def _only_verdict(heading: str) -> bool | None:
    return None if _verdict(_without_verdict(heading)) is not None else _verdict(heading)


def _first_verdict(text: str) -> re.Match[str] | None:
    found = filter(None, (term.pattern.search(text) for term in (EXCLUDE, INCLUDE)))
    return min(found, key=lambda match: match.start(), default=None)


def _verdict(text: str) -> bool | None:
    match = _first_verdict(text)
    return match.re is INCLUDE.pattern if match else None


def _opens_with_verdict(text: str) -> bool:
    match = _first_verdict(text.lstrip(_AROUND))
    return bool(match and match.start() == 0)


def _without_verdict(text: str) -> str:
    match = _first_verdict(text)
    return text[: match.start()] + text[match.end() :] if match else text


def _reason(pieces: list[str], work: Work) -> str:
    """What is said apart from naming the work; nothing if that has no word in it."""
    names = "|".join(re.escape(name) for name in (work.title, work.citekey, *work.aliases) if name)
    kept = (re.sub(rf"(?i)@?(?:{names})", "", piece).strip(_AROUND) for piece in pieces)
    reason = " ".join("; ".join(piece for piece in kept if weight(piece)).split())
    return reason if weight(re.sub(r"\d", "", reason)) >= 1 else ""
