"""The evidence table and the search log, as plain rows that every format can set."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from litloop.errors import InputError
from litloop.evidence.findings import Evidence, Sentence
from litloop.project.ledger.searches import Search
from litloop.report.edition import Edition
from litloop.report.formats import Sheet
from litloop.report.inline import place
from litloop.report.wording import Wording
from litloop.works.record import Work

_FORMULA_STARTS = ("=", "+", "-", "@", "'")
_KINDS = {"search": "", "cited_by": "works that cite it", "references": "its references"}


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]

    def to_csv(self) -> str:
        """With a byte-order mark, without which Excel garbles everything but ASCII."""
        out = io.StringIO()
        csv.writer(out, quoting=csv.QUOTE_ALL).writerows(map(_cell, row) for row in (self.header, *self.rows))
        return f"\ufeff{out.getvalue()}"


def _cell(text: str) -> str:
    # An apostrophe keeps a spreadsheet from running the cell as a formula.
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def best_evidence(sentence: Sentence, work: Work | None) -> list[Evidence]:
    """All that the sentence quotes of the work, or else the passage that comes closest."""
    keys = (work.citekey, *work.aliases) if work else ()
    own = [item for item in sentence.evidence if item.citekey in keys]
    return [item for item in own if item.role == "quote"] or own[:1]


def verdict(say: Wording, sentence: Sentence) -> str:
    """Finding a quotation and bearing a sentence out are two results, and are never merged."""
    quote = {"found": [say("quote found")], "missing": [say("quote not found")], None: []}[sentence.quote]
    support = say("support unknown") if sentence.support == "unknown" else say(sentence.support)
    return ", ".join([*quote, support]) if sentence.citekeys else say("no citation")


@dataclass(frozen=True)
class Support:
    """One row of the evidence table."""

    number: int
    sentence: Sentence
    key: str = ""
    work: Work | None = None
    evidence: Evidence | None = None


def supports(edition: Edition) -> Iterator[Support]:
    listed = [sentence for sentence in edition.findings.sentences if sentence.citekeys or sentence.problems]
    for number, sentence in enumerate(listed, 1):
        for key in sentence.citekeys or [""]:
            work = edition.works.get(key)
            items = best_evidence(sentence, work)
            yield from [Support(number, sentence, key, work, item) for item in items] or [
                Support(number, sentence, key, work)
            ]


def where(say: Wording, evidence: Evidence | None) -> str:
    return place(say, evidence.page, evidence.extent) if evidence else say("no passage")


def sheets(edition: Edition, only: Sheet | None, out: Path) -> dict[Path, str]:
    """As CSV files: the evidence table with the search log beside it, or `only` one of them."""
    if only == "searches" and not edition.run:
        raise InputError("Only a run or a survey has a search log. Name one, with its evidence.json.")
    searches = search_sheet(edition.run.searches if edition.run else ()).to_csv()
    if only == "searches":
        return {out: searches}
    beside = {out.with_name(f"{out.stem}-searches.csv"): searches} if edition.run and not only else {}
    return {out: evidence_sheet(edition).to_csv()} | beside


def evidence_sheet(edition: Edition) -> Table:
    """For scripts and spreadsheets, so it is the same in every language."""
    header = (
        "number sentence citekey title year doi quote support faults warnings evidence page extent edited"
    )
    rows = [
        [
            str(row.number),
            " ".join(row.sentence.text.split()),
            row.key,
            *((row.work.title, str(row.work.year or ""), row.work.doi or "") if row.work else [""] * 3),
            row.sentence.quote or "",
            row.sentence.support,
            "; ".join(problem.code for problem in row.sentence.faults),
            "; ".join(problem.code for problem in row.sentence.warnings),
            *((item.text, str(item.page or ""), item.extent) if (item := row.evidence) else [""] * 3),
            "yes" if row.sentence.start in edition.edited else "no",
        ]
        for row in supports(edition)
    ]
    return Table(header.split(), rows)


def search_sheet(searches: Sequence[Search]) -> Table:
    header = "date database query hits fetched status kind from_year to_year against asked_as detail"
    rows = [
        [
            search.at.isoformat(timespec="seconds"),
            name,
            outcome.sent or search.query,
            "" if outcome.total is None else str(outcome.total),
            str(outcome.fetched),
            outcome.status,
            search.kind,
            str(search.from_year or ""),
            str(search.to_year or ""),
            search.against or "",
            search.query,
            outcome.detail,
        ]
        for search in searches
        for name, outcome in search.sources.items()
    ]
    return Table(header.split(), rows)


def search_log(say: Wording, searches: Sequence[Search]) -> Table:
    """For readers: searches and traces, without look-ups and downloads. A failure never reads as no hits."""
    rows = [
        [
            f"{search.at:%Y-%m-%d}",
            name,
            (outcome.sent or search.query) + _purpose(say, search),
            _hits(outcome.total) if outcome.answered else outcome.status.replace("_", " "),
            f"{outcome.fetched:,}",
        ]
        for search in searches
        if search.kind in (*_KINDS, "web")
        for name, outcome in search.sources.items()
    ]
    return Table([say("Date"), say("Source"), say("Query"), say("Hits"), say("Fetched")], rows)


def _hits(total: int | None) -> str:
    return "–" if total is None else f"{total:,}"


def _purpose(say: Wording, search: Search) -> str:
    notes = [say(kind)] if (kind := _KINDS.get(search.kind)) else []
    notes += [f"{search.from_year or ''}–{search.to_year or ''}"] * bool(search.from_year or search.to_year)
    notes += [say("against {claim}", claim=search.against)] * bool(search.against)
    return f" ({', '.join(notes)})" if notes else ""
