"""The evidence table and the search log, as plain rows that every format can set."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from litloop.errors import InputError
from litloop.evidence.findings import Evidence, Sentence
from litloop.evidence.marks import label
from litloop.project.ledger.searches import Search
from litloop.report.edition import LOOSE_HITS, Edition
from litloop.report.formats import Sheet
from litloop.report.inline import place
from litloop.report.passages import best_evidence
from litloop.report.wording import Wording
from litloop.works.record import Work

_FORMULA_STARTS = ("=", "+", "-", "@", "'")
_KINDS = {"search": "", "cited_by": "works that cite it", "references": "its references"}


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""

    def to_csv(self) -> str:
        """With a byte-order mark, without which Excel garbles everything but ASCII."""
        out = io.StringIO()
        csv.writer(out, quoting=csv.QUOTE_ALL).writerows(map(_cell, row) for row in (self.header, *self.rows))
        return f"\ufeff{out.getvalue()}"


def _cell(text: str) -> str:
    # An apostrophe keeps a spreadsheet from running the cell as a formula.
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def problems(say: Wording, sentence: Sentence) -> list[str]:
    return [say(name) for name in label(sentence).split("; ") if name]


def verdicts(edition: Edition, sentence: Sentence) -> list[str]:
    """Finding a quotation and bearing a sentence out are two results, and are never merged."""
    say = edition.say
    words = problems(say, sentence) + [say("quote found")] * (sentence.quote == "found")
    if sentence.citekeys:
        words.append(say("support unknown" if sentence.support == "unknown" else sentence.support))
    words += [say("edited")] * (sentence.start in edition.edited)
    return list(dict.fromkeys(words))


def listed_verdicts(edition: Edition, sentence: Sentence) -> str:
    """In a list. Without a judge, the head of the report says once that support is unknown."""
    unsaid = None if edition.findings.judge else edition.say("support unknown")
    return ", ".join(word for word in verdicts(edition, sentence) if word != unsaid)


@dataclass(frozen=True)
class Support:
    """A passage that a sentence was held against, or a cited key that has none."""

    key: str
    work: Work | None = None
    evidence: Evidence | None = None
    first_under: int | None = None
    """The number of an earlier entry that shows this passage."""


@dataclass(frozen=True)
class Entry:
    """A sentence of the evidence table."""

    number: int
    sentence: Sentence
    supports: Sequence[Support]


def entries(edition: Edition, sentences: Iterable[Sentence] | None = None) -> Iterator[Entry]:
    """By default, every sentence that cites or has a problem."""
    listed = (s for s in edition.findings.sentences if s.citekeys or s.problems)
    shown: dict[tuple[str, str], int] = {}
    for number, sentence in enumerate(listed if sentences is None else sentences, 1):
        supports = []
        for key in sentence.citekeys:
            work = edition.works.get(key)
            items = best_evidence(sentence, work)
            supports += [Support(key, work, item, shown.get((key, item.text))) for item in items]
            supports += [] if items else [Support(key, work)]
            shown = {(key, item.text): number for item in items} | shown
        yield Entry(number, sentence, supports)


def where(say: Wording, evidence: Evidence | None) -> str:
    return place(say, evidence.page, evidence.extent) if evidence else say("no passage")


def listed_place(say: Wording, evidence: Evidence) -> str:
    return where(say, evidence) + f" ({say('a guess')})" * evidence.guessed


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
        "number sentence citekey title year doi quote support faults warnings "
        "evidence page extent role edited"
    )
    rows = [
        [
            str(entry.number),
            " ".join(entry.sentence.text.split()),
            row.key,
            *((row.work.title, str(row.work.year or ""), row.work.doi or "") if row.work else [""] * 3),
            entry.sentence.quote or "",
            entry.sentence.support,
            "; ".join(problem.code for problem in entry.sentence.faults),
            "; ".join(problem.code for problem in entry.sentence.warnings),
            *(_passage(row.evidence) if row.evidence else [""] * 4),
            "yes" if entry.sentence.start in edition.edited else "no",
        ]
        for entry in entries(edition)
        for row in entry.supports or [Support("")]
    ]
    return Table(header.split(), rows)


def _passage(item: Evidence) -> list[str]:
    return [item.text, str(item.page or ""), item.extent, "guess" if item.guessed else item.role]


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
    """For readers. A failure never reads as no hits."""
    rows = [
        [
            f"{search.at:%Y-%m-%d}",
            name,
            (outcome.sent or search.query) + _purpose(say, search),
            _hits(outcome.total) if outcome.answered else say(outcome.status.replace("_", " ")),
            f"{outcome.fetched:,}",
        ]
        for search in searches
        for name, outcome in search.sources.items()
    ]
    in_library = (search.sources["library"] for search in searches if "library" in search.sources)
    is_loose = any((outcome.total or 0) > outcome.fetched for outcome in in_library)
    note = say(LOOSE_HITS) if is_loose else ""
    return Table([say(name) for name in ("Date", "Source", "Query", "Hits", "Fetched")], rows, note)


def _hits(total: int | None) -> str:
    return "–" if total is None else f"{total:,}"


def _purpose(say: Wording, search: Search) -> str:
    notes = [say(kind)] if (kind := _KINDS.get(search.kind, search.kind)) else []
    notes += [f"{search.from_year or ''}–{search.to_year or ''}"] * bool(search.from_year or search.to_year)
    notes += [say("against {claim}", claim=search.against)] * bool(search.against)
    return f" ({', '.join(notes)})" if notes else ""
