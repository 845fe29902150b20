"""Queries in a survey's files. One counts as run if the search log has it."""

import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from litloop.workflows.loops.contracts.inspection import Inspection
from litloop.workflows.loops.contracts.outline import Entry, Outline
from litloop.workflows.loops.contracts.vocabulary import NOT_RUN, QUERY, REASON, few, weight
from litloop.workflows.queries import gist

_CODE = re.compile(r"`+([^`]+)`+")
_QUOTED = re.compile(r"[\"“「]([^\"“”「」]+)[\"”」]")
_OPERATOR = re.compile(r"\b(?:AND|OR|NOT)\b")
_REMARK = re.compile(r"\s+[-—–→|#]+>?\s|——|→|[:：,，;；]\s*|\s*[(（\[]|\n")
_NUMBERING = re.compile(r"(?:[QS#]?\d+[.):：]|Q\d+ )\s*", re.IGNORECASE)
_MOST_CUTS = 40

Gist = frozenset[str]


@dataclass(frozen=True)
class Mention:
    """Words that may be a query."""

    text: str
    readings: set[Gist]
    entry: Entry
    explicit: bool
    """It is marked as a query. Otherwise it is taken for one only among its like."""


def planned_queries(inspection: Inspection, path: str, count: str) -> Iterator[str]:
    entries = [entry for outer in inspection.outline(path).section(QUERY) for entry in outer.flattened()]
    listed = [entry for entry in entries if entry.kind != "heading"]
    listed = listed or [entry for entry in entries if _NUMBERING.match(entry.text)]
    planned = [query for entry in listed for query in _planned(entry)]
    if len(planned) == 1 and not _OPERATOR.search(planned[0]):
        planned = re.split("[,，、]", planned[0])
    queries = {gist(query) for query in planned if weight(query)}
    if len(queries) < int(count):
        yield f"{path} has {len(queries)} of {count} different queries. List them under {QUERY.name}."


def _planned(entry: Entry) -> list[str]:
    if entry.columns:
        return entry.cells(QUERY) or [entry.text]
    if spans := _CODE.findall(entry.text):
        return spans
    if entry.kind == "item" or _OPERATOR.search(entry.text) or not (spans := _QUOTED.findall(entry.text)):
        return re.split(r"[\n;；]", entry.value)
    return spans


def queries_ran(inspection: Inspection, path: str, count: str) -> Iterator[str]:
    ran: set[Gist] = set()
    tried: set[Gist] = set()
    for search in inspection.searches:
        spellings = {
            gist(text) for text in (search.query, *(o.sent for o in search.sources.values())) if gist(text)
        }
        tried |= spellings
        ran |= spellings if search.ran and search.kind in ("search", "web") else set()
    traced = {
        gist(search.query) for search in inspection.searches if search.kind in ("cited_by", "references")
    }
    mentions = list(_mentions(inspection.outline(path)))
    good = [mention for mention in mentions if mention.readings & ran]
    lists = {mention.entry.group for mention in good if not mention.explicit or _leads(mention.entry)}
    false = [
        " ".join(mention.text.split())
        for mention in mentions
        if (mention.explicit or mention.entry.group in lists)
        and not (mention.readings & tried or _is_excused(mention, traced))
    ]
    if false:
        yield (
            f"{path} lists queries that never ran. Run them, or remove them, "
            f"or give them exactly as they ran: {few(list(dict.fromkeys(false)))}"
        )
    if len(good) < int(count):
        yield f"{path} has {len(good)} of {count} queries that ran. List each in backticks, as it ran."


def _is_excused(mention: Mention, traced: set[Gist]) -> bool:
    """It says itself that it has not run, or it is a remark, or the tracing of a work's citations."""
    remarks = mention.entry.text.replace(mention.text, "") if mention.explicit else mention.entry.text
    return (
        NOT_RUN.is_in(remarks)
        or (REASON.is_in(mention.entry.label) and not mention.explicit)
        or mention.entry.is_under(NOT_RUN)
        or any(identifier <= gist(mention.text) for identifier in traced)
    )


def _mentions(outline: Outline) -> Iterator[Mention]:
    for entry in outline.all:
        if cells := entry.cells(QUERY):
            yield from _column_mentions(entry, cells)
        elif entry.columns:
            readings = {reading for _, cell in entry.columns for reading in _readings(cell)}
            yield Mention(entry.text, readings, entry, explicit=False)
        elif spans := _CODE.findall(entry.text):
            yield from _code_mentions(entry, spans)
        elif QUERY.is_in(entry.label) and entry.value and entry.kind == "item":
            yield Mention(entry.value, _readings(entry.value), entry, explicit=True)
        elif entry.group >= 0:
            lines = entry.text.split("\n") if entry.kind == "paragraph" else [entry.text]
            yield from (Mention(line, _readings(line), entry, explicit=False) for line in lines)


def _column_mentions(row: Entry, cells: list[str]) -> Iterator[Mention]:
    """Beside `Query` there may be `Search tool` or `Planned query`, so any such cell may be the one."""
    *others, longest = sorted(cells, key=lambda text: len(re.sub(r"[\W\d]", "", text)))
    beside = {reading for cell in others for reading in _readings(cell)}
    for text in filter(weight, _CODE.findall(longest) or [longest]):
        yield Mention(text, _readings(text) | beside, row, explicit=True)


def _code_mentions(entry: Entry, spans: list[str]) -> Iterator[Mention]:
    """A single word or a command in backticks is more often a source, a citekey or an option."""
    for index, span in enumerate(spans):
        leads = index == 0 and _leads(entry)
        is_query = (weight(span) >= 2 and not re.fullmatch(r"[!-~]+", span)) or leads
        if span.startswith(("litloop ", "-")) or not is_query:
            yield Mention(span, _readings(span), Entry("code", span, group=-1, above=("not run",)), False)
        else:
            yield Mention(span, {gist(span)}, entry, explicit=True)


def _leads(entry: Entry) -> bool:
    """Whether it is an item that begins with something in backticks."""
    return entry.kind == "item" and entry.text.startswith("`")


def _readings(text: str) -> set[Gist]:
    """The text, and the parts of it that would be the query if the rest were a label or a remark."""
    bare = _NUMBERING.sub("", text, 1) if _NUMBERING.match(text) else text
    parts = [text, *_CODE.findall(text)]
    if text.startswith(("litloop ", "$ litloop ")):
        with suppress(ValueError):
            parts += shlex.split(text)
    for words in (bare, Entry("item", bare).value):
        # A remark begins after the query's last operator.
        start = max((operator.end() for operator in _OPERATOR.finditer(words)), default=0)
        cuts = islice(_REMARK.finditer(words, start), _MOST_CUTS)
        parts += [words, *(words[: cut.start()] for cut in cuts)]
    parts += [] if _OPERATOR.search(_QUOTED.sub("", text)) else _QUOTED.findall(text)
    return set(filter(None, map(gist, parts)))
