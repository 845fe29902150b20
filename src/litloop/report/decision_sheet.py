"""A spreadsheet of screening decisions: writing one to fill in, and reading one back."""

import csv
import io
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from litloop.errors import InputError
from litloop.library.formats import LARGEST_FILE
from litloop.library.formats.columns import NAMED, plain_heading
from litloop.project.files import read_text
from litloop.project.ledger.screening import Decision
from litloop.report.tables import Table
from litloop.works.record import Work

_LINES_ABOVE_HEADER = 30
_NAMING = ("citekey", "doi", "title")
_COLUMNS = {
    "citekey": ("citekey", *NAMED["citekey"], "key"),
    **{name: NAMED[name] for name in ("doi", "title", "year", "abstract")},
    "decision": ("decision", "include", "included", "labelincluded", "label", "决定", "是否纳入", "纳入"),
    "reason": ("reason", "reasons", "exclusionreason", "exclusionreasons", "理由", "原因", "排除理由"),
}
_WORDS = {
    True: "include included in yes y true 1 1.0 1,0 纳入 是",
    False: "exclude excluded out no n false 0 0.0 0,0 排除 否 不纳入",
    None: "maybe undecided unsure ? -1 待定",
}
DECISIONS = {word: include for include, words in _WORDS.items() for word in words.split()} | {"": None}


@dataclass(frozen=True)
class Row:
    line: int
    citekey: str = ""
    doi: str = ""
    title: str = ""
    year: str = ""
    abstract: str = ""
    decision: str = ""
    reason: str = ""


def read_sheet(path: Path, encoding: str | None) -> list[Row]:
    if path.is_file() and path.stat().st_size > LARGEST_FILE:
        raise InputError(f"{path} is larger than {LARGEST_FILE // 10**6} MB. Split it.")
    fix = "Save it as CSV UTF-8, or name its encoding with --encoding."
    lines = io.StringIO(read_text(path, encoding, fix=fix)).readlines()
    csv.field_size_limit(2**30)
    for index, line in enumerate(lines[:_LINES_ABOVE_HEADER]):
        for delimiter in ",;\t|":
            headings = [plain_heading(cell) for cell in line.split(delimiter)]
            if len(headings) > 1 and "decision" in (found := _columns(headings)) and found.keys() & _NAMING:
                return list(_rows(path, lines, index, delimiter))
    raise InputError(
        f"{path} has no header with a decision column and a citekey, DOI or title column. "
        "`litloop screen NAME --out FILE` writes a sheet to fill in."
    )


def _columns(headings: list[str]) -> dict[str, int]:
    present = {name: [each for each in known if each in headings] for name, known in _COLUMNS.items()}
    return {name: headings.index(found[0]) for name, found in present.items() if found}


def _rows(path: Path, lines: list[str], start: int, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(lines[start:], delimiter=delimiter, strict=True, skipinitialspace=delimiter != "\t")
    line = start + 1
    try:
        headings = [plain_heading(cell) for cell in next(reader)]
        columns, line = _columns(headings), line + 1
        for cells in reader:
            if any(map(str.strip, cells[len(headings) :])):
                raise csv.Error("it has more cells than the header")
            if [plain_heading(cell) for cell in cells[:2]] != headings[:2]:
                yield Row(line, **{name: _text(cells[at]) for name, at in columns.items() if at < len(cells)})
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {line}: {error}. Check its quotes; nothing was recorded.") from error


def _text(cell: str) -> str:
    """Without the apostrophe that kept it from being run as a formula."""
    return " ".join((cell[1:] if cell.startswith(("'=", "'+", "'-", "'@", "''")) else cell).split())


def blank_sheet(works: Sequence[Work], yours: Mapping[str, Decision], models: Mapping[str, Decision]) -> str:
    """The model's decisions have columns of their own, so that reading it back does not make them yours."""

    def cells(decision: Decision | None) -> tuple[str, str]:
        return (decision.word, decision.reason) if decision else ("", "")

    header = "citekey decision reason model_decision model_reason title authors year doi abstract"
    rows = [
        [
            work.citekey,
            *cells(yours.get(work.citekey)),
            *cells(models.get(work.citekey)),
            *(work.title, work.byline, str(work.year or ""), work.doi or "", work.abstract),
        ]
        for work in works
    ]
    return Table(header.split(), rows).to_csv()
